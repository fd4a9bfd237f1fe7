"""Find the text that stand-off annotations point into, and put them on it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, shown
from ..records import Document
from . import sources
from .reading import File, Reading, is_collection, list_files, on_disk, read_text
from .triggers import Mention, check_triggers, matches, trigger_text, trimmed


class SourceText(NamedTuple):
    file: File
    text: str


class SourceFolder:
    """The texts under `--source`, or else those beside the annotations or in a neighbouring `source` folder."""

    def __init__(self, annotations: Path, reading: Reading) -> None:
        self._reading = reading
        self._files: dict[str, list[File]] = {}
        for file in self._list(annotations):
            self._files.setdefault(sources.source_id(file), []).append(file)

    def __contains__(self, name: str) -> bool:
        return name in self._files

    def best_text(
        self, name: str, mentions: Sequence[Mention], annotations: File, counted: Callable[[str], str] = str
    ) -> SourceText:
        """The copy of the text that most triggers match. `counted` gives the characters that offsets count."""
        if name not in self:
            where = f"in {self._reading.source}" if self._reading.source else "beside it. Name its folder with --source"
            raise InputError(annotations, f"there is no text for document {shown(name)} {where}.")
        beside = [file for file in self._files[name] if str(file.parent) == str(annotations.parent)]
        files = beside or self._files[name]
        self._reading.opened.update(map(on_disk, files))
        as_saved = [SourceText(file, read_text(file)) for file in files]
        # A text that was annotated with LF line ends may have been saved with CRLF since.
        with_lf = [SourceText(file, text.replace("\r\n", "\n")) for file, text in as_saved if "\r\n" in text]
        best = max(as_saved + with_lf, key=lambda copy: _count_matches(counted(copy.text), mentions))
        if best not in as_saved:
            self._reading.report.notes.add("text's CRLF line ends read as LF, as its offsets count them", best.file)
        return best

    def _list(self, annotations: Path) -> list[File]:
        if self._reading.source:
            return self._reading.find_files(self._reading.source, *sources.SUFFIXES)
        if is_collection(annotations):
            folder, files = annotations, list_files(annotations, *sources.SUFFIXES)
        else:
            folder = annotations.parent
            files = [file for file in sorted(folder.iterdir()) if file.name.lower().endswith(sources.SUFFIXES)]
        neighbour = folder.resolve().parent / "source"
        return files + (list_files(neighbour, *sources.SUFFIXES) if neighbour.is_dir() else [])


def checked_document(name: str, source: SourceText, mentions: Sequence[Mention], reading: Reading) -> Document:
    """The text as it is, with the nuggets that are on it."""
    nuggets = check_triggers(source.text, mentions, reading.report)
    lost = len(mentions) - len(nuggets)
    if lost > max(1, len(nuggets)):
        cause = f"{lost} of the {len(mentions)} triggers of {shown(name)} are not at or near their offsets"
        raise InputError(source.file, f"{cause}, so this is not the text that was annotated.")
    return Document(name, source.text, nuggets)


def without_markup(document: Document, reading: Reading, *, mask_quotes: bool) -> Document:
    text = sources.clean(document.text, mask_quotes=mask_quotes)
    nuggets = []
    for nugget in document.nuggets:
        if trigger_text(text, nugget):
            nuggets.append(trimmed(text, nugget))
        else:
            reason = "trigger in a masked quote or in markup" if mask_quotes else "trigger in markup"
            reading.report.dropped.add(reason, f"document {document.id}, offset {nugget.start}")
    return Document(document.id, text, nuggets)


def on_source(name: str, source: SourceText, mentions: Sequence[Mention], reading: Reading) -> Document:
    """For formats whose offsets count every character of the file."""
    document = checked_document(name, source, mentions, reading)
    if sources.has_markup(document.text):
        return without_markup(document, reading, mask_quotes=reading.mask_quotes)
    return document


def without_text(name: str, mentions: Sequence[Mention], reading: Reading) -> Document:
    reading.report.nuggets += len(mentions)
    return Document(name, "", [mention.nugget for mention in mentions])


def _count_matches(text: str, mentions: Sequence[Mention]) -> int:
    return sum(matches(text, mention) for mention in mentions)
