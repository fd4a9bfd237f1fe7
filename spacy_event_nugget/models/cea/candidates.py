"""Choose the candidates to train on, and deal them into batches."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc

from ...features.vectors import find_rows
from ...records import Nugget
from ...storage import read_nuggets
from .windows import Text

NO_EVENT = 0
# A word that is sometimes a trigger is sampled as a non-trigger about this many times as often.
HARD_NEGATIVES = 2


class Lesson(NamedTuple):
    candidates: NDArray
    classes: NDArray
    shifts: NDArray  # the log of the chance that a non-trigger like this candidate is sampled


def find_heads(text: Text, docs: Sequence[Doc], gold: Sequence[Doc]) -> list[tuple[int, Nugget]]:
    """Each gold nugget, with the row of its head word."""
    return [
        (first + span.root.i, nugget)
        for first, doc, annotated in zip(text.units.document_starts[:-1].tolist(), docs, gold, strict=True)
        for nugget in read_nuggets(annotated)
        if (span := doc.char_span(nugget.start, nugget.end, alignment_mode="expand"))
    ]


def measure_trigger_rates(text: Text, heads: Sequence[int]) -> dict[str, NDArray]:
    """For each word that heads a trigger, the share of its uses in which it does."""
    words, counts = numpy.unique(text.words[list(set(heads))], return_counts=True)
    uses = numpy.bincount(find_rows(words, text.words), minlength=len(words) + 1)
    return {"words": words, "rates": numpy.append(0, counts / uses[1:])}


def make_lesson(pairs: Sequence[tuple[int, int]]) -> Lesson:
    """From (row, class) pairs. A token of several classes is a candidate once for each."""
    candidates, classes = numpy.array(sorted(set(pairs)), int).reshape(-1, 2).T
    return Lesson(candidates, classes, numpy.zeros(len(classes), "float32"))


def add_non_triggers(triggers: Lesson, text: Text, share: float, trigger_rates: dict[str, NDArray]) -> Lesson:
    """Add a `share` of the other tokens, and more of those that look like triggers.

    Sampling multiplies the odds of "no event" by the chance of being sampled. Shifting that logit in training
    accounts for it, so the network learns the odds of the whole text (case-control sampling).
    """
    rates = trigger_rates["rates"][find_rows(trigger_rates["words"], text.words)]
    chances = numpy.minimum(1, share + HARD_NEGATIVES * rates)
    others = numpy.setdiff1d(text.candidates, triggers.candidates)
    others = others[numpy.random.random(len(others)) < chances[others]]
    candidates = numpy.concatenate([triggers.candidates, others])
    classes = numpy.concatenate([triggers.classes, numpy.full(len(others), NO_EVENT)])
    return Lesson(candidates, classes, numpy.log(chances[candidates], dtype="float32"))


def deal_batches(lesson: Lesson, text: Text, size: int) -> Iterator[Lesson]:
    """Shuffle sentences, not candidates, so that a batch's windows overlap."""
    ranks = numpy.random.permutation(text.sentence_of[-1] + 1)
    order = numpy.lexsort((lesson.candidates, ranks[text.sentence_of[lesson.candidates]]))
    for first in range(0, len(order), size):
        yield Lesson(*(column[order[first : first + size]] for column in lesson))
