"""Convolve and max-pool windows without building them.

A filter of width k scores the place p of a window as the sum, over its taps j < k, of

    token[p + j] @ W_tokens[j]  +  distance[p + j] @ W_distances[j]  +  arcs[p + j] @ W_arcs[j].

The first term is the same in every window that holds the token, the second is the same for every candidate, and
the third is zero except at a few arcs. So each is computed on its own, and only the maximum runs once a window.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy
from thinc.api import Model

from ..ops import Array, draw_weights
from .windows import PADDING, Arcs, Windows

POOLED_CELLS = 200_000  # scores held at a time in prediction, to stay in the cache
ANCHORED_SHARE = 0.8
ANCHOR_OFFSET = 0.15  # sets the embeddings of all other distances apart from the candidate's
ANCHOR_PENALTY = 5.0  # what an anchored filter loses with its tap anywhere else


class Inputs(NamedTuple):
    tokens: Array  # (rows, width). The slots name its rows; in training, each row once. Padding is zero.
    distances: Array  # (window size, width)
    windows: Windows  # with arc labels as rows of W_arcs


class Tap(NamedTuple):
    shift: int
    filters: slice  # those wide enough to have this tap
    columns: slice  # their weights for it


def build_convolution(widths: Sequence[int], filters: int) -> Model[Inputs, Array]:
    """`filters` filters of each width, narrowest first. The output is each filter's maximum, plus its bias."""
    return Model("cea_convolution", forward, attrs={"widths": sorted(widths), "filters": filters})


def prepare_convolution(model: Model, *, tokens: int, distances: int, arcs: int) -> None:
    """The arguments are the widths of the inputs."""
    widths, filters = model.attrs["widths"], model.attrs["filters"]
    W = draw_weights(model, tokens + distances + arcs, sum(widths) * filters) / numpy.float32(max(widths) ** 0.5)
    parts = numpy.split(W, [tokens, tokens + distances])
    for name, part in zip(("W_tokens", "W_distances", "W_arcs"), parts, strict=True):
        model.set_param(name, part.copy())
    model.set_param("b", model.ops.alloc1f(len(widths) * filters))


def anchor_filters(model: Model, distances: Array) -> None:
    """Set the first weights, and `distances`, so that most filters peak with a given tap on the candidate.

    From random weights, and under heavy dropout, the network needs many epochs to learn which token it is judging.
    """
    radius, filters = len(distances) // 2, model.attrs["filters"]
    distances[numpy.arange(len(distances)) != radius] += ANCHOR_OFFSET
    W: Array = model.get_param("W_distances")
    taps = list_taps(model)
    for group, width in enumerate(model.attrs["widths"]):
        shifts = range(max(0, width - 1 - radius), min(width, radius + 1))  # those that keep it inside the window
        for index in range(round(ANCHORED_SHARE * filters)):
            from_end = (len(model.attrs["widths"]) - group) * filters - index
            column = taps[shifts[index % len(shifts)]].columns.stop - from_end
            W[:, column] -= ANCHOR_PENALTY / (ANCHOR_OFFSET * len(W))


def list_taps(model: Model) -> list[Tap]:
    widths, filters = model.attrs["widths"], model.attrs["filters"]
    taps, column = [], 0
    for shift in range(max(widths)):
        count = filters * sum(width > shift for width in widths)
        taps.append(Tap(shift, slice(-count, None), slice(column, column + count)))
        column += count
    return taps


def forward(model: Model, inputs: Inputs, is_train: bool) -> tuple[Array, Callable]:
    taps, (slots, starts, arcs) = list_taps(model), inputs.windows
    size = len(inputs.distances)
    n_places = size - model.attrs["widths"][0] + 1
    by_token, backprop_tokens = _slide(model, "W_tokens", inputs.tokens, slots)
    by_distance, backprop_distances = _slide(model, "W_distances", inputs.distances, numpy.arange(size))
    for tap in taps:
        by_distance[size - tap.shift :, tap.filters] = -numpy.inf  # the filter would stick out of the window
    places = (starts[:, None] + numpy.arange(n_places)).astype(numpy.int32)
    W_arcs: Array = model.get_param("W_arcs") * arcs.value if is_train else model.get_param("W_arcs")
    maxima = numpy.empty((len(starts), by_token.shape[1]), by_token.dtype)
    step = len(starts) if is_train else max(1, POOLED_CELLS // by_distance.size)
    for first in range(0, len(starts), step):
        scores = by_token.take(places[first : first + step], axis=0)
        scores += by_distance[:n_places]
        for tap, cells, labels in _arc_cells(taps, arcs, first, scores.shape):
            scores[cells] += W_arcs[labels, tap.columns]
        scores.max(axis=1, out=maxima[first : first + step])

    def backprop(d_output: Array) -> tuple[Array, Array]:
        model.inc_grad("b", d_output.sum(axis=0))
        d_scores = (scores == maxima[:, None]) * d_output[:, None]
        d_arcs = numpy.zeros_like(W_arcs)
        one_hot = numpy.eye(len(W_arcs), dtype=W_arcs.dtype) * arcs.value
        for tap, cells, labels in _arc_cells(taps, arcs, 0, scores.shape):
            d_arcs[:, tap.columns] = one_hot[:, labels] @ d_scores[cells]
        model.inc_grad("W_arcs", d_arcs)
        d_by_token: Array = numpy.zeros_like(by_token)
        model.ops.scatter_add(d_by_token, places.ravel(), d_scores.reshape(places.size, -1))
        d_by_distance = numpy.zeros_like(by_distance)
        d_by_distance[:n_places] = d_scores.sum(axis=0)
        return backprop_tokens(d_by_token), backprop_distances(d_by_distance)

    return maxima + model.get_param("b"), backprop


def _slide(model: Model, name: str, rows: Array, slots: Array) -> tuple[Array, Callable]:
    """Each filter's score when it starts at each slot of a strip."""
    taps = list_taps(model)
    W: Array = model.get_param(name)
    products = numpy.empty((len(rows) + 1, W.shape[1]), W.dtype)
    numpy.matmul(rows, W, out=products[:-1])
    products[PADDING] = 0
    scores = products[slots, taps[0].columns]
    for tap in taps[1:]:
        scores[: -tap.shift, tap.filters] += products[slots[tap.shift :], tap.columns]

    def backprop(d_scores: Array) -> Array:
        for tap in taps:
            products[slots[: tap.shift], tap.columns] = 0
            products[slots[tap.shift :], tap.columns] = d_scores[: len(slots) - tap.shift, tap.filters]
        model.inc_grad(name, rows.T @ products[:-1])
        return products[:-1] @ W.T

    return scores, backprop


def _arc_cells(taps: list[Tap], arcs: Arcs, first: int, shape: tuple[int, ...]) -> Iterator[tuple[Tap, Array, Array]]:
    """For each tap, the cells of the scores in which it meets an arc, and those arcs' labels."""
    part = slice(*arcs.candidates.searchsorted([first, first + shape[0]]))
    candidates, places, labels = arcs.candidates[part] - first, arcs.places[part], arcs.labels[part]
    for tap in taps:
        met = (places >= tap.shift) & (places - tap.shift < shape[1])
        yield tap, (candidates[met], places[met] - tap.shift, tap.filters), labels[met]
