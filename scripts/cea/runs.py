"""Train and score CEA networks an epoch at a time, for the paper's experiments."""

import argparse
import json
import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy
import spacy
from spacy.cli._util import parse_config_overrides
from spacy.language import Language
from spacy.training import Example
from spacy.util import fix_random_seed, load_config, load_model_from_config, registry

from spacy_event_nugget.features import pipeline_vectors  # noqa: F401  (registers the config's vectors)
from spacy_event_nugget.models.cea.candidates import find_heads
from spacy_event_nugget.models.cea.labels import TARGETS
from spacy_event_nugget.models.cea.model import CeaModel
from spacy_event_nugget.models.cea.windows import Text
from spacy_event_nugget.records import Nugget
from spacy_event_nugget.scoring.matching import normalise
from spacy_event_nugget.scoring.nuggets import score_nuggets
from spacy_event_nugget.storage import read_nuggets
from spacy_event_nugget.training import adagrad  # noqa: F401  (registers the config's optimizer)
from spacy_event_nugget.training.corpus import make_corpus

REALIS = "realis"  # a target of its own here, so that each network gets its own epoch count
# The dev score that stops each target's training.
STOPPING_SCORES = {"subtype": "type", "coarse": "coarse", "detection": "plain", REALIS: "accuracy"}

Scores = dict[str, float]


class Run(NamedTuple):
    nlp: Language  # with the weights of its best epoch
    epochs: int
    curve: list[float]  # the dev score after each epoch


def make_parser(description: str | None, *, runs: int) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, allow_abbrev=False, epilog="Other options override the config, as in `spacy train`."
    )
    parser.add_argument("corpus", type=Path, help="a folder with train.spacy, dev.spacy and test.spacy")
    parser.add_argument("metrics", type=Path, help="the JSON file to write")
    parser.add_argument("--config", type=Path, default=Path("configs/cea.cfg"))
    parser.add_argument("--runs", type=_positive, default=runs, help="seeds for each setting")
    parser.add_argument("--max-epochs", type=_positive, default=20)
    parser.add_argument("--patience", type=_positive, default=3, help="epochs without a gain before a run stops")
    return parser


def _positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be at least 1, but is {text}")
    return int(text)


def model_of(nlp: Language) -> CeaModel:
    return nlp.get_pipe("event_nugget").model  # type: ignore[attr-defined]


class Experiment:
    def __init__(self, arguments: argparse.Namespace, overrides: list[str]) -> None:
        self.arguments = arguments
        self.config = load_config(arguments.config, parse_config_overrides(overrides), interpolate=True)
        reader = {name: value for name, value in self.config["corpora"]["train"].items() if name != "@readers"}
        blank = spacy.blank(self.config["nlp"]["lang"])
        self.train, self.dev, self.test = (
            list(make_corpus(**reader | {"path": arguments.corpus / f"{part}.spacy"})(blank))
            for part in ("train", "dev", "test")
        )

    def start(
        self, target: str, seed: int, examples: Sequence[Example], first_stage: Language | None, **settings: Any
    ) -> Language:
        """An untrained pipeline. `settings` override those of the architecture."""
        fix_random_seed(seed)
        config = self.config.copy()
        settings |= {"realis": target == REALIS, "target": "subtype" if target == REALIS else target}
        config["components"]["event_nugget"]["model"].update(settings)
        nlp = load_model_from_config(config, auto_fill=True)
        nlp.initialize(lambda: examples)
        model_of(nlp).learns_types = target != REALIS
        if first_stage is not None:
            model_of(nlp).start_from(model_of(first_stage))
        return nlp

    def epochs(self, nlp: Language, examples: Sequence[Example]) -> Iterator[None]:
        """Train for one more epoch at each step."""
        tools = registry.resolve({name: self.config["training"][name] for name in ("optimizer", "batcher")})
        while True:
            for batch in tools["batcher"](random.sample(examples, len(examples))):
                nlp.get_pipe("event_nugget").update(batch, sgd=tools["optimizer"])  # type: ignore[attr-defined]
                tools["optimizer"].step_schedules()
            yield

    def stop_early(self, target: str, seed: int, first_stage: Language | None = None, **settings: Any) -> Run:
        """Train on the training part, and go back to the epoch that did best on dev."""
        nlp = self.start(target, seed, self.train, first_stage, **settings)
        network = model_of(nlp).layers[target == REALIS]
        curve: list[float] = []
        for _ in self.epochs(nlp, self.train):
            curve.append(evaluate(nlp, self.dev, target)[STOPPING_SCORES[target]])
            best = int(numpy.argmax(curve)) + 1
            if best == len(curve):
                weights = network.to_bytes()
            if len(curve) in (self.arguments.max_epochs, best + self.arguments.patience):
                break
        network.from_bytes(weights)
        print(f"{target}, seed {seed}: dev", *(f"{score:.1f}" for score in curve))
        return Run(nlp, best, curve)

    def retrain(self, target: str, epochs: int, first_stage: Language | None = None) -> Language:
        examples = self.train + self.dev
        nlp = self.start(target, 0, examples, first_stage)
        training = self.epochs(nlp, examples)
        for _ in range(epochs):
            next(training)
        return nlp

    def report(self, results: Mapping[str, Any]) -> None:
        protocol = {name: getattr(self.arguments, name) for name in ("runs", "max_epochs", "patience")}
        protocol["model"] = self.config["components"]["event_nugget"]["model"]
        self.arguments.metrics.parent.mkdir(parents=True, exist_ok=True)
        self.arguments.metrics.write_text(json.dumps({"protocol": protocol, **results}, indent=2), encoding="utf-8")


def evaluate(nlp: Language, examples: Sequence[Example], target: str) -> Scores:
    """Percentages, at each level of detail that a network for `target` can give."""
    model, docs = model_of(nlp), [eg.predicted for eg in examples]
    if target == REALIS:
        text = Text(docs, model.attrs["window"])
        heads = [head for head in find_heads(text, docs, [eg.reference for eg in examples]) if head[1].realis]
        guesses = model.read_realis(text, numpy.array([row for row, _ in heads], int))
        hits = sum(guess == nugget.realis for guess, (_, nugget) in zip(guesses, heads, strict=True))
        return {"accuracy": 100 * hits / max(len(heads), 1)}
    gold = [read_nuggets(eg.reference) for eg in examples]
    if target == "subtype" and model.rules.keep_types is not None:
        kept = set(map(normalise, model.rules.keep_types))
        gold = [[nugget for nugget in nuggets if normalise(nugget.type) in kept] for nuggets in gold]
    found = nlp.get_pipe("event_nugget").predict(docs)  # type: ignore[attr-defined]
    fine = score_nuggets(zip(gold, found, strict=True))
    scores = {"plain": fine.micro["plain"]}
    if target != "detection":
        scores["coarse"] = score_nuggets(zip(_coarsen(gold), _coarsen(found), strict=True)).micro["mention_type"]
    if target == "subtype":
        scores |= {"type": fine.micro["mention_type"], "exact": fine.exact}
    if model.attrs["realis"]:
        scores |= {"realis": fine.micro["realis_status"], "type+realis": fine.micro["mention_type+realis_status"]}
    return {name: 100 * (prf.f1 or 0.0) for name, prf in scores.items()}


def _coarsen(documents: Sequence[Sequence[Nugget]]) -> list[list[Nugget]]:
    return [[nugget._replace(type=TARGETS["coarse"](nugget.type)) for nugget in nuggets] for nuggets in documents]


def summarise(runs: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The mean of each figure, with the runs themselves."""
    means = {name: float(numpy.mean([run[name] for run in runs])) for name in runs[0] if name != "curve"}
    return {"mean": means, "runs": list(runs)}
