"""Suit the arithmetic to the hardware: bfloat16 is fast where native, and slow elsewhere."""

import copy
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import torch
from torch import Tensor, nn

ModuleT = TypeVar("ModuleT", bound=nn.Module)

# torch keeps the CPU kernels that it compiles for each shape in two caches of 1,024, which fill to
# 450 MB. Both read their size on first use.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "96")
os.environ.setdefault("LRU_CACHE_CAPACITY", "1")

# In padded word pieces. On a CPU, a batch whose activations fit the cache is the fastest.
_CPU_BUDGET, _ACCELERATOR_BUDGET, _TRAINING_BUDGET = 1500, 16_000, 4000
_TYPICAL_ROWS = 256


def has_fast_bfloat16(device: torch.device) -> bool:
    if os.environ.get("MILIE_FLOAT32") == "1":
        return False
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def one_thread_if_forked(home_process: int) -> None:
    """A worker of `n_process` has one core, and would hang on its parent's thread pool."""
    if os.getpid() != home_process:
        torch.set_num_threads(1)


def common_size(size: int) -> int:
    """Round up to one of few sizes: the CPU's kernels are compiled anew for each unseen shape."""
    step = max(4, 1 << max(size.bit_length() - 4, 0))
    return -(-size // step) * step


def sorted_batches(
    costs: Sequence[int], device: torch.device, *, is_train: bool = False
) -> Iterator[list[int]]:
    """Indices in batches of like length."""
    budget = _CPU_BUDGET if device.type == "cpu" else _ACCELERATOR_BUDGET
    budget = _TRAINING_BUDGET if is_train else budget
    batch: list[int] = []
    for index in sorted(range(len(costs)), key=costs.__getitem__):
        if batch and (len(batch) + 1) * costs[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def inference_copy(module: ModuleT, shared: Iterable[Tensor] = ()) -> ModuleT:
    """A twin in evaluation mode and the fastest precision. `shared` weights stay as they are."""
    kept = {id(weights) for weights in shared}
    memo = {}
    for weights in module.parameters():
        cast = id(weights) not in kept and has_fast_bfloat16(weights.device)
        data = weights.data.bfloat16() if cast else weights.data
        memo[id(weights)] = nn.Parameter(data, requires_grad=False)
    twin = copy.deepcopy(module, memo).eval()
    for name, layer in list(twin.named_modules()):
        if (
            type(layer) is nn.Linear
            and layer.weight.is_cpu
            and layer.weight.dtype == torch.bfloat16
        ):
            twin.set_submodule(name, PackedLinear(layer.weight, layer.bias))
    return twin


class PackedLinear(nn.Module):
    """Keeps its weights in the CPU kernel's layout, where `nn.Linear` copies them each call.

    That saves a quarter of the time. The two operators are those that `torch.compile` uses.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self._packed = torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_ROWS)
        self._bias = bias

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(inputs, self._packed, self._bias, "none", [], "")

    def __reduce__(self) -> tuple:
        return PackedLinear, (self._packed.to_dense(), self._bias)
