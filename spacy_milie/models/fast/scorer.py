"""The heads applied to one batch of passages: arrays in and out, as the decoder wants them."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from ...decoding.protocol import UNKNOWN, Floats, Ints, Positions, Readings
from ..anchors import Ranking
from ..hardware import common_size
from ..layers import TAG_ROWS
from ..passage import DEP, HEAD, POS, Passage
from .heads import FullScores, Heads, Words
from .runs import best_marks, log_partition, marks_score

# Bounds the memory of reading full states, in states times positions.
_READ_BUDGET = 6000


class BatchScorer:
    """Implements `StateScorer`. Each call is one transfer to the device and one back per result."""

    def __init__(self, heads: Heads, passages: Sequence[Passage], vectors: Tensor, places: Ints):
        """`vectors` and `places` come from an encoder, padded and with position 0."""
        self.lengths = np.array([len(passage.words) for passage in passages])
        self.size = places.shape[1]
        self.device = vectors.device
        columns = np.zeros((*places.shape, 3), dtype=np.int64)
        for row, passage in zip(columns, passages, strict=True):
            row[1 : len(passage.words) + 1] = passage.features[:, [DEP, POS, HEAD]]
        tags = np.dstack([columns[..., :2] % TAG_ROWS, places + 1])
        self._heads, self._passages = heads, passages
        self._context = heads(
            Words(vectors, *map(self.tensor, (tags, columns[..., 2], self.lengths + 1)))
        )

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)

    def anchor_logits(self, states: Ints, slots: Ints) -> Tensor:
        """States must be in order of passage."""
        rank = np.arange(len(states)) - states[:, 0].searchsorted(states[:, 0])
        packed = self.tensor(_padded(np.column_stack([states, slots, rank])))
        most = common_size(int(rank.max()) + 1)
        logits = self._heads.next_anchors(
            self._context, packed[:, :4], packed[:, 4], packed[:, 5], most
        )
        return logits[: len(states)]

    def full_scores(self, states: Ints) -> FullScores:
        scores = self._heads.read(self._context, self.tensor(_padded(states)))
        return FullScores(*(column[: len(states)] for column in scores))

    def summaries(self) -> Floats:
        words = self._context.as_key.float().masked_fill(self._context.padding[..., None], 0)
        return (words.sum(dim=1) / self._context.sizes[:, None]).cpu().numpy()

    def anchors_of(self, passage: int, slot: int, words: Positions) -> list[int]:
        head, shown = self._head_of(passage, slot, words), self._passages[passage]
        # "Toyota" is a slot of its own, and also part of "the carmaker Toyota", under "carmaker".
        before = words[0] - 1
        is_name = slot != 1 and before > 0 and shown.words[before][0].isupper()
        return [head, before] if is_name and shown.words[before - 1].isalpha() else [head]

    def _head_of(self, passage: int, slot: int, words: Positions) -> int:
        ranking = Ranking(self._passages[passage])
        if ranking.is_sure(words):
            return ranking(words, slot)[0]
        asked = np.array([1] if slot == 1 else [0, 2])
        chances = self.next_anchors(np.array([[passage, *[UNKNOWN] * 3]] * len(asked)), asked)
        # Of "the owner of the mill", either noun can be an object; the first heads the phrase.
        likely = chances.max(axis=0)[words]
        return words[(likely >= likely.max() / 2).argmax()]

    def words_of(self, passage: int, anchor: int) -> Positions:
        return [anchor] if anchor else []

    def next_anchors(self, states: Ints, slots: Ints) -> Floats:
        return self.anchor_logits(states, slots).sigmoid().cpu().numpy()

    def read(self, states: Ints) -> Readings:
        step = max(_READ_BUDGET // self.size, 1)
        parts = [self._read(states[start : start + step]) for start in range(0, len(states), step)]
        return Readings(*(torch.cat(column).cpu().numpy() for column in zip(*parts, strict=True)))

    def _read(self, states: Ints) -> tuple[Tensor, ...]:
        scores = self.full_scores(states)
        marks = best_marks(scores.runs)
        slots = scores.runs[:, :3]
        wording = (marks_score(slots, marks[:, :3]) - log_partition(slots)).sum(dim=1).exp()
        holds = scores.holds.sigmoid() * wording
        return marks, holds, scores.status.softmax(dim=1), scores.implied.argmax(dim=1)


def _padded(rows: Ints) -> Ints:
    return rows[np.minimum(np.arange(common_size(len(rows))), len(rows) - 1)]
