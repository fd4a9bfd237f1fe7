"""CASIE: one JSON file an article."""

from collections.abc import Iterator
from pathlib import Path

from ..records import Document, Nugget
from .json_values import optional, parse_json, required
from .labels import join_type, read_realis
from .reading import File, Reading, folder_name, read_text
from .report import Report
from .triggers import Mention, check_triggers, in_text_order


def read(path: Path, reading: Reading) -> Iterator[Document]:
    files = reading.find_files(path, ".json")
    # A copy of the whole repository has other JSON files too.
    for file in [file for file in files if folder_name(file) == "annotation"] or files:
        yield _read_article(file, reading.report)


def _read_article(file: File, report: Report) -> Document:
    record = parse_json(read_text(file), str(file))
    text = required(record, "content", str, str(file))
    hoppers = optional(required(record, "cyberevent", dict, str(file)), "hopper", list, str(file)) or []
    mentions = []
    for number, hopper in enumerate(hoppers, 1):
        place = f"{file}, hopper {number}"
        events = required(hopper, "events", list, place)
        # "Same" marks coreference. In the corpus, every list of two or more has it, and lone events have no relation.
        corefer = len(events) == 1 or optional(hopper, "relation", str, place) == "Same"
        for index, event in enumerate(events, 1):
            mentions.append(_read_event(event, f"h{number}" if corefer else f"h{number}.{index}", place, report))
    return Document(Path(file.name).stem, text, in_text_order(check_triggers(text, mentions, report)))


def _read_event(event: object, hopper: str, place: str, report: Report) -> Mention:
    trigger = required(event, "nugget", dict, place)
    start, end = required(trigger, "startOffset", int, place), required(trigger, "endOffset", int, place)
    label = join_type(required(event, "type", str, place), required(event, "subtype", str, place))
    realis = read_realis(optional(event, "realis", str, place))
    if realis == "General":
        realis = "Generic"
        report.repaired.add('realis "General" read as "Generic"', place)
    return Mention(Nugget(start, end, label, realis, hopper), required(trigger, "text", str, place), place)
