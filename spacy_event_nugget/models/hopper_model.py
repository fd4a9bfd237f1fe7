"""The architecture of `event_hopper`: score each nugget against some before it, then cluster."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, use_ops

from ..features.hopper_labels import Inventory, hide_labels, take_inventory
from ..features.hopper_mentions import describe_mentions
from ..features.hopper_pairs import Comparer, choose_pairs, describe_nuggets
from ..features.hopper_tokens import ANNOTATIONS
from ..features.vectors import NO_VECTORS, VectorLoader, WordVectors
from ..records import Nugget
from ..storage import read_nuggets
from .hopper_network import PARAMS, Inputs, build_pair_scorer, prepare_pair_scorer
from .link_clusters import cluster, link_loss
from .ops import Array, use_fast_ops

BATCH_NUGGETS = 1000  # enough to hide NumPy's cost per call; more would only take memory
Annotated = tuple[Doc, Sequence[Nugget]]


@registry.architectures("event_nugget.PairLinker.v1")
def build_pair_linker(
    vectors: VectorLoader | None,
    annotations: Sequence[str] | None = None,
    width: int = 128,
    code_width: int = 16,
    max_antecedents: int = 20,
    max_distance: int = 1000,
    dropout: float = 0.4,
    word_dropout: float = 0.6,
    hide_labels: float = 0.1,
) -> "PairLinker":
    """See docs/event_hopper.md for the settings."""
    if set(annotations or ()) - set(ANNOTATIONS):
        raise ValueError(f"The annotations must be among {', '.join(ANNOTATIONS)}, but are {annotations}.")
    if max_antecedents < 1 or max_distance < 1:
        raise ValueError(
            f"max_antecedents and max_distance must be positive, not {max_antecedents} and {max_distance}."
        )
    attrs = {
        "annotations": None if annotations is None else sorted(annotations),
        "inventory": Inventory([], [], [])._asdict(),
        "vectors": NO_VECTORS._asdict(),
        "singletons_lack_ids": False,
        "max_antecedents": max_antecedents,
        "max_distance": max_distance,
        "hide_labels": hide_labels,
    }
    # The features are NumPy's work and the matrices are small, so a GPU would only add transfers.
    with use_ops("numpy"):
        scorer = build_pair_scorer(width, code_width, dropout, word_dropout)
        model = use_fast_ops(PairLinker("pair_linker", forward, layers=[scorer], attrs=attrs))
    model.load_vectors = vectors
    return model


def forward(model: Model, inputs: Inputs, is_train: bool) -> tuple[Array, Callable]:
    return model.layers[0](inputs, is_train)


def has_hoppers(nuggets: Sequence[Nugget]) -> bool:
    return any(nugget.hopper for nugget in nuggets)


class PairLinker(Model[Inputs, Array]):
    """Everything that it learns lives in params and attrs, so that Thinc serialises it."""

    load_vectors: VectorLoader | None = None

    @property
    def annotations(self) -> tuple[str, ...]:
        """The token attributes that upstream components must have set."""
        return tuple(self.attrs["annotations"] or ())

    @property
    def inventory(self) -> Inventory:
        return Inventory(**self.attrs["inventory"])

    @property
    def is_prepared(self) -> bool:
        return bool(self.inventory.types)

    def prepare(self, docs: Sequence[Doc], gold: Sequence[Doc]) -> None:
        """Take the labels from the annotated copies of `docs`, and draw the first weights."""
        linked = [(doc, n) for doc, n in zip(docs, map(read_nuggets, gold), strict=True) if has_hoppers(n)]
        if self.attrs["annotations"] is None:
            self.attrs["annotations"] = [a for a in ANNOTATIONS if all(doc.has_annotation(a) for doc in docs)]
        inventory = take_inventory(nuggets for _, nuggets in linked)
        self.attrs.update(
            inventory=inventory._asdict(),
            vectors=(self.load_vectors() if self.load_vectors else NO_VECTORS)._asdict(),
            singletons_lack_ids=any(not nugget.hopper for _, nuggets in linked for nugget in nuggets),
        )
        prepare_pair_scorer(self.layers[0], self._describe(linked[:1]), len(inventory.types), len(inventory.realis))

    def start_from(self, other: Model) -> bool:
        """Take over the weights of a model of the same shape and vectors, if it is one."""
        mine, theirs = self.layers[0], other.layers[0]
        dense = [name for name in PARAMS if name not in ("types", "realis")]
        if (
            not isinstance(other, PairLinker)
            or ("DEP" in self.annotations) != ("DEP" in other.annotations)
            or any(mine.get_param(name).shape != theirs.get_param(name).shape for name in dense)
            or not numpy.array_equal(self.attrs["vectors"]["table"], other.attrs["vectors"]["table"])
        ):
            return False
        rows = {
            "types": other.inventory.encode([Nugget(0, 0, label) for label in self.inventory.types]).type,
            "realis": other.inventory.encode([Nugget(0, 0, "", value) for value in self.inventory.realis]).realis,
        }
        for name in PARAMS:
            weights: Array = theirs.get_param(name)
            mine.set_param(name, weights[[0, *rows[name]]] if name in rows else weights.copy())
        return True

    def learn(self, docs: Sequence[Doc], gold: Sequence[Doc]) -> float:
        """Add the gradients for one batch and return its loss. `gold` holds the annotated copies of `docs`."""
        batch = [
            (doc, nuggets)
            for doc, nuggets in zip(docs, map(read_nuggets, gold), strict=True)
            if len(nuggets) > 1 and self._is_linked(nuggets)
        ]
        if not batch:
            return 0.0
        numbers: dict[str | int, int] = {}
        keys = [nugget.hopper or index for _, nuggets in batch for index, nugget in enumerate(nuggets)]
        hoppers = numpy.array([numbers.setdefault(key, len(numbers)) for key in keys])
        inputs = self._describe(batch, is_train=True)
        pairs = inputs.comparer.pairs
        if not len(pairs.nugget):
            return 0.0
        logits, backprop = self(inputs, is_train=True)
        loss, d_logits = link_loss(logits, pairs, hoppers[pairs.nugget] == hoppers[pairs.antecedent])
        backprop(d_logits)
        return loss

    def _is_linked(self, nuggets: Sequence[Nugget]) -> bool:
        """Without ids it is not, unless the corpus gives no ids to singletons. Scores mark a detector's labels."""
        return has_hoppers(nuggets) or (self.attrs["singletons_lack_ids"] and all(n.score is None for n in nuggets))

    def link(self, docs: Sequence[Doc], threshold: float) -> list[list[int]]:
        """For each document, a cluster number for each of its stored nuggets."""
        annotated = [(doc, read_nuggets(doc)) for doc in docs]
        numbers: list[int] = []
        for batch in _batches([(doc, nuggets) for doc, nuggets in annotated if len(nuggets) > 1]):
            inputs = self._describe(batch)
            comparer = inputs.comparer
            numbers += cluster(self.predict(inputs), comparer.pairs, comparer.mentions.place.tolist(), threshold)
        stream = iter(numbers)
        return [
            list(islice(stream, len(nuggets))) if len(nuggets) > 1 else [0] * len(nuggets) for _, nuggets in annotated
        ]

    def _describe(self, batch: Sequence[Annotated], is_train: bool = False) -> Inputs:
        docs, nuggets = zip(*batch, strict=True)
        mentions = describe_mentions(docs, nuggets, WordVectors(**self.attrs["vectors"]), self.annotations)
        labels = self.inventory.encode([nugget for group in nuggets for nugget in group])
        if is_train:
            labels = hide_labels(labels, mentions.doc, self.attrs["hide_labels"])
        pairs = choose_pairs(mentions, labels, self.attrs["max_antecedents"], self.attrs["max_distance"])
        return Inputs(mentions.words, describe_nuggets(mentions, labels), labels, Comparer(mentions, labels, pairs))


def _batches(annotated: Sequence[Annotated]) -> Iterator[Sequence[Annotated]]:
    start = size = 0
    for end, (_, nuggets) in enumerate(annotated, 1):
        size += len(nuggets)
        if size >= BATCH_NUGGETS or end == len(annotated):
            yield annotated[start:end]
            start, size = end, 0
