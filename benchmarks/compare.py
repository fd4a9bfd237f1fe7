"""Measure our pipelines and their peers in one run, on CASIE's split 1 test articles and one core.

python -m benchmarks.compare

Needs the `benchmarks` extra and the pipelines of the `benchmark` workflow. Writes a table and a plot.
"""

import json
from functools import partial
from pathlib import Path
from typing import Any

import spacy
import srsly
import torch
from spacy.tokens import DocBin

from spacy_event_nugget.records import Nugget
from spacy_event_nugget.scoring.nuggets import score_nuggets
from spacy_event_nugget.storage import read_nuggets

from . import measuring
from .plot import plot
from .roberta import Roberta
from .train import SPLIT

OUTPUT = Path("metrics/benchmark.json")
ROBERTA_ARTICLES = 20  # it is too slow for them all
# Name in the table -> pipeline, timed component, whether it was trained on CASIE.
SYSTEMS = {
    "event_nugget, parser": ("training/casie/model-best", "event_nugget", True),
    "event_nugget, blank": ("training/casie-blank/model-best", "event_nugget", True),
    "event_nugget, parser, taught": ("training/casie-taught1/model-best", "event_nugget", True),
    "Bundled model, parser": ("bundled+en_core_web_sm", "event_nugget", False),
    "Bundled model, blank": ("bundled+blank:en", "event_nugget", False),
    "spaCy ner": ("training/ner/model-best", "ner", True),
    "spaCy spancat": ("training/spancat/model-best", "spancat", True),
    "ner of en_core_web_sm": ("en_core_web_sm", "ner", False),
}


def exact_f1(name: str, gold: list[Any]) -> float:
    found = [
        read_nuggets(doc) or [Nugget(s.start_char, s.end_char, s.label_) for s in doc.spans.get("sc", doc.ents)]
        for doc in measuring.load(name).pipe(doc.text for doc in gold)
    ]
    return 100 * (score_nuggets(zip(map(read_nuggets, gold), found, strict=True)).exact.f1 or 0)


def measure_roberta(texts: list[str]) -> dict[str, float]:
    """In bfloat16 or float32, whichever this CPU is faster at."""
    models = [Roberta(dtype) for dtype in (torch.bfloat16, torch.float32)]
    trials = [min(measuring.seconds(partial(candidate, texts[:1])) for _ in range(2)) for candidate in models]
    model = models[trials.index(min(trials))]
    sample = texts[:ROBERTA_ARTICLES]
    speed = measuring.count_words(sample) / min(measuring.seconds(partial(model, sample)) for _ in range(2))
    return {"raw": speed, "latency_ms": 1000 * measuring.latency_seconds(lambda text: model([text]))}


def main() -> None:
    measuring.use_one_core()
    gold, dev = (
        list(DocBin().from_disk(SPLIT / f"{p}.spacy").get_docs(spacy.blank("en").vocab)) for p in ("test", "dev")
    )
    texts, warm_up = [doc.text for doc in gold], [doc.text for doc in dev[:50]]
    words = measuring.count_words(texts)
    OUTPUT.parent.mkdir(exist_ok=True)
    texts_file = OUTPUT.with_name("benchmark_texts.json")
    srsly.write_json(texts_file, texts)
    rows: dict[str, dict[str, float]] = {}
    for title, (name, component, on_casie) in SYSTEMS.items():
        row = rows[title] = {"exact_f1": exact_f1(name, gold)} if on_casie else {}
        row["component"] = words / measuring.component_seconds(name, component, texts)
        row["raw"] = words / measuring.raw_text_seconds(name, warm_up, texts)
        row["latency_ms"] = 1000 * measuring.latency_seconds(measuring.load(name))
        row["cold_start_s"], row["peak_mb"] = measuring.in_new_process("benchmarks.cold_start", name, str(texts_file))
        if (cost := Path(name).with_name("cost.json")).exists():
            row.update(json.loads(cost.read_text()))
        print(title, {key: round(value, 2) for key, value in row.items()})
    row = rows["RoBERTa-base"] = measure_roberta(texts)
    row["cold_start_s"], row["peak_mb"] = measuring.in_new_process("benchmarks.cold_start", "roberta", str(texts_file))
    print("RoBERTa-base", {key: round(value, 2) for key, value in row.items()})
    srsly.write_json(OUTPUT, rows)
    plot(rows, Path("docs/images/accuracy-speed.png"))


if __name__ == "__main__":
    main()
