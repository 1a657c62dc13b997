"""Text as the parser gets it, with the way back to the user's own characters."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import NamedTuple

from ..words import Range, join_ranges


class Prose(NamedTuple):
    """`text` is made of pieces: each begins at one of `starts`, and came from one of `origins`."""

    text: str
    starts: list[int]
    origins: list[int]
    original: str
    original_start: int = 0
    # Where a piece ends that is longer in the original ("&eacute;"), and by how much.
    longer: Mapping[int, int] = {}

    @classmethod
    def verbatim(cls, text: str) -> "Prose":
        return cls(text, [0], [0], text)

    @classmethod
    def from_pieces(cls, original: str, pieces: list[tuple[int, str]]) -> "Prose":
        """Each piece is its place in the original and its text."""
        origins, texts = zip((0, ""), *pieces, strict=True)
        starts = [0, *accumulate(map(len, texts[:-1]))]
        return cls("".join(texts), starts, list(origins), original)

    def origin(self, position: int) -> int:
        piece = bisect_right(self.starts, position) - 1
        return self.origins[piece] + position - self.starts[piece]

    def locate(self, ranges: Iterable[Range]) -> list[list[int]]:
        """The same words in the original. Markup between them makes a gap."""
        found = []
        base = self.original_start
        for start, end in ranges:
            inner = self.starts[bisect_right(self.starts, start) : bisect_left(self.starts, end)]
            for left, right in zip([start, *inner], [*inner, end], strict=True):
                words = self.text[left:right]
                if stripped := words.strip():
                    origin = self.origin(left) + words.index(stripped) - base
                    found.append((origin, origin + len(stripped) + self.longer.get(right, 0)))
        return [[start + base, end + base] for start, end in join_ranges(self.original, found)]

    def cut(self, start: int, end: int) -> "Prose":
        """A stretch of a whole document. Stretches that meet leave none of the original out."""
        inner = slice(bisect_right(self.starts, start), bisect_left(self.starts, end))
        first = self.origin(start) if start else 0
        last = self.origin(end) if end < len(self.text) else len(self.original)
        return Prose(
            self.text[start:end],
            [0, *(position - start for position in self.starts[inner])],
            [self.origin(start), *self.origins[inner]],
            self.original[first:last],
            first,
            {at - start: by for at, by in self.longer.items() if start < at <= end},
        )
