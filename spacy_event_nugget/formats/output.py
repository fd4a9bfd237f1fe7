"""What all writers share: their settings, and output that is either whole or absent."""

import os
import secrets
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError, shown
from ..records import Document
from .report import Report


@dataclass
class Writing:
    """The settings of one write."""

    lang: str = "en"  # for tokens and sentences
    report: Report = field(default_factory=Report)


@contextmanager
def atomic_output(path: Path, inputs: Collection[Path] = (), *, folder: bool = False) -> Iterator[Path]:
    """Yield an empty file or folder that takes the place of `path` only if the block succeeds.

    `inputs` are never replaced. They are checked again at the end, since a reader finds its files as it goes.
    """
    refuse_to_overwrite(path, inputs)
    if folder and path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(path, "the output must be a new or empty folder, so that nothing in it is lost.")
    if not folder and path.is_dir():
        raise InputError(path, "this is a folder, and the output is one file.")
    if path.exists() and not path.is_file() and not path.is_dir():
        yield path  # a pipe or a device, which must not be replaced
        return
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        partial.mkdir() if folder else partial.touch(exist_ok=False)
    except OSError as error:
        raise InputError(path, f"it cannot be written: {error.strerror}.") from None
    try:
        if target.exists():
            shutil.copymode(target, partial)
        yield partial
        refuse_to_overwrite(path, inputs)
        if not folder:
            with partial.open("ab") as written:
                os.fsync(written.fileno())
        partial.replace(target)
    finally:
        shutil.rmtree(partial, ignore_errors=True) if folder else partial.unlink(missing_ok=True)


def refuse_to_overwrite(path: Path, inputs: Iterable[Path]) -> None:
    if path.exists() and any(file.exists() and path.samefile(file) for file in inputs):
        raise InputError(path, "this is also an input. Choose another name for the output.")


def name_of(document: Document, position: int) -> str:
    """The id, or for a document with none, a name from its position, which counts from 1."""
    return document.id or f"doc{position}"


def with_unique_names(documents: Iterable[Document]) -> Iterator[tuple[str, Document]]:
    seen: set[str] = set()
    for position, document in enumerate(documents, 1):
        name = name_of(document, position)
        if name in seen:
            raise InputError(
                f"document {position}", f"its id {shown(name)} is taken, and this format needs unique ids."
            )
        seen.add(name)
        yield name, document


def note_extra_keys(document: Document, name: str, report: Report) -> None:
    """For formats that have no room for a document's other keys."""
    if keys := [key for key in document.extra if key != "id"]:
        report.notes.add("document's other keys left out", f"document {name}, {shown(keys)}")
