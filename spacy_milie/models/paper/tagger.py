"""Four BIO heads on a passage in which the given slots are marked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from tokenizers import AddedToken
from torch import Tensor, nn

from ...decoding.protocol import Channel, Ints
from ...triples import STATUSES
from ..encoders import Encoder, PieceVectors
from ..hardware import sorted_batches
from ..iterative import BaseHeads
from ..layers import TAG_ROWS
from ..passage import DEP, END, START, Passage
from .instances import Given

OUTSIDE, BEGIN, INSIDE = range(3)
MARKS = ("<S>", "<P>", "<O>")
# Not in the paper, whose model would give a denied statement as a fact.
CONTEXT = (Channel.NEGATION, Channel.ATTRIBUTION, Channel.CONDITION)


class Tags(NamedTuple):
    """Logits for one state. Positions are those of the unmarked passage, from 0."""

    bio: Tensor  # position, head, tag
    context: Tensor  # position, channel of CONTEXT
    status: Tensor
    summary: Tensor


class PaperHeads(BaseHeads):
    def __init__(self, *, input_width: int, tag_width: int) -> None:
        super().__init__(input_width, input_width=input_width, tag_width=tag_width)
        self.marks = nn.Embedding(len(MARKS), input_width)
        self.dependencies = nn.Embedding(TAG_ROWS, tag_width, padding_idx=0)
        self.bio = nn.Linear(input_width + tag_width, 4 * 3)
        self.context = nn.Linear(input_width + tag_width, len(CONTEXT))
        self.status = nn.Linear(input_width, len(STATUSES))
        nn.init.normal_(self.marks.weight, std=0.05)
        nn.init.zeros_(self.dependencies.weight)
        # Untrained, it tags nothing: each random span would open a branch.
        nn.init.zeros_(self.bio.weight)
        self.bio.bias.data = torch.tensor([2.0, 0.0, 0.0] * 4)
        nn.init.constant_(self.context.bias, -3.0)

    def forward(self, vectors: Tensor, dependencies: Tensor, is_word: Tensor) -> Tags:
        """For a padded batch."""
        words = torch.cat([vectors, self.dependencies(dependencies).to(vectors)], dim=-1)
        summary = (vectors * is_word[..., None]).sum(dim=1) / is_word.sum(dim=1, keepdim=True)
        outputs = self.bio(words).unflatten(-1, (4, 3)), self.context(words), self.status(summary)
        return Tags(*(output.float() for output in (*outputs, summary)))


def tag_states(
    encoder: Encoder, heads: PaperHeads, states: Sequence[tuple[Passage, Given]], *, is_train: bool
) -> Iterator[list[tuple[int, Tags]]]:
    """One pass of the encoder for each state. Gives batches of states' indices and tags."""
    tokenizer = encoder.wrapper.tokenizer.backend_tokenizer
    tokenizer.add_tokens([AddedToken(mark, lstrip=True, normalized=False) for mark in MARKS])
    marked = [mark(passage, given) for passage, given in states]
    embed = partial(_embed, encoder, heads, list(map(tokenizer.token_to_id, MARKS)))
    vectors = PieceVectors(encoder, [passage for passage, _ in marked], is_train, embed)
    for indices in sorted_batches(vectors.costs, heads.device, is_train=is_train):
        encoded, _ = vectors.encode(indices)
        dependencies = np.zeros(encoded.shape[:2], dtype=np.int64)
        is_word = np.zeros(encoded.shape[:2], dtype=bool)
        for row, index in enumerate(indices):
            positions = marked[index][1]
            dependencies[row, positions] = states[index][0].features[:, DEP] % TAG_ROWS
            is_word[row, positions] = True
        tensors = [torch.from_numpy(array).to(heads.device) for array in (dependencies, is_word)]
        tags = heads(encoded, *tensors)
        sizes = is_word.sum(axis=1).tolist()
        by_word = (column[tensors[1]].split(sizes) for column in tags[:2])
        yield list(zip(indices, map(Tags, *by_word, *tags[2:]), strict=True))


def mark(passage: Passage, given: Given) -> tuple[Passage, Ints]:
    """The passage with a mark on each side of each given slot, and its words' new positions."""
    # Where two slots meet, the first closes before the second opens.
    edges = sorted(
        (edge - 1, edge == run[0], symbol)
        for symbol, run in zip(MARKS, given, strict=True)
        if run
        for edge in run
    )
    words = list(passage.words)
    for place, _, symbol in reversed(edges):
        words.insert(place, symbol)
    places = np.array([place for place, _, _ in edges], dtype=np.int64)
    spaced = np.zeros(passage.features.shape[1], dtype=np.int64)
    spaced[[START, END]] = 1 << 62, -1
    features = np.insert(passage.features, places, spaced, axis=0)
    own = np.arange(len(passage.words))
    positions = own + places.searchsorted(own, "right") + 1
    return replace(passage, words=words, features=features), positions


def _embed(encoder: Encoder, heads: PaperHeads, mark_ids: list[int], ids: Tensor) -> Tensor:
    # The ids need not be the last: multilingual BERT has a "<S>" of its own.
    is_mark, which = (ids[..., None] == ids.new_tensor(mark_ids)).max(dim=-1)
    pieces = encoder.embed(ids.masked_fill(is_mark, 0))
    return torch.where(is_mark[..., None], heads.marks(which), pieces)
