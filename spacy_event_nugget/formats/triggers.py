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
    places = [{0: m.nugget} if matches(text, m) else _matches_by_shift(text, m) for m in mentions]
    votes = Counter(shift for candidates in places for shift in candidates)
    report.nuggets += len(mentions)
    nuggets = []
    for (nugget, trigger, place), candidates in zip(mentions, places, strict=True):
        place = f"{place}, {shown(trigger)}" if trigger else place
        if not text[nugget.start : nugget.end].strip() and not (trigger or "").strip():
            report.dropped.add("empty trigger", place)
        elif not candidates:
            report.dropped.add(f"trigger not within {MAX_SHIFT} characters of its offsets", place)
        else:
            # Offsets go wrong together, so a shift that suits other triggers too beats a smaller one.
            found = candidates[min(candidates, key=lambda shift: (-votes[shift], abs(shift)))]
            nuggets.append(trimmed(text, found))
            if found != nugget:
                report.repaired.add("offsets moved to the trigger's text", place)
            elif nuggets[-1] != nugget:
                report.repaired.add("white space cut from the trigger's ends", place)
    return nuggets


def cuts_a_word(text: str, nugget: Nugget) -> bool:
    """Judged by cased letters, since scripts without case often have no spaces between words either."""
    edges = (text[offset - 1 : offset + 1] for offset in (nugget.start, nugget.end) if 0 < offset < len(text))
    return any(all(letter.islower() or letter.isupper() for letter in edge) for edge in edges)


def _comparable(trigger: str) -> str:
    """Files differ in how they space, case and escape a trigger."""
    return "".join(html.unescape(html.unescape(trigger)).split()).casefold()


def _matches_by_shift(text: str, mention: Mention) -> dict[int, Nugget]:
    nugget, words = mention.nugget, (mention.trigger or "").split()
    if not words:
        return {}
    # The white space inside a trigger can change along with the offsets, as when line ends do.
    spelled = re.compile(r"\s+".join(map(re.escape, words)), re.IGNORECASE)
    found = {}
    for start in range(max(0, nugget.start - MAX_SHIFT), min(nugget.start + MAX_SHIFT + 1, len(text))):
        shift = start - nugget.start
        if not nugget.pieces and (match := spelled.match(text, start)):
            found[shift] = with_spans(nugget, [match.span()])
        elif text[start] == words[0][0]:
            moved = with_spans(nugget, [(first + shift, last + shift) for first, last in spans_of(nugget)])
            if matches(text, mention._replace(nugget=moved)):
                found[shift] = moved
    return found


def trimmed(text: str, nugget: Nugget) -> Nugget:
    """A span of tokens cannot start or end on the space between two words."""
    pieces = [(start, text[start:end]) for start, end in spans_of(nugget)]
    spans = [(start + len(s) - len(s.lstrip()), start + len(s.rstrip())) for start, s in pieces if s.strip()]
    return with_spans(nugget, spans) if spans else nugget
