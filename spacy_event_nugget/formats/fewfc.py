"""FewFC: one Chinese sentence a line. Events that differ only in their arguments are separate nuggets."""

from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError
from ..records import Document, Nugget
from .json_values import offset_pair, optional, parse_json, required
from .reading import Reading, read_lines
from .triggers import Mention, check_triggers


def read(path: Path, reading: Reading) -> Iterator[Document]:
    for file in reading.find_files(path, ".json", ".jsonl"):
        for place, line in read_lines(file):
            record = parse_json(line, place)
            text = required(record, "content", str, place)
            mentions = [_read_event(event, place) for event in required(record, "events", list, place)]
            yield Document(optional(record, "id", str, place), text, check_triggers(text, mentions, reading.report))


def _read_event(event: object, place: str) -> Mention:
    parts = required(event, "mentions", list, place)
    triggers = [part for part in parts if required(part, "role", str, place) == "trigger"]
    if len(triggers) != 1:
        raise InputError(place, f"an event has {len(triggers)} triggers, not one.")
    start, end = offset_pair(triggers[0].get("span"), '"span"', place)
    nugget = Nugget(start, end, required(event, "type", str, place))
    return Mention(nugget, required(triggers[0], "word", str, place), place)
