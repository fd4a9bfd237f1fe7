"""The architecture: one window network for the type, and another for realis."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy
import spacy
from numpy.typing import NDArray
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, Optimizer, use_ops

from ...features.units import needed_annotations
from ...features.vectors import NO_VECTORS, VectorLoader, WordVectors
from ...records import Nugget
from ..nugget_model import NuggetModel
from ..ops import sigmoid, use_fast_ops
from .candidates import NO_EVENT, add_non_triggers, deal_batches, find_heads, make_lesson, measure_trigger_rates
from .convolution import build_convolution
from .embed import Batch, build_embed
from .labels import TARGETS, OutputRules
from .network import (
    apply_gradients,
    build_network,
    classify,
    inherit_network,
    learn_batch,
    network_shape,
    prepare_network,
)
from .windows import FEATURES, Text

MAX_DROPOUT = 0.99


@registry.architectures("event_nugget.CEA.v1")
def build_cea(
    vectors: VectorLoader | None,
    window: int = 4,
    filter_widths: Sequence[int] = (2, 3, 4, 5),
    filters: int = 150,
    distance_width: int = 50,
    chunk_width: int = 50,
    input_dropout: float = 0.8,
    output_dropout: float = 0.0,
    batch_size: int = 50,
    negative_share: float = 1.0,
    target: str = "subtype",
    first_stage: Path | None = None,
    realis: bool = True,
    keep_types: Sequence[str] | None = None,
    attack_with_die: bool = False,
) -> NuggetModel:
    """See docs/cea.md for the settings."""
    if target not in TARGETS:
        raise ValueError(f"The target must be one of {', '.join(TARGETS)}, but is {target!r}.")
    if not filter_widths or min(filter_widths) < 1 or max(filter_widths) > 2 * window + 1:
        raise ValueError(f"Filters of widths {list(filter_widths)} do not fit a window of 2 * {window} + 1 tokens.")
    if not (0 <= input_dropout <= MAX_DROPOUT and 0 <= output_dropout <= MAX_DROPOUT):
        raise ValueError(f"Dropout must be from 0 to {MAX_DROPOUT}, but is {input_dropout} and {output_dropout}.")
    if not 0 < negative_share <= 1:
        raise ValueError(f"negative_share must be above 0 and at most 1, but is {negative_share}.")
    if min(filters, batch_size, distance_width, chunk_width) < 1:
        raise ValueError("filters, batch_size, distance_width and chunk_width must be at least 1.")
    with use_ops("numpy"):  # the batches are too small for a GPU
        networks = [
            build_network(
                build_embed(window, distance_width=distance_width, chunk_width=chunk_width, dropout=input_dropout),
                build_convolution(filter_widths, filters),
                dropout=output_dropout,
            )
            for _ in ("type", "realis")
        ]
        attrs = {"labels": [], "realis": [], "window": window, "target": target, "trigger_rates": {}}
        model = CeaModel("cea", forward, layers=networks, attrs=attrs | {"vectors": NO_VECTORS._asdict()})
        use_fast_ops(model)
    model.load_vectors, model.first_stage = vectors, first_stage
    model.batch_size, model.negative_share = batch_size, negative_share
    model.learns_realis = realis
    model.rules = OutputRules(keep_types, attack_with_die)
    model.waiting = []
    return model


def forward(model: Model, batch: Batch, is_train: bool) -> tuple[Any, Callable]:
    return model.layers[0](batch, is_train)


class CeaModel(NuggetModel):
    # These stay out of `attrs`, where loading the weights would overwrite a changed config.
    load_vectors: VectorLoader | None
    first_stage: Path | None
    batch_size: int
    negative_share: float
    rules: OutputRules
    learns_realis: bool
    learns_types = True
    waiting: list[tuple[Model, Callable[[], float]]]  # batches that `finish_update` has yet to learn

    @property
    def annotations(self) -> tuple[str, ...]:
        return needed_annotations(FEATURES)

    @property
    def vectors(self) -> WordVectors:
        return WordVectors(**self.attrs["vectors"])

    def prepare(self, docs: Sequence[Doc], gold: Sequence[Doc], labels: Sequence[str], realis: Sequence[str]) -> None:
        text = Text(docs, self.attrs["window"])
        self.attrs.update(
            labels=sorted(set(map(TARGETS[self.attrs["target"]], labels))),
            realis=list(realis) if self.learns_realis else [],
            vectors=(self.load_vectors() if self.load_vectors else NO_VECTORS)._asdict(),
            trigger_rates=measure_trigger_rates(text, [row for row, _ in find_heads(text, docs, gold)]),
        )
        self._outputs()  # a mistake in the rules should not wait for the first evaluation
        prepare_network(self.layers[0], text, self.vectors, len(self.labels) + 1)
        if self.attrs["realis"]:
            prepare_network(self.layers[1], text, self.vectors, len(realis))
        if self.first_stage is not None:
            models = [getattr(pipe, "model", None) for _, pipe in spacy.load(self.first_stage).components]
            if not any(self.start_from(model) for model in models if isinstance(model, NuggetModel)):
                raise ValueError(
                    f"The first stage {self.first_stage} holds no CEA network with this one's vectors, window, "
                    "filters and embedding widths."
                )

    def start_from(self, other: NuggetModel) -> bool:
        """Take a first stage's embeddings and filters. The softmax layer and the realis network stay new."""
        if not isinstance(other, CeaModel) or network_shape(self.layers[0]) != network_shape(other.layers[0]):
            return False
        if not numpy.array_equal(self.vectors.table, other.vectors.table):
            return False
        inherit_network(self.layers[0], other.layers[0])
        return True

    def take_realis(self, other: "CeaModel") -> None:
        """Use a realis network that was trained on its own, with the same settings."""
        self.attrs["realis"] = list(other.attrs["realis"])
        self.layers[1].from_bytes(other.layers[1].to_bytes())

    def learn(self, docs: Sequence[Doc], gold: Sequence[Doc]) -> float:
        """spaCy batches documents, but the paper batches candidates, and a document holds many such batches.

        So this learns each network's first batch and returns its loss, and `finish_update` steps through the rest.
        """
        text = Text(docs, self.attrs["window"])
        heads = find_heads(text, docs, gold)
        lessons = []
        if self.learns_types:
            triggers = make_lesson([(row, self._class_of(nugget)) for row, nugget in heads])
            lesson = add_non_triggers(triggers, text, self.negative_share, self.attrs["trigger_rates"])
            lessons.append((self.layers[0], lesson))
        if values := self.attrs["realis"]:
            pairs = [(row, values.index(nugget.realis)) for row, nugget in heads if nugget.realis in values]
            lessons.append((self.layers[1], make_lesson(pairs)))
        loss = 0.0
        for network, lesson in lessons:
            steps = [
                partial(learn_batch, network, Batch(text, candidates, self.vectors), classes, shifts)
                for candidates, classes, shifts in deal_batches(lesson, text, self.batch_size)
            ]
            loss += steps[0]() if steps else 0.0
            self.waiting += [(network, step) for step in steps[1:]]
        return loss

    def finish_update(self, optimizer: Optimizer) -> None:
        waiting, self.waiting = self.waiting, []
        for network in self.layers:
            apply_gradients(network, optimizer)
        for network, step in waiting:
            step()
            apply_gradients(network, optimizer)

    def find(self, docs: Sequence[Doc], threshold: float) -> list[list[Nugget]]:
        """A token's score is its best type's probability against "no event", so 0.5 takes the likeliest class."""
        text, outputs = Text(docs, self.attrs["window"]), self._outputs()
        logits = classify(self.layers[0], Batch(text, text.candidates, self.vectors))
        scores = sigmoid(self, logits[:, 1:].max(axis=1) - logits[:, NO_EVENT])
        kept = scores >= threshold
        rows, units = text.candidates[kept], text.units
        documents = units.document_starts.searchsorted(rows, "right") - 1
        columns = documents, units.starts[rows], units.ends[rows], logits[kept, 1:].argmax(axis=1), scores[kept]
        found: list[list[Nugget]] = [[] for _ in docs]
        for realis, document, start, end, label, score in zip(
            self.read_realis(text, rows), *(column.tolist() for column in columns), strict=True
        ):
            found[document] += [Nugget(start, end, name, realis, None, round(score, 4)) for name in outputs[label]]
        return found

    def read_realis(self, text: Text, rows: NDArray) -> list[str | None]:
        if not self.attrs["realis"]:
            return [None] * len(rows)
        logits = classify(self.layers[1], Batch(text, rows, self.vectors))
        return [self.attrs["realis"][index] for index in logits.argmax(axis=1)]

    def _outputs(self) -> list[list[str]]:
        # The rules speak of subtypes, which a first stage does not know.
        return (self.rules if self.attrs["target"] == "subtype" else OutputRules()).outputs(self.labels)

    def _class_of(self, nugget: Nugget) -> int:
        label = TARGETS[self.attrs["target"]](nugget.type)
        if label not in self.attrs["labels"]:
            raise ValueError(f"The type {label!r} is not among the model's types, {list(self.labels)}.")
        return self.attrs["labels"].index(label) + 1
