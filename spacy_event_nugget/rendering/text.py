"""A document's text with its marks.

Triggers that overlap form one small grid. Their words are its first row, cut into columns wherever a trigger starts
or ends, and each label lies in a lane below, under its own columns.
"""

import heapq
import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple

from ..formats.triggers import spans_of, trigger_text
from .marks import CORRECT, Mark

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")
_REALIS_STYLES = {"Actual": "actual", "Generic": "generic", "Other": "other", None: "unstated"}


class Legend(NamedTuple):
    """Labels reach the style sheet and the script only as their numbers here."""

    types: Mapping[str, int]
    realis: Mapping[str | None, int]
    short_names: Mapping[str, str]


def realis_style(realis: str | None) -> str:
    return _REALIS_STYLES.get(realis, "other")


def outcome_style(outcome: str) -> str:
    return outcome.replace(" ", "-")


def draw_text(text: str, marks: Sequence[Mark], legend: Legend) -> str:
    parts, done = [], len(text) - len(text.lstrip())
    for start, end, group in _overlapping(marks):
        parts += [_plain(text[done:start]), _draw_group(text, group, legend)]
        done = end
    return f'<p dir="auto">{"".join(parts)}{_plain(text[done:].rstrip())}</p>'


def _plain(text: str) -> str:
    return _PARAGRAPH_BREAK.sub('</p>\n<p dir="auto">', escape(text.replace("\r\n", "\n"), quote=False))


def _overlapping(marks: Sequence[Mark]) -> Iterator[tuple[int, int, list[Mark]]]:
    group: list[Mark] = []
    end = 0
    for mark in sorted(marks, key=lambda mark: (mark.nugget.start, -mark.nugget.end)):
        if group and mark.nugget.start >= end:
            yield group[0].nugget.start, end, group
            group = []
        group.append(mark)
        end = max(end, mark.nugget.end)
    if group:
        yield group[0].nugget.start, end, group


def _lanes(group: Sequence[Mark]) -> Iterator[int]:
    """The first lane that is free at each mark's start."""
    busy: list[tuple[int, int]] = []  # end and lane
    free: list[int] = []
    for mark in group:
        while busy and busy[0][0] <= mark.nugget.start:
            heapq.heappush(free, heapq.heappop(busy)[1])
        lane = heapq.heappop(free) if free else len(busy)
        heapq.heappush(busy, (mark.nugget.end, lane))
        yield lane


def _draw_group(text: str, group: Sequence[Mark], legend: Legend) -> str:
    edges = sorted({edge for mark in group for span in spans_of(mark.nugget) for edge in span})
    columns = {edge: column for column, edge in enumerate(edges, 1)}
    words = (
        f'<span class="words" style="grid-column:{columns[start]}">{escape(text[start:end], quote=False)}</span>'
        for start, end in pairwise(edges)
    )
    marks = (_draw_mark(text, mark, columns, lane, legend) for mark, lane in zip(group, _lanes(group), strict=True))
    return f'<span class="group">{"".join(words)}{"".join(marks)}</span>'


def _draw_mark(text: str, mark: Mark, columns: Mapping[int, int], lane: int, legend: Legend) -> str:
    nugget = mark.nugget
    outcome = outcome_style(mark.outcome) if mark.outcome else None
    data = {
        "type": legend.types[nugget.type],
        "realis": legend.realis[nugget.realis],
        "outcome": outcome,
        "hopper": mark.hopper,
        "gold-hopper": mark.gold_hopper,
    }
    attributes = "".join(f' data-{name}="{value}"' for name, value in data.items() if value is not None)
    washes = "".join(f'<mark style="grid-column:{columns[a]}/{columns[b]}"></mark>' for a, b in spans_of(nugget))
    label = escape(legend.short_names[nugget.type])
    label += f'<span class="hopper">{mark.hopper}</span>' if mark.hopper else ""
    label += f'<span class="outcome">{mark.outcome}</span>' if mark.outcome not in (None, CORRECT) else ""
    return (
        f'<span class="nugget t{data["type"]} {realis_style(nugget.realis)}"{attributes}>{washes}'
        f'<button class="label" title="{escape(_description(text, mark))}" '
        f'style="grid-area:{lane + 2}/{columns[nugget.start]}/auto/{columns[nugget.end]}">{label}</button></span>'
    )


def _description(text: str, mark: Mark) -> str:
    nugget = mark.nugget
    facts = [nugget.type, nugget.realis, mark.hopper and f"hopper {mark.hopper}"]
    facts += [None if nugget.score is None else f"score {nugget.score:.2f}", mark.outcome]
    if mark.gold and mark.outcome != CORRECT:
        facts.append(f"gold has {mark.gold.realis}")
    if mark.gold and spans_of(mark.gold) != spans_of(nugget):
        facts.append(f"gold trigger “{trigger_text(text, mark.gold)[:200]}”")
    return " · ".join(fact for fact in facts if fact)
