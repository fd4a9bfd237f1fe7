"""The input layer: a frozen word vector and learned embeddings, joined and projected."""

from collections.abc import Callable, Mapping

import numpy
from numpy.typing import NDArray
from thinc.api import Model

from ..features.vectors import NO_VECTORS, WordVectors, dequantise, find_rows
from .ops import Array, draw_weights, dropout_mask

MIN_COUNT = 2  # rarer values train the row for unknown ones
MAX_ROWS = 12_000  # Thinc updates every row at every step
FORGOTTEN_FEATURES = ("lower", "lemma", "prefix", "bigram")

Keys = Mapping[str, NDArray]


def build_embed(width: int, *, dropout: float, forget: float) -> Model[tuple[Keys, Array], Array]:
    """In training, a share `forget` of the words reads as unknown.

    The second input, if any, is added to the joined embeddings, and the backward pass returns its gradient.
    """
    return Model(
        "embed",
        forward,
        attrs={
            "widths": {},
            "width": width,
            "known": {},
            "vectors": NO_VECTORS._asdict(),
            "dropout": dropout,
            "forget": forget,
            "folded": _Folded(),
        },
    )


def get_vectors(model: Model) -> WordVectors:
    return WordVectors(**model.attrs["vectors"])


def set_vectors(model: Model, vectors: WordVectors) -> None:
    model.attrs["vectors"] = vectors._asdict()
    model.attrs["folded"].source = None


def prepare_embed(model: Model, widths: Mapping[str, int], keys: Keys, vectors: WordVectors) -> None:
    """Give a row to each common value of each feature. `widths` holds the features' embedding sizes."""
    known = {}
    for name, width in widths.items():
        values, counts = numpy.unique(keys[name], return_counts=True)
        common = numpy.argsort(-counts, kind="stable")[:MAX_ROWS]
        known[name] = numpy.sort(values[common[counts[common] >= MIN_COUNT]])
        table = model.ops.xp.random.standard_normal((len(known[name]) + 1, width)) * 0.3
        model.set_param(name, table.astype("float32"))
    model.attrs.update(widths=dict(sorted(widths.items())), known=known)
    set_vectors(model, vectors)
    model.set_param("W", draw_weights(model, vectors.table.shape[1] + sum(widths.values()), model.attrs["width"]))
    model.set_param("b", model.ops.alloc1f(model.attrs["width"]))


def inherit_embed(model: Model, source: Model) -> None:
    """Take the source's rows and projection. Values that are new to it start as its unknown row."""
    for name, inherited in source.attrs["known"].items():
        known = model.attrs["known"][name] = numpy.union1d(model.attrs["known"][name], inherited)
        model.set_param(name, source.get_param(name)[numpy.append(0, find_rows(inherited, known))])
    for name in ("W", "b"):
        model.set_param(name, source.get_param(name).copy())


class _Folded:
    """Every table multiplied by the projection, so that a prediction only sums rows. Never serialised."""

    def __init__(self) -> None:
        self.table: Array = None
        self.source: Array = None  # the projection that was folded in; loading and `use_params` replace it

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Folded, ()


def _parts(model: Model) -> dict[str, slice]:
    """The rows of the projection that each input meets."""
    widths = {"vectors": get_vectors(model).table.shape[1], **model.attrs["widths"]}
    ends = numpy.cumsum(list(widths.values())).tolist()
    return {name: slice(end - width, end) for (name, width), end in zip(widths.items(), ends, strict=True)}


def _find_all_rows(model: Model, keys: Keys) -> dict[str, NDArray]:
    rows = {name: find_rows(model.attrs["known"][name], keys[name]) for name in model.attrs["widths"]}
    return {"vectors": get_vectors(model).rows(keys["lower"]), **rows}


def _sum_folded_rows(model: Model, rows: dict[str, NDArray]) -> Array:
    ops, W, folded = model.ops, model.get_param("W"), model.attrs["folded"]
    tables: list[Array] = [get_vectors(model).table, *map(model.get_param, model.attrs["widths"])]
    offsets = numpy.cumsum([0, *map(len, tables)], dtype=numpy.int32)
    if folded.source is not W:
        tables[0] = dequantise(ops.xp.asarray(tables[0]))
        table = ops.alloc2f(int(offsets[-1]), W.shape[1], zeros=False)
        for index, part in enumerate(_parts(model).values()):
            ops.gemm(tables[index], W[part], out=table[offsets[index] : offsets[index + 1]])
        table[offsets[-2] :] += model.get_param("b")
        folded.table, folded.source = table, W
    return ops.gather_add(folded.table, ops.xp.asarray(numpy.stack(list(rows.values()), axis=1) + offsets[:-1]))


def forward(model: Model, inputs: tuple[Keys, Array], is_train: bool) -> tuple[Array, Callable]:
    keys, nudge = inputs
    ops, rows = model.ops, _find_all_rows(model, keys)
    if not is_train:
        return _sum_folded_rows(model, rows), lambda d_output: None
    model.attrs["folded"].source = None  # the optimizer is about to change the weights in place
    W: Array = model.get_param("W")
    vectors = dequantise(ops.xp.asarray(get_vectors(model).table[rows.pop("vectors")]))
    for name in FORGOTTEN_FEATURES:
        if name in rows:
            rows[name] *= numpy.random.random(len(vectors)) >= model.attrs["forget"]
    indices = {name: ops.xp.asarray(values) for name, values in rows.items()}
    joined = ops.xp.hstack([vectors, *(model.get_param(name)[values] for name, values in indices.items())])
    if nudge is not None:
        joined += nudge
    mask = dropout_mask(model, joined.shape, model.attrs["dropout"])
    joined *= mask

    def backprop(d_output: Array) -> Array:
        model.inc_grad("W", ops.gemm(joined, d_output, trans1=True))
        model.inc_grad("b", d_output.sum(axis=0))
        d_joined: Array = ops.gemm(d_output, W, trans2=True)
        d_joined *= mask
        parts = _parts(model)
        for name, values in indices.items():
            if not model.has_grad(name):
                model.set_grad(name, ops.xp.zeros_like(model.get_param(name)))
            ops.scatter_add(model.get_grad(name), values, ops.as_contig(d_joined[:, parts[name]]))
        return d_joined

    return ops.gemm(joined, W) + model.get_param("b"), backprop
