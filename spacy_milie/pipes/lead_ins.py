"""What follows "The firm denies that:" or "If the tenant leaves:" is read after those words."""

from dataclasses import dataclass
from typing import NamedTuple

_MOST_WORDS = 48


class Place(NamedTuple):
    """How a sentence stands in the layout."""

    is_item: bool
    # Of its line, if it opens one; a list item's is that of its mark.
    indent: int | None
    opens_paragraph: bool


@dataclass
class _LeadIn:
    words: range
    # Set by what comes next: the indent of its list, or that it governs lines or one sentence.
    list_indent: int | None = None
    governs_lines: bool = False
    is_new: bool = True

    def governs(self, place: Place) -> bool:
        if self.is_new:
            self.is_new = False
            self.list_indent = place.indent if place.is_item else None
            self.governs_lines = place.indent is not None
            return True
        if self.list_indent is None:
            return self.governs_lines and not place.opens_paragraph
        if place.indent is None:
            return True
        return place.indent >= self.list_indent if place.is_item else place.indent > 0


class LeadIns:
    """Follows a document's sentences in order. Lists may be nested."""

    def __init__(self) -> None:
        self._open: list[_LeadIn] = []

    def before(self, place: Place) -> list[int]:
        """The words to read before the next sentence."""
        self._open = [lead_in for lead_in in self._open if lead_in.governs(place)]
        share = _MOST_WORDS // max(len(self._open), 1)
        return [word for lead_in in self._open for word in lead_in.words[-share:]]

    def add(self, words: range) -> None:
        """A sentence that ends in a colon. Of many, the outermost and the nearest are kept."""
        self._open = [*self._open[:1], *self._open[1:][-1:], _LeadIn(words)]
