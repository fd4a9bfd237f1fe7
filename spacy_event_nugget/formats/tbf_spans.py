"""The span column of TBF: character offsets, or token ids."""

import re
from itertools import pairwise
from typing import NamedTuple

from ..errors import InputError, shown
from .reading import File, Reading, read_lines, require_utf8, without_suffix

Spans = list[tuple[int, int]]

_OFFSETS = re.compile(r"\s*(\d{1,15})\s*,\s*(\d{1,15})\s*")
_TOKEN_ADVICE = "If the file has token ids, use --token-ids to score it, or --token-tables to convert it."


class _Token(NamedTuple):
    number: int
    start: int
    end: int


class SpanReader:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        tables = reading.find_files(reading.token_tables, ".tab") if reading.token_tables else []
        self._files = {without_suffix(file.name, (".tab", ".txt.tab")): file for file in tables}
        self._table: tuple[str | None, dict[str, _Token]] = (None, {})

    def read(self, column: str, trigger: str, document: str, place: str) -> Spans:
        numbers = self._reading.token_numbers
        if numbers is None and not self._files:
            return character_spans(column, trigger, place)
        ids = [token_id.strip() for token_id in column.split(",")]
        if ";" in column or not all(ids):
            raise InputError(place, f"the span {shown(column)} is not a list of token ids such as t3,t4.")
        if numbers is None:
            return self._spans_of_tokens(ids, document, place)
        # Each token counts as one position, whatever its length.
        return [(number, number + 1) for number in {numbers.setdefault(token_id, len(numbers)) for token_id in ids}]

    def _spans_of_tokens(self, ids: list[str], document: str, place: str) -> Spans:
        if document not in self._files:
            raise InputError(place, f"there is no {document}.tab in {self._reading.token_tables}.")
        if self._table[0] != document:
            self._table = (document, _read_table(self._files[document]))
        table = self._table[1]
        if unknown := [token_id for token_id in ids if token_id not in table]:
            raise InputError(place, f"the token {shown(unknown[0])} is not in {self._files[document]}.")
        tokens = sorted(table[token_id] for token_id in ids)
        between = [(a.end, b.start) for a, b in pairwise(tokens) if b.number == a.number + 1]
        return [(token.start, token.end) for token in tokens] + between


def character_spans(column: str, trigger: str, place: str) -> Spans:
    spans = []
    for piece in column.split(";"):
        if not (found := _OFFSETS.fullmatch(piece)):
            raise InputError(place, f"the span {shown(column)} is not start,end. {_TOKEN_ADVICE}")
        spans.append((int(found[1]), int(found[2])))
    if any(start > end for start, end in spans):
        raise InputError(place, f"the span {shown(column)} ends before it starts.")
    if any(first[1] > second[0] for first, second in pairwise(sorted(spans))):
        raise InputError(place, f"the pieces of the span {shown(column)} overlap.")
    if sum(end - start for start, end in spans) == 1 and len(trigger.split()) > 1:
        raise InputError(place, f"the span {shown(column)} is one character, not {shown(trigger)}. {_TOKEN_ADVICE}")
    return spans


def _read_table(file: File) -> dict[str, _Token]:
    """Columns: id, token, start, end (exclusive). The first line may be a header."""
    table = {}
    for number, (place, line) in enumerate(read_lines(file)):
        columns = require_utf8(line, place).strip().split("\t")
        if len(columns) >= 4 and (found := _OFFSETS.fullmatch(f"{columns[2]},{columns[3]}")):
            table[columns[0].strip()] = _Token(number, int(found[1]), int(found[2]))
        elif number:
            raise InputError(place, "expected four tab-separated columns: id, token, start and end.")
    return table
