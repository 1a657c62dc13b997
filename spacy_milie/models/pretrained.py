"""A Hugging Face encoder as it is: its attention between words, and its vector for a text."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from thinc.api import get_torch_default_device
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from ..decoding.protocol import Floats
from .base_model import quiet_transformers
from .hardware import has_fast_bfloat16, sorted_batches
from .passage import Passage
from .spelling import spell

_PINNED = {
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    )
}
_WINDOW = 512


class Pretrained:
    def __init__(self, name: str) -> None:
        device = get_torch_default_device()
        dtype = torch.bfloat16 if has_fast_bfloat16(device) else torch.float32
        revision = _PINNED.get(name)
        with quiet_transformers():
            self._tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
            model = AutoModel.from_pretrained(
                name, revision=revision, dtype=dtype, attn_implementation="eager"
            )
        self.model = model.to(device).eval()

    def attend(self, passages: Sequence[Passage], layer: int) -> tuple[list[Floats], Floats]:
        """In one pass: each passage's attention between positions, and its vector."""
        layers = self.model.config.num_hidden_layers
        if not -layers <= layer < layers:
            raise ValueError(f"layer must be from {-layers} to {layers - 1}, not {layer}.")
        spelled = list(map(spell, passages))
        matrices: dict[int, Floats] = {}
        vectors = np.zeros((len(passages), self.model.config.hidden_size), dtype=np.float32)
        texts = [text for text, _, _ in spelled]
        for indices, offsets, output, pooled in self._run(texts, output_attentions=True):
            vectors[indices] = pooled
            between_pieces = output.attentions[layer].float().mean(dim=1).cpu().numpy()
            for index, pieces, matrix in zip(indices, offsets, between_pieces, strict=True):
                # Position 0 stands for no word.
                starts, ends = (np.array([0, *edges])[:, None] for edges in spelled[index][1:])
                piece_starts, piece_ends = np.array(pieces).T
                owns = ((starts < piece_ends) & (piece_starts < ends)).astype(np.float32)
                between_words = owns @ matrix[: len(pieces), : len(pieces)] @ owns.T
                between_words /= owns.sum(axis=1, keepdims=True).clip(min=1)
                matrices[index] = (between_words + between_words.T) / 2
        return [matrices[index] for index in range(len(passages))], vectors

    def embed(self, texts: Sequence[str]) -> Floats:
        """Mean-pooled vectors of length 1."""
        vectors = np.zeros((len(texts), self.model.config.hidden_size), dtype=np.float32)
        for indices, _, _, pooled in self._run(texts):
            vectors[indices] = pooled
        return vectors

    def _run(
        self, texts: Sequence[str], **options: bool
    ) -> Iterator[tuple[list[int], Any, Any, Any]]:
        if not texts:
            return
        encoded = self._tokenizer(
            list(texts), truncation=True, max_length=_WINDOW, return_offsets_mapping=True
        )
        ids, device = encoded["input_ids"], self.model.device
        for indices in sorted_batches(list(map(len, ids)), device):
            rows: list[Tensor] = [torch.tensor(ids[index]) for index in indices]
            padded = torch.nn.utils.rnn.pad_sequence(rows, True, padding_value=-1).to(device)
            mask = padded >= 0
            with torch.inference_mode():
                padded = padded.masked_fill(~mask, self._tokenizer.pad_token_id or 0)
                output = self.model(input_ids=padded, attention_mask=mask, **options)
                summed = (output.last_hidden_state.float() * mask[..., None]).sum(dim=1)
            offsets = [encoded["offset_mapping"][index] for index in indices]
            yield indices, offsets, output, torch.nn.functional.normalize(summed).cpu().numpy()


@lru_cache(maxsize=2)
def load_pretrained(name: str) -> Pretrained:
    """By name or folder. A pipe's encoder and ranker are often one model."""
    return Pretrained(name)
