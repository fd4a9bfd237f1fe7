"""The network that scores a nugget against an antecedent.

    code = words @ W_words + types[type]
    side = [code, facts] @ W_side + realis[realis]
    hidden = relu([code_a * code_b, comparison] @ W_pair + first half of side_a + second half of side_b)
    logits = relu(hidden @ W_hidden + b_hidden) @ W_out + b_out

All that depends on one nugget is computed once, not once a pair. The narrow code keeps the network from learning
the training documents' words by heart.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy
from thinc.api import Model

from ..features.hopper_labels import Labels
from ..features.hopper_pairs import Comparer
from .ops import Array, draw_weights, dropout_mask

TOP_WIDTH = 32
FACT_DROPOUT = 0.1
PARAMS = ("W_words", "types", "W_side", "realis", "W_pair", "W_hidden", "b_hidden", "W_out", "b_out")


class Inputs(NamedTuple):
    words: Array
    facts: Array
    labels: Labels
    comparer: Comparer


def build_pair_scorer(width: int, code_width: int, dropout: float, word_dropout: float) -> Model[Inputs, Array]:
    """Gives each pair two logits: that it is coreferent, and that it is the nugget's best link."""
    attrs = {"width": width, "code_width": code_width, "dropout": dropout, "word_dropout": word_dropout}
    return Model("pair_scorer", forward, params=dict.fromkeys(PARAMS), attrs=attrs)


def prepare_pair_scorer(model: Model, sample: Inputs, n_types: int, n_realis: int) -> None:
    width, code_width = model.attrs["width"], model.attrs["code_width"]
    shapes = {
        "W_words": (sample.words.shape[1], code_width),
        "W_side": (code_width + sample.facts.shape[1], 2 * width),
        "W_pair": (code_width + sample.comparer.compare(slice(0)).shape[1], width),
        "W_hidden": (width, TOP_WIDTH),
        "W_out": (TOP_WIDTH, 2),
    }
    for name, (n_in, n_out) in shapes.items():
        # Without word vectors, W_words has no rows.
        model.set_param(name, draw_weights(model, max(n_in, 1), n_out)[:n_in])
    tables = {"types": (n_types + 1, code_width), "realis": (n_realis + 1, 2 * width)}
    for name, size in (*tables.items(), ("b_hidden", (TOP_WIDTH,)), ("b_out", (2,))):
        model.set_param(name, numpy.zeros(size, numpy.float32))


def forward(model: Model, inputs: Inputs, is_train: bool) -> tuple[Array, Callable]:
    params: dict[str, Array] = {name: model.get_param(name) for name in PARAMS}
    width, code_width = model.attrs["width"], model.attrs["code_width"]
    labels, pairs = inputs.labels, inputs.comparer.pairs

    def drop(X: Array, rate: float) -> Array:
        return X * dropout_mask(model, X.shape, rate) if is_train else X

    words = drop(inputs.words, model.attrs["word_dropout"])
    code = words @ params["W_words"] + params["types"][labels.type]
    alone = numpy.hstack([code, drop(inputs.facts, FACT_DROPOUT)])
    side = alone @ params["W_side"] + params["realis"][labels.realis]

    logits = numpy.empty((len(pairs.nugget), 2), code.dtype)
    states = []
    for block in pairs.blocks():
        a, b = pairs.antecedent[block], pairs.nugget[block]
        joint = numpy.hstack([code[a] * code[b], drop(inputs.comparer.compare(block), FACT_DROPOUT)])
        hidden = joint @ params["W_pair"]
        hidden += side[a, :width]
        hidden += side[b, width:]
        gate = drop(hidden > 0, model.attrs["dropout"])
        hidden *= gate
        top = numpy.maximum(hidden @ params["W_hidden"] + params["b_hidden"], 0)
        logits[block] = top @ params["W_out"] + params["b_out"]
        if is_train:
            states.append((block, joint, gate, hidden, top))

    def backprop(d_logits: Array) -> None:
        d_code, d_side = numpy.zeros_like(code), numpy.zeros((2, len(code), width), code.dtype)
        for block, joint, gate, hidden, top in states:
            a, b = pairs.antecedent[block], pairs.nugget[block]
            d_top = d_logits[block] @ params["W_out"].T * (top > 0)
            d_hidden = d_top @ params["W_hidden"].T * gate
            d_product = d_hidden @ params["W_pair"][:code_width].T
            model.inc_grad("W_out", top.T @ d_logits[block])
            model.inc_grad("b_out", d_logits[block].sum(axis=0))
            model.inc_grad("W_hidden", hidden.T @ d_top)
            model.inc_grad("b_hidden", d_top.sum(axis=0))
            model.inc_grad("W_pair", joint.T @ d_hidden)
            for half, (rows, others) in enumerate(((a, b), (b, a))):
                _add_rows(model, d_side[half], rows, d_hidden)
                _add_rows(model, d_code, rows, d_product * code[others])
        d_side = numpy.hstack(list(d_side))
        d_code += d_side @ params["W_side"][:code_width].T
        model.inc_grad("W_side", alone.T @ d_side)
        model.inc_grad("W_words", words.T @ d_code)
        model.inc_grad("realis", _add_rows(model, numpy.zeros_like(params["realis"]), labels.realis, d_side))
        model.inc_grad("types", _add_rows(model, numpy.zeros_like(params["types"]), labels.type, d_code))

    return logits, backprop


def _add_rows(model: Model, table: Array, rows: Array, values: Array) -> Array:
    model.ops.scatter_add(table, rows.astype(numpy.int32), values)
    return table
