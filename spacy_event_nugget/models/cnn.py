"""The default architecture: embeddings, gated window layers and a span head."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, to_numpy

from ..features.blocks import Block, cut_blocks
from ..features.units import FEATURES, Units, extract_units, needed_annotations
from ..features.vectors import NO_VECTORS, VectorLoader
from ..records import Nugget
from ..storage import read_nuggets
from .auxiliary_head import auxiliary_targets, build_auxiliary_head, learn_auxiliary, prepare_auxiliary_head
from .embed import build_embed, get_vectors, inherit_embed, prepare_embed
from .gated_window import build_gated_window, prepare_gated_window
from .normalise import normalise
from .nugget_model import NuggetModel
from .ops import Array, sigmoid, use_fast_ops
from .span_head import Candidates, Logits, build_span_head, inherit_span_head, prepare_span_head
from .span_loss import GoldSpan, Targets, align_gold


PLAIN_FEATURES = {"lower": 32, "prefix": 32, "suffix": 16, "shape": 16}
PARSED_FEATURES = PLAIN_FEATURES | {"tag": 16, "dep": 16, "chunk": 8}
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
    adversarial: float = 0.0,
    consistency: float = 0.0,
    auxiliary: Sequence[str] = (),
    auxiliary_weight: float = 0.3,
    soft_targets: bool = False,
) -> NuggetModel:
    """See docs/event_nugget.md for the settings."""
    if features is not None and (not features or set(features) - set(FEATURES)):
        raise ValueError(f"The features must be among {', '.join(FEATURES)}, but are {list(features)}.")
    layers: list[Model] = [
        build_embed(width, dropout=input_dropout, forget=forget),
        *(
            build_gated_window(width, step, context=i in context_layers, dropout=dropout)
            for i, step in enumerate(dilations)
        ),
        build_span_head(width),
        build_auxiliary_head(width, auxiliary, auxiliary_weight),
    ]
    attrs = {
        "labels": [],
        "realis": [],
        "adversarial": adversarial,
        "consistency": consistency,
        "soft_targets": soft_targets,
    }
    model = SpanCNN("span_cnn", forward, layers=layers, attrs=attrs)
    model.layers[0].attrs["widths"] = dict(features or {})
    model.load_vectors = vectors
    return use_fast_ops(model)


def forward(model: Model, inputs: tuple[Units, Block, Array], is_train: bool) -> tuple[Array, Callable]:
    """Encode one block. Training may pass a nudge to the embeddings; the backward pass returns their gradient."""
    units, block, nudge = inputs
    embed, *windows, _, _ = model.layers
    X, backprop_embed = embed({name: keys[block.rows] for name, keys in units.keys.items()}, is_train)
    if nudge is not None:
        X += nudge
    callbacks = []
    for window in windows:
        X, callback = window((X, block), is_train)
        if is_train:
            callbacks.append(callback)
    states, backprop_normalise = normalise(model.ops, X)

    def backprop(d_states: Array) -> Array:
        dX = backprop_normalise(d_states)
        for callback in reversed(callbacks):
            dX = callback(dX)
        backprop_embed(dX)
        return dX

    return states, backprop


class SpanCNN(NuggetModel):
    load_vectors: VectorLoader | None = None

    @property
    def features(self) -> dict[str, int]:
        return self.layers[0].attrs["widths"]

    @property
    def annotations(self) -> tuple[str, ...]:
        return needed_annotations(self.features)

    def prepare(self, docs: Sequence[Doc], gold: Sequence[Doc], labels: Sequence[str], realis: Sequence[str]) -> None:
        embed, *windows, head, auxiliary = self.layers
        self.attrs.update(labels=list(labels), realis=list(realis))
        parsed = all(doc.has_annotation(name) for doc in docs for name in needed_annotations(PARSED_FEATURES))
        features = self.features or (PARSED_FEATURES if parsed else PLAIN_FEATURES)
        units = extract_units(docs, features)
        prepare_embed(embed, features, units.keys, self.load_vectors() if self.load_vectors else NO_VECTORS)
        for window in windows:
            prepare_gated_window(window, syntax="DEP" in self.annotations and window.attrs["context"])
        widest = max(span.width for span in self._align(units, gold))
        if widest > MAX_TRIGGER_UNITS:
            raise ValueError(f"A trigger is {widest} tokens or characters long; the limit is {MAX_TRIGGER_UNITS}.")
        prepare_span_head(head, len(labels), len(realis), widest)
        prepare_auxiliary_head(auxiliary, gold)

    def start_from(self, other: NuggetModel) -> bool:
        if not isinstance(other, SpanCNN) or self._encoder_shape() != other._encoder_shape():
            return False
        if not numpy.array_equal(get_vectors(self.layers[0]).table, get_vectors(other.layers[0]).table):
            return False
        inherit_embed(self.layers[0], other.layers[0])
        for window, source in zip(self.layers[1:-2], other.layers[1:-2], strict=True):
            for name in window.param_names:
                window.set_param(name, source.get_param(name).copy())
        types, realis = (
            {new: other.attrs[kind].index(v) for new, v in enumerate(self.attrs[kind]) if v in other.attrs[kind]}
            for kind in ("labels", "realis")
        )
        inherit_span_head(self.layers[-2], other.layers[-2], types, realis)
        return True

    def _encoder_shape(self) -> object:
        return self.features, [[w.attrs[name] for name in ("width", "dilation", "context")] for w in self.layers[1:-2]]

    def _align(self, units: Units, gold: Sequence[Doc]) -> list[GoldSpan]:
        nuggets = [read_nuggets(doc) for doc in gold]
        return align_gold(units, nuggets, self.labels, self.attrs["realis"], self.attrs["soft_targets"])

    def learn(self, docs: Sequence[Doc], gold: Sequence[Doc]) -> float:
        units = extract_units(docs, self.features)
        spans = self._align(units, gold)
        head, auxiliary = self.layers[-2:]
        side_targets = auxiliary_targets(auxiliary, units, gold)
        total = 0.0
        for block in cut_blocks(self.ops, units):
            targets = Targets(self, block, spans, len(self.labels))
            states, backprop = self((units, block, None), is_train=True)
            (logits, candidates), bp_head = head((states, block, targets.inside > 0), True)
            loss, d_logits = targets.get_loss(logits, candidates)
            total += loss
            dX = backprop(bp_head(d_logits) + learn_auxiliary(auxiliary, states, side_targets[block.rows])[1])
            if self.attrs["adversarial"]:
                # Learn the block again, with the embeddings pushed the way that raises the loss (Miyato et al., 2017).
                nudge = dX * (self.attrs["adversarial"] / (float((dX * dX).mean()) ** 0.5 + 1e-12))
                states, backprop = self((units, block, nudge), is_train=True)
                (second, candidates2), bp_head = head((states, block, candidates.cells), True)
                d = targets.get_loss(second, candidates2)[1]
                c = self.attrs["consistency"]
                if c:
                    key = lambda k: (k.types * 4096 + k.firsts) * 64 + k.widths
                    m = numpy.searchsorted(key(candidates2), key(candidates))
                    d.spans[m] += c * (d.spans[m] - d_logits.spans)
                    d.realis[m] += c * (d.realis[m] - d_logits.realis)
                    d.units[:] += c * (d.units - d_logits.units)
                backprop(bp_head(d) + learn_auxiliary(auxiliary, states, side_targets[block.rows])[1])
        return total

    def find(self, docs: Sequence[Doc], threshold: float) -> list[list[Nugget]]:
        units = extract_units(docs, self.features)
        labels, realis_values = self.labels, self.attrs["realis"] or [None]
        found: list[list[Nugget]] = [[] for _ in docs]
        for block in cut_blocks(self.ops, units):
            spans = sorted(
                self._decode(*self.layers[-2].predict((self.predict((units, block, None)), block, None)), threshold)
            )
            for first, last, label, realis, score in spans:
                first, last = first + block.rows.start, last + block.rows.start
                start, end = int(units.starts[first]), int(units.ends[last])
                nugget = Nugget(start, end, labels[label], realis_values[realis], None, round(score, 4))
                found[units.document_starts.searchsorted(first, "right") - 1].append(nugget)
        return found

    def _decode(
        self, logits: Logits, candidates: Candidates, threshold: float
    ) -> Iterator[tuple[int, int, int, int, float]]:
        """Keep spans over the threshold, best first, unless they overlap a better span other than their own."""
        scores = sigmoid(self, logits.spans)
        kept = self.ops.xp.flatnonzero(scores >= threshold)
        kept = kept[self.ops.xp.argsort(-logits.spans[kept])]
        realis = logits.realis[kept].argmax(axis=1) if self.attrs["realis"] else kept * 0
        columns = (candidates.firsts[kept], candidates.widths[kept], candidates.types[kept], realis, scores[kept])
        owners: dict[int, range] = {}
        for first, width, label, value, score in zip(*(to_numpy(column).tolist() for column in columns), strict=True):
            rows = range(first, first + width)
            if all(owners.get(row, rows) == rows for row in rows):
                owners.update(dict.fromkeys(rows, rows))
                yield first, rows[-1], label, value, score
