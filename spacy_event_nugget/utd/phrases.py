"""Find the triggers of the training data in new text."""

from collections.abc import Iterable, Iterator

from .parse import Mention, Parse


class PhraseFinder:
    def __init__(self, keys: Iterable[str]) -> None:
        self.keys = frozenset(keys)
        self._prefixes = {key[:length] for key in self.keys for length in range(1, len(key) + 1)}

    def find(self, parse: Parse) -> Iterator[Mention]:
        """Every occurrence of a key within a sentence, nested and overlapping ones included."""
        atoms, starts, ends = parse.atoms
        for first in range(len(atoms)):
            phrase = ""
            for last in range(first, len(atoms)):
                phrase += atoms[last]
                if (key := phrase.rstrip()) not in self._prefixes:
                    break
                if key in self.keys:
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
