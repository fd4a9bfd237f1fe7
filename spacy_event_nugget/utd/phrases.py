"""Find the triggers of the training data in new text."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

from .parse import Mention, Parse


class PhraseFinder:
    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = sorted(set(keys))

    def find(self, parse: Parse) -> Iterator[Mention]:
        """Every occurrence of a key within a sentence, nested and overlapping ones included."""
        atoms, starts, ends = parse.atoms
        for first in range(len(atoms)):
            phrase = ""
            for last in range(first, len(atoms)):
                phrase += atoms[last]
                place = bisect_left(self._keys, key := phrase.rstrip())
                if place == len(self._keys) or not self._keys[place].startswith(key):
                    break
                if self._keys[place] == key:
                    mention = parse.mention(starts[first], ends[last])
                    if parse.sentences[mention.first] == parse.sentences[mention.last]:
                        yield mention


def without_overlaps(best_first: Iterable[Mention]) -> list[Mention]:
    """The mentions that overlap no better one, in document order."""
    taken: set[int] = set()
    kept = []
    for mention in best_first:
        if taken.isdisjoint(characters := range(mention.start, mention.end)):
            taken.update(characters)
            kept.append(mention)
    return sorted(kept)
