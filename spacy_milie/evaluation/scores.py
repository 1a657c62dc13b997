"""What the metrics take and give."""

from collections.abc import Sequence
from typing import NamedTuple


class Extraction(NamedTuple):
    predicate: str
    arguments: Sequence[str]  # subject, object, the rest
    confidence: float = 1.0


class Score(NamedTuple):
    precision: float
    recall: float
    auc: float | None = None

    @property
    def f1(self) -> float:
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0
