"""Building blocks of the heads: a padded BiLSTM, and how two words stand to each other."""

import torch
from torch import Tensor, nn

# Tags are hashed, as every parser has its own set. One that training never saw adds nothing.
TAG_ROWS = 4093

_DISTANCE_EDGES = (1, 2, 3, 4, 5, 7, 10, 15, 24)
DISTANCES = 2 * len(_DISTANCE_EDGES) + 3
_STEPS_UP, _STEPS_DOWN = 3, 5
TREE_RELATIONS = _STEPS_UP * _STEPS_DOWN + 2


class BiLSTM(nn.Module):
    """Reads each row up to its own length, so that padding cannot change a result.

    Packed sequences would do the same, but they leave torch's fast CPU kernel.
    """

    def __init__(self, input_width: int, output_width: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(input_width, output_width // 2, batch_first=True)
        self.leftward = nn.LSTM(input_width, output_width // 2, batch_first=True)

    def forward(self, vectors: Tensor, sizes: Tensor) -> Tensor:
        rows, width = vectors.shape[:2]
        mirrored = (sizes[:, None] - 1 - torch.arange(width, device=sizes.device)) % width
        mirrored += torch.arange(rows, device=sizes.device)[:, None] * width
        leftward = self.leftward(take_rows(vectors, mirrored))[0]
        return torch.cat([self.rightward(vectors)[0], take_rows(leftward, mirrored)], dim=-1)


def take_rows(vectors: Tensor, flat_indices: Tensor) -> Tensor:
    """Look vectors up by their index in the flattened batch; faster than indexing, both ways."""
    rows = vectors.flatten(0, -2).index_select(0, flat_indices.flatten())
    return rows.unflatten(0, flat_indices.shape)


def distance_buckets(size: int, device: torch.device) -> Tensor:
    """The bucket of the signed distance between any two positions. Position 0 has its own."""
    positions = torch.arange(size, device=device)
    offsets = positions - positions[:, None]
    edges = torch.tensor(_DISTANCE_EDGES, device=device)
    buckets = offsets.sign() * torch.bucketize(offsets.abs(), edges, right=True) + len(edges)
    buckets[:, 0] = DISTANCES - 2
    buckets[0] = DISTANCES - 1
    return buckets


def tree_relations(heads: Tensor) -> Tensor:
    """For any two words, the steps up from the first and down to the second; 0 with no parse."""
    ancestors = [torch.arange(heads.shape[1], device=heads.device).expand_as(heads)]
    for _ in range(_STEPS_DOWN - 1):
        ancestors.append(heads.gather(1, ancestors[-1]))
    relations = heads.any(dim=1).to(torch.uint8)[:, None, None].repeat(1, *[heads.shape[1]] * 2)
    for up in reversed(range(_STEPS_UP)):
        meeting = ancestors[up].masked_fill(ancestors[up] == 0, -1)[:, :, None].short()
        for down in reversed(range(_STEPS_DOWN)):
            meets = meeting == ancestors[down][:, None, :].short()
            relations.masked_fill_(meets, 2 + up * _STEPS_DOWN + down)
    return relations.long()
