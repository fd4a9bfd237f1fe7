"""Check triggers against the text that they point into."""

import html
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import shown
from ..records import Nugget
from .report import Report

# Covers an XML declaration that one copy of a source has and another lacks.
MAX_SHIFT = 60


class Mention(NamedTuple):
    """A nugget as its file gives it."""

    nugget: Nugget
    trigger: str | None  # what the file says that the offsets cover, if it does
    place: str


def spans_of(nugget: Nugget) -> tuple[tuple[int, int], ...]:
    return nugget.pieces or ((nugget.start, nugget.end),)


def with_spans(nugget: Nugget, spans: Sequence[tuple[int, int]]) -> Nugget:
    """The nugget over these spans, which may come in any order. Those that touch or overlap are joined."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return nugget._replace(start=joined[0][0], end=joined[-1][1], pieces=tuple(joined) if len(joined) > 1 else ())


def in_text_order(nuggets: Sequence[Nugget]) -> list[Nugget]:
    return sorted(nuggets, key=lambda nugget: (nugget.start, nugget.end))


def trigger_text(text: str, nugget: Nugget) -> str:
    """The trigger's words on one line."""
    return " ".join(word for start, end in spans_of(nugget) for word in text[start:end].split())


def matches(text: str, mention: Mention) -> bool:
    nugget = mention.nugget
    if not 0 <= nugget.start < nugget.end <= len(text):
        return False
    found = trigger_text(text, nugget)
    return mention.trigger in (None, found) or _comparable(found) == _comparable(mention.trigger or "")


def check_triggers(text: str, mentions: Sequence[Mention], report: Report) -> list[Nugget]:
    """The nuggets that are on their triggers or can be moved there. Repairs and drops go into the report."""
    shifts = [[0] if matches(text, mention) else _shifts_that_match(text, mention) for mention in mentions]
    votes = Counter(shift for candidates in shifts for shift in candidates)
    report.nuggets += len(mentions)
    nuggets = []
    for mention, candidates in zip(mentions, shifts, strict=True):
        place = f"{mention.place}, {shown(mention.trigger)}" if mention.trigger else mention.place
        # Offsets go wrong together, so a shift that suits other triggers too beats a smaller one.
        shift = min(candidates, key=lambda shift: (-votes[shift], abs(shift)), default=None)
        if not text[mention.nugget.start : mention.nugget.end].strip() and not (mention.trigger or "").strip():
            report.dropped.add("empty trigger", place)
        elif shift is None:
            report.dropped.add(f"trigger not within {MAX_SHIFT} characters of its offsets", place)
        else:
            moved = _moved(mention.nugget, shift)
            nuggets.append(trimmed(text, moved))
            if shift:
                report.repaired.add("offsets moved to the trigger's text", place)
            elif nuggets[-1] != moved:
                report.repaired.add("white space cut from the trigger's ends", place)
    return nuggets


def _comparable(trigger: str) -> str:
    """Files differ in how they space, case and escape a trigger."""
    return "".join(html.unescape(html.unescape(trigger)).split()).casefold()


def _shifts_that_match(text: str, mention: Mention) -> list[int]:
    words = (mention.trigger or "").split()
    if not words:
        return []
    start = mention.nugget.start
    first_letters = re.compile(re.escape(words[0][0]), re.IGNORECASE)
    nearby = first_letters.finditer(
        text, min(max(0, start - MAX_SHIFT), len(text)), min(start + MAX_SHIFT + 1, len(text))
    )
    shifts = (found.start() - start for found in nearby)
    return [shift for shift in shifts if matches(text, mention._replace(nugget=_moved(mention.nugget, shift)))]


def _moved(nugget: Nugget, shift: int) -> Nugget:
    return with_spans(nugget, [(start + shift, end + shift) for start, end in spans_of(nugget)]) if shift else nugget


def trimmed(text: str, nugget: Nugget) -> Nugget:
    """A span of tokens cannot start or end on the space between two words."""
    pieces = [(start, text[start:end]) for start, end in spans_of(nugget)]
    spans = [(start + len(s) - len(s.lstrip()), start + len(s.rstrip())) for start, s in pieces if s.strip()]
    return with_spans(nugget, spans) if spans else nugget
