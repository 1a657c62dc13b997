"""Parse labelled sentences once, and store them as the DocBins that `spacy train` reads."""

import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from ..pipelines import installed_parser, load_parser
from ..triples import write_records
from .labels import LabelError, Labelled


def labelled_docs(nlp: Language, sentences: Sequence[Labelled]) -> Iterator[Doc]:
    """Parsed documents of one sentence each, with the labels as their triples."""
    docs = (_one_sentence(nlp.make_doc(sentence.text)) for sentence in sentences)
    for sentence, doc in zip(sentences, nlp.pipe(docs, batch_size=128), strict=True):
        if doc.text != sentence.text:
            raise LabelError(f"The {nlp.lang} tokenizer changes the text {sentence.text!r}")
        write_records(doc, sentence.records)
        yield doc


def is_held_out(sentence: Labelled, share: float) -> bool:
    """By a hash, so that a sentence keeps its side as the corpus grows."""
    return zlib.crc32(sentence.key.encode()) % 1000 < share * 1000


def write_corpus(sentences: Sequence[Labelled], folder: Path, dev_share: float) -> Iterator[str]:
    """Write `train/LANG.spacy` and `dev/LANG.spacy`, and tell of each language as it is done."""
    written = set()
    for lang in sorted({sentence.lang for sentence in sentences}):
        chosen = [sentence for sentence in sentences if sentence.lang == lang]
        bins = {split: DocBin(store_user_data=True) for split in ("train", "dev")}
        for sentence, doc in zip(chosen, labelled_docs(load_parser(lang), chosen), strict=True):
            bins["dev" if is_held_out(sentence, dev_share) else "train"].add(doc)
        for split, docs in bins.items():
            (folder / split).mkdir(parents=True, exist_ok=True)
            docs.to_disk(path := folder / split / f"{lang}.spacy")
            written.add(path)
        parser = installed_parser(lang) or "no parser"
        train, dev = map(len, bins.values())
        yield f"{lang}: {train} sentences to train on, {dev} held out ({parser})"
    if others := sorted({*folder.glob("train/*.spacy"), *folder.glob("dev/*.spacy")} - written):
        yield f"Also in the corpus, from an earlier run: {', '.join(map(str, others))}"


def _one_sentence(doc: Doc) -> Doc:
    for token in doc:
        token.is_sent_start = token.i == 0
    return doc
