"""Align system nuggets with gold ones, as the TAC scorer does."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..records import Nugget

# One document's gold nuggets and system nuggets, each in line order.
DocumentPair = tuple[Sequence[Nugget], Sequence[Nugget]]

COMBINATIONS = {
    "plain": (),
    "mention_type": ("type",),
    "realis_status": ("realis",),
    "mention_type+realis_status": ("type", "realis"),
}
NOT_ANNOTATED = "notannotated"


class Match(NamedTuple):
    overlap: float
    system: int
    gold: int


@lru_cache(maxsize=4096)
def normalise(value: str | None) -> str:
    """Drop case and punctuation. The TAC scorer drops non-ASCII letters too, which makes Chinese labels equal."""
    return NOT_ANNOTATED if value is None else re.sub(r"[\W_]", "", value).lower()


def find_overlaps(gold: Sequence[Nugget], system: Sequence[Nugget]) -> list[Match]:
    """Every overlapping pair: best first, then by system line, then by gold line."""
    pairs = (Match(_dice(gold[g], system[s]), s, g) for g, s in _touching(gold, system))
    return sorted((pair for pair in pairs if pair.overlap > 0), key=lambda pair: (-pair.overlap, pair[1:]))


def align(gold: Sequence[Nugget], system: Sequence[Nugget], overlaps: list[Match], combination: str) -> list[Match]:
    """The greedy one-to-one mapping of the pairs that agree on the combination's attributes."""
    accepted, used_gold, used_system = [], set(), set()
    for pair in overlaps:
        if pair.gold in used_gold or pair.system in used_system:
            continue
        if all(
            normalise(getattr(gold[pair.gold], name)) in (NOT_ANNOTATED, normalise(getattr(system[pair.system], name)))
            for name in COMBINATIONS[combination]
        ):
            accepted.append(pair)
            used_gold.add(pair.gold)
            used_system.add(pair.system)
    return accepted


def _touching(gold: Sequence[Nugget], system: Sequence[Nugget]) -> Iterator[tuple[int, int]]:
    """Sweep from left to right, so that a long document does not cost gold x system comparisons."""
    sides = (gold, system)
    still_open: list[list[int]] = [[], []]
    for start, side, index in sorted((n.start, s, i) for s in (0, 1) for i, n in enumerate(sides[s])):
        still_open[1 - side] = [other for other in still_open[1 - side] if sides[1 - side][other].end > start]
        yield from ((other, index) if side else (index, other) for other in still_open[1 - side])
        still_open[side].append(index)


def _disjoint_pieces(nugget: Nugget) -> Iterator[tuple[int, int]]:
    reached = nugget.start
    for start, end in sorted(nugget.pieces) or [(nugget.start, nugget.end)]:
        if end > max(start, reached):
            yield max(start, reached), end
            reached = end


def _dice(gold: Nugget, system: Nugget) -> float:
    first, second = list(_disjoint_pieces(gold)), list(_disjoint_pieces(system))
    shared = sum(max(0, min(b, d) - max(a, c)) for a, b in first for c, d in second)
    return 2 * shared / sum(end - start for start, end in first + second) if shared else 0.0
