"""Choose among a sentence's triples by the pathways' votes."""

from typing import Protocol, TypeVar


class _Voted(Protocol):
    @property
    def votes(self) -> int: ...

    @property
    def confidence(self) -> float: ...


VotedT = TypeVar("VotedT", bound=_Voted)


def water_fill(triples: list[VotedT], limit: int | None) -> list[VotedT]:
    """Take triples in falling order of votes, then of confidence, until there are enough."""
    return sorted(triples, key=lambda triple: (-triple.votes, -triple.confidence))[:limit]
