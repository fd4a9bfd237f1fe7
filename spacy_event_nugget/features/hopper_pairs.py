"""Choose a bounded number of antecedents for each nugget, and compare it with each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy

from .hopper_labels import Labels
from .hopper_mentions import Mentions
from .hopper_tokens import NONE, Array, changes
from .vectors import find_rows

# Each comparison counts the words that a bag of the antecedent shares with a bag of the nugget.
BAG_COMPARISONS = [
    *[(name, name) for name in ("trigger", "subject", "referent", "object", "carried")],
    *[(name, name) for name in ("near words", "near names", "near numbers", "words", "names", "numbers", "dates")],
    ("subject", "object"),
    ("object", "subject"),
    ("subject", "words"),
    ("words", "subject"),
    ("object", "words"),
    ("words", "object"),
    ("near words", "words"),
    ("words", "near words"),
]
SAME_STEM_CANDIDATES = 4
BLOCK_PAIRS = 512  # what fits the CPU's cache


class Pairs(NamedTuple):
    """Rows of `Mentions`, ordered by nugget and then from the nearest antecedent to the farthest."""

    nugget: Array
    antecedent: Array
    rank: Array  # 0 for the nearest

    def blocks(self) -> Iterator[slice]:
        return (slice(start, start + BLOCK_PAIRS) for start in range(0, len(self.nugget), BLOCK_PAIRS))


def choose_pairs(mentions: Mentions, labels: Labels, max_antecedents: int, max_distance: int) -> Pairs:
    """The nearest antecedents of the same family, and a few beyond them whose triggers begin alike."""
    group = _groups(mentions, labels)
    nugget, antecedent = numpy.hstack(
        [
            _previous_in_group(group, max_antecedents),
            _previous_in_group(group * len(group) + mentions.stem, SAME_STEM_CANDIDATES),
        ]
    )
    near = mentions.token[nugget] - mentions.token[antecedent] <= max_distance
    allowed = near & (mentions.place[nugget] != mentions.place[antecedent])
    codes = numpy.sort((nugget * len(group) + nugget - antecedent)[allowed])
    nugget, gap = numpy.divmod(codes[changes(codes)], len(group))
    return Pairs(nugget, nugget - gap, numpy.arange(len(nugget)) - nugget.searchsorted(nugget))


def describe_nuggets(mentions: Mentions, labels: Labels) -> Array:
    """The facts about each nugget that need no word vectors."""
    group = _groups(mentions, labels)
    ordered = numpy.sort(group)
    sizes = ordered.searchsorted(group, "right") - ordered.searchsorted(group)
    changes_type = changes(labels.name) & ~changes(mentions.doc)
    has_one_type = (numpy.bincount(mentions.doc, changes_type) == 0)[mentions.doc]
    columns = [labels.type == 0, (labels.type == 0) & has_one_type, numpy.log1p(numpy.minimum(sizes, 12)) / 2]
    return numpy.concatenate([numpy.array(columns).T, mentions.flags], axis=1, dtype=numpy.float32)


class Comparer:
    """Lays the features out once, so that any block of pairs takes a few whole-array steps."""

    def __init__(self, mentions: Mentions, labels: Labels, pairs: Pairs) -> None:
        self.mentions, self.pairs = mentions, pairs
        bags = mentions.bags | {"carried": mentions.bags["subject"][_last_named(mentions, labels)]}
        # (nuggets, machine words, comparisons), for the antecedent's side and for the nugget's
        self.bags = [
            numpy.array([bags[names[side]] for names in BAG_COMPARISONS]).transpose(1, 2, 0).copy() for side in (0, 1)
        ]
        self.sizes = [_count(side) for side in self.bags]
        cosines = numpy.empty((len(pairs.nugget), mentions.trigger.shape[1]), numpy.float32)
        for block in pairs.blocks():
            cosines[block] = _cosines(mentions.trigger, pairs.antecedent[block], pairs.nugget[block])
        columns = [*2 * cosines.T, *_agreement(mentions, labels, pairs), *_rivalry(mentions, pairs, cosines[:, 0])]
        self.columns = numpy.array(columns, numpy.float32).T

    def compare(self, block: slice) -> Array:
        mentions, a, b = self.mentions, self.pairs.antecedent[block], self.pairs.nugget[block]
        shared = _count(self.bags[0][a] & self.bags[1][b])
        smaller = numpy.minimum(self.sizes[0][a], self.sizes[1][b])
        keys, ties_a, ties_b = mentions.keys[a], mentions.ties[a], mentions.ties[b]
        parts = [
            self.columns[block],
            _cosines(mentions.context, a, b),
            numpy.sqrt(shared),
            shared / numpy.maximum(smaller, 1),
            (shared == 0) & (smaller > 0),
            (keys == mentions.keys[b]) & (keys > 0),
            (ties_a == ties_b) & (ties_a > NONE),
            ties_a == ties_b[:, :1],
            ties_b == ties_a[:, :1],
        ]
        return numpy.concatenate(parts, axis=1, dtype=numpy.float32)


def _agreement(mentions: Mentions, labels: Labels, pairs: Pairs) -> list[Array]:
    """Labels and distance. Distances are capped where training data runs out."""
    a, b = pairs.antecedent, pairs.nugget
    sentences = mentions.sentence[b] - mentions.sentence[a]
    realis_known = (labels.realis[a] > 0) & (labels.realis[b] > 0)
    return [
        labels.name[a] != labels.name[b],
        realis_known & (labels.realis[a] == labels.realis[b]),
        realis_known & (labels.realis[a] != labels.realis[b]),
        sentences == 0,
        sentences == 1,
        numpy.log1p(numpy.minimum(numpy.abs(sentences), 20)) / 2,
        numpy.log1p(numpy.minimum(numpy.abs(mentions.token[b] - mentions.token[a]), 500)) / 2 - 2,
        pairs.rank == 0,
        numpy.log1p(pairs.rank) / 2,
        (pairs.rank == 0) & mentions.anaphoric[b],
    ]


def _rivalry(mentions: Mentions, pairs: Pairs, cosine: Array) -> list[Array]:
    """How alike the triggers are, and whether either has a likelier partner."""
    size = len(mentions.stem)
    same_stem = mentions.stem[pairs.antecedent] == mentions.stem[pairs.nugget]
    likeness = 2 * cosine + same_stem
    apart = mentions.sentence[pairs.antecedent] != mentions.sentence[pairs.nugget]
    stems_by_sentence = numpy.sort(mentions.sentence * size + mentions.stem)
    columns = [same_stem]
    for side, other in ((pairs.nugget, pairs.antecedent), (pairs.antecedent, pairs.nugget)):
        best = numpy.zeros(size, numpy.float32)
        numpy.maximum.at(best, side, likeness)
        repeated = find_rows(stems_by_sentence, mentions.sentence[other] * size + mentions.stem[side]) > 0
        columns += [best[side] - likeness, best[side] <= likeness, repeated & apart]
    return columns


def _groups(mentions: Mentions, labels: Labels) -> Array:
    return mentions.doc * (labels.family.max() + 1) + labels.family


def _previous_in_group(group: Array, count: int) -> Array:
    order = group.argsort(kind="stable")
    ordered = group[order]
    available = numpy.minimum(numpy.arange(len(order)) - ordered.searchsorted(ordered), count)
    later = numpy.repeat(numpy.arange(len(order)), available)
    steps = numpy.repeat(available.cumsum(), available) - numpy.arange(len(later))
    return order[numpy.array([later, later - steps])]


def _last_named(mentions: Mentions, labels: Labels) -> Array:
    """Each nugget or, if its subject is a pronoun, the last of its family with another: "Lee said... She added"."""
    group = _groups(mentions, labels)
    order = group.argsort(kind="stable")
    named = ~mentions.anaphoric[order] | changes(group[order])
    source = numpy.empty_like(order)
    source[order] = order[numpy.maximum.accumulate(numpy.arange(len(order)) * named)]
    return source


def _cosines(unit_vectors: Array, first: Array, second: Array) -> Array:
    return numpy.einsum("ijk,ijk->ij", unit_vectors[first], unit_vectors[second])


def _count(bags: Array) -> Array:
    return numpy.einsum("ijk->ik", numpy.bitwise_count(bags).astype(numpy.float32))
