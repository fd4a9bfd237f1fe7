"""What all readers share: their settings, and finding and opening files."""

import errno
import os
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ..errors import InputError
from .report import Report

File = Path | zipfile.Path

MAX_ARCHIVE_MEMBER_BYTES = 500_000_000
NOT_UTF8 = "this is not UTF-8 text. Save the file as UTF-8."


@dataclass
class Reading:
    """The settings of one read, and what it has found so far."""

    source: Path | None = None  # the folder of texts for stand-off formats
    mask_quotes: bool = False
    token_tables: Path | None = None
    # For scoring, which needs no text: TBF token ids get these numbers, shared by gold and system, as offsets.
    token_numbers: dict[str, int] | None = None
    needs_text: bool = True
    on_bad_document: Callable[[InputError], None] | None = None  # if set, JSONL and text go on after one
    report: Report = field(default_factory=Report)
    opened: set[Path] = field(default_factory=set)  # so that no output replaces one of them

    def find_files(self, path: Path, *suffixes: str) -> list[File]:
        """The file itself, or the files with one of the suffixes in a folder or zip archive, in order of name."""
        if not (files := list_files(path, *suffixes)):
            raise InputError(path, f"it holds no {' or '.join(suffixes)} files.")
        self.opened.update(map(on_disk, files))
        return files

    def fail(self, error: InputError) -> None:
        """Report a bad document that the rest of the input does not depend on."""
        if self.on_bad_document is None:
            raise error
        self.on_bad_document(error)


def is_collection(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


def list_files(path: Path, *suffixes: str) -> list[File]:
    """Hidden files are skipped. A folder's zip archives are searched if it has no such files of its own."""
    if not path.exists():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
    if not is_collection(path):
        return [path]
    files = sorted(_walk(path)) if path.is_dir() else [path]
    loose: list[File] = [file for file in files if file.name.lower().endswith(suffixes)]
    return loose or [member for file in files if file.suffix.lower() == ".zip" for member in _members(file, suffixes)]


def on_disk(file: File) -> Path:
    return file if isinstance(file, Path) else Path(str(file.root.filename))


def without_suffix(name: str, suffixes: tuple[str, ...]) -> str:
    """The name less the longest of the suffixes that it has."""
    return name[: len(name) - max((len(suffix) for suffix in suffixes if name.lower().endswith(suffix)), default=0)]


def folder_name(file: File) -> str:
    return Path(str(file)).parent.name


def read_bytes(file: File) -> bytes:
    with _unpacking(file):
        return file.read_bytes()


def read_text(file: File) -> str:
    """The file's characters, less a byte-order mark. Line ends stay as they are, because offsets count them."""
    try:
        return read_bytes(file).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{file}, line {line}", NOT_UTF8) from None


def read_lines(file: File) -> Generator[tuple[str, str], None, None]:
    """Stream the place and content of each line that is not blank.

    Bytes that are not UTF-8 come through as surrogates, so that `require_utf8` can refuse that line alone.
    """
    with _unpacking(file), file.open("r", encoding="utf-8-sig", errors="surrogateescape") as lines:
        for number, line in enumerate(lines, 1):
            if not line.isspace():
                yield f"{file}, line {number}", line.rstrip("\n")


def require_utf8(text: str, place: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError(place, NOT_UTF8) from None
    return text


@contextmanager
def _unpacking(file: File) -> Iterator[None]:
    if isinstance(file, zipfile.Path) and file.root.getinfo(file.at).file_size > MAX_ARCHIVE_MEMBER_BYTES:
        raise InputError(file, f"it unpacks to more than {MAX_ARCHIVE_MEMBER_BYTES:,} bytes. Unpack the archive first.")
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(file, f"it cannot be unpacked: {error}") from None


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _walk(folder: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not _is_hidden(name)]
        yield from (Path(parent, name) for name in names if not _is_hidden(name))


def _members(archive: Path, suffixes: tuple[str, ...]) -> list[zipfile.Path]:
    try:
        root = zipfile.Path(archive)
    except zipfile.BadZipFile:
        raise InputError(archive, "this is not a zip archive, or it is cut short.") from None
    names = [name for name in root.root.namelist() if not any(map(_is_hidden, PurePosixPath(name).parts))]
    return [zipfile.Path(root.root, name) for name in sorted(names) if name.lower().endswith(suffixes)]
