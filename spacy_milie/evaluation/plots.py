"""The figures: precision-recall and reliability curves, and errors and tags by slot."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from .calibration import Bin
from .scores import Score
from .tables import Row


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


def draw_analyses(errors: Sequence[Row], tags: Mapping[str, Counter[str]], path: Path) -> None:
    figure = Figure(figsize=(10, 3.6), layout="constrained")
    left, right = figure.subplots(1, 2, width_ratios=[1, 2.5])
    common = [tag for tag, _ in sum(tags.values(), Counter()).most_common(12)]
    for index, (slot, counts) in enumerate(tags.items()):
        shift = (index - 1) * 0.28
        left.bar(np.arange(len(errors)) + shift, [row[slot] for row in errors], 0.28)
        shares = [100 * counts[tag] / counts.total() for tag in common]
        right.bar(np.arange(len(common)) + shift, shares, 0.28, label=slot)
    left.set_xticks(range(len(errors)), [row["Language"] for row in errors])
    left.set(ylabel="% of wrong triples", title="Errors by slot")
    right.set_xticks(range(len(common)), common, rotation=45)
    right.set(ylabel="% of the slot's tokens", title="Dependency tags by slot, English")
    right.legend()
    figure.savefig(path, dpi=100)
