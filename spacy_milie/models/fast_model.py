"""The thinc model of the pipe: an encoder and the heads, run in length-sorted batches."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

import safetensors.torch
import spacy
import srsly
import torch
from spacy.tokens import Doc
from thinc.api import Model, Optimizer, PyTorchShim, get_torch_default_device

from ..decoding.protocol import StateScorer
from .base_model import load_base_model
from .encoders import Encoder, PieceVectors, TokenVectors, WordVectors, not_callable
from .hardware import has_fast_bfloat16, inference_copy
from .heads import Heads
from .loss import batch_loss
from .passage import Passage
from .scorer import BatchScorer
from .targets import Target

ResultT = TypeVar("ResultT")

# In padded word pieces. On a CPU, a batch whose activations fit the cache is the fastest.
_BATCH_BUDGET = {"cpu": 1500}
_ACCELERATOR_BUDGET = 16_000
_TRAINING_BUDGET = 4000


@spacy.registry.architectures("spacy-milie.Encoder.v1")
def build_encoder(name: str, revision: str | None, layers: int, dropout: float) -> Model:
    return Encoder(name, revision, layers, dropout)


@spacy.registry.architectures("spacy-milie.FastModel.v1")
def build_fast_model(tok2vec: Model, width: int, reader_width: int, encoder_rate: float) -> Model:
    return FastModel(tok2vec, width, reader_width, encoder_rate)


class FastModel(Model):
    """Empty until it is initialised or loaded, so that building a pipeline costs nothing."""

    def __init__(self, tok2vec: Model, width: int, reader_width: int, encoder_rate: float) -> None:
        self.tok2vec = tok2vec
        self._widths = {"width": width, "reader_width": reader_width}
        self._encoder_rate = encoder_rate
        self._twin: Heads | None = None
        shim = PyTorchShim(
            None, serialize_model=_heads_to_bytes, deserialize_model=_heads_from_bytes
        )
        super().__init__(
            "milie", not_callable, layers=[tok2vec], shims=[shim], refs={"tok2vec": tok2vec}
        )

    @property
    def heads(self) -> Heads:
        return self.shims[0]._model

    @heads.setter
    def heads(self, heads: Heads) -> None:
        self.shims[0]._model = heads.to(get_torch_default_device())
        self.weights_changed()

    @property
    def has_weights(self) -> bool:
        return self.shims[0]._model is not None

    @property
    def has_own_encoder(self) -> bool:
        return isinstance(self.tok2vec, Encoder)

    def weights_changed(self) -> None:
        self._twin = None
        if isinstance(self.tok2vec, Encoder):
            self.tok2vec.weights_changed()

    def weights_replaced(self) -> None:
        """After loading a saved pipe, which brings its own copy of the base model."""
        if isinstance(self.tok2vec, Encoder):
            self.tok2vec.embeddings_file = None
        self.weights_changed()

    def start_untrained(self, docs: list[Doc], base_model: str | None) -> None:
        if isinstance(self.tok2vec, Encoder):
            load_base_model(self.tok2vec, base_model)
            input_width = self.tok2vec.wrapper.get_dim("nO")
        else:
            self.tok2vec.initialize(X=docs)
            input_width = self.tok2vec.predict(docs)[0].shape[1]
        self.heads = Heads(input_width=input_width, **self._widths)

    def decode(
        self,
        docs: Sequence[Doc],
        passages: Sequence[Passage],
        decoder: Callable[[StateScorer], list[ResultT]],
    ) -> Iterator[tuple[Passage, ResultT]]:
        """Each passage with what the decoder makes of it, in no particular order."""
        if self._twin is None:
            self._twin = inference_copy(self.heads)
        heads = self._twin
        vectors = self._word_vectors(docs, passages, is_train=False)
        budget = _BATCH_BUDGET.get(heads.empty.device.type, _ACCELERATOR_BUDGET)
        for indices in _sorted_batches(vectors.costs, budget):
            batch = [passages[index] for index in indices]
            with torch.inference_mode():
                encoded, places = vectors.encode(indices)
                results = decoder(BatchScorer(heads, batch, encoded.to(heads.empty), places))
            yield from zip(batch, results, strict=True)

    def learn(
        self, docs: Sequence[Doc], passages: Sequence[Passage], targets: Sequence[Sequence[Target]]
    ) -> float:
        """Gather the gradients of the mean loss of the passages, and return that loss."""
        device = self.heads.empty.device
        vectors = self._word_vectors(docs, passages, is_train=True)
        total = 0.0
        for indices in _sorted_batches(vectors.costs, _TRAINING_BUDGET):
            with torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bfloat16(device)):
                batch = [passages[index] for index in indices]
                scorer = BatchScorer(self.heads.train(), batch, *vectors.encode(indices))
                loss = batch_loss(scorer, [targets[index] for index in indices]) / len(passages)
            loss.backward()
            total += loss.item()
        vectors.backprop()
        return total

    def finish_update(self, optimizer: Optimizer) -> None:
        """A pretrained encoder learns more slowly than the heads, whatever the optimizer."""
        if not self.has_weights:
            return
        self.shims[0].finish_update(optimizer)
        slower: Any = partial(optimizer, lr_scale=self._encoder_rate)
        self.tok2vec.finish_update(slower)
        self.weights_changed()

    def _word_vectors(
        self, docs: Sequence[Doc], passages: Sequence[Passage], *, is_train: bool
    ) -> WordVectors:
        if isinstance(self.tok2vec, Encoder):
            return PieceVectors(self.tok2vec, passages, is_train)
        return TokenVectors(self.tok2vec, docs, passages, is_train)


def _sorted_batches(costs: Sequence[int], budget: int) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(costs)), key=costs.__getitem__):
        if batch and (len(batch) + 1) * costs[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


# thinc's own serialisers would pickle.
def _heads_to_bytes(heads: Heads) -> bytes:
    weights = {name: tensor.cpu() for name, tensor in heads.state_dict().items()}
    return srsly.msgpack_dumps(
        {"settings": heads.settings, "weights": safetensors.torch.save(weights)}
    )


def _heads_from_bytes(_: Heads | None, data: bytes, device: torch.device) -> Heads:
    stored = srsly.msgpack_loads(data)
    heads = Heads(**stored["settings"])
    heads.load_state_dict(safetensors.torch.load(stored["weights"]))
    return heads.to(device)
