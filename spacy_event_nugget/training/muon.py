"""Muon (Jordan et al., 2024) for the weight matrices, and AdamW for everything else.

Orthogonal steps give rare directions, such as those of rare event types, as much weight as common ones.
"""

from collections.abc import Iterable
from typing import Any

from thinc.api import Optimizer, get_array_module, registry

from ..models.ops import Array

MOMENTUM = 0.9
ADAM_STEP_SIZE = 0.2  # the root mean square of a typical Adam step, so that both can share a learning rate


def orthogonalise(matrices: Array) -> Array:
    """Bring all singular values close to 1, by Newton-Schulz iteration. Leading axes are a batch."""
    xp = get_array_module(matrices)
    is_tall = matrices.shape[-2] > matrices.shape[-1]
    X = matrices.swapaxes(-1, -2) if is_tall else matrices
    X = X / (xp.sqrt((X * X).sum(axis=(-1, -2), keepdims=True)) + 1e-12)
    for _ in range(5):
        gram = X @ X.swapaxes(-1, -2)
        X = 3.4445 * X + (2.0315 * gram @ gram - 4.775 * gram) @ X
    return X.swapaxes(-1, -2) if is_tall else X


class Muon(Optimizer):
    """Parameters with a name in `matrices` take orthogonal steps."""

    __slots__ = ["matrices", "table_boost"]
    matrices: frozenset[str]
    table_boost: float

    def __call__(self, key: tuple[int, str], weights: Array, gradient: Array, *, lr_scale: float = 1.0) -> Any:
        if key[1] not in self.matrices:
            return super().__call__(key, weights, gradient, lr_scale=lr_scale * self.table_boost)
        momentum: Array = self.mom1.get(key, 0) * MOMENTUM + gradient
        self.mom1[key] = momentum
        rate = lr_scale * self.learn_rate
        weights *= 1 - rate * self.L2
        weights -= (
            rate * ADAM_STEP_SIZE * max(weights.shape[-2:]) ** 0.5 * orthogonalise(gradient + MOMENTUM * momentum)
        )
        gradient.fill(0)
        return weights, gradient


@registry.optimizers("event_nugget.Muon.v1")
def make_muon(learn_rate: float | Iterable[float], L2: float = 0.1, table_boost: float = 1.0) -> Muon:
    optimizer = Muon(learn_rate, L2=L2, grad_clip=0.0, use_averages=False)  # type: ignore[arg-type]
    optimizer.matrices, optimizer.table_boost = frozenset({"W", "W_context"}), table_boost
    return optimizer
