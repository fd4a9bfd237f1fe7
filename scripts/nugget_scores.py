"""Read parsed splits and score nuggets, for the evaluation scripts."""

from collections.abc import Callable, Sequence
from pathlib import Path

import spacy
from spacy.training import Example

from spacy_event_nugget.records import Nugget
from spacy_event_nugget.scoring.nuggets import score_nuggets
from spacy_event_nugget.training.base_pipeline import load_base
from spacy_event_nugget.training.corpus import make_corpus

THRESHOLDS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6)
EXCLUDED = ("senter",)  # as in the UTD configs, so that they share the cache

Nuggets = Sequence[Sequence[Nugget]]  # of each document


def read_part(corpus: Path, part: str, base: str, cache: Path | None) -> list[Example]:
    blank = spacy.blank(load_base(base, EXCLUDED).nlp.meta["lang"])
    return list(make_corpus(corpus / f"{part}.spacy", base, EXCLUDED, cache)(blank))


def nugget_f1(gold: Nuggets, found: Nuggets) -> dict[str, float]:
    """Percentages. Type + realis is there if both sides have a realis."""
    scores = score_nuggets(zip(gold, found, strict=True))
    row = {"exact": scores.exact, "type": scores.micro["mention_type"]}
    if all(any(nugget.realis for nuggets in side for nugget in nuggets) for side in (gold, found)):
        row["type + realis"] = scores.micro["mention_type+realis_status"]
    return {name: 100 * (prf.f1 or 0.0) for name, prf in row.items()}


def best_threshold(gold: Nuggets, find: Callable[[float], Nuggets]) -> float:
    return max(THRESHOLDS, key=lambda threshold: nugget_f1(gold, find(threshold))["type"])
