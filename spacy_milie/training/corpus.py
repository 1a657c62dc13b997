"""Feed `spacy train`: parsed examples, in batches of like length."""

import random
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.training.corpus import walk_corpus
from spacy.util import minibatch
from spacy.vocab import Vocab

_BATCHES_SORTED_TOGETHER = 20


@spacy.registry.readers("spacy-milie.ParsedCorpus.v1")
def create_parsed_corpus(
    path: Path, show_parse: bool = True
) -> Callable[[Language], Iterator[Example]]:
    """Unlike spaCy's reader it keeps the stored parse, which differs in its maker by language."""

    def read(nlp: Language) -> Iterator[Example]:
        for reference in read_docs(path, nlp.vocab):
            predicted = reference.copy() if show_parse else _tokens_only(reference)
            predicted.user_data.clear()
            yield Example(predicted, reference)

    return read


def read_docs(path: Path, vocab: Vocab | None = None) -> Iterator[Doc]:
    """The labelled sentences of a corpus file, or of a folder of them."""
    for file in walk_corpus(path, ".spacy"):
        yield from DocBin().from_disk(file).get_docs(Vocab() if vocab is None else vocab)


def _tokens_only(doc: Doc) -> Doc:
    return Doc(doc.vocab, [token.text for token in doc], [bool(t.whitespace_) for t in doc])


@spacy.registry.batchers("spacy-milie.batch_by_length.v1")
def create_batcher(size: int) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Padding is wasted work. UTF-8 length predicts word pieces in every script; tokens do not."""

    def batch(examples: Iterable[Example]) -> Iterator[list[Example]]:
        for pool in minibatch(examples, size * _BATCHES_SORTED_TOGETHER):
            pool.sort(key=lambda example: len(example.text.encode()))
            batches = list(minibatch(pool, size))
            random.shuffle(batches)
            yield from batches

    return batch
