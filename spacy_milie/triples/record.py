"""A triple as plain offsets: what labels, the decoder and storage have in common."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

Ranges = tuple[tuple[int, int], ...]

STATUSES = ("asserted", "reported", "denied", "conditional")


class Record(NamedTuple):
    """The order of the fields is the stored format: a change needs a new storage version."""

    sent: tuple[int, int]
    subject: Ranges = ()
    predicate: Ranges = ()
    object: Ranges = ()
    attribution: Ranges = ()
    condition: Ranges = ()
    # None where a label does not say; training then leaves that skill alone.
    core: Ranges | None = None  # the words of the subject's and the object's cores
    negation: Ranges | None = None
    arguments: tuple[Ranges, ...] = ()
    implied: str = ""
    status: str = "asserted"
    confidence: float = 1.0
    votes: int = 0

    @property
    def slots(self) -> tuple[Ranges, Ranges, Ranges]:
        return self.subject, self.predicate, self.object

    @property
    def extent(self) -> tuple[int, int]:
        """From the first to the last character of any slot."""
        slots = (*self.slots, self.attribution, self.condition, *self.arguments)
        edges = [edge for slot in slots for pair in slot for edge in pair]
        return min(edges), max(edges)

    def shifted(self, by: int) -> "Record":
        """The same triple with every offset moved; stored lists become tuples again."""

        def shift(ranges: Iterable[Sequence[int]]) -> Ranges:
            return tuple([(start + by, end + by) for start, end in ranges])

        return self._replace(
            sent=shift([self.sent])[0],
            subject=shift(self.subject),
            predicate=shift(self.predicate),
            object=shift(self.object),
            attribution=shift(self.attribution),
            condition=shift(self.condition),
            core=None if self.core is None else shift(self.core),
            negation=None if self.negation is None else shift(self.negation),
            arguments=tuple(map(shift, self.arguments)),
        )
