"""Lexical match, as used with Re-OIE2016. It rewards long extractions."""

import json
from collections import Counter
from pathlib import Path

import numpy as np

from .carb import Tuples, sentence_key
from .scores import Extraction, Score

_ARGUMENTS = ("arg0", "arg1", "arg2", "arg3", "temp", "loc")


def read_gold(path: Path) -> dict[str, list[Extraction]]:
    return {
        sentence: [
            Extraction(
                "[is]" if row["pred"] == "<be>" else row["pred"].removeprefix("<be> "),
                [row[name] for name in _ARGUMENTS if row[name]],
            )
            for row in rows
        ]
        for sentence, rows in json.loads(path.read_bytes()).items()
    }


def score(gold: Tuples, predicted: Tuples) -> Score:
    """Precision and recall at the threshold with the best F1, and the area under the curve."""
    gold, predicted = (
        {sentence_key(s): tuples for s, tuples in side.items()} for side in (gold, predicted)
    )
    outcomes: list[tuple[float, bool]] = []
    total = 0
    for key, expected in gold.items():
        unused = list(predicted.get(key, ()))
        # The official scorer counts a sentence with no prediction once for each pair of its tuples.
        total += len(expected) if unused else len(expected) ** 2
        for wanted in expected:
            if match := next((found for found in unused if _matches(wanted, found)), None):
                unused.remove(match)
                outcomes.append((match.confidence, True))
        outcomes += [(found.confidence, False) for found in unused]
    confidences, right = np.array(sorted(outcomes, reverse=True)).reshape(-1, 2).T
    ends = np.flatnonzero(np.diff(confidences, append=-np.inf))
    hits = right.cumsum()[ends]
    precision, recall = [1, *hits / (ends + 1)], [0, *hits / total]
    area = float(np.trapezoid(precision, recall))
    points = (Score(float(p), float(r), area) for p, r in zip(precision, recall, strict=True))
    return max(points, key=lambda point: point.f1)


def _matches(gold: Extraction, found: Extraction) -> bool:
    wanted, given = (
        Counter(" ".join([t.predicate, *t.arguments]).split(" ")) for t in (gold, found)
    )
    return sum(count * given[word] for word, count in wanted.items()) > wanted.total() / 2
