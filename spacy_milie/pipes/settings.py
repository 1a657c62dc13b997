"""The settings of the `milie` pipe, checked when the pipe is made."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..decoding.pathways import PATHWAYS

FORMS = ("binary", "nary")


@dataclass(frozen=True)
class Settings:
    """Kept apart from the pipe's `cfg`, which loading from disk overwrites."""

    form: str
    pathways: Sequence[str]
    threshold: float
    max_triples: int | None
    weights: str | None
    base_model: str | None

    def __post_init__(self) -> None:
        if self.form not in FORMS:
            raise ValueError(f"form must be one of {list(FORMS)}, not {self.form!r}.")
        distinct = set(self.pathways)
        if not distinct or not distinct <= set(PATHWAYS) or len(distinct) < len(self.pathways):
            raise ValueError(
                f"pathways must be a list of one or more of {list(PATHWAYS)}, each once, "
                f"not {self.pathways!r}."
            )
        if not 0 <= self.threshold <= 1:
            raise ValueError(f"threshold must be from 0 to 1, not {self.threshold!r}.")
        if self.max_triples is not None and self.max_triples < 1:
            raise ValueError(f"max_triples must be 1 or more, or None, not {self.max_triples!r}.")
