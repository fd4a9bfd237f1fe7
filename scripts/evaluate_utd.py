"""Score a trained UTD pipeline on test data, and show what each model and sieve adds.

python -m scripts.evaluate_utd training/utd/casie/model-best corpus/casie/split1
"""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.training import Example

from spacy_event_nugget.cli.running import run
from spacy_event_nugget.models.hopper_model import has_hoppers
from spacy_event_nugget.scoring.scorers import hopper_score
from spacy_event_nugget.storage import read_nuggets
from spacy_event_nugget.training.gold_nuggets import with_gold_nuggets
from spacy_event_nugget.utd.ensemble import Ballot, elect
from spacy_event_nugget.utd.sieves import SIEVES
from spacy_event_nugget.utd.views import lexical_model

from .nugget_scores import Nuggets, best_threshold, nugget_f1, read_part
from .tables import Table, report

COMPONENTS = ("event_nugget_knn", "event_realis_svm", "event_hopper_sieves")


def main(
    model: Path, corpus: Path, base: str = "en_core_web_sm", cache: Path | None = None, output: Path | None = None
) -> None:
    """CORPUS holds train.spacy, dev.spacy and test.spacy. --base names the pipeline that MODEL was trained with."""
    nlp = spacy.load(model)
    read = partial(read_part, corpus, base=base, cache=cache)
    dev, test = read("dev"), read("test")
    found = [Example(eg.predicted.copy(), eg.reference) for eg in test]
    tables = {"system": {"UTD": _run(nlp, found)}, "models": _compare_models(nlp.get_pipe(COMPONENTS[0]), dev, test)}
    if any(map(has_hoppers, _gold(test))):
        tables["sieves"] = _compare_sieves(nlp, read("train"), test, found)
    report(tables, output)


def _gold(examples: Sequence[Example]) -> Nuggets:
    return [read_nuggets(eg.reference) for eg in examples]


def _run(nlp: Language, examples: Sequence[Example]) -> dict[str, float]:
    """The time includes building the indexes, which happens at first use."""
    words = sum(len(eg.predicted) for eg in examples)
    started = time.process_time()
    for component in map(nlp.get_pipe, COMPONENTS):
        for eg in examples:
            component(eg.predicted)
    seconds = time.process_time() - started
    row = nugget_f1(_gold(examples), [read_nuggets(eg.predicted) for eg in examples])
    if any(map(has_hoppers, _gold(examples))):
        row["hoppers"] = 100 * hopper_score(examples)["hopper_f"]
    return row | {"words/s": words / seconds}


def _compare_models(knn: Any, dev: Sequence[Example], test: Sequence[Example]) -> Table:
    """Each row has its own threshold, chosen on dev."""
    dev_ballots, test_ballots = ([list(knn.ballots(eg.predicted)) for eg in part] for part in (dev, test))

    def finder(ballots: list[list[Ballot]], models: list[str], unseen: bool) -> Callable[[float], Nuggets]:
        rows = [knn.models.index(model) for model in models]
        kept = [[b._replace(votes=b.votes[rows]) for b in doc if unseen or not b.is_unseen] for doc in ballots]
        return lambda threshold: [elect(doc, knn.labels, threshold) for doc in kept]

    def score(models: list[str], unseen: bool = True) -> dict[str, float]:
        unseen = unseen and lexical_model(models) is not None
        threshold = best_threshold(_gold(dev), finder(dev_ballots, models, unseen))
        return nugget_f1(_gold(test), finder(test_ballots, models, unseen)(threshold))

    table = {"all": score(knn.models), "without unseen words": score(knn.models, unseen=False)}
    for model in knn.models if len(knn.models) > 1 else ():
        table[f"{model} alone"] = score([model])
        table[f"without {model}"] = score([other for other in knn.models if other != model])
    return table


def _compare_sieves(
    nlp: Language, train: Sequence[Example], test: Sequence[Example], found: Sequence[Example]
) -> Table:
    linker: Any = nlp.add_pipe(COMPONENTS[2], name="every_sieve", config={"sieves": list(SIEVES)})
    linker.initialize(lambda: train)
    sources = {"gold": [with_gold_nuggets(eg.predicted, eg.reference) for eg in test], "predicted": found}
    table = {}
    for count, sieve in enumerate(SIEVES, 1):
        linker.sieves = SIEVES[:count]
        row = {"margin": linker.margins[sieve]}
        for source, examples in sources.items():
            linked = [Example(linker(eg.predicted), eg.reference) for eg in examples]
            row[f"{source} nuggets"] = 100 * hopper_score(linked)["hopper_f"]
        table[f"+ {sieve}"] = row
    return table


if __name__ == "__main__":
    run(main)
