"""The three coreference sieves. They differ only in which training pairs are a test pair's neighbours."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import product

import numpy

from .jaccard import JaccardIndex, nearest
from .pairs import Event, Pair, Trigger, antecedents, training_pairs

SIEVES = ("lemma_match", "same_lemma", "induced_pairs")
# Links through one middle trigger multiply, so only the shortest few on each side induce pairs.
MAX_LINKS_INDUCING = 3


class _Neighbours:
    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._index = JaccardIndex([pair.unigrams for pair in pairs])
        self._distances = numpy.array([pair.distance for pair in pairs])
        self._corefers = numpy.array([pair.corefers for pair in pairs])

    def corefer(self, first: Event, second: Event, margin: int) -> bool:
        """The answer of the nearest pair at about the same distance; if several tie, of most of them."""
        valid = abs(self._distances - abs(second.sentence - first.sentence)) <= margin
        if not (answers := self._corefers[valid]).any():
            return False
        answers = answers[nearest(self._index.similarities(first.unigrams | second.unigrams)[valid])]
        return 2 * answers.sum() > len(answers)


def _unordered(first: str | Trigger, second: str | Trigger) -> frozenset:
    return frozenset([first, second])


class Sieves:
    def __init__(self, documents: Sequence[Sequence[Event]]) -> None:
        self._by_triggers: dict[frozenset, list[Pair]] = {}
        self._same_lemma: dict[frozenset, list[Pair]] = {}
        # The coreferent pairs from one trigger to another, with the first trigger's mention first.
        self._links: dict[Trigger, dict[Trigger, list[Pair]]] = {}
        for pair in sorted(training_pairs(documents), key=lambda pair: pair.distance):
            a, b = pair.first.trigger, pair.second.trigger
            self._by_triggers.setdefault(_unordered(a, b), []).append(pair)
            if a[0] == b[0]:
                self._same_lemma.setdefault(_unordered(a[1], b[1]), []).append(pair)
            if pair.corefers and a != b:
                turned = pair._replace(first=pair.second, second=pair.first)
                self._links.setdefault(a, {}).setdefault(b, []).append(pair)
                self._links.setdefault(b, {}).setdefault(a, []).append(turned)
        self._built: dict[Hashable, _Neighbours | None] = {}

    def link(self, events: Sequence[Event], margins: Mapping[str, int], start: Sequence[int] = ()) -> list[int]:
        """A cluster number for each event. `margins` names the sieves in order; `start` holds partial clusters."""
        parents = list(start or range(len(events)))

        def root(index: int) -> int:
            while parents[index] != index:
                parents[index] = parents[parents[index]]
                index = parents[index]
            return index

        for sieve, margin in margins.items():
            for index, event in enumerate(events):
                for earlier in antecedents(index):
                    neighbours = self._neighbours(sieve, events[earlier].trigger, event.trigger)
                    if (
                        neighbours
                        and root(earlier) != root(index)
                        and neighbours.corefer(events[earlier], event, margin)
                    ):
                        parents[root(index)] = root(earlier)
                        break
        return list(map(root, range(len(events))))

    def _neighbours(self, sieve: str, a: Trigger, b: Trigger) -> _Neighbours | None:
        if sieve == "lemma_match" and (key := _unordered(a, b)) in self._by_triggers:
            return self._build((sieve, key), lambda: self._by_triggers[key])
        if sieve == "same_lemma" and a[0] == b[0] and (key := _unordered(a[1], b[1])) in self._same_lemma:
            return self._build((sieve, key), lambda: self._same_lemma[key])
        if sieve == "induced_pairs" and a != b and a in self._links and b in self._links:
            return self._build((sieve, _unordered(a, b)), lambda: self._induce(a, b))
        return None

    def _build(self, key: Hashable, get_pairs: Callable[[], Sequence[Pair]]) -> _Neighbours | None:
        if key not in self._built:
            pairs = get_pairs()
            self._built[key] = _Neighbours(pairs) if any(pair.corefers for pair in pairs) else None
        return self._built[key]

    def _induce(self, a: Trigger, c: Trigger) -> list[Pair]:
        """New positive A-C pairs, from A-B in one document and B-C in another, with the real A-C pairs."""
        if c in self._links[a]:
            return []
        induced = []
        middles = 0
        for b in self._links[a].keys() & self._links[c].keys():
            sides = product(self._links[a][b][:MAX_LINKS_INDUCING], self._links[c][b][:MAX_LINKS_INDUCING])
            through_b = [
                left._replace(second=right.first, distance=left.distance + right.distance)
                for left, right in sides
                if left.document != right.document
            ]
            induced += through_b
            middles += bool(through_b)
        apart = self._by_triggers.get(_unordered(a, c), [])
        # The check against the other documents.
        return induced + apart if middles >= len({pair.document for pair in apart}) else []
