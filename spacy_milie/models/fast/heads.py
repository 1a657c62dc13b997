"""The subject, predicate, object and argument heads, on word vectors that are computed once.

The many partial states are scored by dot products alone. Only the few full states are read word by
word, to judge the triple and to mark its slots and arguments.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ...decoding.protocol import EMPTY, IMPLIED_WORDS, UNKNOWN, Channel
from ..iterative import BaseHeads
from ..layers import (
    DISTANCES,
    TAG_ROWS,
    TREE_RELATIONS,
    BiLSTM,
    distance_buckets,
    take_rows,
    tree_relations,
)
from .runs import IMPOSSIBLE

_TAG_WIDTH = 48
_RELATIONS = DISTANCES + TREE_RELATIONS
_STATUSES = 4


class Words(NamedTuple):
    """A padded batch of passages. Position 0 of each is a stand-in for "empty"."""

    vectors: Tensor
    tags: Tensor  # passage, position, (dependency tag, part of speech, place in its word piece)
    heads: Tensor
    sizes: Tensor  # with position 0


class Context(NamedTuple):
    """What all states of a batch share."""

    as_given: Tensor  # passage, position, slot, width
    as_key: Tensor
    as_read: Tensor
    relations: Tensor  # passage, position, position, (distance, tree relation)
    padding: Tensor
    sizes: Tensor


class FullScores(NamedTuple):
    runs: Tensor  # state, channel, position, 3
    holds: Tensor
    status: Tensor
    implied: Tensor


class Heads(BaseHeads):
    def __init__(self, *, input_width: int, width: int, reader_width: int) -> None:
        super().__init__(width, input_width=input_width, width=width, reader_width=reader_width)
        self.dropout = nn.Dropout(0.15)
        self.project = nn.Linear(input_width, width)
        self.empty = nn.Parameter(torch.randn(width))
        self.tags = nn.Embedding(TAG_ROWS, _TAG_WIDTH, padding_idx=0)
        self.project_parse = nn.Linear(3 * _TAG_WIDTH + width, width)
        self.context = BiLSTM(width, width)
        self.norm = nn.LayerNorm(width)

        self.given = nn.Linear(width, 3 * width)
        self.unknown = nn.Parameter(torch.zeros(3, width))
        self.given_relations = nn.Embedding(3 * _RELATIONS, width)
        self.asked = nn.Embedding(3, width)
        self.query = nn.Linear(width, width + 3 * _RELATIONS)
        self.key = nn.Sequential(nn.Linear(width, width), nn.GELU(), nn.Linear(width, width))

        self.reader_input = nn.Linear(width, reader_width)
        self.reader_state = nn.Linear(width, 2 * reader_width)
        self.reader_relations = nn.Linear(3 * _RELATIONS, reader_width, bias=False)
        self.reader = BiLSTM(reader_width, reader_width)
        self.verdict = nn.Sequential(
            nn.Linear(3 * reader_width + width, width),
            nn.GELU(),
            nn.Linear(width, 1 + _STATUSES + len(IMPLIED_WORDS)),
        )
        # A channel that the labels never teach stays empty.
        marker = nn.Linear(reader_width, 3 * len(Channel))
        nn.init.zeros_(marker.weight)
        nn.init.constant_(marker.bias, -1.0)
        self.runs = nn.Sequential(nn.Linear(reader_width, reader_width), nn.ReLU(), marker)
        nn.init.zeros_(self.tags.weight)
        nn.init.normal_(self.given_relations.weight, std=0.1)
        nn.init.normal_(self.reader_relations.weight, std=0.4)

    def forward(self, words: Words) -> Context:
        passages, size = words.heads.shape
        device = words.heads.device
        vectors = self.project(self.dropout(words.vectors))
        vectors = torch.cat([self.empty.to(vectors).expand(passages, 1, -1), vectors[:, 1:]], dim=1)
        heads = take_rows(
            vectors, words.heads + torch.arange(passages, device=device)[:, None] * size
        )
        parse = torch.cat([self.tags(words.tags).flatten(2).to(heads) * 4, heads], dim=-1)
        vectors = vectors + self.project_parse(parse)
        vectors = self.dropout(self.norm(vectors + 2 * self.context(vectors, words.sizes)))
        distances = distance_buckets(size, device).expand(passages, -1, -1)
        return Context(
            as_given=self.given(vectors).unflatten(-1, (3, -1)),
            as_key=self.key(vectors),
            as_read=self.reader_input(vectors),
            relations=torch.stack([distances, tree_relations(words.heads) + DISTANCES], dim=-1),
            padding=torch.arange(size, device=device) >= words.sizes[:, None],
            sizes=words.sizes,
        )

    def next_anchors(
        self, context: Context, states: Tensor, slots: Tensor, rank: Tensor, most: int
    ) -> Tensor:
        """Logits by state and position. `rank` numbers a passage's states, up to `most`."""
        passages, anchors = states[:, 0], states[:, 1:]
        state, relations = self._describe(context, states)
        query = self.query(nn.functional.gelu(state + self.asked(slots).to(state)))
        by_content, by_relation = query.split([state.shape[1], 3 * _RELATIONS], dim=-1)
        grouped = by_content.new_zeros(len(context.sizes), most, state.shape[1])
        grouped[passages, rank] = by_content
        logits = (grouped @ context.as_key.transpose(1, 2))[passages, rank].float() / 4
        relation_logits = by_relation.float().gather(1, relations.flatten(1)).view_as(relations)
        logits = logits + (relation_logits.sum(-1) * (anchors != UNKNOWN)[:, :, None]).sum(1)
        return (logits - 3).masked_fill(context.padding[passages], IMPOSSIBLE)

    def read(self, context: Context, states: Tensor) -> FullScores:
        passages, anchors = states[:, 0], states[:, 1:]
        state, relations = self._describe(context, states)
        state = nn.functional.gelu(state)
        gate, shift = self.reader_state(state)[:, None].chunk(2, dim=-1)
        words = context.as_read.index_select(0, passages)
        active = words.new_zeros(*words.shape[:2], 3 * _RELATIONS)
        active.scatter_(2, relations.transpose(1, 2).flatten(2), 1.0)
        words = torch.addcmul(self.reader_relations(active) + shift, words, gate + 1)
        words = torch.add(words, self.reader(words, context.sizes[passages]), alpha=4)
        rows = torch.arange(len(states), device=states.device)[:, None]
        at_anchors = take_rows(words, rows * words.shape[1] + anchors).flatten(1)
        verdict = self.verdict(torch.cat([at_anchors, state], dim=-1)).float()
        holds, status, implied = verdict.split([1, _STATUSES, len(IMPLIED_WORDS)], dim=-1)
        runs = self.runs(words).float().unflatten(-1, (-1, 3)).transpose(1, 2)
        return FullScores(
            _constrain(runs, anchors, context.padding[passages]), holds[:, 0], status, implied
        )

    def _describe(self, context: Context, states: Tensor) -> tuple[Tensor, Tensor]:
        """A vector for each state, and the relations of its anchors to every position."""
        size = context.padding.shape[1]
        known = states[:, 1:] != UNKNOWN
        anchors = states[:, 1:].clamp(min=0)
        slots = torch.arange(3, device=states.device)
        flat = states[:, :1] * size + anchors
        given = take_rows(context.as_given, flat * 3 + slots)
        vector = torch.where(known[..., None], given, self.unknown.to(given)).sum(dim=1)
        relations = context.relations.flatten(0, 1)[flat] + slots[:, None, None] * _RELATIONS
        following = anchors.roll(-1, dims=1)[:, :, None, None].expand(-1, -1, 1, 2)
        between = self.given_relations(relations.gather(2, following)).sum(dim=(2, 3)).to(given)
        return vector + (between * (known & known.roll(-1, dims=1))[..., None]).sum(
            dim=1
        ), relations


def _constrain(runs: Tensor, anchors: Tensor, padding: Tensor) -> Tensor:
    """A slot holds its anchor; an empty slot, position 0 and padding hold nothing."""
    bias = torch.zeros_like(runs)
    inside = bias[..., 0]
    inside[:, :3].scatter_(2, anchors[..., None], 50.0)
    for slot in (Channel.SUBJECT, Channel.OBJECT):
        inside[:, slot].masked_fill_(anchors[:, slot, None] == EMPTY, IMPOSSIBLE)
    inside.masked_fill_(padding[:, None], IMPOSSIBLE)
    inside[..., 0] = IMPOSSIBLE
    return runs + bias
