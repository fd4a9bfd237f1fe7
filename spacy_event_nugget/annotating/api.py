"""The `annotate` and `annotate_texts` functions."""

import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..errors import InputError, shown
from ..formats.output import Writing, atomic_output, name_of, refuse_to_overwrite
from ..formats.registry import WRITERS, output_format
from ..formats.report import Report
from ..records import Document
from .annotator import Annotator, Model
from .batches import Run
from .entries import Columns, Entry, Item, within_limit
from .inputs import Inputs, checked_text
from .journal import Journal, open_journal
from .printing import print_documents
from .type_filter import TypeFilter, Types
from .workers import Workers, in_processes, in_this_process

logger = logging.getLogger(__name__)

OnBadDocument = Callable[[InputError], object]


@dataclass
class Outcome:
    documents: int = 0  # written
    nuggets: int = 0
    skipped: int = 0  # bad documents
    resumed: int = 0  # documents that an earlier run had finished
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        summary = f"Documents: {self.documents:,}. Nuggets: {self.nuggets:,}."
        summary += f" Taken from an interrupted run: {self.resumed:,} documents." if self.resumed else ""
        summary += f" Skipped: {self.skipped:,}." if self.skipped else ""
        return "\n".join([summary, *self.notes])


def annotate(
    inputs: Path | str | Iterable[Path | str] = (),
    output: Path | str | None = None,
    *,
    text: str | Iterable[str] = (),
    model: Model = None,
    threshold: float | None = None,
    types: Types | None = None,
    from_format: str | None = None,
    to_format: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    mask_quotes: bool = False,
    n_process: int = 1,
    scheduler: str | None = None,
    resume: bool = True,
    progress: bool = False,
    on_bad_document: OnBadDocument = lambda error: logger.warning("Skipped %s", error),
) -> Outcome:
    """Find the events in files, folders and zip archives, and write them to `output`, or print them if it is None.

    A bad document goes to `on_bad_document`, is counted in `Outcome.skipped`, and does not stop the run.
    """
    report = Report()
    paths = [inputs] if isinstance(inputs, Path | str) else list(inputs)
    texts = [text] if isinstance(text, str) else list(text)
    source = Inputs(paths, texts, from_format, Columns(text_column, id_column), mask_quotes, report)
    path = None if output is None else Path(output)
    format = output_format(path or Path(), to_format) if path or to_format else None
    if path is None and format == "brat":
        raise InputError("--to brat", "this format is a folder. Name one with -o.")
    protected = source.files_on_disk(path) if path else []
    if path:
        refuse_to_overwrite(path, protected)
    annotator = Annotator(model, threshold)
    type_filter = None if types is None else TypeFilter(types, annotator.labels)
    protected += type_filter.files if type_filter else []
    writing, outcome = Writing(annotator.nlp.lang or "en", report), Outcome()

    with ExitStack() as stack:
        journal = None
        if path:
            # The journal outlives the partial file, so it is gone only once the output is in place.
            resumable = path.is_file() or path.is_dir() or not path.exists()
            database = stack.enter_context(open_journal(path, resume=resume)) if resumable else None
            partial = stack.enter_context(atomic_output(path, protected, folder=format == "brat"))
            journal = Journal(database, annotator.fingerprint(), partial) if database else None
        run = Run(stack.enter_context(_workers(annotator, n_process, scheduler)), journal)
        items = run.annotate(_unless_only_an_error(source))
        if format in ("tbf", "brat"):
            items = _with_usable_ids(items)
        bar = stack.enter_context(_progress_bar(source.total_bytes, progress))
        documents = _tally(items, type_filter, outcome, on_bad_document, bar, named=format in (None, "csv"))
        if path and format:
            WRITERS[format](documents, partial, writing)
        else:
            print_documents(documents, format, writing)
        if outcome.skipped and not outcome.documents:
            raise InputError("the input", "none of its documents could be annotated.")
    return replace(outcome, resumed=run.resumed, notes=report.details())


def annotate_texts(
    texts: Iterable[str | Document],
    *,
    model: Model = None,
    threshold: float | None = None,
    types: Types | None = None,
    n_process: int = 1,
    scheduler: str | None = None,
    on_bad_document: OnBadDocument | None = None,
) -> Iterator[Document]:
    """Stream annotated documents in the order of `texts`. A bad one raises, unless `on_bad_document` takes it."""
    annotator = Annotator(model, threshold)
    type_filter = None if types is None else TypeFilter(types, annotator.labels)
    items = (_entry(text, number) for number, text in enumerate([texts] if isinstance(texts, str) else texts, 1))
    with _workers(annotator, n_process, scheduler) as workers:
        for item in Run(workers).annotate(items):
            if isinstance(item, Entry):
                yield _narrowed(item.document, type_filter)
            elif on_bad_document is None:
                raise item
            else:
                on_bad_document(item)


def _entry(text: str | Document, number: int) -> Item:
    place = f"text {number}"
    if not isinstance(text, str | Document):
        return InputError(place, f"it must be a string or a Document, not {shown(text)}.")
    return within_limit(checked_text(Document(None, text) if isinstance(text, str) else text, place, place))


def _workers(annotator: Annotator, n_process: int, scheduler: str | None) -> AbstractContextManager[Workers]:
    if n_process < 1 and n_process != -1:
        raise InputError("--n-process", f"it must be 1 or more, or -1 for one a core, not {n_process}.")
    if scheduler is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        count = cores if n_process == -1 else n_process
        return in_this_process(annotator) if count == 1 else in_processes(annotator, count)
    if n_process != 1:
        raise InputError("--n-process", "it does not apply with --scheduler. Start more Dask workers instead.")
    try:
        from .cluster import on_cluster
    except ImportError:
        raise InputError("--scheduler", "it needs Dask. Install it with: pip install 'dask[distributed]'") from None
    return on_cluster(annotator, scheduler)


def _unless_only_an_error(items: Iterable[Item]) -> Iterator[Item]:
    """If the one thing in the input is bad, that is the run's error, and there is nothing to skip to."""
    items = iter(items)
    first = list(islice(items, 2))
    if len(first) == 1 and isinstance(first[0], InputError):
        raise first[0]
    yield from chain(first, items)


def _with_usable_ids(items: Iterable[Item]) -> Iterator[Item]:
    """TBF and brat know a document by its id alone, and their writers would end the whole run at a bad one."""
    seen: set[str] = set()
    for item in items:
        if isinstance(item, Entry):
            name = name_of(item.document, len(seen) + 1)
            if name in seen:
                item = InputError(item.place, f"an earlier document also has the id {shown(name)}.")
            elif name != name.strip() or any(character in name for character in "\t\r\n"):
                item = InputError(item.place, f"the id {shown(name)} has a tab, a line break or an outer space.")
            else:
                seen.add(name)
        yield item


def _narrowed(document: Document, type_filter: TypeFilter | None) -> Document:
    """This comes after linking, so that the hoppers are those of a run with all types."""
    return replace(document, nuggets=type_filter(document.nuggets)) if type_filter else document


def _progress_bar(total_bytes: int | None, shown: bool) -> "tqdm[Any]":
    unit = "B" if total_bytes else " documents"
    return tqdm(total=total_bytes, unit=unit, unit_scale=True, leave=False, disable=not shown, file=sys.stderr)


def _tally(
    items: Iterable[Item],
    type_filter: TypeFilter | None,
    outcome: Outcome,
    on_bad_document: OnBadDocument,
    bar: "tqdm[Any]",
    *,
    named: bool,
) -> Iterator[Document]:
    for item in items:
        if isinstance(item, InputError):
            outcome.skipped += 1
            bar.clear()
            on_bad_document(item)
            continue
        document = _narrowed(item.document, type_filter)
        outcome.documents += 1
        outcome.nuggets += len(document.nuggets)
        bar.update(max(0, item.bytes_read - bar.n) if bar.total else 1)
        yield replace(document, id=item.name) if named and not document.id else document
