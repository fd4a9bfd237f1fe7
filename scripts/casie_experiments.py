"""Train the default config several times on CASIE, and tabulate the test scores.

python -m scripts.casie_experiments splits 1 2 3 4 5
python -m scripts.casie_experiments taught 1 2 3 4 5 [--blank]
python -m scripts.casie_experiments transfer 25 100

A run whose scores are under metrics/casie is not repeated, so runs can be shared out between processes.
"""

from pathlib import Path
from statistics import fmean
from typing import Any

import spacy
import srsly
import typer
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.training import Example

from spacy_event_nugget.training.base_pipeline import load_base

from .tables import print_table
from .teaching.benchmarks import find_benchmark

CORPUS, CACHE = Path("corpus/casie"), Path("corpus/parsed")
COLUMNS = {
    "Exact": "spans_nuggets_f",
    "Type": "nugget_type_f",
    "Type + realis": "nugget_type_realis_f",
    "Hoppers": "hopper_f",
}
TAUGHT = {
    "components.event_nugget.model.soft_targets": True,
    "corpora.train.repeats": {"gold": 4},
    "training.batcher.steps_per_epoch": 2300,
    "training.max_steps": 7000,
    "training.eval_frequency": 3500,
}
app = typer.Typer()


def score(model: Path, test: Path) -> dict[str, float]:
    nlp = spacy.load(model)
    gold = list(DocBin().from_disk(test).get_docs(nlp.vocab))
    parsed = load_base("en_core_web_sm").parse([doc.text for doc in gold], CACHE)
    with nlp.select_pipes(enable=[name for name in nlp.pipe_names if name.startswith("event_")]):
        scores = nlp.evaluate(map(Example, parsed, gold))
    return {column: 100 * scores[key] for column, key in COLUMNS.items() if key in scores}


def run_once(name: str, split: int, overrides: dict[str, Any], config: str = "config") -> dict[str, float]:
    result, output, data = Path(f"metrics/casie/{name}.json"), Path(f"training/casie-{name}"), CORPUS / f"split{split}"
    if not result.exists():
        paths = {"paths.train": data / "train.spacy", "paths.dev": data / "dev.spacy", "paths.cache": CACHE}
        train(f"configs/{config}.cfg", output, overrides={key: str(path) for key, path in paths.items()} | overrides)
        result.parent.mkdir(parents=True, exist_ok=True)
        srsly.write_json(result, score(output / "model-best", data / "test.spacy"))
    return dict(srsly.read_json(result))  # type: ignore[arg-type]


def print_with_mean(rows: dict[str, dict[str, float]]) -> None:
    print_table("Split", rows | {"Mean": {column: fmean(row[column] for row in rows.values()) for column in COLUMNS}})


@app.command()
def splits(numbers: list[int]) -> None:
    print_with_mean({str(split): run_once(f"split{split}", split, {}) for split in numbers})


@app.command()
def taught(numbers: list[int], blank: bool = False) -> None:
    """Also learn from the model-written articles, as `scripts.teaching.build_corpus` leaves them."""
    name, config = ("taught-blank", "blank") if blank else ("taught", "config")
    rows = {}
    for split in numbers:
        overrides = TAUGHT | {"paths.train": str(find_benchmark(f"casie{split}").mixed)}
        rows[str(split)] = run_once(f"{name}{split}", split, overrides, config)
    print_with_mean(rows)


@app.command()
def transfer(sizes: list[int]) -> None:
    """Train the detector on the first documents of split 1, from the bundled weights and from scratch."""
    docs = list(DocBin().from_disk(CORPUS / "split1/train.spacy").get_docs(spacy.blank("en").vocab))
    rows = {}
    for size in sizes:
        DocBin(docs=docs[:size]).to_disk(sample := CORPUS / f"first{size}.spacy")
        for start in ("scratch", "bundled"):
            overrides = {
                "paths.train": str(sample),
                "nlp.pipeline": ["event_nugget"],
                "initialize.components.event_nugget.from_bundled": start == "bundled",
            }
            rows[f"{size}, from {start}"] = run_once(f"first{size}-{start}", 1, overrides)
    print_table("Documents", rows)


if __name__ == "__main__":
    app()
