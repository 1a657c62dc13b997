"""A document's triples as plain data: what workers send back, and what every writer takes."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from spacy.tokens import Doc, DocBin

from ..reading.prose import Prose
from ..triples import Slot, Triple, read_triples
from .mentions import Mention, find_mention, find_people

Row = dict[str, Any]


class Findings(NamedTuple):
    """Of one document, or of one part of a long one."""

    doc_id: str
    opens: bool
    text: str  # as the user wrote it
    rows: list[Row]
    mentions: list[tuple[Mention, Mention]]  # each row's subject and object
    people: list[str]
    stored: bytes | None


# What the public functions take. A pair is a document and its id, as `as_tuples=True` gives.
Docs = Doc | Iterable[Doc | tuple[Doc, Any] | Findings]


def collect(
    doc: Doc, doc_id: str, prose: Prose, *, claims: bool, store: bool, opens: bool = True
) -> Findings:
    """`store` keeps the whole `Doc` too."""
    triples = [triple for triple in read_triples(doc) if claims or triple.asserted]
    mentions = [(find_mention(t.subject, t), find_mention(t.object, t)) for t in triples]
    rows = [_row(triple, doc_id, prose) for triple in triples]
    stored = store_doc(doc, doc_id) if store else None
    return Findings(
        doc_id, opens, prose.original, rows, mentions, find_people(doc, triples), stored
    )


def store_doc(doc: Doc, doc_id: str) -> bytes:
    copy = doc.copy() if doc.user_data.get("id") != doc_id else doc
    copy.user_data["id"] = doc_id
    return DocBin(docs=[copy], store_user_data=True).to_bytes()


def as_findings(docs: Docs, *, claims: bool, store: bool = False) -> Iterator[Findings]:
    for index, item in enumerate([docs] if isinstance(docs, Doc) else docs):
        if isinstance(item, Findings):
            kept = [i for i, row in enumerate(item.rows) if claims or row["status"] == "asserted"]
            yield item._replace(
                rows=[item.rows[i] for i in kept], mentions=[item.mentions[i] for i in kept]
            )
            continue
        doc, doc_id = item if isinstance(item, tuple) else (item, None)
        if not isinstance(doc, Doc):
            raise TypeError(f"Expected a Doc or a pair (Doc, id), not {type(doc).__name__}.")
        doc_id = doc.user_data.get("id", index) if doc_id is None else doc_id
        yield collect(doc, str(doc_id), Prose.verbatim(doc.text), claims=claims, store=store)


def by_document(findings: Iterable[Findings]) -> Iterator[list[Findings]]:
    """The parts of each document. Ids may repeat, so they cannot tell."""
    parts: list[Findings] = []
    for part in findings:
        if parts and part.opens:
            yield parts
            parts = []
        parts.append(part)
    if parts:
        yield parts


def _row(triple: Triple, doc_id: str, prose: Prose) -> Row:
    def offsets(slot: Slot | None) -> list[list[int]]:
        return prose.locate(slot.offsets) if slot else []

    def resolved(slot: Slot) -> str | None:
        name = slot.resolved
        return None if name is None else " ".join(name.text.split())

    start, end = max(triple.record.sent[0], 0), min(triple.record.sent[1], len(prose.text))
    return {
        "doc_id": doc_id,
        "subject": triple.subject.text,
        "predicate": triple.predicate.text,
        "object": triple.object.text,
        "arguments": [argument.text for argument in triple.arguments],
        "confidence": triple.confidence,
        "status": triple.status,
        "negated": triple.negated,
        "implied": triple.implied,
        "attribution": triple.attribution and triple.attribution.text,
        "condition": triple.condition and triple.condition.text,
        "subject_core": triple.subject.core,
        "object_core": triple.object.core,
        "subject_resolved": resolved(triple.subject),
        "object_resolved": resolved(triple.object),
        "sentence": " ".join(prose.text[start:end].split()),
        "sentence_start": prose.origin(start),
        "sentence_end": prose.origin(end - 1) + 1,
        "subject_offsets": offsets(triple.subject),
        "predicate_offsets": offsets(triple.predicate),
        "object_offsets": offsets(triple.object),
        "argument_offsets": list(map(offsets, triple.arguments)),
        "attribution_offsets": offsets(triple.attribution),
        "condition_offsets": offsets(triple.condition),
    }
