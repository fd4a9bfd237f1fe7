"""Pairs of event mentions, as the sieves see them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..records import Nugget
from .parse import Parse

# Keeps the work linear in a book-length document.
MAX_ANTECEDENTS = 200

Trigger = tuple[str, str]  # lemma and type


class Event(NamedTuple):
    trigger: Trigger
    sentence: int
    unigrams: frozenset[str]
    hopper: str | None


class Pair(NamedTuple):
    first: Event
    second: Event
    distance: int  # in sentences
    corefers: bool
    document: int

    @property
    def unigrams(self) -> frozenset[str]:
        return self.first.unigrams | self.second.unigrams


def describe_events(parse: Parse, nuggets: Sequence[Nugget]) -> list[Event]:
    events = []
    for nugget in nuggets:
        mention = parse.mention(nugget.start, nugget.end)
        lemma = mention.key if parse.by_character else parse.lemmas[mention.head]
        events.append(
            Event((lemma, nugget.type), parse.sentences[mention.head], parse.unigrams(mention.head), nugget.hopper)
        )
    return events


def antecedents(index: int) -> range:
    """The earlier mentions that one may be linked to, closest first."""
    return range(index - 1, max(index - MAX_ANTECEDENTS, 0) - 1, -1)


def training_pairs(documents: Sequence[Sequence[Event]]) -> Iterator[Pair]:
    for number, events in enumerate(documents):
        for index, second in enumerate(events):
            for first in map(events.__getitem__, antecedents(index)):
                corefers = first.hopper is not None and first.hopper == second.hopper
                yield Pair(first, second, abs(second.sentence - first.sentence), corefers, number)
