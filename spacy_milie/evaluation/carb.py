"""CaRB: the share of words that an extraction and a gold tuple have in common."""

import string
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from .scores import Extraction, Score

_ESCAPES = ("-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-")
_FORMS_OF_BE = {"be", "is", "am", "are", "was", "were", "been", "being"}
_SAYING = ("said", "told", "added", "adds", "says")

Tuples = Mapping[str, Sequence[Extraction]]


def read_gold(path: Path) -> dict[str, list[Extraction]]:
    gold = defaultdict(list)
    for line in filter(None, path.read_text(encoding="utf8").split("\n")):
        sentence, predicate, *arguments = line.strip().split("\t")
        kept = [argument.strip() for argument in arguments if "C: " not in argument]
        gold[sentence.strip()].append(Extraction(predicate.strip(), kept))
    return dict(gold)


def sentence_key(sentence: str) -> str:
    key = sentence.replace(" ", "")
    for escape in _ESCAPES:
        key = key.replace(escape, "")
    return key.translate(str.maketrans("", "", string.punctuation))


def score(gold: Tuples, predicted: Tuples) -> Score:
    """Precision and recall at the threshold with the best F1, and the area under the curve."""
    thresholds = np.unique([found.confidence for tuples in predicted.values() for found in tuples])
    gold, predicted = (
        {sentence_key(s): tuples for s, tuples in side.items()} for side in (gold, predicted)
    )
    # By threshold: summed precision, number of predictions, summed recall.
    totals = np.zeros((3, len(thresholds)))
    for key, expected in gold.items():
        found = sorted(predicted.get(key, ()), key=lambda extraction: -extraction.confidence)
        pairs = np.array([[_match(wanted, given) for given in found] for wanted in expected])
        previous = np.zeros(3)
        for count, extraction in enumerate(found, 1):
            precisions, recalls = pairs[:, :count].transpose(2, 0, 1)
            sums = np.array([_greedy_sum(precisions), count, recalls.max(axis=1).sum()])
            totals[:, thresholds <= extraction.confidence] += (sums - previous)[:, None]
            previous = sums
    precision = [
        *np.divide(totals[0], totals[1], out=np.ones(len(thresholds)), where=totals[1] > 0),
        1,
    ]
    recall = [*totals[2] / sum(map(len, gold.values())), 0]
    area = float(-np.trapezoid(precision, recall))
    points = (Score(float(p), float(r), area) for p, r in zip(precision, recall, strict=True))
    return max(points, key=lambda point: point.f1)


def _greedy_sum(precisions: np.ndarray) -> float:
    left, total = precisions.copy(), 0.0
    for _ in range(min(left.shape)):
        row, column = np.unravel_index(left.argmax(), left.shape)
        total += left[row, column]
        left[row], left[:, column] = -1, -1
    return total


def _match(gold: Extraction, found: Extraction) -> tuple[float, float]:
    wanted, given = _binary(gold.arguments), _binary(found.arguments)
    orders = [given, given[::-1]] if any(verb in gold.predicate for verb in _SAYING) else [given]
    return max(_overlap([gold.predicate, *wanted], [found.predicate, *order]) for order in orders)


def _binary(arguments: Sequence[str]) -> list[str]:
    return [arguments[0], " ".join(arguments[1:])] if len(arguments) > 1 else list(arguments)


def _overlap(gold: list[str], found: list[str]) -> tuple[float, float]:
    if len(found) < len(gold):
        return 0, 0
    wanted, given = (
        [Counter(slot.split()) for slot in side[: len(gold)]] for side in (gold, found)
    )
    shared = [(first & second).total() for first, second in zip(wanted, given, strict=True)]
    shared[0] += "be" in given[0] - wanted[0] and not _FORMS_OF_BE.isdisjoint(wanted[0])
    if not shared[0]:
        return 0, 0
    return sum(shared) / sum(map(Counter.total, given)), sum(shared) / sum(
        map(Counter.total, wanted)
    )
