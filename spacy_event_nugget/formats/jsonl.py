"""Our JSONL: one document a line."""

import json
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError, shown
from ..records import Document, Nugget
from .json_values import offset_pair, optional, parse_json, required
from .labels import read_realis
from .output import Writing
from .reading import Reading, read_lines
from .report import Report
from .triggers import Mention, check_triggers, cuts_a_word, with_spans

SUFFIXES = (".jsonl", ".ndjson")
_NUGGET_KEYS = {*Nugget._fields, "text"}


def read(path: Path, reading: Reading) -> Iterator[Document]:
    for file in reading.find_files(path, *SUFFIXES):
        for place, line in read_lines(file):
            try:
                if line.lstrip().startswith("[") or line.strip() == "{":
                    raise InputError(place, "this looks like JSON, and JSONL has one whole document on each line.")
                document = from_record(parse_json(line, place), place, reading.report)
            except InputError as error:
                reading.fail(error)
            else:
                yield document


def write(documents: Iterable[Document], path: Path, writing: Writing) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(map(to_line, documents))


def from_record(record: Any, place: str, report: Report) -> Document:
    text = required(record, "text", str, place)
    if "nuggets" not in record:
        report.notes.add('line with no "nuggets" key, read as having no events', place)
    entries = optional(record, "nuggets", list, place) or []
    mentions = [_read_nugget(entry, text, f"{place}, nugget {n}", report) for n, entry in enumerate(entries, 1)]
    # An id that is a number stays among the other keys too, so that it is written back as one.
    own_keys = ("text", "nuggets", "id") if isinstance(record.get("id"), str | None) else ("text", "nuggets")
    extra = {key: value for key, value in record.items() if key not in own_keys}
    return Document(_name(record, "id", place), text, check_triggers(text, mentions, report), extra)


def to_line(document: Document) -> str:
    record: dict[str, Any] = {} if document.id is None else {"id": document.id}
    record |= {"text": document.text, "nuggets": [_write_nugget(nugget) for nugget in document.nuggets]}
    record |= {key: value for key, value in document.extra.items() if key not in ("text", "nuggets")}
    line = json.dumps(record, ensure_ascii=False)
    # Legal in JSON, but some tools would end the line at them.
    return line.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029") + "\n"


def _name(record: dict[str, Any], key: str, place: str) -> str | None:
    if type(record.get(key)) in (int, float):
        return str(required(record, key, int, place))
    return optional(record, key, str, place)


def _read_nugget(entry: Any, text: str, place: str, report: Report) -> Mention:
    start, end = required(entry, "start", int, place), required(entry, "end", int, place)
    trigger = optional(entry, "text", str, place)
    if not 0 <= start < end or (end > len(text) and not trigger):
        raise InputError(place, f"{start} to {end} is not a span of the text, which has {len(text):,} characters.")
    if not (label := required(entry, "type", str, place).strip()):
        raise InputError(place, '"type" is empty.')
    score = optional(entry, "score", float, place)
    nugget = Nugget(
        start,
        end,
        label,
        realis=read_realis(optional(entry, "realis", str, place)),
        hopper=_name(entry, "hopper", place) or None,
        score=score if score is not None and math.isfinite(score) else None,
    )
    if pieces := [offset_pair(piece, "a piece", place) for piece in optional(entry, "pieces", list, place) or []]:
        nugget = with_spans(nugget, pieces)
        if (nugget.start, nugget.end) != (start, end) or any(first >= last for first, last in pieces):
            raise InputError(place, f'"pieces" must be spans that run from {start} to {end}, not {shown(pieces)}.')
    if not trigger and cuts_a_word(text, nugget):
        reason = "trigger that cuts a word (offsets must count characters, not bytes, with the end exclusive)"
        report.notes.add(reason, f"{place}, {shown(text[start:end])}")
    if unknown := sorted(entry.keys() - _NUGGET_KEYS):
        report.notes.add("nugget's other keys left out", f"{place}, {shown(unknown)}")
    return Mention(nugget, trigger or None, place)


def _write_nugget(nugget: Nugget) -> dict[str, Any]:
    return {key: value for key, value in nugget._asdict().items() if value is not None and value != ()}
