"""The settings of the `milie` pipe, checked when the pipe is made."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..decoding.decoder import DYNAMIC
from ..decoding.pathways import PATHWAYS
from .proposals import Proposer

FORMS = ("binary", "nary")
PROPOSAL_USES = ("add", "replace")


@dataclass(frozen=True)
class Settings:
    """Kept apart from the pipe's `cfg`, which loading from disk overwrites."""

    form: str
    pathways: Sequence[str] | str
    threshold: float
    max_triples: int | None
    proposer: Proposer | None
    proposals: str
    binarise: bool | None
    weights: str | None
    base_model: str | None

    def __post_init__(self) -> None:
        if self.form not in FORMS:
            raise ValueError(f"form must be one of {list(FORMS)}, not {self.form!r}.")
        distinct = set(self.pathways)
        is_subset = distinct <= set(PATHWAYS) and 0 < len(distinct) == len(self.pathways)
        if not is_subset and self.pathways != DYNAMIC:
            raise ValueError(
                f"pathways must be a list of one or more of {list(PATHWAYS)}, each once, "
                f"or {DYNAMIC!r}, not {self.pathways!r}."
            )
        if self.proposals not in PROPOSAL_USES:
            raise ValueError(
                f"proposals must be one of {list(PROPOSAL_USES)}, not {self.proposals!r}."
            )
        if self.proposals == "replace" and self.proposer is None:
            raise ValueError('proposals = "replace" needs a proposer.')
        check_cut_offs(self.threshold, self.max_triples)


def check_cut_offs(threshold: float, max_triples: int | None) -> None:
    if not 0 <= threshold <= 1:
        raise ValueError(f"threshold must be from 0 to 1, not {threshold!r}.")
    if max_triples is not None and max_triples < 1:
        raise ValueError(f"max_triples must be 1 or more, or None, not {max_triples!r}.")
