"""From the spans that teachers find likely to labels."""

from collections import defaultdict
from collections.abc import Sequence

from spacy_event_nugget.records import Nugget

LOWEST_SCORE = 0.03  # unsure labels are kept too: the student learns the probabilities


def average(opinions: Sequence[Sequence[Nugget]]) -> list[Nugget]:
    """Each span and type gets its mean probability, and the realis with the most probability behind it."""
    votes: dict[tuple[int, int, str], dict[str | None, float]] = defaultdict(lambda: defaultdict(float))
    for nuggets in opinions:
        for nugget in nuggets:
            votes[nugget[:3]][nugget.realis] += (nugget.score or 0) / len(opinions)
    return [
        Nugget(*span, max(shares, key=shares.__getitem__), score=round(score, 2))
        for span, shares in sorted(votes.items())
        if (score := sum(shares.values())) >= LOWEST_SCORE
    ]


def decide(nuggets: Sequence[Nugget], threshold: float) -> list[Nugget]:
    """Choose among rival boundaries as our network does: by a span's probability and that of its whole trigger."""
    kept: list[Nugget] = []
    for nugget in sorted(nuggets, key=lambda nugget: -(nugget.score or 0)):
        whole = min(1, sum(n.score or 0 for n in nuggets if n.type == nugget.type and _overlap(n, nugget)))
        is_free = all(n[:2] == nugget[:2] or not _overlap(n, nugget) for n in kept)
        if is_free and (nugget.score or 0) * whole >= threshold**2:
            kept.append(nugget)
    return sorted(kept)


def _overlap(first: Nugget, second: Nugget) -> bool:
    return first.start < second.end and second.start < first.end
