"""The tagger behind the decoder's protocol. Here an anchor is the number of a run of words."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...decoding.pathways import empty_states
from ...decoding.protocol import UNKNOWN, Channel, Floats, Ints, Positions, Readings
from ..encoders import Encoder
from ..passage import Passage
from .instances import ARGUMENTS, Run, longest_run
from .tagger import BEGIN, CONTEXT, OUTSIDE, PaperHeads, Tags, tag_states


class PaperScorer:
    """Implements `StateScorer`. Each distinct state is encoded once, for all four heads."""

    def __init__(self, encoder: Encoder, heads: PaperHeads, passages: Sequence[Passage]) -> None:
        self.lengths = np.array([len(passage.words) for passage in passages])
        self._encoder, self._heads, self._passages = encoder, heads, passages
        self._runs: list[list[Run]] = [[(0, 0)] for _ in passages]
        self._tags: dict[tuple[int, ...], Tags] = {}

    def summaries(self) -> Floats:
        states = empty_states(len(self.lengths))
        return np.array([tags.summary.numpy() for tags in self._tag(states)])

    def anchors_of(self, passage: int, slot: int, words: Positions) -> list[int]:
        return [self._number(passage, longest_run(words))]

    def words_of(self, passage: int, anchor: int) -> Positions:
        return list(range(*self._runs[passage][anchor]))

    def next_anchors(self, states: Ints, slots: Ints) -> Floats:
        found = [
            (row, self._number(states[row, 0], run), chance)
            for row, tags in enumerate(self._tag(states))
            for run, chance in _tagged_runs(tags, slots[row])
        ]
        chances = np.zeros((len(states), max(map(len, self._runs))), dtype=np.float32)
        for row, anchor, chance in found:
            chances[row, anchor] = chance
        return chances

    def read(self, states: Ints) -> Readings:
        marks = np.zeros((len(states), len(Channel), self.lengths.max() + 1), dtype=bool)
        tagged = self._tag(states)
        for row, (passage, *anchors), tags in zip(marks, states, tagged, strict=True):
            for slot, anchor in enumerate(anchors):
                row[slot, self.words_of(passage, anchor)] = True
            for (start, end), _ in _tagged_runs(tags, ARGUMENTS):
                row[Channel.ARGUMENTS, start:end] = row[Channel.ARGUMENT_STARTS, start] = True
            row[list(CONTEXT), 1 : len(tags.context) + 1] = tags.context.numpy().T > 0
        status = np.array([tags.status.softmax(dim=0).numpy() for tags in tagged])
        # It has no verdict of its own on a full state: the confidence is the pathways' votes.
        holds = np.ones(len(states), dtype=np.float32)
        return Readings(marks, holds, status, np.zeros(len(states), dtype=np.int64))

    def _number(self, passage: int, run: Run) -> int:
        if run not in self._runs[passage]:
            self._runs[passage].append(run)
        return self._runs[passage].index(run)

    def _tag(self, states: Ints) -> list[Tags]:
        keys = list(map(tuple, states.tolist()))
        new = [key for key in dict.fromkeys(keys) if key not in self._tags]
        marked = []
        for passage, *anchors in new:
            runs = [
                None if anchor == UNKNOWN else self._runs[passage][anchor] for anchor in anchors
            ]
            marked.append((self._passages[passage], (runs[0], runs[1], runs[2])))
        for batch in tag_states(self._encoder, self._heads, marked, is_train=False):
            for index, tags in batch:
                self._tags[new[index]] = Tags(*(column.cpu() for column in tags))
        return [self._tags[key] for key in keys]


def _tagged_runs(tags: Tags, head: int) -> Iterator[tuple[Run, float]]:
    """Each run that a head tags, with the mean chance of its tags."""
    chances, best = (column.tolist() for column in tags.bio[:, head].softmax(dim=-1).max(dim=-1))
    start = None
    for index, tag in enumerate([*best, OUTSIDE]):
        if start is not None and tag in (OUTSIDE, BEGIN):
            yield (start + 1, index + 1), sum(chances[start:index]) / (index - start)
            start = None
        if start is None and tag != OUTSIDE:
            start = index
