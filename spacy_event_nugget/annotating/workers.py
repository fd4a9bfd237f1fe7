"""Run batches in this process, or in a pool of processes on this machine."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from threading import Thread
from typing import NamedTuple

from ..errors import InputError
from .annotator import Annotator, Found

# Enough queued work that one slow batch does not leave the other workers idle.
BATCHES_A_WORKER = 4


class Workers(NamedTuple):
    start: Callable[[list[str]], Callable[[], Found]]  # begins a batch, and returns what waits for its result
    capacity: Callable[[], int]  # how many batches to have under way


@contextmanager
def in_this_process(annotator: Annotator) -> Iterator[Workers]:
    yield Workers(lambda texts: lambda: annotator(texts), lambda: 1)


@contextmanager
def in_processes(annotator: Annotator, count: int) -> Iterator[Workers]:
    """Workers return plain records. spaCy's own `n_process` makes the parent rebuild every Doc."""
    pool = ProcessPoolExecutor(count, initializer=_begin, initargs=(annotator,))
    try:
        yield Workers(lambda texts: pool.submit(_run, texts).result, lambda: BATCHES_A_WORKER * count)
    except BrokenProcessPool:
        raise InputError("--n-process", "a worker process was killed, perhaps for want of memory.") from None
    finally:
        pool.shutdown(cancel_futures=True)


_annotator: Annotator


def _begin(annotator: Annotator) -> None:
    global _annotator
    _annotator = annotator
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A pool's workers would otherwise wait for ever if the parent is killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(texts: list[str]) -> Found:
    return _annotator(texts)
