"""The formats by name, and reading and writing any of them."""

from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path

from ..errors import InputError, shown
from ..records import Document
from . import ace, brat, casie, cec, csv_table, ere, fewfc, jsonl, maven, sources, spacy_docs, tbf
from .output import Writing, atomic_output
from .reading import Reading, is_collection, list_files

READERS: dict[str, Callable[[Path, Reading], Iterator[Document]]] = {
    "jsonl": jsonl.read,
    "spacy": spacy_docs.read,
    "tbf": tbf.read,
    "ere": ere.read,
    "ace": ace.read,
    "brat": brat.read,
    "casie": casie.read,
    "maven": maven.read,
    "cec": cec.read,
    "fewfc": fewfc.read,
    "txt": sources.read,
}
WRITERS: dict[str, Callable[[Iterable[Document], Path, Writing], None]] = {
    "jsonl": jsonl.write,
    "spacy": spacy_docs.write,
    "tbf": tbf.write,
    "brat": brat.write,
    "csv": csv_table.write,
}
_ANNOTATION_SUFFIXES = {
    "jsonl": jsonl.SUFFIXES,
    "spacy": (".spacy",),
    "tbf": tbf.SUFFIXES,
    "ere": ere.SUFFIXES,
    "ace": ace.SUFFIXES,
    "brat": brat.SUFFIXES,
}
_OUTPUT_FORMATS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".spacy": "spacy", ".tbf": "tbf", ".csv": "csv"}


def read_documents(path: Path | str, format: str | None = None, reading: Reading | None = None) -> Iterator[Document]:
    """Stream the documents of a file, folder or zip archive. `reading.report` fills as they are read."""
    reading = reading or Reading()
    for document in READERS[input_format(Path(path), format)](Path(path), reading):
        reading.report.documents += 1
        yield document


def write_documents(
    documents: Iterable[Document],
    path: Path | str,
    format: str | None = None,
    writing: Writing | None = None,
    *,
    inputs: Collection[Path] = (),
) -> None:
    """Stream documents into a file (a folder, for brat) that appears only when whole and is none of `inputs`."""
    format = output_format(Path(path), format)
    with atomic_output(Path(path), inputs, folder=format == "brat") as partial:
        WRITERS[format](documents, partial, writing or Writing())


def input_format(path: Path, format: str | None = None, option: str = "--from") -> str:
    """The named format, or else the one that the extensions point to. `option` is how the user names one."""
    if format is not None:
        return _known(format, READERS, option)
    suffixes = [suffix for group in _ANNOTATION_SUFFIXES.values() for suffix in group]
    names = [file.name.lower() for file in list_files(path, *suffixes)]
    found = [name for name, group in _ANNOTATION_SUFFIXES.items() if any(file.endswith(group) for file in names)]
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(path, f"it holds files of several formats ({', '.join(found)}). Choose one with {option}.")
    if not is_collection(path) and path.suffix.lower() == ".txt":
        return "txt"
    raise InputError(path, f"its format is not clear from its name. Give {option} one of: {', '.join(READERS)}.")


def output_format(path: Path, format: str | None = None) -> str:
    if format is not None:
        return _known(format, WRITERS, "--to")
    if path.suffix.lower() not in _OUTPUT_FORMATS:
        raise InputError(
            path, f"end its name in .jsonl, .spacy, .tbf or .csv, or give --to one of: {', '.join(WRITERS)}."
        )
    return _OUTPUT_FORMATS[path.suffix.lower()]


def _known(format: str, formats: Collection[str], option: str) -> str:
    if format.lower() not in formats:
        raise InputError(option, f"{shown(format)} is not one of: {', '.join(formats)}.")
    return format.lower()
