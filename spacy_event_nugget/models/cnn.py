"""The default architecture: embeddings, gated window layers and a span head."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, to_numpy

from ..features.blocks import Block, cut_blocks
from ..features.units import FEATURES, Units, extract_units, needed_annotations
from ..features.vectors import NO_VECTORS, VectorLoader
from ..records import Nugget
from ..storage import read_nuggets
from .embed import build_embed, get_vectors, inherit_embed, prepare_embed
from .gated_window import build_gated_window, prepare_gated_window
from .loosen import loosen, measure_spreads
from .normalise import normalise
from .nugget_model import NuggetModel
from .ops import Array, uphill, use_fast_ops
from .realis_votes import add_realis_votes
from .span_head import Candidates, Logits, build_span_head, inherit_span_head, prepare_span_head, score_spans
from .span_loss import GoldSpan, Targets, align_gold, has_rival_spans

PLAIN_FEATURES = {"lower": 32, "prefix": 32, "suffix": 16, "shape": 16}
CHARACTER_FEATURES = {"char": 64, "bigram": 32, "place": 16, "lower": 32}
SYNTAX_FEATURES = {"tag": 16, "dep": 16, "chunk": 8}
PARSED_FEATURES = PLAIN_FEATURES | SYNTAX_FEATURES
MAX_TRIGGER_UNITS = 32


@registry.architectures("event_nugget.SpanCNN.v1")
def build_span_cnn(
    features: Mapping[str, int] | None,
    vectors: VectorLoader | None,
    width: int = 96,
    dilations: Sequence[int] = (1, 1, 2, 4, 1),
    context_layers: Sequence[int] = (1, 3),
    input_dropout: float = 0.3,
    dropout: float = 0.15,
    forget: float = 0.25,
    adversarial: float = 0.5,
    soft_targets: bool = False,
    realis_votes: float = 0.0,
) -> NuggetModel:
    """See docs/event_nugget.md for the settings."""
    if features is not None and (not features or set(features) - set(FEATURES)):
        raise ValueError(f"The features must be among {', '.join(FEATURES)}, but are {list(features)}.")
    if not 0 <= realis_votes <= 1:
        raise ValueError(f"realis_votes is a weight from 0 to 1, but is {realis_votes}.")
    layers: list[Model] = [
        build_embed(width, dropout=input_dropout, forget=forget),
        *(
            build_gated_window(width, step, context=i in context_layers, dropout=dropout)
            for i, step in enumerate(dilations)
        ),
        build_span_head(width),
    ]
    model = SpanCNN("span_cnn", forward, layers=layers, attrs={"labels": [], "realis": []})
    model.layers[0].attrs["widths"] = dict(features or {})
    model.load_vectors, model.adversarial, model.soft_targets = vectors, adversarial, soft_targets
    model.realis_votes = realis_votes
    return use_fast_ops(model)


class Inputs(NamedTuple):
    units: Units
    block: Block
    gold_cells: Array = None
    nudge: Array = None


def forward(model: Model, inputs: Inputs, is_train: bool) -> tuple[tuple[Logits, Candidates], Callable]:
    """Score one block."""
    units, block, gold_cells, nudge = inputs
    embed, *windows, head = model.layers
    X, backprop_embed = embed(({name: keys[block.rows] for name, keys in units.keys.items()}, nudge), is_train)
    callbacks = []
    for window in windows:
        X, callback = window((X, block), is_train)
        if is_train:  # in prediction, the next layer reuses the memory that a callback would hold
            callbacks.append(callback)
    states, backprop_normalise = normalise(model.ops, X)
    outputs, backprop_head = head((states, block, gold_cells), is_train)

    def backprop(d_logits: Logits) -> Array:
        dX = backprop_normalise(backprop_head(d_logits))
        for callback in reversed(callbacks):
            dX = callback(dX)
        return backprop_embed(dX)

    return outputs, backprop


class SpanCNN(NuggetModel):
    # These settings are not attrs, so that they come from the config and not from loaded weights.
    load_vectors: VectorLoader | None
    adversarial: float
    soft_targets: bool
    realis_votes: float

    @property
    def features(self) -> dict[str, int]:
        return self.layers[0].attrs["widths"]

    @property
    def annotations(self) -> tuple[str, ...]:
        return needed_annotations(self.features)

    def read_units(self, docs: Sequence[Doc], features: Collection[str]) -> Units:
        """A subclass can give the network other input."""
        return extract_units(docs, features)

    def prepare(self, docs: Sequence[Doc], gold: Sequence[Doc], labels: Sequence[str], realis: Sequence[str]) -> None:
        if not self.soft_targets and any(has_rival_spans(read_nuggets(doc)) for doc in gold):
            raise ValueError(
                "The training data has a teacher's guesses, which would all be learned as certain. "
                "Pass --components.event_nugget.model.soft_targets true."
            )
        embed, *windows, head = self.layers
        self.attrs.update(labels=list(labels), realis=list(realis))
        parsed = all(doc.has_annotation(name) for doc in docs for name in needed_annotations(PARSED_FEATURES))
        features = self.features or (PARSED_FEATURES if parsed else PLAIN_FEATURES)
        units = self.read_units(docs, features)
        prepare_embed(embed, features, units.keys, self.load_vectors() if self.load_vectors else NO_VECTORS)
        for window in windows:
            prepare_gated_window(window, syntax="DEP" in self.annotations and window.attrs["context"])
        widest = max(span.width for span in self._align(units, gold))
        if widest > MAX_TRIGGER_UNITS:
            raise ValueError(f"A trigger is {widest} tokens or characters long; the limit is {MAX_TRIGGER_UNITS}.")
        prepare_span_head(head, len(labels), len(realis), widest)

    def start_from(self, other: NuggetModel) -> bool:
        if not self._inherit_encoder(other):
            return False
        types, realis = (
            {new: other.attrs[kind].index(v) for new, v in enumerate(self.attrs[kind]) if v in other.attrs[kind]}
            for kind in ("labels", "realis")
        )
        inherit_span_head(self.layers[-1], other.layers[-1], types, realis)
        return True

    def start_near(self, other: NuggetModel) -> bool:
        """The span head stays new."""
        new_spreads = {layer: measure_spreads(layer) for layer in self.layers[:-1]}
        if not self._inherit_encoder(other):
            return False
        for layer, spreads in new_spreads.items():
            loosen(layer, spreads)
        return True

    def _inherit_encoder(self, other: NuggetModel) -> bool:
        if not isinstance(other, SpanCNN) or self._encoder_shape() != other._encoder_shape():
            return False
        if not numpy.array_equal(get_vectors(self.layers[0]).table, get_vectors(other.layers[0]).table):
            return False
        inherit_embed(self.layers[0], other.layers[0])
        for window, source in zip(self.layers[1:-1], other.layers[1:-1], strict=True):
            for name in window.param_names:
                window.set_param(name, source.get_param(name).copy())
        return True

    def _encoder_shape(self) -> object:
        return self.features, [[w.attrs[name] for name in ("width", "dilation", "context")] for w in self.layers[1:-1]]

    def _align(self, units: Units, gold: Sequence[Doc]) -> list[GoldSpan]:
        nuggets = [read_nuggets(doc) for doc in gold]
        return align_gold(units, nuggets, self.labels, self.attrs["realis"], self.soft_targets)

    def learn(self, docs: Sequence[Doc], gold: Sequence[Doc]) -> float:
        units = self.read_units(docs, self.features)
        spans = self._align(units, gold)
        total = 0.0
        for block in cut_blocks(self.ops, units):
            targets = Targets(self, block, spans, len(self.labels))
            inputs = Inputs(units, block, targets.inside > 0)
            loss, d_input = self._learn_block(inputs, targets)
            total += loss
            if self.adversarial:
                nudge = self.adversarial * uphill(self.ops, d_input)
                total += self._learn_block(inputs._replace(nudge=nudge), targets)[0]
        return total

    def _learn_block(self, inputs: Inputs, targets: Targets) -> tuple[float, Array]:
        (logits, candidates), backprop = self.begin_update(inputs)
        loss, d_logits = targets.get_loss(logits, candidates)
        return loss, backprop(d_logits)

    def find(self, docs: Sequence[Doc], threshold: float) -> list[list[Nugget]]:
        units = self.read_units(docs, self.features)
        labels, realis_values = self.labels, self.attrs["realis"] or [None]
        found: list[list[Nugget]] = [[] for _ in docs]
        for block in cut_blocks(self.ops, units):
            logits, candidates = self.predict(Inputs(units, block))
            if self.realis_votes and logits.realis.size:
                logits = logits._replace(realis=add_realis_votes(self, logits, candidates, block, self.realis_votes))
            for first, last, label, realis, score in sorted(self._decode(logits, candidates, threshold)):
                first, last = first + block.rows.start, last + block.rows.start
                start, end = int(units.starts[first]), int(units.ends[last])
                nugget = Nugget(start, end, labels[label], realis_values[realis], None, round(score, 4))
                found[units.document_starts.searchsorted(first, "right") - 1].append(nugget)
        return found

    def _decode(
        self, logits: Logits, candidates: Candidates, threshold: float
    ) -> Iterator[tuple[int, int, int, int, float]]:
        """Keep spans over the threshold, best first, unless they overlap a better span other than their own."""
        scores = score_spans(self, logits, candidates)
        kept = self.ops.xp.flatnonzero(scores >= threshold)
        kept = kept[self.ops.xp.argsort(-scores[kept])]
        realis = logits.realis[kept].argmax(axis=1) if self.attrs["realis"] else kept * 0
        columns = (candidates.firsts[kept], candidates.widths[kept], candidates.types[kept], realis, scores[kept])
        owners: dict[int, range] = {}
        for first, width, label, value, score in zip(*(to_numpy(column).tolist() for column in columns), strict=True):
            rows = range(first, first + width)
            if all(owners.get(row, rows) == rows for row in rows):
                owners.update(dict.fromkeys(rows, rows))
                yield first, rows[-1], label, value, score
