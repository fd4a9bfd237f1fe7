"""The 1-nearest-neighbour models, and the vote that turns their answers into nuggets."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

from ..records import Nugget
from .instances import Instances
from .jaccard import JaccardIndex, nearest
from .parse import Mention, Parse
from .phrases import PhraseFinder, without_overlaps
from .views import NO_SENSES, VIEWS, Features, lexical_model

MIN_WORD_SIMILARITY = 0.3


class Ballot(NamedTuple):
    mention: Mention
    votes: NDArray  # (models, types), from 0 to 1
    is_unseen: bool


class _Neighbours:
    """The training instances of one key."""

    def __init__(self, instances: Instances, key: str) -> None:
        rows = instances.features[key]
        self._indexes = [
            JaccardIndex([instances.feature_sets[number] for number in column]) for column in zip(*rows, strict=True)
        ]
        self._labels = numpy.zeros((len(rows), len(instances.types)))
        for row, label, overlap in instances.labels.get(key, ()):
            self._labels[row, label] = max(self._labels[row, label], overlap)

    def vote(self, model: int, features: Features) -> NDArray:
        """Neighbours that tie for nearest share the model's vote."""
        rows = nearest(self._indexes[model].similarities(features))
        return self._labels[rows].sum(axis=0) / len(rows)


class Ensemble:
    """Indexes are built at first use, which keeps loading quick."""

    def __init__(self, instances: Instances) -> None:
        self.instances = instances
        self._finder = PhraseFinder(instances.features)
        self._trigger_characters = set("".join(instances.features))
        self._neighbours: dict[str, _Neighbours] = {}
        self._vocabularies: dict[str, tuple[list[str], JaccardIndex]] = {}

    def ballots(self, parse: Parse, models: Sequence[str]) -> Iterator[Ballot]:
        """The votes of `models` on each candidate of a document."""
        columns = [self.instances.models.index(model) for model in models]
        answered: dict[tuple[str, int, Features], NDArray] = {}

        def poll(mention: Mention, keys: Sequence[str]) -> NDArray:
            votes = numpy.zeros((len(models), len(self.instances.types)))
            views = [VIEWS[model].describe(parse, mention, self.instances.senses) for model in models]
            for key in keys:
                if key in self.instances.features:
                    if key not in self._neighbours:
                        self._neighbours[key] = _Neighbours(self.instances, key)
                    for row, (column, features) in enumerate(zip(columns, views, strict=True)):
                        if (question := (key, column, features)) not in answered:
                            answered[question] = self._neighbours[key].vote(column, features)
                        votes[row] += answered[question]
            return votes / len(keys)

        for mention in self._finder.find(parse):
            yield Ballot(mention, poll(mention, [mention.key]), is_unseen=False)
        if lexical := lexical_model(models):
            for word in self._unseen_words(parse):
                features = VIEWS[lexical].describe(parse, word, self.instances.senses)
                if features != NO_SENSES and (keys := self._nearest_words(features, parse.pos[word.head])):
                    yield Ballot(word, poll(word, keys), is_unseen=True)

    def _unseen_words(self, parse: Parse) -> Iterator[Mention]:
        """In Chinese, those made of trigger characters. In English, WordNet relates only nouns and verbs."""
        for word in parse.single_words():
            is_seen = word.key in self.instances.words or word.key in self.instances.features
            if not is_seen and (not parse.by_character or self._trigger_characters.issuperset(word.key)):
                yield word

    def _nearest_words(self, features: Features, pos: str) -> list[str]:
        """The training words, triggers or not, whose instances stand in for those of an unseen word."""
        if pos not in self._vocabularies:
            numbers = {word: uses[pos] for word, uses in self.instances.words.items() if pos in uses}
            index = JaccardIndex([self.instances.feature_sets[number] for number in numbers.values()])
            self._vocabularies[pos] = list(numbers), index
        words, index = self._vocabularies[pos]
        similarities = index.similarities(features)
        if similarities.max(initial=0) < MIN_WORD_SIMILARITY:
            return []
        return [words[row] for row in nearest(similarities)]


def elect(ballots: Iterable[Ballot], types: Sequence[str], threshold: float) -> list[Nugget]:
    """Every type whose mean vote reaches the threshold. Of overlapping candidates, the best-supported one wins."""
    elected: dict[Mention, dict[str, float]] = {}
    for mention, votes, _ in ballots:
        shares = (votes.sum(axis=0) / len(votes)).tolist()
        if won := {label: share for label, share in zip(types, shares, strict=True) if share >= threshold and share}:
            elected[mention] = won
    best_first = sorted(elected, key=lambda mention: (-max(elected[mention].values()), mention.start - mention.end))
    return [
        Nugget(mention.start, mention.end, label, score=share)
        for mention in without_overlaps(best_first)
        for label, share in elected[mention].items()
    ]
