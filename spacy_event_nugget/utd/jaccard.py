"""Nearest neighbours among sets."""

from collections.abc import Collection, Sequence

import numpy
from numpy.typing import NDArray


class JaccardIndex:
    """An inverted index, so that a query reads only the sets that it shares a member with."""

    def __init__(self, sets: Sequence[Collection[str]]) -> None:
        self._sizes = numpy.array([len(members) for members in sets])
        self._holders: dict[str, list[int]] = {}
        for row, members in enumerate(sets):
            for member in members:
                self._holders.setdefault(member, []).append(row)
        self._arrays: dict[str, NDArray] = {}

    def similarities(self, query: Collection[str]) -> NDArray:
        """|A ∩ B| / |A ∪ B| between the query and each set."""
        rows = [self._rows(member) for member in query if member in self._holders]
        if not rows:
            return numpy.zeros(len(self._sizes))
        shared = numpy.bincount(numpy.concatenate(rows), minlength=len(self._sizes))
        return shared / (self._sizes + len(query) - shared)

    def _rows(self, member: str) -> NDArray:
        if member not in self._arrays:
            self._arrays[member] = numpy.array(self._holders[member])
        return self._arrays[member]


def nearest(similarities: NDArray) -> NDArray:
    """The rows that tie for first place."""
    return (similarities == similarities.max()).nonzero()[0]
