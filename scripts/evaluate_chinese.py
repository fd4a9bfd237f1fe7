"""Score a Chinese pipeline on raw text, with its speed and what segmentation costs.

python -m scripts.evaluate_chinese training/fewfc/model-last corpus/fewfc/test.spacy
"""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc

from spacy_event_nugget.cli.running import run
from spacy_event_nugget.formats import spacy_docs
from spacy_event_nugget.formats.reading import Reading
from spacy_event_nugget.scoring.nuggets import score_nuggets
from spacy_event_nugget.storage import read_nuggets, write_nuggets

from .nugget_scores import Nuggets, nugget_f1
from .tables import report


def main(model: Path, test: Path, output: Path | None = None) -> None:
    """Words are counted before any is split."""
    nlp = spacy.load(model)
    detector: Any = nlp.get_pipe("event_nugget")
    documents = list(spacy_docs.read(test, Reading()))
    texts, gold = [document.text for document in documents], [document.nuggets for document in documents]
    started = time.process_time()
    parsed = list(nlp.pipe(texts, batch_size=64, disable=["event_nugget"]))
    parsing_seconds = time.process_time() - started
    docs = [doc.copy() for doc in parsed]
    started = time.process_time()
    docs = list(detector.pipe(docs, batch_size=64))
    seconds = time.process_time() - started
    found = [read_nuggets(doc) for doc in docs]
    untyped = score_nuggets(zip(gold, found, strict=True)).micro["plain"].f1 or 0.0
    sizes = {"words/s": sum(map(len, parsed)), "characters/s": sum(map(len, texts))}
    times = {"raw text": parsing_seconds + seconds, "event_nugget alone": seconds}
    tables = {
        "F1": {"default network": nugget_f1(gold, found) | {"untyped": 100 * untyped}},
        "speed": {name: {unit: size / taken for unit, size in sizes.items()} for name, taken in times.items()},
        "segmentation": {"gold nuggets": _count_cut_words(parsed, gold, found)},
    }
    report(tables, output)


def _count_cut_words(parsed: Sequence[Doc], gold: Nuggets, found: Nuggets) -> dict[str, float]:
    """A gold nugget is lost if it does not come back from the segmented Doc as it went in."""
    counts = dict.fromkeys(("all", "cutting a word", "of those, found", "lost"), 0.0)
    for doc, truths, guesses in zip(parsed, gold, found, strict=True):
        cutting = {nugget[:3] for nugget in truths if doc.char_span(nugget.start, nugget.end) is None}
        write_nuggets(doc, truths)
        counts["all"] += len(truths)
        counts["cutting a word"] += len(cutting)
        counts["of those, found"] += len(cutting & {nugget[:3] for nugget in guesses})
        counts["lost"] += len(set(truths) - set(read_nuggets(doc)))
    return counts


if __name__ == "__main__":
    run(main)
