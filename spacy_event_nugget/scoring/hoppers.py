"""MUC, B-cubed, CEAF-e and BLANC, as fractions. A nugget with no hopper is a singleton."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import comb
from statistics import fmean
from typing import NamedTuple

import numpy

from ..records import Nugget
from .matching import DocumentPair, align, find_overlaps


class Metric(NamedTuple):
    p: float
    r: float
    f1: float


def score_hoppers(
    documents: Iterable[DocumentPair], *, combination: str = "mention_type", min_overlap: float = 1.0
) -> dict[str, Metric]:
    """Score the clusters. Nuggets that `combination` aligns with at least `min_overlap` are one mention."""
    # A row a count: precision's numerator and denominator, then recall's.
    totals = numpy.zeros((5, 4))
    for gold, system in documents:
        matches = align(gold, system, find_overlaps(gold, system), combination)
        keys, responses = _cluster_numbers(gold), _cluster_numbers(system)
        shared = Counter((keys[m.gold], responses[m.system]) for m in matches if m.overlap >= min_overlap)
        totals += _count(Counter(keys), Counter(responses), shared)
    muc, bcub, ceafe, *halves = (_metric(*row) for row in totals.tolist())
    present = [half for half, gold_pairs in zip(halves, totals[3:, 3], strict=True) if gold_pairs]
    blanc = Metric(*map(fmean, zip(*present, strict=True))) if present else Metric(0.0, 0.0, 0.0)
    return {"muc": muc, "bcub": bcub, "ceafe": ceafe, "blanc": blanc}


def average_f1(metrics: dict[str, Metric]) -> float:
    return fmean(metric.f1 for metric in metrics.values())


def _cluster_numbers(nuggets: Sequence[Nugget]) -> list[int]:
    numbers: dict[str | int, int] = {}
    return [numbers.setdefault(nugget.hopper or index, len(numbers)) for index, nugget in enumerate(nuggets)]


def _metric(p_hits: float, p_total: float, r_hits: float, r_total: float) -> Metric:
    p, r = p_hits / p_total if p_total else 0.0, r_hits / r_total if r_total else 0.0
    return Metric(p, r, 2 * p * r / (p + r) if p + r else 0.0)


def _pairs(sizes: Counter) -> int:
    return sum(comb(size, 2) for size in sizes.values())


def _count(gold: Counter[int], system: Counter[int], shared: Counter[tuple[int, int]]) -> list[list[float]]:
    """Rows for MUC, B-cubed, CEAF-e, links and non-links, from the sizes of clusters and their intersections."""
    in_gold: Counter[int] = Counter()
    in_system: Counter[int] = Counter()
    for (key, response), size in shared.items():
        in_gold[key] += size
        in_system[response] += size
    muc = shared.total() - len(shared)
    bcub_p = sum(size**2 / system[response] for (_, response), size in shared.items())
    bcub_r = sum(size**2 / gold[key] for (key, _), size in shared.items())
    ceafe = _best_assignment(gold, system, shared)
    apart = comb(shared.total(), 2) - _pairs(in_gold) - _pairs(in_system) + _pairs(shared)
    return [
        [muc, system.total() - len(system), muc, gold.total() - len(gold)],
        [bcub_p, system.total(), bcub_r, gold.total()],
        [ceafe, len(system), ceafe, len(gold)],
        [_pairs(shared), _pairs(system), _pairs(shared), _pairs(gold)],
        [apart, comb(system.total(), 2) - _pairs(system), apart, comb(gold.total(), 2) - _pairs(gold)],
    ]


def _best_assignment(gold: Counter[int], system: Counter[int], shared: Counter[tuple[int, int]]) -> float:
    # Imported here because SciPy would double the time to a pipeline's first result.
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    if not shared:
        return 0.0
    # Costs are 2 - similarity. Each gold cluster also has a column of its own, at cost 2, to stay unmatched.
    costs = {(k, s): 2 - 2 * size / (gold[k] + system[s]) for (k, s), size in shared.items()}
    costs |= {(k, len(system) + k): 2.0 for k in gold}
    rows, columns = zip(*costs, strict=True)
    chosen = min_weight_full_bipartite_matching(csr_matrix((list(costs.values()), (rows, columns))))
    return sum(2 - costs[int(row), int(column)] for row, column in zip(*chosen, strict=True))
