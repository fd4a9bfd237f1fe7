"""Number the types and realis values, and hide some of them in training."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy

from ..records import Nugget
from ..scoring.matching import normalise
from .hopper_tokens import Array

# Two types form a family once this share of the rarer one's nuggets follow the other in a hopper.
MIN_MIXING = 0.02


class Labels(NamedTuple):
    """A row for each nugget."""

    type: Array  # 0 for a type that the model was not trained on
    realis: Array  # 0 if missing, or not trained on
    name: Array  # equal for equal types, known or not
    family: Array  # equal for types that may share a hopper


class Inventory(NamedTuple):
    """The labels of the training data. They match in any case and punctuation: `Life_Die` is `life.die`."""

    types: list[str]
    families: list[int]  # for each type, the place of its family's first
    realis: list[str]

    def encode(self, nuggets: Sequence[Nugget]) -> Labels:
        names = {normalise(label): number for number, label in enumerate(self.types)}
        values = {normalise(value): number for number, value in enumerate(self.realis, 1)}
        name = numpy.array([names.setdefault(normalise(nugget.type), len(names)) for nugget in nuggets], int)
        realis = numpy.array([values.get(normalise(nugget.realis), 0) for nugget in nuggets], int)
        families = numpy.array([*self.families, *range(len(self.types), len(names))])
        return Labels(numpy.where(name < len(self.types), name + 1, 0), realis, name, families[name])


def take_inventory(documents: Iterable[Sequence[Nugget]]) -> Inventory:
    spellings: dict[str, str] = {}
    realis: dict[str, str] = {}
    counts: Counter[str] = Counter()
    mixed: Counter[tuple[str, str]] = Counter()
    for nuggets in documents:
        hoppers: dict[str | int, list[str]] = {}
        for index, nugget in enumerate(nuggets):
            label = spellings.setdefault(normalise(nugget.type), nugget.type)
            counts[label] += 1
            hoppers.setdefault(nugget.hopper or index, []).append(label)
            if nugget.realis:
                realis.setdefault(normalise(nugget.realis), nugget.realis)
        mixed.update((min(pair), max(pair)) for labels in hoppers.values() for pair in pairwise(labels))
    types = sorted(counts)
    families = list(range(len(types)))
    for (first, second), count in mixed.items():
        if count >= MIN_MIXING * min(counts[first], counts[second]):
            kept, joined = sorted(families[types.index(label)] for label in (first, second))
            families = [kept if family == joined else family for family in families]
    return Inventory(types, families, sorted(realis.values()))


def hide_labels(labels: Labels, doc: Array, rate: float) -> Labels:
    """Make a share `rate` of the documents untyped, as many of unknown types, and as many more without realis."""
    types_draw, realis_draw = numpy.random.random((2, doc[-1] + 1))[:, doc]
    untyped, unknown = types_draw < rate, types_draw < 2 * rate
    no_realis = realis_draw < numpy.where(unknown, 0.5, rate)
    family = numpy.where(unknown, labels.name, labels.family)
    return Labels(labels.type * ~unknown, labels.realis * ~no_realis, labels.name * ~untyped, family * ~untyped)
