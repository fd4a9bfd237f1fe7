"""How each figure of the comparison is measured. Times are CPU time, on one core."""

import os
import resource
import statistics
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

SENTENCE = "Police said on Friday that hackers stole the records of two million customers in a phishing attack."
BUNDLED = "bundled+"


def load(name: str) -> Language:
    """A pipeline by name or path; after "bundled+", the base for the bundled event_nugget."""
    if not name.startswith(BUNDLED):
        return spacy.load(name, exclude=["event_hopper"])
    nlp = spacy.load(name.removeprefix(BUNDLED), exclude=["ner", "lemmatizer"])
    nlp.add_pipe("event_nugget")
    return nlp


def count_words(texts: Iterable[str]) -> int:
    """Words are spaCy's tokens, less those that are white space."""
    return sum(not token.is_space for doc in spacy.blank("en").pipe(texts) for token in doc)


def seconds(job: Callable[[], Any], clock: Callable[[], float] = time.process_time) -> float:
    start = clock()
    job()
    return clock() - start


def drain(docs: Iterable[Doc]) -> None:
    deque(docs, maxlen=0)


def raw_text_seconds(name: str, warm_up: Sequence[str], texts: Sequence[str]) -> float:
    """Warmed up on other text, so that the tokenizer's cache holds none of these documents."""
    nlp = load(name)
    drain(nlp.pipe(warm_up, batch_size=64))
    return seconds(lambda: drain(nlp.pipe(texts, batch_size=64)))


def component_seconds(name: str, component: str, texts: Sequence[str]) -> float:
    """The best of three runs. A trained peer's own tok2vec counts as part of it."""
    nlp = load(name)
    listens = "tok2vec" in nlp.pipe_names and component in nlp.get_pipe("tok2vec").listening_components  # type: ignore[attr-defined]
    timed = ["tok2vec", component] if listens else [component]
    prepared = list(nlp.pipe(texts, disable=timed))

    def run(docs: Iterable[Doc]) -> None:
        for pipe in timed:
            docs = nlp.get_pipe(pipe).pipe(docs, batch_size=64)  # type: ignore[attr-defined]
        drain(docs)

    return min(seconds(partial(run, [doc.copy() for doc in prepared])) for _ in range(3))


def latency_seconds(run: Callable[[str], Any]) -> float:
    return statistics.median(seconds(partial(run, SENTENCE)) for _ in range(21))


def in_new_process(module: str, *arguments: str) -> list[float]:
    """Run a module that prints figures."""
    command = [sys.executable, "-m", module, *arguments]
    return [float(figure) for figure in subprocess.run(command, capture_output=True, check=True).stdout.split()]


def peak_megabytes() -> float:
    # ru_maxrss starts from the parent's peak, where Linux has the process's own.
    try:
        with open("/proc/self/status") as status:  # noqa: PTH123
            return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024
    except FileNotFoundError:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def use_one_core() -> None:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
