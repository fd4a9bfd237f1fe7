"""Send a stream of documents through workers, and get it back in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ..errors import InputError
from .annotator import Found
from .entries import Entry, Item
from .journal import Journal
from .workers import Workers

BATCH_CHARACTERS = 100_000
BATCH_DOCUMENTS = 256


class _Batch(NamedTuple):
    items: list[Item]
    result: Callable[[], Found]
    key: bytes | None  # set if the result is to be kept


def cut_batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    """A score's last digits depend on its batch, so the cuts depend on the input alone, never on the workers."""
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        if isinstance(item, Entry):
            size += len(item.document.text)
        if size >= BATCH_CHARACTERS or len(batch) >= BATCH_DOCUMENTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class Run:
    def __init__(self, workers: Workers, journal: Journal | None = None) -> None:
        self._workers = workers
        self._journal = journal
        self.resumed = 0  # documents that an earlier run had finished

    def annotate(self, items: Iterable[Item]) -> Iterator[Item]:
        under_way: deque[_Batch] = deque()
        for batch in cut_batches(items):
            under_way.append(self._start(batch))
            while len(under_way) >= self._workers.capacity():
                yield from self._finish(under_way.popleft())
        while under_way:
            yield from self._finish(under_way.popleft())

    def _start(self, items: list[Item]) -> _Batch:
        texts = [item.document.text for item in items if isinstance(item, Entry)]
        if not texts:
            return _Batch(items, list, None)
        if self._journal is None:
            return _Batch(items, self._workers.start(texts), None)
        key = self._journal.key(texts)
        if (kept := self._journal.get(key)) is None:
            return _Batch(items, self._workers.start(texts), key)
        self.resumed += len(texts)
        return _Batch(items, lambda: kept, None)

    def _finish(self, batch: _Batch) -> Iterator[Item]:
        found = batch.result()
        if self._journal and batch.key:
            self._journal.put(batch.key, found)
        results = iter(found)
        for item in batch.items:
            if isinstance(item, InputError):
                yield item
            elif isinstance(nuggets := next(results), str):
                yield InputError(item.place, nuggets)
            else:
                yield item._replace(document=replace(item.document, nuggets=nuggets))
