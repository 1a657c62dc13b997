"""Word vectors for passages, from our own transformer or from any spaCy `tok2vec` layer."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import spacy
import torch
from safetensors import safe_open
from spacy.tokens import Doc
from spacy_transformers import TransformerModel
from spacy_transformers.span_getters import get_doc_spans
from thinc.api import Model, torch2xp, xp2torch
from torch import Tensor, nn

from ..decoding.protocol import Ints
from .hardware import common_size, inference_copy
from .layers import take_rows
from .passage import TOKEN, Passage
from .spelling import spell

# With the two special pieces, the least window of the BERT family.
_WINDOW = 510


class WordVectors(Protocol):
    """An encoder's view of some passages."""

    costs: list[int]  # the length that each passage adds to a batch

    def encode(self, indices: Sequence[int]) -> tuple[Tensor, Ints]:
        """Padded vectors of these passages, and each word's place in a vector that it shares."""

    def backprop(self) -> None:
        """Pass on the gradients that torch has gathered."""


class Encoder(Model):
    """A spacy-transformers model that is run on length-sorted sentences and read by word piece.

    `Tok2VecTransformer` pads all spans into one batch, pools by spaCy token, and has no bfloat16
    on a CPU.
    """

    def __init__(self, name: str, revision: str | None, layers: int, dropout: float = 0.0) -> None:
        self._dropout = dropout
        self.wrapper = TransformerModel(name, get_doc_spans)
        self._twin: nn.Module | None = None
        # The file and tensor name of the piece embeddings, where they come from the base model.
        self.embeddings_file: tuple[Path, str] | None = None
        source = {"name": name, "revision": revision, "layers": layers}
        super().__init__(
            "milie-encoder", not_callable, layers=[self.wrapper], attrs={"source": source}
        )

    @property
    def source(self) -> dict[str, Any]:
        """The base model. An attribute of the layer, so that it is saved with the weights."""
        return self.attrs["source"]

    def module(self, is_train: bool) -> Any:
        transformer = self.wrapper.transformer
        if (is_train or self._twin is None) and transformer.device.type == "cpu":
            # On short rows the CPU's fused kernel takes twice as long, and far more backwards.
            transformer.set_attn_implementation("eager")
        if is_train:
            for layer in transformer.modules():
                if isinstance(layer, nn.Dropout):
                    layer.p = self._dropout
            return transformer.train()
        if self._twin is None:
            self._twin = inference_copy(
                transformer, transformer.get_input_embeddings().parameters()
            )
            self._twin.config.dtype = list(self._twin.parameters())[-1].dtype
        return self._twin

    def embed(self, ids: Tensor) -> Tensor:
        """Not trained: pieces that no label has must stay in step with the rest."""
        table = self.wrapper.transformer.get_input_embeddings().weight.detach()
        if self.embeddings_file and table.device.type == "cpu":
            # The table is most of the model. Mapped anew for each batch, it never stays in memory.
            path, name = self.embeddings_file
            with safe_open(path, "pt") as file:
                table = file.get_tensor(name)
        return nn.functional.embedding(ids, table)

    def weights_changed(self) -> None:
        self._twin = None


@spacy.registry.architectures("spacy-milie.Encoder.v1")
def build_encoder(name: str, revision: str | None, layers: int, dropout: float) -> Model:
    return Encoder(name, revision, layers, dropout)


def not_callable(model: Model, inputs: Any, is_train: bool) -> Any:
    raise TypeError(f"The {model.name} layer works only inside a milie pipe.")


class PieceVectors:
    """A word is the mean of its first and last piece."""

    def __init__(
        self,
        encoder: Encoder,
        passages: Sequence[Passage],
        is_train: bool,
        embed: Callable[[Tensor], Tensor] | None = None,
    ) -> None:
        self._embed = embed or encoder.embed
        self._module = encoder.module(is_train)
        self._dtype = self._module.config.dtype
        backend = encoder.wrapper.tokenizer.backend_tokenizer
        backend.no_truncation()
        backend.no_padding()
        self._special = backend.encode("").ids
        self._pieces: list[list[int]] = []
        self._edges: list[Ints] = []
        for passage in passages:
            text, starts, ends = spell(passage)
            encoding = backend.encode(text, add_special_tokens=False)
            piece_ends = np.array([end for _, end in encoding.offsets] or [0])
            edges = piece_ends.searchsorted(np.array([np.add(starts, 1), ends]).T)
            self._pieces.append(encoding.ids or self._special[1:])
            self._edges.append(np.minimum(edges, len(piece_ends) - 1))
        self.costs = [
            max(len(p), len(e)) + 2 for p, e in zip(self._pieces, self._edges, strict=True)
        ]

    def encode(self, indices: Sequence[int]) -> tuple[Tensor, Ints]:
        opening, closing = self._special
        size = min(max(len(self._pieces[index]) for index in indices), _WINDOW) + 2
        size = common_size(size) if len(indices) == 1 else size
        rows: list[list[int]] = []
        edges = []
        for index in indices:
            pieces = self._pieces[index]
            window, position = np.divmod(self._edges[index], _WINDOW)
            edges.append((len(rows) + window) * size + position + 1)
            for start in range(0, len(pieces), _WINDOW):
                rows.append([opening, *pieces[start : start + _WINDOW], closing])
        ids = np.full((len(rows), size), -1)
        for target, row in zip(ids, rows, strict=True):
            target[: len(row)] = row
        inputs = torch.from_numpy(ids).to(self._module.device)
        embedded = self._embed(inputs.clamp(min=0)).to(self._dtype)
        output = self._module(inputs_embeds=embedded, attention_mask=inputs >= 0)
        return _pool(output.last_hidden_state, edges)

    def backprop(self) -> None:
        """The transformer is part of torch's graph already."""


class TokenVectors:
    """A word takes the vector of its spaCy token, as from a `TransformerListener`."""

    def __init__(
        self, tok2vec: Model, docs: Sequence[Doc], passages: Sequence[Passage], is_train: bool
    ) -> None:
        self._arrays, self._backprop = tok2vec(list(docs), is_train)
        filled = [xp2torch(array) for array in self._arrays if len(array)]
        self._vectors = torch.cat(filled).requires_grad_(is_train)
        self._doc_starts = np.cumsum([0, *map(len, self._arrays)])
        self._passages = passages
        self.costs = [len(passage.words) + 2 for passage in passages]

    def encode(self, indices: Sequence[int]) -> tuple[Tensor, Ints]:
        passages = (self._passages[index] for index in indices)
        edges = [p.features[:, [TOKEN, TOKEN]] + self._doc_starts[p.doc_index] for p in passages]
        return _pool(self._vectors, edges)

    def backprop(self) -> None:
        assert self._vectors.grad is not None
        gradients = self._vectors.grad.split([len(array) for array in self._arrays])
        self._backprop([torch2xp(gradient) for gradient in gradients])


def _pool(vectors: Tensor, edges: list[Ints]) -> tuple[Tensor, Ints]:
    padded = np.zeros((len(edges), common_size(max(map(len, edges)) + 1), 2), dtype=np.int64)
    places = np.zeros(padded.shape[:2], dtype=np.int64)
    for row, place, words in zip(padded, places, edges, strict=True):
        row[1 : len(words) + 1] = words
        # Chinese characters often share a piece, and must still be told apart.
        shares = words[1:, 0] == words[:-1, 1]
        place[2 : len(words) + 1] += shares
        place[1 : len(words)] += 2 * shares
    first, last = torch.from_numpy(padded).to(vectors.device).unbind(dim=-1)
    return (take_rows(vectors, first) + take_rows(vectors, last)) / 2, places
