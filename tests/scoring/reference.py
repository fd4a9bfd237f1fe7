"""The TAC scores computed the slow and obvious way, from sets."""

from itertools import combinations, permutations
from statistics import fmean


def ratio(numerator, denominator):
    return numerator / denominator if denominator else 0.0


def prf(p, r):
    return p, r, ratio(2 * p * r, p + r)


def positions(nugget):
    return {position for start, end in nugget.pieces or [nugget[:2]] for position in range(start, end)}


def mapping(gold, system, attributes):
    """(overlap, gold index, system index) of each accepted pair."""
    candidates = [
        (-ratio(2 * len(positions(a) & positions(b)), len(positions(a)) + len(positions(b))), s, g)
        for g, a in enumerate(gold)
        for s, b in enumerate(system)
        if all(getattr(a, name) in (None, getattr(b, name)) for name in attributes)
    ]
    accepted = []
    for cost, s, g in sorted(candidates):
        if cost and all(g != taken[1] and s != taken[2] for taken in accepted):
            accepted.append((-cost, g, s))
    return accepted


def nugget_scores(documents, attributes, official):
    """Micro and macro (P, R, F1)."""
    rows = [(sum(m[0] for m in mapping(g, s, attributes)), len(g), len(s)) for g, s in documents if g or not official]
    hits, gold, system = (sum(row[column] for row in rows) for column in range(3))
    precisions = [ratio(h, s) for h, g, s in rows if g or s]
    recalls = [h / g for h, g, _ in rows if g]
    macro = prf(ratio(sum(precisions), len(precisions)), ratio(sum(recalls), len(recalls)))
    return prf(ratio(hits, system), ratio(hits, gold)), macro


def clusters(nuggets, names):
    found = {}
    for nugget, name in zip(nuggets, names, strict=True):
        found.setdefault(nugget.hopper or name, set()).add(name)
    return list(found.values())


def pairs(groups):
    """The pairs that are together, and those that are apart."""
    together = {frozenset(pair) for group in groups for pair in combinations(group, 2)}
    return together, set(map(frozenset, combinations(set().union(*groups), 2))) - together


def muc(keys, responses):
    def parts(key):
        return sum(bool(key & response) for response in responses) + len(key - set().union(*responses))

    return sum(len(key) - parts(key) for key in keys), sum(len(key) - 1 for key in keys)


def b_cubed(keys, responses):
    hits = sum(len(k & r) / len(k) for k in keys for mention in k for r in responses if mention in r)
    return hits, sum(map(len, keys))


def ceaf_e(keys, responses):
    few, many = sorted((keys, responses), key=len)
    totals = (
        sum(2 * len(a & b) / (len(a) + len(b)) for a, b in zip(few, chosen, strict=True))
        for chosen in permutations(many, len(few))
    )
    return max(totals), len(keys)


def links(keys, responses):
    return len(pairs(keys)[0] & pairs(responses)[0]), len(pairs(keys)[0])


def non_links(keys, responses):
    return len(pairs(keys)[1] & pairs(responses)[1]), len(pairs(keys)[1])


def hopper_scores(documents, threshold):
    sides = []
    for gold, system in documents:
        twins = {s: ("gold", g) for overlap, g, s in mapping(gold, system, ["type"]) if overlap >= threshold}
        keys = clusters(gold, [("gold", g) for g in range(len(gold))])
        sides.append((keys, clusters(system, [twins.get(s, ("system", s)) for s in range(len(system))])))

    def metric(recall):
        p, r = ([recall(*side[::order]) for side in sides] for order in (-1, 1))
        return prf(*(ratio(sum(row[0] for row in rows), sum(row[1] for row in rows)) for rows in (p, r)))

    halves = [metric(half) for half in (links, non_links) if any(half(*side)[1] for side in sides)]
    blanc = tuple(map(fmean, zip(*halves, strict=True))) or (0, 0, 0)
    return {"muc": metric(muc), "bcub": metric(b_cubed), "ceafe": metric(ceaf_e), "blanc": blanc}
