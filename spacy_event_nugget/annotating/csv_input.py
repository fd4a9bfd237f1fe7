"""Documents from the rows of a CSV or TSV file."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from ..errors import InputError, shown
from ..formats.reading import require_utf8
from ..records import Document
from .entries import MAX_RECORD_CHARACTERS, RECORD_TOO_LONG, Columns, Entry, Item

Line = tuple[int, str]

_SEPARATORS = ",;\t|"
# In a file with one column, a comma is part of the text.
_NO_SEPARATOR = "\x1f"
_MAX_TITLE_LINES = 20


def read_csv(lines: Iterator[Line], file: str, columns: Columns) -> Iterator[Item]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARACTERS + 1))
    top = list(islice(lines, _MAX_TITLE_LINES))
    if not any(line.strip() for _, line in top):
        return
    header_number, separator, header = _find_header(top, file, columns.text or "text")
    header_place = f"{file}, line {header_number}"
    text_index = _index(header, columns.text or "text", header_place, "--text-column")
    has_ids = columns.id is not None or "id" in map(_folded, header)
    id_index = _index(header, columns.id or "id", header_place, "--id-column") if has_ids else None
    keys = _extra_keys(header, text_index, id_index)
    for number, cells in _rows(chain(top[header_number:], lines), separator, len(header)):
        place = f"{file}, line {number}"
        if isinstance(cells, str):
            yield InputError(place, cells)
        elif "".join(cells).strip() and [cell.strip() for cell in cells] != header:
            try:
                _check_row(cells, len(header), max(text_index, id_index or 0), place)
            except InputError as error:
                yield error
                continue
            name = (cells[id_index].strip() if id_index is not None else None) or None
            extra = {key: cell for key, cell in zip(keys, cells, strict=False) if key}
            yield Entry(Document(name, cells[text_index], [], extra), place, f"{file}:{number}")


def _folded(name: str) -> str:
    return " ".join(name.casefold().replace("_", " ").split())


def _find_header(top: list[Line], file: str, text_column: str) -> tuple[int, str, list[str]]:
    """The first line that names the text column, and the separator with which it does."""
    widest: list[str] = []
    for number, line in top:
        require_utf8(line, f"{file}, line {number}")
        for separator in _SEPARATORS:
            with suppress(csv.Error):
                cells = [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
                if _folded(text_column) in map(_folded, cells):
                    return number, separator if len(cells) > 1 else _NO_SEPARATOR, cells
                if number == next(n for n, content in top if content.strip()):
                    widest = max(widest, cells, key=len)
    raise _no_column(text_column, widest, file, "--text-column")


def _index(header: list[str], name: str, place: str, option: str) -> int:
    exact = [index for index, cell in enumerate(header) if cell == name]
    found = exact or [index for index, cell in enumerate(header) if _folded(cell) == _folded(name)]
    if not found:
        raise _no_column(name, header, place, option)
    if len(found) > 1:
        raise InputError(place, f"{len(found)} columns are called {shown(name)}. Rename all but one.")
    return found[0]


def _no_column(name: str, header: list[str], place: str, option: str) -> InputError:
    listed = ", ".join(map(shown, header[:20]))
    return InputError(place, f"no column is called {shown(name)}. Choose one with {option}: {listed}.")


def _extra_keys(header: list[str], text_index: int, id_index: int | None) -> list[str | None]:
    """The JSON key under which each other column passes through."""
    taken = {"id", "text", "nuggets"}
    keys: list[str | None] = []
    for index, key in enumerate(header):
        if not key or index == text_index or (index == id_index and _folded(key) == "id"):
            keys.append(None)
            continue
        key = f"input_{key}" if key in taken else key
        key = f"{key}_{index + 1}" if key in taken else key
        taken.add(key)
        keys.append(key)
    return keys


def _check_row(cells: list[str], width: int, last_needed: int, place: str) -> None:
    require_utf8("".join(cells), place)
    if len(cells) <= last_needed or any(cell.strip() for cell in cells[width:]):
        cause = f"this row has {len(cells)} cells, and the header has {width}."
        raise InputError(place, f"{cause} A text with a separator or a line break needs quotes around it.")


def _rows(lines: Iterable[Line], separator: str, width: int) -> Iterator[tuple[int, list[str] | str]]:
    """Each row's first line, and its cells or what is wrong with it."""
    source = _RowLines(iter(lines))
    # Spaces after a comma are layout. After a tab, or alone on a line, they belong to the text.
    free_form = separator in ("\t", _NO_SEPARATOR)
    reader = csv.reader(source, delimiter=separator, strict=True, skipinitialspace=not free_form)
    while True:
        source.begin_row()
        cells: list[str] | str
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            line = source.row[0][1]
            source.give_back()
            # Such files are often written with no quoting at all, and then a text may begin with a quotation.
            literal = line.rstrip("\r\n").split(separator)
            if len(line) > MAX_RECORD_CHARACTERS:
                cells = RECORD_TOO_LONG
            elif free_form and len(literal) == width and line.count('"') % 2 == 0:
                cells = literal
            else:
                cells = "a quoted cell is not closed where it should be. Write a quote inside one as two quotes."
        yield source.row[0][0], cells


class _RowLines:
    """Feeds the CSV parser, and can take back the lines that an unclosed quote swallowed."""

    def __init__(self, lines: Iterator[Line]) -> None:
        self._lines = lines
        self._returned: deque[Line] = deque()
        self._last_returned = 0
        self.begin_row()

    def begin_row(self) -> None:
        self.row: list[Line] = []
        self._size = 0

    def give_back(self) -> None:
        self._returned.extendleft(reversed(self.row[1:]))
        self._last_returned = max(self._last_returned, self.row[-1][0])

    def __iter__(self) -> "_RowLines":
        return self

    def __next__(self) -> str:
        # Rereading has to stay linear, so a line that was given back cannot open a quote that runs on for long.
        if self.row and self.row[0][0] < self._last_returned and len(self.row) > 100:
            raise csv.Error
        self.row.append(self._returned.popleft() if self._returned else next(self._lines))
        self._size += len(self.row[-1][1])
        if self._size > MAX_RECORD_CHARACTERS:
            raise csv.Error
        return self.row[-1][1]
