"""A document on its way to the model, and the limits on its size."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple, TextIO

from ..errors import InputError
from ..records import Document

MAX_CHARACTERS = 1_000_000
# A JSONL line or CSV row. JSON can spend 12 characters on one, and there are other keys.
MAX_RECORD_CHARACTERS = 16_000_000
TOO_LONG = f"this document is longer than the limit of {MAX_CHARACTERS:,} characters. Split it, such as by chapter."
RECORD_TOO_LONG = f"this record is longer than the limit of {MAX_RECORD_CHARACTERS:,} characters."


class Entry(NamedTuple):
    document: Document
    place: str
    name: str  # stands in for a missing id in a table
    bytes_read: int = 0  # of all the input, up to about here


Item = Entry | InputError


class Columns(NamedTuple):
    """The CSV columns or JSONL keys that the user named."""

    text: str | None = None
    id: str | None = None


def within_limit(item: Item) -> Item:
    too_long = isinstance(item, Entry) and len(item.document.text) > MAX_CHARACTERS
    return InputError(item.place, TOO_LONG) if too_long else item


def numbered_lines(stream: TextIO) -> Iterator[tuple[int, str]]:
    """A line past the limit comes cut off just past it, and the rest is never held in memory."""
    for number in count(1):
        if not (line := stream.readline(MAX_RECORD_CHARACTERS + 1)):
            return
        yield number, line
        while len(line) > MAX_RECORD_CHARACTERS and not line.endswith(("\n", "\r")):
            line = stream.readline(MAX_RECORD_CHARACTERS + 1)
