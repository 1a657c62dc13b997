"""Choose runs of words jointly: a two-label linear-chain CRF.

Scores have the shape (..., position, 3): for a word being inside a run, for a run starting at it,
and for a run ending at it. Choosing each word alone gives slots such as "performs at such as".
"""

from collections.abc import Callable

import torch
from torch import Tensor

IMPOSSIBLE = -1e4


def marks_score(scores: Tensor, marks: Tensor) -> Tensor:
    """The unnormalised log-probability of one choice of words."""
    outside = ~torch.nn.functional.pad(marks, (1, 1))
    used = torch.stack([marks, marks & outside[..., :-2], marks & outside[..., 2:]], dim=-1)
    return (scores * used).sum(dim=(-2, -1))


def log_partition(scores: Tensor) -> Tensor:
    """The log of the sum over all choices of words."""
    leads, ends = _scan(scores, torch.logaddexp)
    return torch.nn.functional.softplus(leads + ends).sum(dim=0)


def best_marks(scores: Tensor) -> Tensor:
    """The most probable choice of words (Viterbi)."""
    leads, ends = _scan(scores, torch.maximum)
    if_next_outside = leads + ends > 0
    if_next_inside = leads[:-1] > scores[..., 1:, 1].movedim(-1, 0)
    marks = [if_next_outside[-1]]
    for inside, outside in zip(if_next_inside.flip(0), if_next_outside[:-1].flip(0), strict=True):
        marks.append(torch.where(marks[-1], inside, outside))
    return torch.stack(marks[::-1], dim=-1)


def _scan(scores: Tensor, add: Callable[[Tensor, Tensor], Tensor]) -> tuple[Tensor, Tensor]:
    """At each position, by how much the paths that are inside lead those that are outside."""
    insides, starts, ends = scores.movedim((-1, -2), (0, 1)).contiguous()
    zero = scores.new_zeros(())
    leads = [insides[0] + starts[0]]
    for inside, start, previous_end in zip(insides[1:], starts[1:], ends[:-1], strict=True):
        leads.append(inside + add(start, leads[-1]) - add(leads[-1] + previous_end, zero))
    return torch.stack(leads), ends
