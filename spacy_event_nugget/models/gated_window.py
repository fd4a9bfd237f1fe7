"""One residual layer of the encoder."""

from collections.abc import Callable

from thinc.api import Model

from ..features.blocks import Block
from .normalise import normalise
from .ops import Array, draw_weights, dropout_mask


def build_gated_window(
    width: int, dilation: int, *, context: bool, dropout: float
) -> Model[tuple[Array, Block], Array]:
    """Y = X + A * (1 + tanh(B)), where A and B are linear in a window over the normalised X.

    The window holds a row and its neighbours at +-dilation and, with `syntax`, its head and the sum of its
    children. With `context`, A and B also see the maximum over the sentence and the mean over the passage.
    """
    attrs = {"width": width, "dilation": dilation, "context": context, "syntax": False, "dropout": dropout}
    return Model("gated_window", forward, attrs=attrs)


def prepare_gated_window(model: Model, *, syntax: bool) -> None:
    model.attrs["syntax"] = syntax
    width = model.attrs["width"]
    n_in = width * (5 if syntax else 3)
    # The first axis holds A and B apart, so that each comes out contiguous.
    model.set_param("W", model.ops.xp.stack([draw_weights(model, n_in, width) for _ in "AB"]))
    model.set_param("b", model.ops.alloc3f(2, 1, width))
    if model.attrs["context"]:
        model.set_param("W_context", model.ops.xp.stack([draw_weights(model, 2 * width, width) / 2 for _ in "AB"]))


def forward(model: Model, inputs: tuple[Array, Block], is_train: bool) -> tuple[Array, Callable]:
    X, block = inputs
    ops, xp, (size, width), syntax = model.ops, model.ops.xp, X.shape, model.attrs["syntax"]
    W: Array = model.get_param("W")
    # The normalised rows, a zero row for "nothing there" and, with syntax, the sums of children.
    sources: Array = ops.alloc2f(2 * size + 2 if syntax else size + 1, width, dtype=X.dtype, zeros=False)
    sources[size:] = 0
    H, backprop_normalise = normalise(ops, X, out=sources[:size])
    if syntax:
        ops.scatter_add(sources[size + 1 :], block.heads, H)
    places = block.window(model.attrs["dilation"], syntax)
    window = sources.take(places, axis=0).reshape(size, -1)
    AB = xp.matmul(window, W)
    if model.attrs["context"]:
        by_sentence, backprop_context = _context(model, H, block)
        AB += by_sentence.take(block.sentence_of, axis=1)
    else:
        AB += model.get_param("b")
    value, gate = AB
    xp.tanh(gate, out=gate)
    gate += 1
    Y = value * gate
    mask = dropout_mask(model, Y.shape, model.attrs["dropout"]) if is_train else None
    if mask is not None:
        Y *= mask
    Y += X

    def backprop(dY: Array) -> Array:
        dAB = xp.empty_like(AB)
        xp.multiply(dY if mask is None else dY * mask, gate, out=dAB[0])
        xp.multiply(dAB[0] * value, 2 - gate, out=dAB[1])
        model.inc_grad("W", xp.matmul(window.T, dAB))
        model.inc_grad("b", xp.matmul(xp.ones((1, size), dAB.dtype), dAB))
        d_window = ops.gemm(dAB[0], W[0], trans2=True)
        d_window += ops.gemm(dAB[1], W[1], trans2=True)
        d_sources = xp.zeros_like(sources)
        ops.scatter_add(d_sources, places, d_window.reshape(-1, width))
        dH = d_sources[:size]
        if syntax:
            dH += d_sources[size + 1 :].take(block.heads, axis=0)
        if model.attrs["context"]:
            dH += backprop_context(dAB)
        dX = backprop_normalise(dH)
        dX += dY
        return dX

    return Y, backprop


def _context(model: Model, H: Array, block: Block) -> tuple[Array, Callable[[Array], Array]]:
    """Each sentence's share of A and B, bias included: projected once, not once a token."""
    ops, xp, width = model.ops, model.ops.xp, H.shape[1]
    W: Array = model.get_param("W_context")
    maxima, winners = ops.reduce_max(H, block.sentence_lengths)
    means: Array = ops.reduce_mean(H, block.passage_lengths)
    pooled = xp.hstack([maxima, means[block.passage_of_sentence]])

    def backprop(dAB: Array) -> Array:
        d_sentences = xp.stack([ops.reduce_sum(half, block.sentence_lengths) for half in dAB])
        model.inc_grad("W_context", xp.matmul(pooled.T, d_sentences))
        d_pooled = xp.matmul(d_sentences, W.transpose(0, 2, 1)).sum(axis=0)
        d_means = xp.zeros_like(means)
        ops.scatter_add(d_means, block.passage_of_sentence, ops.as_contig(d_pooled[:, width:]))
        dH = ops.backprop_reduce_max(ops.as_contig(d_pooled[:, :width]), winners, block.sentence_lengths)
        return dH + ops.backprop_reduce_mean(d_means, block.passage_lengths)

    return xp.matmul(pooled, W) + model.get_param("b"), backprop
