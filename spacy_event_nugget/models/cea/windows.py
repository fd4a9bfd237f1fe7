"""The windows around a batch of candidates, laid out so that overlapping windows share their tokens."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc

from ...features.units import extract_units

FEATURES = ("lower", "dep", "chunk")
PADDING = -1


class Arcs(NamedTuple):
    """The dependency arcs that join a candidate and a token of its window, sorted by candidate."""

    candidates: NDArray
    places: NDArray  # in the window, from 0
    labels: NDArray
    value: float = 1.0  # of a set entry; dropout scales it


class Windows(NamedTuple):
    slots: NDArray  # a strip of tokens and PADDING; each window is a stretch of it
    starts: NDArray  # each window's first slot
    arcs: Arcs


class Text:
    """The tokens of some documents, a row each, with `radius` places of padding around every sentence."""

    def __init__(self, docs: Sequence[Doc], radius: int) -> None:
        self.units = extract_units(docs, FEATURES)
        self.words, self.deps = self.units.keys["lower"], self.units.keys["dep"]
        self.chunks = self.units.keys["chunk"].astype(numpy.int32)
        self.sentence_of = self.units.opens_sentence.cumsum() - 1
        self.candidates = numpy.flatnonzero(~self.units.is_space)
        self._radius = radius
        rows = numpy.arange(len(self.words))
        self._places = rows + radius * (self.sentence_of + 1)
        self._padded = numpy.full(self._places.max(initial=0) + radius + 1, PADDING)
        self._padded[self._places] = rows

    def windows(self, candidates: NDArray) -> Windows:
        places = self._places[candidates, None] + numpy.arange(-self._radius, self._radius + 1)
        covered = numpy.unique(places)
        rows, centres, heads = self._padded[places], candidates[:, None], self.units.heads
        is_head = rows == heads[centres]
        is_joined = (is_head | (heads[rows] == centres)) & (rows != centres) & (rows != PADDING)
        owners, offsets = is_joined.nonzero()
        dependents = numpy.where(is_head, centres, rows)[is_joined]
        arcs = Arcs(owners, offsets, self.deps[dependents])
        return Windows(self._padded[covered], covered.searchsorted(places[:, 0]), arcs)
