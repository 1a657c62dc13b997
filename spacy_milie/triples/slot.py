"""One part of a triple: words of the text, perhaps with gaps."""

from typing import Any

from spacy.tokens import Doc, Span, Token

from ..words import is_unspaced
from .pronouns import resolve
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

    @property
    def resolved(self) -> Span | None:
        """The name that a personal pronoun stands for; `None` in doubt, and for other slots."""
        if len(self.offsets) != 1 or self._implied:
            return None
        span = self.doc.char_span(*self.offsets[0])
        return None if span is None else resolve(span)

    def to_dict(self) -> dict[str, Any]:
        name = self.resolved
        return {
            "text": self.text,
            "core": self.core,
            "resolved": None if name is None else name.text,
            "offsets": list(map(list, self.offsets)),
        }

    def _spell(self, ranges: Ranges) -> str:
        text = self._implied
        for start, end in ranges:
            at = start - self._source_start
            part = self._source[at : end - self._source_start]
            if text and (text == self._implied or not self._is_attached(text[-1], at)):
                text += " "
            text += " ".join(filter(None, map(str.strip, part.splitlines())))
        return text

    def _is_attached(self, previous: str, at: int) -> bool:
        # The comma of "Lyon[3], France" stays with its word.
        follows_citation = self._source[at - 1 : at + 1] in ("],", "]'", "]’", "])")
        return follows_citation or is_unspaced(previous) or is_unspaced(self._source[at])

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
