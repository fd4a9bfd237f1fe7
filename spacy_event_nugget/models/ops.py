"""The backend of our models."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

from thinc.api import Model, NumpyOps, Ops, get_current_ops
from threadpoolctl import ThreadpoolController

# A NumPy or CuPy array. Thinc's own array types reject most of the indexing that the layers do.
Array = Any
ModelT = TypeVar("ModelT", bound=Model)


def use_fast_ops(model: ModelT) -> ModelT:
    """On a CPU, multiply with NumPy's BLAS, which is several times as fast as Thinc's default, BLIS."""
    if get_current_ops().name == "numpy":
        ops = NumpyOps(use_blis=False)
        for node in model.walk():
            node.ops = ops
    return model


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def one_blas_thread() -> AbstractContextManager[Any]:
    """Our matrices are too small to gain from threads, and under `n_process` threads fight for the cores."""
    return _thread_pools().limit(limits=1)


def draw_weights(model: Model, n_in: int, n_out: int) -> Array:
    return (model.ops.xp.random.standard_normal((n_in, n_out)) * (3 * n_in) ** -0.5).astype("float32")


def sigmoid(model: Model, logits: Array) -> Array:
    return 0.5 + 0.5 * model.ops.xp.tanh(0.5 * logits)


def binary_loss(model: Model, logits: Array, truths: Array) -> tuple[float, Array]:
    """The summed cross-entropy of sigmoids, and its gradient."""
    xp = model.ops.xp
    loss = xp.maximum(logits, 0) + xp.log(1 + xp.exp(-xp.abs(logits))) - logits * truths
    return float(loss.sum()), sigmoid(model, logits) - truths


def uphill(ops: Ops, gradient: Array) -> Array:
    """A step for each row that raises the loss, for adversarial training.

    Its length is under 1, and near 1 for the few rows that the loss depends on most.
    """
    squares = ops.xp.einsum("ij,ij->i", gradient, gradient)[:, None]
    return gradient / (ops.xp.sqrt(squares) + ops.xp.sqrt(squares.mean()) + 1e-9)


def dropout_mask(model: Model, shape: tuple[int, ...], rate: float) -> Array:
    """Like `ops.get_dropout_mask`, but from random bytes: drawing doubles took a fifth of each training step."""
    xp = model.ops.xp
    size = shape[0] * shape[1]
    cut = round(256 * rate)
    noise = xp.random.randint(0, 2**32, -(-size // 4), dtype="uint32").view("uint8")[:size].reshape(shape)
    return (noise >= cut) * xp.float32(256 / (256 - cut))
