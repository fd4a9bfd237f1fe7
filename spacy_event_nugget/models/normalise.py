"""Root-mean-square normalisation. It has no gain or bias, since a linear layer always follows."""

from collections.abc import Callable

from thinc.api import Ops

from .ops import Array


def normalise(ops: Ops, X: Array, out: Array = None) -> tuple[Array, Callable[[Array], Array]]:
    width = X.shape[1]
    scale = ((ops.xp.einsum("ij,ij->i", X, X) / width + 1e-5) ** -0.5)[:, None]
    Y = ops.xp.multiply(X, scale, out=out)

    def backprop(dY: Array) -> Array:
        dX = dY - Y * (ops.xp.einsum("ij,ij->i", dY, Y) / width)[:, None]
        dX *= scale
        return dX

    return Y, backprop
