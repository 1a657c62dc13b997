"""Whole documents as a spaCy `DocBin`, with their triples and claims."""

from collections.abc import Iterable
from typing import BinaryIO

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from .findings import Findings, by_document


def write_docbin(findings: Iterable[Findings], file: BinaryIO) -> None:
    docs = DocBin(store_user_data=True)
    for parts in by_document(findings):
        bins = list(map(_stored, parts))
        if len(bins) == 1:
            docs.merge(bins[0])
        else:
            docs.add(_joined(bins, parts[0].doc_id))
    file.write(docs.to_bytes())


def _stored(part: Findings) -> DocBin:
    if part.stored is None:
        raise ValueError("A stream keeps no Doc. Use extract(sources, 'NAME.spacy').")
    return DocBin(store_user_data=True).from_bytes(part.stored)


def _joined(bins: list[DocBin], doc_id: str) -> Doc:
    vocab = Vocab()
    parts = [doc for docs in bins for doc in docs.get_docs(vocab)]
    for number, part in enumerate(parts):
        del part.user_data["id"]
        # Each part numbers its clusters from 1, and groups of one name would be joined.
        for key in [key for key in part.spans if key.startswith("coref_clusters")]:
            part.spans[f"{key}_{number}"] = part.spans.pop(key)
    doc = Doc.from_docs(parts, ensure_whitespace=False)
    doc.user_data["id"] = doc_id
    return doc
