"""Make confidence the chance that BenchIE accepts a triple, and measure how well it is."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from ..pipelines import add_milie, load_parser, milie_pipe
from ..pipes.milie import Milie
from .benchie import Sentence
from .benchmarks import Judged, benchie_gold, run_benchie

_LEAST_RAW_SCORE = 0.02
_BINS = 10


class Bin(NamedTuple):
    confidence: float
    accuracy: float
    triples: int


def calibrate_pipe(pipe: Milie, data: Path) -> None:
    """Fit the pipe's Platt scaling on the English dev split."""
    nlp = add_milie(load_parser("en"), threshold=_LEAST_RAW_SCORE)
    milie_pipe(nlp).model = pipe.model
    calibration = pipe.model.heads.calibration
    calibration.copy_(torch.tensor([1.0, 0.0]))
    gold = benchie_gold(data, "en", "dev")
    scores, right = _outcomes(gold, run_benchie(nlp, gold))
    if 0 < right.sum() < len(right):
        calibration.copy_(torch.tensor(fit_platt(scores, right)))


def fit_platt(scores: np.ndarray, right: np.ndarray) -> list[float]:
    """The slope and intercept of a logistic regression on the scores' log-odds."""
    log_odds, truth = torch.tensor(scores).logit(eps=1e-4), torch.tensor(right).double()
    fitted = torch.zeros(2, dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS([fitted], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        value = torch.nn.functional.binary_cross_entropy_with_logits(
            fitted[0] * log_odds + fitted[1], truth
        )
        value.backward()
        return value

    optimizer.step(loss)
    return fitted.tolist()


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
