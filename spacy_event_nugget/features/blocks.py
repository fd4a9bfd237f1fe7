"""Cut units into blocks that fit the CPU's cache, and lay out which rows of a block see each other."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy
from numpy.typing import NDArray
from thinc.api import Ops

from .units import Units

# A longer document is read in passages of whole sentences, each with a context of its own.
PASSAGE_UNITS = 1024
BLOCK_UNITS = 1536


def cut_passages(units: Units) -> list[int]:
    """The first row of each passage, then the number of rows. The cuts in a document depend on it alone."""
    sentences = units.opens_sentence.nonzero()[0]
    cuts = []
    for start, end in pairwise(units.document_starts.tolist()):
        while start < end:
            cuts.append(start)
            limit = start + PASSAGE_UNITS
            last_sentence = int(sentences[sentences.searchsorted(limit, "right") - 1]) if limit < end else end
            start = last_sentence if last_sentence > start else limit
    return [*cuts, len(units.starts)]


class Block:
    """Whole passages. Rows count from the block's start, and row `size` stands for "nothing there"."""

    def __init__(self, ops: Ops, units: Units, cuts: list[int]) -> None:
        self.ops = ops
        self.rows = slice(cuts[0], cuts[-1])
        self.size = cuts[-1] - cuts[0]
        edges = numpy.array(cuts) - cuts[0]
        lengths = numpy.diff(edges)
        self._places = numpy.arange(self.size)
        self._first, self._end = numpy.repeat(edges[:-1], lengths), numpy.repeat(edges[1:], lengths)
        heads = units.heads[self.rows] - cuts[0]
        self._heads = numpy.where(heads == self._places, self.size, self._within_passage(heads))
        opens = units.opens_sentence[self.rows].copy()
        opens[edges[:-1]] = True
        sentence_starts = opens.nonzero()[0]
        passage_of = numpy.repeat(numpy.arange(len(lengths)), lengths)
        self.heads = self._indices(self._heads)
        self.passage_lengths = self._indices(lengths)
        self.passage_of = self._indices(passage_of)
        self.sentence_lengths = self._indices(numpy.diff(sentence_starts, append=self.size))
        self.sentence_of = self._indices(opens.cumsum() - 1)
        self.passage_of_sentence = self._indices(passage_of[sentence_starts])
        self.is_word = ops.xp.asarray(~units.is_space[self.rows])
        self._windows: dict[tuple[int, bool], Any] = {}

    def window(self, dilation: int, syntax: bool) -> Any:
        """For each row: itself, its left and right neighbour and, with syntax, its head and its children's sum.

        The sums of children are expected after the "nothing" row, from row `size + 1`.
        """
        if (dilation, syntax) not in self._windows:
            columns = [self._places, *(self._within_passage(self._places + step) for step in (-dilation, dilation))]
            columns += [self._heads, self._places + self.size + 1] if syntax else []
            self._windows[dilation, syntax] = self._indices(numpy.stack(columns, axis=1).ravel())
        return self._windows[dilation, syntax]

    def _within_passage(self, rows: NDArray) -> NDArray:
        return numpy.where((rows >= self._first) & (rows < self._end), rows, self.size)

    def _indices(self, values: NDArray) -> Any:
        return self.ops.xp.asarray(values, dtype="int32")


def cut_blocks(ops: Ops, units: Units) -> Iterator[Block]:
    cuts: list[int] = []
    for cut in cut_passages(units):
        if len(cuts) > 1 and cut - cuts[0] > BLOCK_UNITS:
            yield Block(ops, units, cuts)
            cuts = cuts[-1:]
        cuts.append(cut)
    if len(cuts) > 1:
        yield Block(ops, units, cuts)
