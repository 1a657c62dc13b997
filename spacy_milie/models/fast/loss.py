"""The training loss of one batch."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ...decoding.protocol import EMPTY, Channel
from ..targets import Target
from .runs import log_partition, marks_score
from .sampling import sample_false_states, sample_questions
from .scorer import BatchScorer

_ANCHOR_WEIGHT = 0.4
_STATUS_WEIGHT = 2.0
_CHANNEL_WEIGHTS = np.array(
    [{Channel.ARGUMENTS: 0.3, Channel.ARGUMENT_STARTS: 0.3}.get(c, 1.0) for c in Channel],
    dtype=np.float32,
)


def batch_loss(
    scorer: BatchScorer, targets: Sequence[Sequence[Target]], *, negatives: bool
) -> Tensor:
    """Summed over the passages, each of which has a list of targets."""
    size = scorer.size
    questions = [
        ((passage, *given), slot, list(anchors))
        for passage, (triples, length) in enumerate(zip(targets, scorer.lengths, strict=True))
        for (given, slot), anchors in sample_questions(
            [t.anchors for t in triples], length, negatives=negatives
        ).items()
    ]
    states, slots = (np.array([question[column] for question in questions]) for column in (0, 1))
    answers = np.zeros((len(questions), size), dtype=bool)
    for row, (_, _, anchors) in zip(answers, questions, strict=True):
        row[anchors] = True
    logits = scorer.anchor_logits(states, slots)
    loss = _ANCHOR_WEIGHT * _binary_loss(logits, scorer.tensor(answers))

    true = [(passage, target) for passage, triples in enumerate(targets) for target in triples]
    if not true:
        return loss
    true_states = np.array([(passage, *target.anchors) for passage, target in true])
    judged = [true_states]
    if negatives:
        judged.append(sample_false_states(states, slots, logits.detach().cpu().numpy(), answers))
    scores = scorer.full_scores(np.concatenate(judged))
    loss += _binary_loss(scores.holds, scorer.tensor(np.arange(len(scores.holds)) < len(true)))

    runs, _, status, implied = (column[: len(true)] for column in scores)
    marks, known = map(np.array, zip(*(target.as_arrays(size) for _, target in true), strict=True))
    surprise = log_partition(runs) - marks_score(runs, scorer.tensor(marks))
    loss += (surprise * scorer.tensor(known * _CHANNEL_WEIGHTS)).sum()
    classes = scorer.tensor(np.array([(target.status, target.implied) for _, target in true]))
    loss += _STATUS_WEIGHT * cross_entropy(status, classes[:, 0], reduction="sum")
    is_implied = scorer.tensor(true_states[:, 2] == EMPTY)
    return loss + cross_entropy(implied[is_implied], classes[is_implied, 1], reduction="sum")


def _binary_loss(logits: Tensor, truth: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, truth.float(), reduction="sum")
