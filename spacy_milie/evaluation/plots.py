"""Precision-recall and reliability curves."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from .calibration import Bin
from .scores import Score


def draw_curves(
    curves: Mapping[str, Sequence[Score]], bins: Mapping[str, Sequence[Bin]], path: Path
) -> None:
    figure = Figure(figsize=(9, 4), layout="constrained")
    left, right = figure.subplots(1, 2)
    for name, points in curves.items():
        left.plot([p.recall for p in points], [p.precision for p in points], label=name)
    left.set(xlabel="Recall", ylabel="Precision", xlim=(0, 0.8), ylim=(0, 1), title="BenchIE")
    left.legend()
    for name, points_ in bins.items():
        # A bin of a few triples is noise.
        full = [bin_ for bin_ in points_ if bin_.triples >= 10]
        right.plot([b.confidence for b in full], [b.accuracy for b in full], "o-", label=name)
    right.plot([0, 1], [0, 1], ":", color="grey")
    right.set(xlabel="Confidence", ylabel="Share that BenchIE accepts", title="Reliability")
    figure.savefig(path, dpi=100)
