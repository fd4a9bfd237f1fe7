"""How linking's time and memory grow with a document, and what it adds to finding the nuggets.

python -m benchmarks.hopper_scaling corpus/english_hopper/dev.spacy
"""

import tracemalloc
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any

import spacy
from spacy.tokens import Doc

from spacy_event_nugget.cli.running import run
from spacy_event_nugget.formats import spacy_docs
from spacy_event_nugget.formats.reading import Reading
from spacy_event_nugget.training.base_pipeline import load_base

from .measuring import seconds

LENGTHS = (10_000, 100_000)
MAX_GROWTH = 12
MAX_SHARE = 0.5


def main(
    data: Path, model: Path | None = None, base: str | None = None, cache: Path | None = None, repeats: int = 5
) -> None:
    """Run on the texts of DATA, parsed by --base if given. Without --model, use the bundled weights.

    Exits with status 1 if a target is missed.
    """
    nlp = spacy.load(model) if model else spacy.blank("en")
    finder, linker = (nlp.get_pipe(n) if model else nlp.add_pipe(n) for n in ("event_nugget", "event_hopper"))
    texts = [document.text for document in spacy_docs.read(data, Reading())]
    articles = [doc.copy() for doc in load_base(base).parse(texts, cache)] if base else list(map(nlp.make_doc, texts))
    short, long = (_join(articles, length) for length in LENGTHS)
    # As many words as in the long document: one short call would enjoy a warm cache and the luck of a short timing.
    shorts = [short.copy() for _ in range(len(long) // len(short))]

    def piped(component: Any) -> object:
        return list(component.pipe(articles, batch_size=nlp.batch_size))

    jobs: dict[str, tuple[int, Callable[[Any], object]]] = {
        "articles, pipe": (sum(map(len, articles)), piped),
        "articles, one call each": (sum(map(len, articles)), lambda component: list(map(component, articles))),
        f"{len(short):,} words": (len(long), lambda component: list(map(component, shorts))),
        f"{len(long):,} words": (len(long), lambda component: component(long)),
    }
    print(f"{'':<24} {'event_nugget':>12} {'event_hopper':>12}  (words a second)")
    link_times, shares = [], []
    for name, (words, job) in jobs.items():
        # The best of several runs, in turns, so that other load on the machine affects both alike.
        runs = [[seconds(partial(job, component)) for component in (finder, linker)] for _ in range(repeats)]
        finding, linking = map(min, zip(*runs, strict=True))
        link_times.append(linking)
        shares.append(linking / finding)
        print(f"{name:<24} {words / finding:12,.0f} {words / linking:12,.0f}  linking adds {shares[-1]:.0%}")

    memory = [_peak_bytes(linker, doc) for doc in (shorts[0], long)]
    growth = (len(shorts) * link_times[-1] / link_times[-2], memory[1] / memory[0])
    print(f"Nuggets: {len(shorts[0]._.nuggets):,} and {len(long._.nuggets):,}.", end=" ")
    print(f"Linking's peak memory: {memory[0] / 1e6:.1f} and {memory[1] / 1e6:.1f} MB.")
    print(f"Ten times the words take {growth[0]:.1f} times the time and {growth[1]:.1f} times the memory.")
    if max(growth) > MAX_GROWTH or max(shares) > MAX_SHARE:
        raise SystemExit(f"Missed: at most {MAX_GROWTH} times the time and memory, and {MAX_SHARE:.0%} added.")


def _join(articles: Sequence[Doc], length: int) -> Doc:
    """Both lengths repeat the same 10,000 words, so that they are equally dense in events."""
    parts: list[Doc] = []
    for article in cycle(articles):
        if (missing := LENGTHS[0] - sum(map(len, parts))) == 0:
            break
        parts.append(article[:missing].as_doc())
    return Doc.from_docs(parts * (length // LENGTHS[0]))


def _peak_bytes(component: Any, doc: Doc) -> int:
    tracemalloc.start()
    component(doc)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


if __name__ == "__main__":
    run(main)
