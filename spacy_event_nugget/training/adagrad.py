"""Adagrad (Duchi et al., 2011), which Thinc lacks."""

from collections.abc import Iterable

from spacy.util import registry
from thinc.api import Optimizer, get_array_module

from ..models.ops import Array

Key = tuple[int, str]
PIECE = 32_768  # weights updated at a time, to stay in the cache


class Adagrad(Optimizer):
    """weights -= learn_rate * gradient / sqrt(initial_sum + the sum of all squared gradients so far)

    As in Thinc's optimizers, each parameter's gradient is first scaled down to a norm of at most `grad_clip`.
    """

    def __init__(self, learn_rate: float | Iterable[float], *, grad_clip: float, initial_sum: float) -> None:
        if initial_sum <= 0:
            raise ValueError(f"Adagrad divides by initial_sum, so it must be above 0, but it is {initial_sum}.")
        super().__init__(learn_rate, grad_clip=grad_clip, eps=initial_sum, L2=0.0, use_averages=False)  # type: ignore[arg-type]

    def __call__(self, key: Key, weights: Array, gradient: Array, *, lr_scale: float = 1.0) -> tuple[Array, Array]:
        weights = get_array_module(weights).ascontiguousarray(weights)
        self._step(weights, gradient, self._sums(key, weights), lr_scale)
        gradient.fill(0)
        return weights, gradient

    def update_rows(self, key: Key, weights: Array, gradient: Array, rows: Array) -> None:
        """The same update in place, for a table whose gradient is zero outside the distinct `rows`."""
        sums = self._sums(key, weights)
        row_weights, row_sums = weights[rows], sums[rows]
        self._step(row_weights, gradient[rows], row_sums, 1.0)
        weights[rows], sums[rows], gradient[rows] = row_weights, row_sums, 0

    def _sums(self, key: Key, weights: Array) -> Array:
        if key not in self.mom2:
            self.mom2[key] = get_array_module(weights).full_like(weights, self.eps)
        return self.mom2[key]

    def _step(self, weights: Array, gradient: Array, sums: Array, lr_scale: float) -> None:
        xp = get_array_module(weights)
        weights, gradient, sums = weights.ravel(), gradient.ravel(), sums.ravel()
        if self.grad_clip and (norm := float(gradient @ gradient) ** 0.5) > self.grad_clip:
            gradient *= self.grad_clip / norm
        for first in range(0, len(weights), PIECE):
            piece = slice(first, first + PIECE)
            step = xp.square(gradient[piece])
            sums[piece] += step
            xp.divide(gradient[piece], xp.sqrt(sums[piece], out=step), out=step)
            step *= self.learn_rate * lr_scale
            weights[piece] -= step


@registry.optimizers("event_nugget.Adagrad.v1")
def make_adagrad(
    learn_rate: float | Iterable[float] = 0.03, grad_clip: float = 3.0, initial_sum: float = 1e-6
) -> Optimizer:
    return Adagrad(learn_rate, grad_clip=grad_clip, initial_sum=initial_sum)
