"""What the decoder asks of a model.

A *state* is a row (passage, subject, predicate, object). Each slot is `UNKNOWN`, `EMPTY`, or the
number of its *anchor*, from 1: whatever stands for the slot in that model. In the fast model it is
the position of one word, and in the paper's a run of words.
"""

from enum import IntEnum
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Positions = list[int]  # of words in a passage, from 1

UNKNOWN = -1
EMPTY = 0  # no subject or no object; of a predicate, that it is implied
IMPLIED_WORDS = ("is", "is in")


class Channel(IntEnum):
    """The sets of words that a model marks for a full state."""

    SUBJECT = 0
    PREDICATE = 1
    OBJECT = 2
    TAIL = 3  # words of the predicate that are printed last: "sold the farm In"
    TRIMMED = 4  # words of the subject and object that are outside their cores
    NEGATION = 5
    ATTRIBUTION = 6
    CONDITION = 7
    ARGUMENTS = 8
    ARGUMENT_STARTS = 9


class Readings(NamedTuple):
    """A model's verdict on full states, one row each."""

    marks: NDArray[np.bool_]  # state, channel, position
    holds: Floats  # the chance that the triple holds, in these words
    status: Floats  # state, chance of each of STATUSES
    implied: Ints  # index into IMPLIED_WORDS


class Proposal(NamedTuple):
    """One or two slots for the model to complete or reject."""

    words: tuple[Positions, Positions, Positions]
    # Character ranges, where the slots must come back exactly as they were given.
    offsets: tuple[tuple[int, int] | None, ...] | None = None


class StateScorer(Protocol):
    """A model that has been shown a batch of passages."""

    @property
    def lengths(self) -> Ints:
        """The number of words in each passage."""

    def summaries(self) -> Floats:
        """A vector for each passage."""

    def anchors_of(self, passage: int, slot: int, words: Positions) -> list[int]:
        """The anchors that may stand for these words."""

    def words_of(self, passage: int, anchor: int) -> Positions:
        """The words of the anchor itself."""

    def next_anchors(self, states: Ints, slots: Ints) -> Floats:
        """For each state, the chance of each anchor to fill the given slot (0-2)."""

    def read(self, states: Ints) -> Readings:
        """Judge full states and mark their words."""
