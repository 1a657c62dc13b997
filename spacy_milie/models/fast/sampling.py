"""The states that a training step asks about: true ones, and corrupted ones that lead nowhere."""

import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations

import numpy as np

from ...decoding.protocol import UNKNOWN, Floats, Ints
from ..anchors import Anchors

Question = tuple[tuple[int, ...], int]  # the given anchors, and the slot that is asked for

_CORRUPTED_PARTIAL = 8
_CORRUPTED_FULL = 3


def sample_questions(
    triples: Sequence[Anchors], length: int, *, negatives: bool = True
) -> dict[Question, set[int]]:
    """Every step of every pathway with its answers, and corrupted steps with none."""
    answers: dict[Question, set[int]] = defaultdict(set)
    for slot in range(3):
        answers[(UNKNOWN,) * 3, slot] = set()
    for triple in triples:
        for order in permutations(range(3)):
            state = [UNKNOWN] * 3
            for slot in order:
                answers[tuple(state), slot].add(triple[slot])
                state[slot] = triple[slot]
    for _ in range(_CORRUPTED_PARTIAL if negatives else 0):
        asked, changed, kept = random.sample(range(3), 3)
        state = list(random.choice(triples)) if triples else [random.randint(0, length)] * 3
        state[changed] = _corrupt(state, changed, triples, length)
        state[asked] = UNKNOWN
        if random.random() < 0.3:
            state[kept] = UNKNOWN
        # A corruption that happens to be true keeps its answers.
        answers.setdefault((tuple(state), asked), set())
    return answers


def sample_false_states(states: Ints, slots: Ints, logits: Floats, answers: np.ndarray) -> Ints:
    """For each passage, the wrong last steps that the model is most tempted by, with noise."""
    temptation = np.where(answers, -np.inf, logits + 2 * np.random.gumbel(size=logits.shape))
    temptation[(states == UNKNOWN).sum(axis=1) != 1] = -np.inf
    best = temptation.max(axis=1)
    order = np.lexsort((-best, states[:, 0]))
    passages = states[order, 0]
    rank = np.arange(len(order)) - passages.searchsorted(passages)
    chosen = order[(rank < _CORRUPTED_FULL) & (best[order] > -1000)]
    false_states = states[chosen]
    false_states[np.arange(len(chosen)), slots[chosen] + 1] = temptation[chosen].argmax(axis=1)
    return false_states


def _corrupt(state: list[int], slot: int, triples: Sequence[Anchors], length: int) -> int:
    draw = random.random()
    if triples and draw < 0.6:  # switch: the same slot of another triple
        return random.choice(triples)[slot]
    if draw < 0.75:  # invert: another slot of this triple
        return state[slot - random.randint(1, 2)]
    return random.randint(0, length)
