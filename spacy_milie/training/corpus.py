"""Feed `spacy train`: parsed examples, in batches of like length."""

import random
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.training.corpus import walk_corpus
from spacy.util import minibatch

_BATCHES_SORTED_TOGETHER = 20


@spacy.registry.readers("spacy-milie.ParsedCorpus.v1")
def create_parsed_corpus(path: Path) -> Callable[[Language], Iterator[Example]]:
    """Unlike spaCy's reader it keeps the stored parse, which differs in its maker by language."""

    def read(nlp: Language) -> Iterator[Example]:
        for file in walk_corpus(path, ".spacy"):
            for reference in DocBin().from_disk(file).get_docs(nlp.vocab):
                predicted = reference.copy()
                predicted.user_data.clear()
                yield Example(predicted, reference)

    return read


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
