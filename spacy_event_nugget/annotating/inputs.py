"""Find the files to annotate, and stream their documents in order. A bad one comes as an error in its place."""

import io
import os
import sys
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TextIO

from ..errors import InputError, shown
from ..formats import ace, ere, jsonl, sources
from ..formats.reading import NOT_UTF8, File, is_collection, list_files, on_disk, require_utf8
from ..formats.report import Report
from ..records import Document
from .csv_input import read_csv
from .entries import MAX_CHARACTERS, TOO_LONG, Columns, Entry, Item, numbered_lines, within_limit
from .jsonl_input import read_jsonl

SUFFIXES = {"txt": (*sources.SUFFIXES, ".md", ".text"), "jsonl": jsonl.SUFFIXES, "csv": (".csv", ".tsv")}
STANDARD_INPUT = "standard input"

# UTF-8 spends at most four bytes on a character, and there may be a byte-order mark.
_MAX_TEXT_BYTES = 4 * (MAX_CHARACTERS + 1)


class Inputs:
    """`paths` are files, folders and zip archives, and "-" for standard input."""

    def __init__(
        self,
        paths: Sequence[Path | str],
        texts: Sequence[str],
        format: str | None,
        columns: Columns,
        mask_quotes: bool,
        report: Report,
    ) -> None:
        self._format = (
            {"text": "txt", "xml": "txt", "tsv": "csv"}.get(format.lower(), format.lower()) if format else None
        )
        if self._format not in (None, *SUFFIXES):
            raise InputError("--from", f"{shown(format)} is not one of: {', '.join(SUFFIXES)}.")
        self._texts, self._columns, self._mask_quotes, self._report = texts, columns, mask_quotes, report
        # None stands for standard input.
        self._files: list[File | None] = []
        for path in paths:
            self._files += [None] if str(path) == "-" else self._list(Path(path))
        self._sizes = [_size(file) for file in self._files]
        uses = Counter(sources.source_id(file) for file in self._files if file)
        self._shared_stems = {stem for stem, count in uses.items() if count > 1}

    @property
    def total_bytes(self) -> int | None:
        return None if None in self._files else sum(self._sizes) or None

    def files_on_disk(self, output: Path) -> list[Path]:
        """The files that `output` must not replace. It is itself among them if the shell feeds it to us."""
        files = [on_disk(file) for file in self._files if file]
        with suppress(OSError, ValueError):
            if None in self._files and os.path.samestat(os.fstat(sys.stdin.fileno()), output.stat()):
                files.append(output)
        return files

    def __iter__(self) -> Iterator[Item]:
        for number, text in enumerate(self._texts, 1):
            name = "text" if len(self._texts) == 1 else f"text {number}"
            yield within_limit(checked_text(Document(None, text), f"--{name}", name))
        done = 0
        for file, size in zip(self._files, self._sizes, strict=True):
            try:
                for item, position in self._read(file, size) if file else self._read_standard_input():
                    yield within_limit(item._replace(bytes_read=done + position)) if isinstance(item, Entry) else item
            except InputError as error:
                yield error
            except OSError as error:
                yield InputError(file or STANDARD_INPUT, f"it cannot be read: {error.strerror or error}.")
            except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
                yield InputError(file, f"it cannot be unpacked: {error}")
            done += size

    def _list(self, path: Path) -> list[File]:
        if not is_collection(path):
            list_files(path)
            if self._format_of(path) is None:
                raise InputError(
                    path, f"its format is not clear from its name. Give --from one of: {', '.join(SUFFIXES)}."
                )
            return [path]
        suffixes = SUFFIXES[self._format] if self._format else tuple(chain(*SUFFIXES.values()))
        files = [file for file in list_files(path, *suffixes) if not _holds_annotations(file)]
        everything = [file for file in list_files(path, "") if file.is_file()]
        if not files and self._format:
            files = [file for file in everything if not Path(file.name).suffix]
        if not files:
            raise InputError(path, f"it holds no {', '.join(suffixes)} files.")
        chosen = {str(file) for file in files} | {str(on_disk(file)) for file in files}
        for file in everything:
            self._report.notes.add("file of another kind left out", file, str(file) not in chosen)
        return files

    def _format_of(self, file: File) -> str | None:
        by_suffix = (name for name, suffixes in SUFFIXES.items() if file.name.lower().endswith(suffixes))
        return self._format or next(by_suffix, None if Path(file.name).suffix else "txt")

    def _read(self, file: File, size: int) -> Iterator[tuple[Item, int]]:
        """Each item, with how many bytes of the file have been read."""
        format = self._format_of(file)
        if format == "txt":
            if size > _MAX_TEXT_BYTES:
                raise InputError(file, TOO_LONG)
            document = sources.read_source(file, mask_quotes=self._mask_quotes)
            document.id = str(file) if sources.source_id(file) in self._shared_stems else sources.source_id(file)
            yield checked_text(document, str(file), str(file)), size
            return
        with file.open("r", encoding="utf-8-sig", errors="surrogateescape", newline="") as stream:
            reader = read_jsonl if format == "jsonl" else read_csv
            seekable = stream.seekable()
            for item in reader(numbered_lines(stream), _printable(str(file)), self._columns):
                yield item, stream.buffer.tell() if seekable else 0  # type: ignore[attr-defined]

    def _read_standard_input(self) -> Iterator[tuple[Item, int]]:
        stream = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig", errors="surrogateescape", newline="")
        try:
            yield from ((item, 0) for item in self._read_stream(stream))
        finally:
            stream.detach()

    def _read_stream(self, stream: TextIO) -> Iterator[Item]:
        lines = numbered_lines(stream)
        top = []
        for line in lines:
            top.append(line)
            if line[1].strip() or len(top) > MAX_CHARACTERS:
                break
        opens_object = bool(top) and "".join(top[-1][1][:100].split()).startswith('{"')
        format = self._format or ("jsonl" if opens_object else "csv" if any(self._columns) else "txt")
        if format != "txt":
            yield from (read_jsonl if format == "jsonl" else read_csv)(chain(top, lines), STANDARD_INPUT, self._columns)
            return
        text = "".join(line for _, line in top)
        text += stream.read(max(0, MAX_CHARACTERS + 1 - len(text)))
        if sources.has_markup(text):
            text = sources.clean(text, mask_quotes=self._mask_quotes)
        yield checked_text(Document(None, text), STANDARD_INPUT, STANDARD_INPUT)


def checked_text(document: Document, place: str, name: str) -> Item:
    # UTF-16 with no byte-order mark passes for UTF-8 that is full of NULs.
    if "\0" in document.text[:4]:
        return InputError(place, NOT_UTF8)
    try:
        require_utf8(document.text, place)
    except InputError as error:
        return error
    document.id = document.id and _printable(document.id)
    return Entry(document, place, name)


def _printable(name: str) -> str:
    """A file's name need not be valid Unicode, but the output must be."""
    return name.encode(errors="backslashreplace").decode()


def _holds_annotations(file: File) -> bool:
    return file.name.lower().endswith((*ere.SUFFIXES, *ace.SUFFIXES))


def _size(file: File | None) -> int:
    if isinstance(file, zipfile.Path):
        return file.root.getinfo(file.at).file_size
    return file.stat().st_size if file and file.is_file() else 0
