"""Gold nuggets as targets for the span head, and the loss against them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy
from numpy.typing import NDArray
from thinc.api import Model, to_numpy

from ..features.blocks import Block
from ..features.units import Units
from ..records import Nugget
from .ops import Array, binary_loss
from .span_head import Candidates, Logits

UNIT_WEIGHT = 0.5
REALIS_WEIGHT = 2.0


class GoldSpan(NamedTuple):
    first: int
    width: int
    type: int
    realis: int | None
    certainty: float


def has_rival_spans(nuggets: Sequence[Nugget]) -> bool:
    """Whether scored nuggets of one type share a start: a teacher's guesses at where one trigger ends."""
    spans = {nugget[:3] for nugget in nuggets if nugget.score is not None and nugget.score < 1}
    return len({(start, label) for start, _, label in spans}) < len(spans)


def align_gold(
    units: Units, gold: Sequence[Sequence[Nugget]], labels: Sequence[str], realis_values: Sequence[str], soft: bool
) -> list[GoldSpan]:
    """Put each nugget on the units that it touches. With `soft`, a nugget's score is its target."""
    spans = []
    for document, nuggets in enumerate(gold):
        for nugget in nuggets:
            rows = units.covering(document, nugget.start, nugget.end)
            if nugget.type not in labels:
                raise ValueError(f"The type {nugget.type!r} was not in the data when the component was initialized.")
            realis = realis_values.index(nugget.realis) if nugget.realis in realis_values else None
            certainty = nugget.score if soft and nugget.score is not None else 1.0
            spans.append(GoldSpan(rows.start, len(rows), labels.index(nugget.type), realis, certainty))
    return spans


class Targets:
    """The gold spans of one block."""

    def __init__(self, model: Model, block: Block, spans: Sequence[GoldSpan], n_types: int) -> None:
        self.model = model
        start, stop = block.rows.start, block.rows.stop
        self.spans = [span._replace(first=span.first - start) for span in spans if start <= span.first < stop]
        inside: NDArray = numpy.zeros((block.size, n_types), numpy.float32)
        for span in self.spans:
            # A teacher spreads a trigger's probability over rival boundaries.
            inside[span.first : span.first + span.width, span.type] += span.certainty
        self.inside = model.ops.xp.asarray(inside.clip(max=1))

    def get_loss(self, logits: Logits, candidates: Candidates) -> tuple[float, Logits]:
        """Summed cross-entropies, and their gradient."""
        xp = self.model.ops.xp
        firsts, widths, types = (to_numpy(values) for values in candidates)
        is_span, is_realis = numpy.zeros(logits.spans.shape, "float32"), numpy.zeros(logits.realis.shape, "float32")
        for span in self.spans:
            match = (firsts == span.first) & (widths == span.width) & (types == span.type)
            is_span[match] = span.certainty
            if span.realis is not None:
                is_realis[match, span.realis] = span.certainty
        span_loss, d_spans = binary_loss(self.model, logits.spans, xp.asarray(is_span))
        unit_loss, d_units = binary_loss(self.model, logits.units, self.inside)
        realis_loss, d_realis = self._categorical(logits.realis, xp.asarray(is_realis))
        loss = span_loss + UNIT_WEIGHT * unit_loss + REALIS_WEIGHT * realis_loss
        return loss, Logits(UNIT_WEIGHT * d_units, d_spans, REALIS_WEIGHT * d_realis)

    def _categorical(self, logits: Array, truths: Array) -> tuple[float, Array]:
        if not logits.size:
            return 0.0, logits
        chances = self.model.ops.softmax(logits)
        loss = -(truths * self.model.ops.xp.log(chances + 1e-12)).sum()
        return float(loss), chances * truths.sum(axis=1, keepdims=True) - truths
