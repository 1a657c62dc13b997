"""Make confidence the chance that BenchIE accepts a triple, and measure how well it is."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from ..pipes.milie import Milie
from .benchie import Sentence
from .benchmarks import Judged, benchie_gold, run_benchie
from .shared_model import SharedModel

_LEAST_RAW_SCORE = 0.02
_BINS = 10


class Bin(NamedTuple):
    confidence: float
    accuracy: float
    triples: int


def calibrate_pipe(pipe: Milie, data: Path) -> None:
    """Fit the pipe's Platt scaling on the English dev split."""
    nlp = SharedModel(pipe).pipeline("en", threshold=_LEAST_RAW_SCORE)
    calibration = pipe.model.heads.calibration
    calibration.copy_(torch.tensor([1.0, 0.0]))
    gold = benchie_gold(data, "en", "dev")
    scores, right = _outcomes(gold, run_benchie(nlp, gold))
    if 0 < right.sum() < len(right):
        calibration.copy_(torch.tensor(fit_platt(scores, right)))


def fit_platt(scores: np.ndarray, right: np.ndarray) -> list[float]:
    """The slope and intercept of a logistic regression on the scores' log-odds."""
    log_odds, truth = torch.tensor(scores).logit(eps=1e-4), torch.tensor(right).double()

    def loss(line: torch.Tensor) -> torch.Tensor:
        logits = line[0] * log_odds + line[1]
        return torch.nn.functional.binary_cross_entropy_with_logits(logits, truth)

    return minimise(loss, 2).tolist()


def minimise(loss: Callable[[torch.Tensor], torch.Tensor], *shape: int) -> torch.Tensor:
    """The weights of this shape at which a convex loss is least."""
    weights = torch.zeros(shape, dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=100, line_search_fn="strong_wolfe")

    def step() -> torch.Tensor:
        optimizer.zero_grad()
        value = loss(weights)
        value.backward()
        return value

    optimizer.step(step)
    return weights.detach()


def reliability(gold: Mapping[int, Sentence], judged: Sequence[Judged]) -> list[Bin]:
    confidences, right = _outcomes(gold, judged)
    bins = (confidences * _BINS).astype(int)
    members = (bins == index for index in np.unique(bins))
    return [Bin(confidences[m].mean(), right[m].mean(), int(m.sum())) for m in members]


def calibration_error(bins: Sequence[Bin]) -> float:
    """The mean gap between confidence and accuracy (ECE)."""
    gaps = sum(abs(bin_.confidence - bin_.accuracy) * bin_.triples for bin_ in bins)
    return gaps / max(sum(bin_.triples for bin_ in bins), 1)


def _outcomes(
    gold: Mapping[int, Sentence], judged: Sequence[Judged]
) -> tuple[np.ndarray, np.ndarray]:
    right = [gold[found.sentence].fact_of(found.slots) is not None for found in judged]
    return np.array([found.confidence for found in judged]), np.array(right)
