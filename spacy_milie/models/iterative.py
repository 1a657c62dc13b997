"""What the two architectures share: an encoder, heads that load late, and their updates."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar

import safetensors.torch
import srsly
import torch
from spacy.tokens import Doc
from thinc.api import Model, Optimizer, PyTorchShim, get_torch_default_device
from torch import Tensor, nn

from ..decoding.pathways import PATHWAYS
from ..decoding.protocol import StateScorer
from .base_model import load_base_model
from .encoders import Encoder, not_callable
from .hardware import has_fast_bfloat16, inference_copy
from .passage import Passage
from .targets import Target


class BaseHeads(nn.Module):
    """Holds what `milie calibrate` fits after training."""

    calibration: Tensor
    chooser: Tensor

    def __init__(self, summary_width: int, **settings: int) -> None:
        super().__init__()
        self.settings = settings
        self.register_buffer("calibration", torch.tensor([1.0, 0.0]))
        self.register_buffer("chooser", torch.zeros(len(PATHWAYS), summary_width + 1))

    @property
    def device(self) -> torch.device:
        return self.calibration.device


HeadsT = TypeVar("HeadsT", bound=BaseHeads)
ResultT = TypeVar("ResultT")
Decode = Callable[[StateScorer, Sequence[Passage]], list[ResultT]]


class IterativeModel(Model, Generic[HeadsT]):
    """Empty until it is initialised or loaded, so that building a pipeline costs nothing."""

    # Whether it learns n-ary tuples alone, so that binary triples must be made from them.
    needs_binarising: ClassVar[bool] = False

    def __init__(
        self, tok2vec: Model, heads_type: type[HeadsT], encoder_rate: float, **widths: int
    ) -> None:
        self.tok2vec = tok2vec
        self._make_heads = partial(heads_type, **widths)
        self._encoder_rate = encoder_rate
        self._twin: HeadsT | None = None
        shim = PyTorchShim(
            None,
            serialize_model=_heads_to_bytes,
            deserialize_model=partial(_heads_from_bytes, heads_type),
        )
        super().__init__(
            "milie", not_callable, layers=[tok2vec], shims=[shim], refs={"tok2vec": tok2vec}
        )

    def decode(
        self, docs: Sequence[Doc], passages: Sequence[Passage], decoder: Decode[ResultT]
    ) -> Iterator[tuple[Passage, ResultT]]:
        """Each passage with what the decoder makes of it, in no particular order."""
        raise NotImplementedError

    def learn(
        self, docs: Sequence[Doc], passages: Sequence[Passage], targets: Sequence[Sequence[Target]]
    ) -> float:
        """Gather the gradients of the mean loss of the passages, and return that loss."""
        raise NotImplementedError

    @property
    def heads(self) -> HeadsT:
        return self.shims[0]._model

    @heads.setter
    def heads(self, heads: HeadsT) -> None:
        self.shims[0]._model = heads.to(get_torch_default_device())
        self.weights_changed()

    @property
    def inference_heads(self) -> HeadsT:
        if self._twin is None:
            self._twin = inference_copy(self.heads)
        return self._twin

    @property
    def has_weights(self) -> bool:
        return self.shims[0]._model is not None

    def mixed_precision(self) -> torch.autocast:
        device = self.heads.device
        return torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bfloat16(device))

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
        self.heads = self._make_heads(input_width=input_width)

    def finish_update(self, optimizer: Optimizer) -> None:
        """A pretrained encoder learns more slowly than the heads, whatever the optimizer."""
        if not self.has_weights:
            return
        self.shims[0].finish_update(optimizer)
        slower: Any = partial(optimizer, lr_scale=self._encoder_rate)
        self.tok2vec.finish_update(slower)
        self.weights_changed()


# thinc's own serialisers would pickle.
def _heads_to_bytes(heads: BaseHeads) -> bytes:
    weights = {name: tensor.cpu() for name, tensor in heads.state_dict().items()}
    return srsly.msgpack_dumps(
        {"settings": heads.settings, "weights": safetensors.torch.save(weights)}
    )


def _heads_from_bytes(
    heads_type: type[HeadsT], _: HeadsT | None, data: bytes, device: torch.device
) -> HeadsT:
    stored = srsly.msgpack_loads(data)
    heads = heads_type(**stored["settings"])
    heads.load_state_dict(safetensors.torch.load(stored["weights"]))
    return heads.to(device)
