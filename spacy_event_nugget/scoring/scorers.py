"""The scores as spaCy scorers, for training and `spacy evaluate`."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.training import Example
from spacy.util import registry

from ..storage import SPANS_KEY, read_nuggets
from .hoppers import average_f1, score_hoppers
from .matching import DocumentPair
from .nuggets import PRF, score_nuggets

Scorer = Callable[..., dict[str, Any]]


def _pairs(examples: Iterable[Example]) -> list[DocumentPair]:
    return [(read_nuggets(eg.reference), read_nuggets(eg.predicted)) for eg in examples]


def _spacy_prf(prf: PRF) -> dict[str, float]:
    return {"p": prf.p or 0.0, "r": prf.r or 0.0, "f": prf.f1 or 0.0}


def nugget_score(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    scores = score_nuggets(_pairs(examples))
    return {
        **{f"spans_{SPANS_KEY}_{name}": value for name, value in _spacy_prf(scores.exact).items()},
        "nugget_plain_f": scores.micro["plain"].f1 or 0.0,
        "nugget_type_f": scores.micro["mention_type"].f1 or 0.0,
        "nugget_realis_f": scores.micro["realis_status"].f1 or 0.0,
        "nugget_type_realis_f": scores.micro["mention_type+realis_status"].f1 or 0.0,
        "nugget_per_type": {label: _spacy_prf(counts.prf) for label, counts in scores.per_type.items()},
    }


def hopper_score(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    pairs = _pairs(examples)
    if not any(nugget.hopper for gold, _ in pairs for nugget in gold):
        return {"hopper_f": None}  # not annotated, so it must not sway the choice of the best model
    metrics = score_hoppers(pairs)
    return {"hopper_f": average_f1(metrics), **{f"hopper_{name}_f": metric.f1 for name, metric in metrics.items()}}


@registry.scorers("event_nugget.nugget_scorer.v1")
def make_nugget_scorer() -> Scorer:
    return nugget_score


@registry.scorers("event_nugget.hopper_scorer.v1")
def make_hopper_scorer() -> Scorer:
    return hopper_score
