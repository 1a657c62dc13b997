"""A statement of a document, as users see it."""

from functools import partial
from typing import Any

from spacy.tokens import Doc, Span

from .record import Record
from .slot import Slot


class Triple:
    """A subject, predicate and object, with what the writer says of their truth."""

    __slots__ = (
        "arguments",
        "attribution",
        "condition",
        "object",
        "predicate",
        "record",
        "subject",
    )

    def __init__(self, doc: Doc, record: Record, source: str, source_start: int) -> None:
        slot = partial(Slot, doc, source=source, source_start=source_start)
        self.record = record
        self.subject = slot(record.subject, core=record.core)
        self.predicate = slot(record.predicate, implied=record.implied)
        self.object = slot(record.object, core=record.core)
        self.arguments = [slot(argument) for argument in record.arguments]
        self.attribution = slot(record.attribution) if record.attribution else None
        self.condition = slot(record.condition) if record.condition else None

    @property
    def status(self) -> str:
        """One of "asserted", "reported", "denied" and "conditional"."""
        return self.record.status

    @property
    def asserted(self) -> bool:
        return self.status == "asserted"

    @property
    def negated(self) -> bool:
        """Whether the wording is negative. The negation also stays in a slot's text."""
        return bool(self.record.negation)

    @property
    def implied(self) -> bool:
        """Whether the predicate has a word that the text lacks ("is", "is in")."""
        return bool(self.record.implied)

    @property
    def confidence(self) -> float:
        return self.record.confidence

    @property
    def votes(self) -> int:
        """How many pathways found the triple."""
        return self.record.votes

    @property
    def sent(self) -> Span:
        """The sentence, or the part of one between layout breaks, that it was read from."""
        doc = self.subject.doc
        # `Span.as_doc` may have cut the sentence short.
        start, end = max(self.record.sent[0], 0), min(self.record.sent[1], doc[:].end_char)
        span = doc.char_span(start, end, alignment_mode="expand")
        assert span is not None
        return span

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data."""
        return {
            "subject": self.subject.to_dict(),
            "predicate": self.predicate.to_dict(),
            "object": self.object.to_dict(),
            "arguments": [argument.to_dict() for argument in self.arguments],
            "status": self.status,
            "attribution": self.attribution and self.attribution.to_dict(),
            "condition": self.condition and self.condition.to_dict(),
            "negated": self.negated,
            "implied": self.implied,
            "confidence": self.confidence,
            "votes": self.votes,
        }

    def _identity(self) -> tuple[Any, ...]:
        return self.subject, self.predicate, self.object, *self.arguments, self.status

    def __eq__(self, other: Any) -> bool:
        if not isinstance(other, Triple):
            return NotImplemented
        return self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        slots = (self.subject, self.predicate, self.object, *self.arguments)
        text = "(" + "; ".join(slot.text for slot in slots) + ")"
        if self.asserted:
            return text
        context = "; ".join(slot.text for slot in (self.attribution, self.condition) if slot)
        return f"{text} {self.status}: {context}" if context else f"{text} {self.status}"
