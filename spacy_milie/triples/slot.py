"""One part of a triple: words of the text, perhaps with gaps."""

from typing import Any

from spacy.tokens import Doc, Span, Token

from ..words import is_unspaced
from .record import Ranges


class Slot:
    """Words of a document. `offsets` are the truth; the rest is derived from them."""

    __slots__ = ("_core", "_implied", "_source", "_source_start", "doc", "offsets")

    def __init__(
        self,
        doc: Doc,
        offsets: Ranges,
        source: str,
        source_start: int,
        *,
        core: Ranges | None = None,
        implied: str = "",
    ) -> None:
        """`source` is the text from `source_start` on: `Doc.text` is rebuilt on every call."""
        self.doc = doc
        self.offsets = offsets
        self._source = source
        self._source_start = source_start
        self._core = core
        self._implied = implied

    @property
    def text(self) -> str:
        """The slot's characters, with a gap or a line break read as a space."""
        return self._spell(self.offsets)

    @property
    def core(self) -> str:
        """The text without an opening article, preposition or title: fit to be a graph's node."""
        shared = (
            (max(start, core_start), min(end, core_end))
            for start, end in self.offsets
            for core_start, core_end in self._core or ()
        )
        return self._spell(tuple(pair for pair in shared if pair[0] < pair[1]) or self.offsets)

    @property
    def spans(self) -> list[Span]:
        """One span for each range, widened to whole tokens."""
        spans = (self.doc.char_span(*pair, alignment_mode="expand") for pair in self.offsets)
        return [span for span in spans if span is not None]

    @property
    def root(self) -> Token | None:
        """The token that is highest in the parse; `None` for a slot with no words."""
        roots = (span.root for span in self.spans)
        return min(roots, key=lambda token: sum(1 for _ in token.ancestors), default=None)

    def to_dict(self) -> dict[str, Any]:
        return {"text": self.text, "core": self.core, "offsets": list(map(list, self.offsets))}

    def _spell(self, ranges: Ranges) -> str:
        text = self._implied
        for start, end in ranges:
            part = self._source[start - self._source_start : end - self._source_start]
            if text and (text == self._implied or not (is_unspaced(text[-1]) or is_unspaced(part))):
                text += " "
            text += " ".join(filter(None, map(str.strip, part.splitlines())))
        return text

    def __bool__(self) -> bool:
        return bool(self.offsets or self._implied)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Slot):
            return NotImplemented
        return (self.offsets, self._implied) == (other.offsets, other._implied)

    def __hash__(self) -> int:
        return hash((self.offsets, self._implied))

    def __repr__(self) -> str:
        return self.text
