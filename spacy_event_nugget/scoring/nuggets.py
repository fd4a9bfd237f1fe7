"""Precision, recall and F1 of nuggets, as fractions. None stands for a division by zero."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .matching import COMBINATIONS, NOT_ANNOTATED, DocumentPair, align, find_overlaps, normalise


class PRF(NamedTuple):
    p: float | None
    r: float | None
    f1: float | None

    @classmethod
    def of(cls, p: float | None, r: float | None) -> "PRF":
        return cls(p, r, None if p is None or r is None else _ratio(2 * p * r, p + r))


class Counts(NamedTuple):
    hits: float
    gold: int
    system: int

    @property
    def prf(self) -> PRF:
        return PRF.of(_ratio(self.hits, self.system), _ratio(self.hits, self.gold))


@dataclass
class NuggetScores:
    micro: dict[str, PRF] = field(default_factory=dict)  # by combination
    macro: dict[str, PRF] = field(default_factory=dict)
    exact: PRF = PRF(None, None, None)  # identical span and type
    per_type: dict[str, Counts] = field(default_factory=dict)  # under the mention_type mapping


def score_nuggets(documents: Iterable[DocumentPair], *, official: bool = False) -> NuggetScores:
    """With `official`, documents without gold nuggets are left out, and their false positives with them."""
    counts: dict[str, list[Counts]] = {name: [] for name in [*COMBINATIONS, "exact"]}
    type_hits: dict[str, float] = {}
    type_gold: Counter[str] = Counter()
    type_system: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for gold, system in documents:
        if official and not gold:
            continue
        overlaps = find_overlaps(gold, system)
        mappings = {name: align(gold, system, overlaps, name) for name in COMBINATIONS}
        mappings["exact"] = [match for match in mappings["mention_type"] if match.overlap == 1]
        for name, matches in mappings.items():
            counts[name].append(Counts(sum(match.overlap for match in matches), len(gold), len(system)))
        # A gold nugget with no type counts under the type that matched it, or that type's recall could pass 1.
        gold_types = [nugget.type for nugget in gold]
        for match in mappings["mention_type"]:
            if normalise(gold_types[match.gold]) == NOT_ANNOTATED:
                gold_types[match.gold] = system[match.system].type
        type_gold.update(spellings.setdefault(normalise(label), label) for label in gold_types)
        type_system.update(spellings.setdefault(normalise(n.type), n.type) for n in system)
        for match in mappings["mention_type"]:
            label = spellings[normalise(system[match.system].type)]
            type_hits[label] = type_hits.get(label, 0.0) + match.overlap
    return NuggetScores(
        micro={name: _micro(counts[name]) for name in COMBINATIONS},
        macro={name: _macro(counts[name]) for name in COMBINATIONS},
        exact=_micro(counts["exact"]),
        per_type={t: Counts(type_hits.get(t, 0.0), type_gold[t], type_system[t]) for t in sorted(spellings.values())},
    )


def _ratio(numerator: float, denominator: float) -> float | None:
    return numerator / denominator if denominator else None


def _micro(counts: Sequence[Counts]) -> PRF:
    return Counts(sum(c.hits for c in counts), sum(c.gold for c in counts), sum(c.system for c in counts)).prf


def _macro(counts: Sequence[Counts]) -> PRF:
    precisions = [c.prf.p or 0.0 for c in counts if c.gold or c.system]
    recalls = [c.hits / c.gold for c in counts if c.gold]
    return PRF.of(_ratio(sum(precisions), len(precisions)), _ratio(sum(recalls), len(recalls)))
