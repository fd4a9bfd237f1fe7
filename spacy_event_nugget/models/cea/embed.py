"""The four inputs of a window: words, chunk tags, distances to the candidate, and arcs to the candidate."""

from collections.abc import Callable
from typing import NamedTuple

import numpy
from numpy.typing import NDArray
from thinc.api import Model

from ...features.vectors import VECTOR_LENGTH, WordVectors, find_rows
from ..ops import Array, dropout_mask
from .convolution import Inputs
from .windows import PADDING, Arcs, Text, Windows

CHUNK_TAGS = 3
RANDOM_WORD_WIDTH = 300
INITIAL_SPREAD = 0.05
WORD_SCALE = 0.2  # Adagrad moves every weight equally far, so shorter vectors adapt faster


class Batch(NamedTuple):
    text: Text
    candidates: NDArray  # rows of the text
    vectors: WordVectors  # for words that the training data lacks


def build_embed(radius: int, *, distance_width: int, chunk_width: int, dropout: float) -> Model[Batch, Inputs]:
    shapes = {"distances": [2 * radius + 1, distance_width], "chunks": [CHUNK_TAGS, chunk_width]}
    # "touched" lists the rows of the word table that have a gradient.
    attrs = {"shapes": shapes, "dropout": dropout, "words": None, "deps": None, "touched": []}
    return Model("cea_embed", forward, attrs=attrs)


def prepare_embed(model: Model, text: Text, vectors: WordVectors) -> dict[str, int]:
    """Give each training word a row, starting from its pretrained vector. Return the widths of the outputs."""
    words, deps = numpy.unique(text.words), numpy.unique(text.deps)
    model.attrs.update(words=words, deps=deps)
    width = vectors.table.shape[1] or RANDOM_WORD_WIDTH
    table = numpy.random.normal(0, VECTOR_LENGTH / width**0.5, (len(words), width)).astype("float32")
    if (is_pretrained := vectors.rows(words) > 0).any():
        table[is_pretrained] = vectors.lookup(words[is_pretrained])
    model.set_param("words", table * WORD_SCALE)
    shapes = model.attrs["shapes"]
    for name, shape in shapes.items():
        model.set_param(name, numpy.random.normal(0, INITIAL_SPREAD, shape).astype("float32"))
    return {"tokens": width + shapes["chunks"][1], "distances": shapes["distances"][1], "arcs": len(deps)}


def forward(model: Model, batch: Batch, is_train: bool) -> tuple[Inputs, Callable]:
    text, rate = batch.text, model.attrs["dropout"] if is_train else 0.0
    slots, starts, arcs = text.windows(batch.candidates)
    is_token = slots != PADDING
    rows = slots[is_token]
    if is_train:
        slots[is_token] = numpy.arange(len(rows))
    else:
        # Without dropout, tokens with the same word and chunk tag can share a row.
        kinds = numpy.unique(text.words[rows], return_inverse=True)[1] * CHUNK_TAGS + text.chunks[rows]
        _, firsts, slots[is_token] = numpy.unique(kinds, return_index=True, return_inverse=True)
        rows = rows[firsts]
    words, chunks = find_rows(model.attrs["words"], text.words[rows]) - 1, text.chunks[rows]
    is_trained = words >= 0
    table: Array = model.get_param("words")
    width = table.shape[1]
    tokens = numpy.hstack([table[words], model.get_param("chunks")[chunks]])
    new_words = text.words[rows[~is_trained]]
    tokens[~is_trained, :width] = batch.vectors.lookup(new_words) * WORD_SCALE if len(batch.vectors.keys) else 0
    distances: Array = model.get_param("distances")
    token_mask, distance_mask = (dropout_mask(model, X.shape, rate) if rate else 1 for X in (tokens, distances))
    tokens *= token_mask

    def backprop(gradients: tuple[Array, Array]) -> None:
        d_tokens = gradients[0] * token_mask
        model.inc_grad("distances", gradients[1] * distance_mask)
        for name, indices, values in (
            ("words", words[is_trained], d_tokens[is_trained, :width]),
            ("chunks", chunks, d_tokens[:, width:].copy()),
        ):
            if not model.has_grad(name):
                model.set_grad(name, numpy.zeros_like(model.get_param(name)))
            model.ops.scatter_add(model.get_grad(name), indices, values)
        model.attrs["touched"].append(words[is_trained])

    return Inputs(tokens, distances * distance_mask, Windows(slots, starts, _encode_arcs(model, arcs, rate))), backprop


def _encode_arcs(model: Model, arcs: Arcs, dropout: float) -> Arcs:
    labels = find_rows(model.attrs["deps"], arcs.labels) - 1
    kept = labels >= 0
    if dropout:
        kept &= numpy.random.random(len(labels)) >= dropout
    return Arcs(arcs.candidates[kept], arcs.places[kept], labels[kept], 1 / (1 - dropout))
