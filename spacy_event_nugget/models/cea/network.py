"""One window network: embeddings, convolution, max-pooling, tanh and a softmax layer."""

from collections.abc import Callable

import numpy
from numpy.typing import NDArray
from thinc.api import Model, Optimizer

from ...features.vectors import WordVectors
from ..ops import Array, draw_weights, dropout_mask
from .convolution import anchor_filters, prepare_convolution
from .embed import Batch, prepare_embed
from .windows import Text

PREDICTED_CANDIDATES = 2048


def build_network(embed: Model, convolution: Model, *, dropout: float) -> Model[Batch, Array]:
    """The output is each candidate's logits. `dropout` acts on the pooled features."""
    return Model("cea_network", forward, layers=[embed, convolution], attrs={"dropout": dropout})


def prepare_network(model: Model, text: Text, vectors: WordVectors, n_classes: int) -> None:
    embed, convolution = model.layers
    prepare_convolution(convolution, **prepare_embed(embed, text, vectors))
    anchor_filters(convolution, embed.get_param("distances"))
    model.set_param("W", draw_weights(model, len(convolution.get_param("b")), n_classes))
    model.set_param("b", model.ops.alloc1f(n_classes))


def network_shape(model: Model) -> object:
    embed, convolution = model.layers
    return embed.attrs["shapes"], convolution.attrs["widths"], convolution.attrs["filters"]


def inherit_network(model: Model, source: Model) -> None:
    """Take everything below the softmax layer."""
    for layer, trained in zip(model.layers, source.layers, strict=True):
        for name in trained.param_names:
            layer.set_param(name, trained.get_param(name).copy())
    model.layers[0].attrs.update({name: source.layers[0].attrs[name] for name in ("words", "deps")})


def forward(model: Model, batch: Batch, is_train: bool) -> tuple[Array, Callable]:
    embed, convolution = model.layers
    inputs, backprop_embed = embed(batch, is_train)
    maxima, backprop_convolution = convolution(inputs, is_train)
    # tanh only rises, so it can follow the maximum.
    features = numpy.tanh(maxima)
    rate = model.attrs["dropout"] if is_train else 0.0
    mask = dropout_mask(model, features.shape, rate) if rate else 1
    W: Array = model.get_param("W")

    def backprop(d_logits: Array) -> None:
        model.inc_grad("W", (features * mask).T @ d_logits)
        model.inc_grad("b", d_logits.sum(axis=0))
        backprop_embed(backprop_convolution((d_logits @ W.T) * mask * (1 - features**2)))

    return (features * mask) @ W + model.get_param("b"), backprop


def classify(model: Model, batch: Batch) -> NDArray:
    """The logits of any number of candidates."""
    parts = [numpy.zeros((0, len(model.get_param("b"))), "float32")]
    for first in range(0, len(batch.candidates), PREDICTED_CANDIDATES):
        parts.append(model.predict(batch._replace(candidates=batch.candidates[first : first + PREDICTED_CANDIDATES])))
    return numpy.concatenate(parts)


def learn_batch(model: Model, batch: Batch, classes: NDArray, shifts: NDArray) -> float:
    """Add the gradients of the mean cross-entropy, and return it. `shifts` are added to the logits of class 0."""
    logits, backprop = model.begin_update(batch)
    logits[:, 0] += shifts
    logits -= logits.max(axis=1, keepdims=True)
    logits -= numpy.log(numpy.exp(logits).sum(axis=1, keepdims=True))
    truths = numpy.arange(len(classes)), classes
    d_logits = numpy.exp(logits)
    d_logits[truths] -= 1
    backprop(d_logits / len(classes))
    return -float(logits[truths].mean())


def apply_gradients(model: Model, optimizer: Optimizer) -> None:
    """Like `model.finish_update`, but an optimizer with `update_rows` visits only the words of the batch."""
    touched = model.layers[0].attrs["touched"]
    if not touched:
        return
    for node in model.walk():
        for name in node.grad_names:
            arguments = (node.id, name), node.get_param(name), node.get_grad(name)
            if name == "words" and hasattr(optimizer, "update_rows"):
                optimizer.update_rows(*arguments, numpy.unique(numpy.concatenate(touched)))
            else:
                node.set_param(name, optimizer(*arguments)[0])
    touched.clear()
