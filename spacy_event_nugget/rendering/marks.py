"""What is drawn for each nugget: its hopper and, given gold, whether it is right."""

from collections.abc import Sequence
from typing import NamedTuple

from ..formats.labels import linked_groups
from ..records import Nugget
from ..scoring.matching import NOT_ANNOTATED, align, find_overlaps, normalise

CORRECT, WRONG_REALIS, FALSE_ALARM, MISSED = OUTCOMES = ("correct", "wrong realis", "false alarm", "missed")


class Mark(NamedTuple):
    nugget: Nugget
    hopper: int | None  # numbered within the document; None for a singleton
    outcome: str | None = None
    gold: Nugget | None = None
    gold_hopper: int | None = None


def plain_marks(nuggets: Sequence[Nugget]) -> list[Mark]:
    hoppers = _hopper_numbers(nuggets)
    return [Mark(nugget, hoppers.get(index)) for index, nugget in enumerate(nuggets)]


def compared_marks(gold: Sequence[Nugget], system: Sequence[Nugget]) -> list[Mark]:
    """Nuggets are matched as for the scorer's "type" row: they overlap and have the same type."""
    partners = {match.system: match.gold for match in align(gold, system, find_overlaps(gold, system), "mention_type")}
    gold_hoppers = _hopper_numbers(gold)
    marks = []
    for index, mark in enumerate(plain_marks(system)):
        if (partner := partners.get(index)) is None:
            marks.append(mark._replace(outcome=FALSE_ALARM))
        else:
            agrees = normalise(gold[partner].realis) in (NOT_ANNOTATED, normalise(mark.nugget.realis))
            outcome = CORRECT if agrees else WRONG_REALIS
            marks.append(Mark(mark.nugget, mark.hopper, outcome, gold[partner], gold_hoppers.get(partner)))
    missed = sorted(set(range(len(gold))) - set(partners.values()))
    return marks + [Mark(gold[index], None, MISSED, None, gold_hoppers.get(index)) for index in missed]


def _hopper_numbers(nuggets: Sequence[Nugget]) -> dict[int, int]:
    return {index: number for number, members in enumerate(linked_groups(nuggets), 1) for index in members}
