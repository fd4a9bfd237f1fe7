"""The output layer: which units are inside a nugget of each type, then scores for the likely spans alone."""

from collections.abc import Callable
from typing import NamedTuple

from thinc.api import Model

from ..features.blocks import Block
from .ops import Array, draw_weights, sigmoid

LIKELY_LOGIT = -3.5  # 3%
START, END, INSIDE, REALIS = 0, 1, 2, 3  # what a cell adds to a span; one realis logit each from the last


class Logits(NamedTuple):
    units: Array  # (units, types)
    spans: Array  # (spans,)
    realis: Array  # (spans, realis values)


class Candidates(NamedTuple):
    """The scored spans, in the order of the span logits."""

    firsts: Array
    widths: Array
    types: Array


def build_span_head(width: int) -> Model[tuple[Array, Block, Array], tuple[Logits, Candidates]]:
    """A span scores start + end + the sum of its inside scores + a bias for its width; realis is a mean.

    Each score is a part that all types share, which is how rare types learn realis, plus a part of its own type.
    Spans are built from the likely (unit, type) cells and, in training, from the gold ones in the third input.
    """
    return Model("span_head", forward, attrs={"width": width})


def prepare_span_head(model: Model, n_types: int, n_realis: int, max_width: int) -> None:
    width, n_out = model.attrs["width"], (n_types + 1) * (REALIS + n_realis)
    model.set_param("W_units", draw_weights(model, width, n_types))
    model.set_param("b_units", model.ops.alloc1f(n_types) - 5)
    model.set_param("W_cells", draw_weights(model, width, n_out) / 2)
    model.set_param("b_cells", model.ops.alloc1f(n_out))
    model.set_param("b_widths", model.ops.alloc1f(max_width) - 1)


def inherit_span_head(model: Model, source: Model, types: dict[int, int], realis: dict[int, int]) -> None:
    """Copy the outputs that both heads have. The dicts map this head's types and realis values to the source's."""
    scores = {START: START, END: END, INSIDE: INSIDE} | {REALIS + new: REALIS + old for new, old in realis.items()}
    for kind in ("W", "b"):
        units, cells = ([m.get_param(f"{kind}_{name}") for m in (model, source)] for name in ("units", "cells"))
        to_cells, from_cells = (
            c.reshape(*c.shape[:-1], u.shape[-1] + 1, -1) for u, c in zip(units, cells, strict=True)
        )
        units[0][..., list(types)] = units[1][..., list(types.values())]
        for new, old in (types | {-1: -1}).items():
            to_cells[..., new, list(scores)] = from_cells[..., old, list(scores.values())]
    widths = [m.get_param("b_widths") for m in (model, source)]
    shared = min(map(len, widths))
    widths[0][:shared] = widths[1][:shared]


def forward(model: Model, inputs: tuple[Array, Block, Array], is_train: bool) -> tuple[tuple, Callable]:
    H, block, gold_cells = inputs
    ops, xp = model.ops, model.ops.xp
    W_units, W_cells, b_widths = (xp.asarray(model.get_param(name)) for name in ("W_units", "W_cells", "b_widths"))
    unit_logits: Array = ops.gemm(H, W_units)
    unit_logits += model.get_param("b_units")
    cells = unit_logits > LIKELY_LOGIT
    if gold_cells is not None:
        cells |= gold_cells
    # Ordered by type and then by row, a span's cells are neighbours in the list.
    types, rows = xp.divmod(xp.flatnonzero(cells.T), len(H))
    live_rows, live_of = xp.unique(rows, return_inverse=True)
    n_groups = cells.shape[1] + 1
    outputs = ops.gemm(H[live_rows], W_cells) + model.get_param("b_cells")
    outputs = outputs.reshape(len(live_rows), n_groups, W_cells.shape[1] // n_groups)
    parts = outputs[live_of, types] + outputs[live_of, -1]
    firsts, widths = _find_runs(model, block, types, rows)
    lasts = firsts + widths - 1
    members = [(xp.flatnonzero(widths > step), step) for step in range(len(b_widths))]
    sums = ops.alloc2f(len(firsts), parts.shape[1], dtype=parts.dtype)
    for spans, step in members:
        sums[spans] += parts[firsts[spans] + step]
    span_logits = parts[firsts, START] + parts[lasts, END] + sums[:, INSIDE] + b_widths[widths - 1]
    shares = (1 / widths).astype(parts.dtype)[:, None]

    def backprop(d: Logits) -> Array:
        d_parts, d_widths = xp.zeros_like(parts), xp.zeros_like(b_widths)
        ops.scatter_add(d_widths, widths - 1, d.spans)
        ops.scatter_add(d_parts[:, START], firsts, d.spans)
        ops.scatter_add(d_parts[:, END], lasts, d.spans)
        d_sums = xp.hstack([d.spans[:, None], d.realis * shares])
        for spans, step in members:
            ops.scatter_add(d_parts[:, INSIDE:], firsts[spans] + step, d_sums[spans])
        d_outputs = xp.zeros_like(outputs)
        d_outputs[live_of, types] = d_parts
        ops.scatter_add(d_outputs[:, -1], live_of, d_parts)
        d_outputs = d_outputs.reshape(len(live_rows), W_cells.shape[1])
        model.inc_grad("b_widths", d_widths)
        model.inc_grad("W_cells", ops.gemm(H[live_rows], d_outputs, trans1=True))
        model.inc_grad("b_cells", d_outputs.sum(axis=0))
        model.inc_grad("W_units", ops.gemm(H, d.units, trans1=True))
        model.inc_grad("b_units", d.units.sum(axis=0))
        dH: Array = ops.gemm(d.units, W_units, trans2=True)
        dH[live_rows] += ops.gemm(d_outputs, W_cells, trans2=True)
        return dH

    logits = Logits(unit_logits, span_logits, sums[:, REALIS:] * shares)
    return (logits, Candidates(rows[firsts], widths, types[firsts])), backprop


def score_spans(model: Model, logits: Logits, candidates: Candidates) -> Array:
    """The geometric mean of a span's probability and that of its likeliest unit.

    The span's alone would lose a sure event whose probability is spread over several boundaries.
    """
    xp = model.ops.xp
    steps = xp.arange(int(candidates.widths.max()) if len(candidates.widths) else 1)
    rows = candidates.firsts[:, None] + xp.minimum(steps, candidates.widths[:, None] - 1)
    likeliest = logits.units[rows, candidates.types[:, None]].max(axis=1)
    return xp.sqrt(sigmoid(model, logits.spans) * sigmoid(model, likeliest))


def _find_runs(model: Model, block: Block, types: Array, rows: Array) -> tuple[Array, Array]:
    """The first cell and width of each run of neighbouring cells in one passage, with a word at both ends."""
    xp = model.ops.xp
    steps = xp.arange(len(model.get_param("b_widths")))
    # One more step for each type and passage, so that only true neighbours are one apart.
    places = rows + block.passage_of[rows] + types * (2 * block.size + 1)
    lasts = xp.arange(len(rows))[:, None] + steps
    in_list = lasts < len(rows)
    lasts = xp.minimum(lasts, len(rows) - 1)
    is_word = block.is_word[rows]
    unbroken = places[lasts] - places[:, None] == steps
    firsts, extra = xp.nonzero(in_list & unbroken & is_word[:, None] & is_word[lasts])
    return firsts, extra + 1
