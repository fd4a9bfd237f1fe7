"""From the pairs' logits to a loss, and to clusters.

A pair has two logits. The first says whether it is coreferent. The second competes with the nugget's other
antecedents, and with 0 for "a new event", so that one telling antecedent can outweigh several vague ones.
"""

from collections.abc import Sequence

import numpy

from ..features.hopper_pairs import Pairs
from .ops import Array

MAX_LOGIT = 50.0


def link_loss(logits: Array, pairs: Pairs, coreferent: Array) -> tuple[float, Array]:
    """Cross-entropy on each pair, plus the negative log of the probability of choosing a right antecedent."""
    pair_logits, odds = logits[:, 0], _odds(logits[:, 1])
    # Or the pairs of a few long documents would outweigh all the others.
    weights = numpy.bincount(pairs.nugget)[pairs.nugget] ** -0.5
    total = 1 + numpy.bincount(pairs.nugget, odds)
    right = (numpy.bincount(pairs.nugget, coreferent) == 0) + numpy.bincount(pairs.nugget, odds * coreferent)
    loss = weights @ (numpy.logaddexp(0, pair_logits) - pair_logits * coreferent) + numpy.log(total / right).sum()
    d_pair = weights * (_probability(pair_logits) - coreferent)
    d_choice = odds / total[pairs.nugget] - odds * coreferent / right[pairs.nugget]
    return float(loss), numpy.stack([d_pair, d_choice], axis=1).astype(logits.dtype)


def cluster(logits: Array, pairs: Pairs, places: Sequence[int], threshold: float) -> list[int]:
    """Each nugget's cluster, named by its first nugget. Nuggets with equal `places` end up in different clusters.

    From left to right, a nugget joins the best cluster over the threshold. A cluster scores the mean of two
    probabilities: that of its average pair, and that of the nugget choosing any of its members.
    """
    odds = _odds(logits[:, 1])
    choices = odds / (1 + numpy.bincount(pairs.nugget, odds))[pairs.nugget]
    links = list(zip(pairs.antecedent.tolist(), _probability(logits[:, 0]).tolist(), choices.tolist(), strict=True))
    bounds = pairs.nugget.searchsorted(numpy.arange(len(places) + 1)).tolist()
    clusters = list(range(len(places)))
    last_place = list(places)
    for nugget, place in enumerate(places):
        sums: dict[int, tuple[int, float, float]] = {}
        for antecedent, probability, choice in links[bounds[nugget] : bounds[nugget + 1]]:
            count, probabilities, chosen = sums.get(clusters[antecedent], (0, 0.0, 0.0))
            sums[clusters[antecedent]] = (count + 1, probabilities + probability, chosen + choice)
        best = threshold
        for candidate, (count, probabilities, chosen) in sums.items():
            if (score := (probabilities / count + chosen) / 2) > best and last_place[candidate] != place:
                best, clusters[nugget] = score, candidate
        last_place[clusters[nugget]] = place
    return clusters


def _odds(logits: Array) -> Array:
    return numpy.exp(logits.clip(-MAX_LOGIT, MAX_LOGIT), dtype=numpy.float64)


def _probability(logits: Array) -> Array:
    return 1 / (1 + _odds(-logits))
