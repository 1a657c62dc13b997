"""A thinc optimizer on torch's fused AdamW kernel, which makes one pass over the weights."""

from collections.abc import Generator
from typing import Any

import spacy
import torch
from thinc.api import Optimizer, xp2torch
from torch.optim.adamw import adamw


class FusedAdamW(Optimizer):
    def __init__(self, learn_rate: Any, weight_decay: float) -> None:
        super().__init__(learn_rate, L2=weight_decay, beta2=0.98, use_averages=False)

    def __call__(
        self, key: tuple[int, str], weights: Any, gradient: Any, *, lr_scale: float = 1.0
    ) -> Any:
        parameter, slope = xp2torch(weights), xp2torch(gradient)
        if key not in self.mom1:
            self.mom1[key], self.mom2[key] = weights * 0, weights * 0
        adamw(
            [parameter],
            [slope],
            [xp2torch(self.mom1[key])],
            [xp2torch(self.mom2[key])],
            [],
            [torch.tensor(float(self.nr_update[key]), device=parameter.device)],
            fused=True,
            grad_scale=(slope.norm() / self.grad_clip).clamp(min=1) if self.grad_clip else None,
            amsgrad=False,
            beta1=self.b1,
            beta2=self.b2,
            lr=self.learn_rate * lr_scale,
            weight_decay=self.L2,
            eps=self.eps,
            maximize=False,
        )
        self.nr_update[key] += 1
        slope.zero_()
        return weights, gradient


@spacy.registry.optimizers("spacy-milie.FusedAdamW.v1")
def create_optimizer(learn_rate: float | Generator, weight_decay: float) -> Optimizer:
    return FusedAdamW(learn_rate, weight_decay)
