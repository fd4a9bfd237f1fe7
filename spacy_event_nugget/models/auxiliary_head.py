"""A side task for training: tag the units with the labels of other span groups, such as event arguments.

It teaches the encoder what the words around a trigger are, and costs nothing in prediction.
"""

from collections.abc import Callable, Sequence

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc
from thinc.api import Model

from ..features.units import Units
from .ops import Array, binary_loss, draw_weights

UNKNOWN = -1  # in a document without the group


def build_auxiliary_head(width: int, groups: Sequence[str], weight: float) -> Model[Array, Array]:
    attrs = {"width": width, "groups": list(groups), "weight": weight, "columns": []}
    return Model("auxiliary_head", forward, attrs=attrs)


def prepare_auxiliary_head(model: Model, gold: Sequence[Doc]) -> None:
    groups = model.attrs["groups"]
    columns = sorted({(group, span.label_) for doc in gold for group in groups for span in doc.spans.get(group, ())})
    model.attrs["columns"] = columns
    model.set_param("W", draw_weights(model, model.attrs["width"], len(columns)))
    model.set_param("b", model.ops.alloc1f(len(columns)) - 5)


def forward(model: Model, states: Array, is_train: bool) -> tuple[Array, Callable]:
    ops = model.ops
    W: Array = model.get_param("W")

    def backprop(d_logits: Array) -> Array:
        model.inc_grad("W", ops.gemm(states, d_logits, trans1=True))
        model.inc_grad("b", d_logits.sum(axis=0))
        return ops.gemm(d_logits, W, trans2=True)

    return ops.gemm(states, W) + model.get_param("b"), backprop


def auxiliary_targets(model: Model, units: Units, gold: Sequence[Doc]) -> NDArray:
    columns = {(group, label): index for index, (group, label) in enumerate(model.attrs["columns"])}
    targets = numpy.full((len(units.starts), len(columns)), UNKNOWN, numpy.int8)
    for group in model.attrs["groups"]:
        own = numpy.array([name == group for name, _ in columns], bool)
        for document, doc in enumerate(gold):
            if group in doc.spans:
                targets[units.document_starts[document] : units.document_starts[document + 1], own] = 0
                for span in doc.spans[group]:
                    if (group, span.label_) in columns:
                        rows = units.covering(document, span.start_char, span.end_char)
                        targets[rows.start : rows.stop, columns[group, span.label_]] = 1
    return targets


def learn_auxiliary(model: Model, states: Array, targets: NDArray) -> tuple[float, Array]:
    """Add this head's gradients. Return its weighted loss and the gradient of the states."""
    if (targets == UNKNOWN).all():
        return 0.0, 0.0
    xp, weight = model.ops.xp, model.attrs["weight"]
    truths = xp.asarray(targets)
    logits, backprop = model.begin_update(states)
    # A very low logit with a target of 0 has no loss and no gradient.
    loss, d_logits = binary_loss(model, xp.where(truths == UNKNOWN, xp.float32(-30), logits), truths == 1)
    return weight * loss, backprop(weight * d_logits)
