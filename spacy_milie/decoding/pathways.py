"""Search the orders of subject, predicate and object together, a level at a time."""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from .protocol import UNKNOWN, Floats, Ints, StateScorer

PATHWAYS = tuple("".join(order) for order in permutations("spo"))

LEAST_STEP_CHANCE = 0.15
# A list of names could pair every name with every other: keep a passage's best states only.
_STATES_PER_WORD = 1
_SPARE_STATES = 8


class Candidates(NamedTuple):
    """Full states, in order of passage."""

    states: Ints
    votes: Ints
    support: Floats  # mean over the pathways of each one's weakest step


def search(
    scorer: StateScorer,
    pathways: Sequence[str] = PATHWAYS,
    taken: Floats | None = None,
    *,
    start: Ints | None = None,
) -> Candidates:
    """Follow every pathway to its full states. Each distinct state is scored once.

    `taken` has a 1 for each pathway that a passage takes. From `start` states, `pathways` are the
    orders of the slots that those lack.
    """
    orders = np.array([["spo".index(slot) for slot in pathway] for pathway in pathways])
    lengths = scorer.lengths
    states = empty_states(len(lengths)) if start is None else start
    # The weakest step by which each pathway reached each state; 0 where it did not.
    strength = np.ones((len(states), len(orders)), dtype=np.float32) if taken is None else taken
    for next_slots in orders.T:
        if not len(states):
            break
        # Pathways that stand in one state and want the same slot share one question.
        wanted = strength[:, None, :] * (np.arange(3)[:, None] == next_slots)
        asked, slots = wanted.any(axis=2).nonzero()
        chances = scorer.next_anchors(states[asked], slots)
        question, anchors = (chances >= LEAST_STEP_CHANCE).nonzero()
        states = states[asked[question]]
        states[np.arange(len(states)), slots[question] + 1] = anchors
        strength = np.minimum(wanted[asked, slots][question], chances[question, anchors, None])
        states, strength = _keep_best(*_merge(states, strength, states.max(initial=0) + 2), lengths)
    voters = len(orders) if taken is None else taken.sum(axis=1)[states[:, 0]]
    return Candidates(states, np.count_nonzero(strength, axis=1), strength.sum(axis=1) / voters)


def empty_states(passages: int) -> Ints:
    return np.column_stack([np.arange(passages), np.full((passages, 3), UNKNOWN)])


def _merge(states: Ints, strength: Floats, base: int) -> tuple[Ints, Floats]:
    keys = (states + 1) @ base ** np.arange(3, -1, -1)
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    merged = np.zeros((len(first), strength.shape[1]), dtype=np.float32)
    np.maximum.at(merged, inverse, strength)
    return states[first], merged


def _keep_best(states: Ints, strength: Floats, lengths: Ints) -> tuple[Ints, Floats]:
    order = np.lexsort((-strength.sum(axis=1), states[:, 0]))
    passages = states[order, 0]
    rank = np.arange(len(order)) - passages.searchsorted(passages)
    # Partial states come in three kinds, which must not crowd each other out.
    kinds = 3 if (states == UNKNOWN).any() else 1
    kept = order[rank < kinds * (lengths[passages] * _STATES_PER_WORD + _SPARE_STATES)]
    return states[kept], strength[kept]
