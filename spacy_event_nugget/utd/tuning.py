"""Choose each sieve's margin on held-out training documents."""

import random
from collections.abc import Mapping, Sequence

from ..records import Nugget
from ..scoring.hoppers import average_f1, score_hoppers
from .pairs import Event
from .sieves import Sieves

MARGINS = (0, 1, 2, 3, 5, 8, 13, 21, 34)
HELD_OUT_SHARE = 0.2


def tune_margins(
    documents: Sequence[Sequence[Event]], names: Sequence[str], fixed: Mapping[str, int]
) -> dict[str, int]:
    """Sieve by sieve, the smallest margin with the best average F1 on gold mentions, given the sieves before."""
    shuffled = random.Random(0).sample(documents, len(documents))
    cut = round(HELD_OUT_SHARE * len(shuffled))
    held_out, sieves = shuffled[:cut], Sieves(shuffled[cut:])
    gold = [_as_nuggets([event.hopper for event in events]) for events in held_out]
    clusters: list[list[int]] = [[] for _ in held_out]
    margins = {}
    for name in names:
        outcomes = {
            margin: [
                sieves.link(events, {name: margin}, start) for events, start in zip(held_out, clusters, strict=True)
            ]
            for margin in ([fixed[name]] if name in fixed else MARGINS)
        }
        scores = {
            margin: average_f1(score_hoppers(zip(gold, map(_as_nuggets, linked), strict=True)))
            for margin, linked in outcomes.items()
        }
        margins[name] = max(scores, key=scores.__getitem__)
        clusters = outcomes[margins[name]]
    return margins


def _as_nuggets(hoppers: Sequence[str | int | None]) -> list[Nugget]:
    return [Nugget(i, i + 1, "event", hopper=None if key is None else str(key)) for i, key in enumerate(hoppers)]
