"""Documents from JSONL lines."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..errors import InputError
from ..formats.json_values import parse_json, required
from ..formats.jsonl import from_record
from ..formats.report import Report
from ..records import Document
from .entries import MAX_RECORD_CHARACTERS, RECORD_TOO_LONG, Columns, Entry, Item


def read_jsonl(lines: Iterable[tuple[int, str]], file: str, columns: Columns) -> Iterator[Item]:
    for number, line in lines:
        place = f"{file}, line {number}"
        if len(line) > MAX_RECORD_CHARACTERS:
            yield InputError(place, RECORD_TOO_LONG)
        elif number == 1 and line.strip() == "[":
            raise InputError(file, "this is a JSON array, and JSONL has one object a line. `jq -c '.[]'` converts it.")
        # Files that were joined end to end keep their byte-order marks.
        elif line := line.removeprefix("\ufeff").rstrip():
            try:
                yield Entry(to_document(parse_json(line, place), place, columns), place, f"{file}:{number}")
            except InputError as error:
                yield error


def to_document(record: Any, place: str, columns: Columns) -> Document:
    """Nuggets that the record has are replaced. Its other keys pass through."""
    text_key = columns.text or "text"
    if isinstance(record, dict) and text_key not in record:
        raise InputError(place, f'the key "{text_key}" is missing. Name the key of the text with --text-column.')
    text = required(record, text_key, str, place)
    if columns.id and columns.id not in record:
        raise InputError(place, f'the key "{columns.id}" is missing.')
    chosen = {"text": text} | ({"id": record[columns.id]} if columns.id else {})
    # The output has its own use for these keys, so other values under them move aside.
    displaced = {f"input_{key}": record[key] for key in chosen if key in record and record[key] != chosen[key]}
    others = {key: value for key, value in record.items() if key != text_key}
    return from_record(others | displaced | chosen | {"nuggets": []}, place, Report())
