"""brat stand-off: ID.ann beside ID.txt."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from ..errors import InputError, shown
from ..records import Document, Nugget
from .labels import linked_groups, linked_mentions, read_realis, read_tac_type, write_tac_labels
from .output import Writing, note_extra_keys, with_unique_names
from .reading import File, Reading, read_lines, require_utf8, without_suffix
from .report import Report
from .standoff import SourceFolder, on_source, without_text
from .triggers import Mention, spans_of, with_spans

SUFFIXES = (".ann",)

_TEXT_BOUND = re.compile(r"(\S+) +(\d{1,15} +\d{1,15}(?: *; *\d{1,15} +\d{1,15})*) *(?:\t(.*))?")
_SPACE = re.compile(r"\s")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_UNSAFE_IN_FILE_NAME = re.compile(r'[\x00-\x1f/\\:*?"<>|%]|^\.|\.(?=(?:cmp|mp)$)', re.IGNORECASE)


class _Annotations(NamedTuple):
    file: File
    events: dict[str, Mention]
    links: list[tuple[str, str]]


def read(path: Path, reading: Reading) -> Iterator[Document]:
    parsed = [_read_annotations(file, reading.report) for file in reading.find_files(path, *SUFFIXES)]
    # A collection with no link at all was not annotated for coreference.
    has_coreference = any(annotations.links for annotations in parsed)
    texts = SourceFolder(path, reading)
    for file, events, links in parsed:
        stem = without_suffix(file.name, (*SUFFIXES, ".cmp.ann", ".mp.ann"))
        mentions = list(events.values())
        if has_coreference:
            mentions = linked_mentions(mentions, _closure(list(events), links))
        if reading.needs_text or stem in texts:
            document = on_source(unquote(stem), texts.best_text(stem, mentions, file), mentions, reading)
            document.nuggets = [_joined_at_line_breaks(nugget, document.text) for nugget in document.nuggets]
            yield document
        else:
            yield without_text(unquote(stem), mentions, reading)


def write(documents: Iterable[Document], folder: Path, writing: Writing) -> None:
    for name, document in with_unique_names(documents):
        note_extra_keys(document, name, writing.report)
        scores = sum(nugget.score is not None for nugget in document.nuggets)
        writing.report.notes.add("score left out", f"document {name}", scores)
        stem = _UNSAFE_IN_FILE_NAME.sub(lambda found: "%2E" if found[0] == "." else quote(found[0], safe=""), name)
        # Readers drop one byte-order mark, so a text that begins with that character needs another.
        text = "\ufeff" * document.text.startswith("\ufeff") + document.text
        lines = "".join(f"{line}\n" for line in _write_annotations(name, document, writing.report))
        for suffix, content in ((".txt", text), (".ann", lines)):
            try:
                with (folder / f"{stem}{suffix}").open("x", encoding="utf-8", newline="") as file:
                    file.write(content)
            except OSError as error:
                raise InputError(f"document {shown(name)}", f"its file cannot be written: {error.strerror}.") from None


def _write_annotations(name: str, document: Document, report: Report) -> Iterator[str]:
    text = document.text
    for number, nugget in enumerate(document.nuggets, 1):
        label, realis = write_tac_labels(nugget, _SPACE, f"document {name}", report)
        # A span in brat cannot cross a line break.
        spans = [line.span() for span in spans_of(nugget) for line in _LINE.finditer(text, *span)] or [nugget[:2]]
        offsets = ";".join(f"{start} {end}" for start, end in spans)
        yield f"T{number}\t{label} {offsets}\t" + " ".join(text[start:end].strip() for start, end in spans)
        yield f"E{number}\t{label}:T{number}"
        if realis:
            yield f"A{number}\tRealis E{number} {realis}"
    links = (link for members in linked_groups(document.nuggets) for link in pairwise(members))
    for number, (first, second) in enumerate(links, 1):
        yield f"R{number}\tCoreference Arg1:E{first + 1} Arg2:E{second + 1}"


def _read_annotations(file: File, report: Report) -> _Annotations:
    lines: dict[str, list[tuple[str, str, str]]] = {kind: [] for kind in "TEAMR*N#"}
    seen: set[str] = set()
    for place, line in read_lines(file):
        line_id, *rest = require_utf8(line, place).split(maxsplit=1)
        if line_id[0] not in lines or not rest:
            raise InputError(place, f"{shown(line)} is not a brat annotation.")
        if line_id[0] in "TE" and line_id in seen:
            raise InputError(place, f"the id {shown(line_id)} is used twice.")
        seen.add(line_id)
        lines[line_id[0]].append((place, line_id, rest[0]))
    spans = {line_id: _read_span(body, place) for place, line_id, body in lines["T"]}
    events, triggers = {}, set()
    for place, line_id, body in lines["E"]:
        head, *arguments = body.split()
        label, _, trigger = head.rpartition(":")
        if not label or trigger not in spans:
            raise InputError(place, f"{shown(head)} is not a type and the id of a T line, such as Attack:T1.")
        events[line_id] = spans[trigger]._replace(nugget=spans[trigger].nugget._replace(type=read_tac_type(label)))
        triggers.add(trigger)
        report.notes.add("event argument left out", place, len(arguments))
    for span_id in [span_id for span_id in spans if span_id not in triggers]:
        report.notes.add("span with no event (E) line left out", spans[span_id].place)
    for place, _, body in lines["A"] + lines["M"]:
        _set_attribute(body.split(), events, place, report)
    links = [link for place, _, body in lines["R"] + lines["*"] for link in _links(body.split(), events, place, report)]
    for place, _, _ in lines["N"] + lines["#"]:
        report.notes.add("note or normalisation left out", place)
    return _Annotations(file, events, links)


def _read_span(body: str, place: str) -> Mention:
    if not (found := _TEXT_BOUND.fullmatch(body)):
        raise InputError(place, f"expected a type, start and end, then a tab and the text, not {shown(body)}.")
    spans = [(int(start), int(end)) for start, end in map(str.split, found[2].split(";"))]
    if any(start > end for start, end in spans):
        raise InputError(place, f"the span {shown(found[2])} ends before it starts.")
    return Mention(with_spans(Nugget(0, 0, found[1]), spans), (found[3] or "").strip() or None, place)


def _set_attribute(words: list[str], events: dict[str, Mention], place: str, report: Report) -> None:
    if words[0].lower() != "realis":
        report.notes.add("attribute other than Realis left out", place)
    elif len(words) != 3 or words[1] not in events:
        raise InputError(place, "expected Realis, the id of an event (E) line and a value.")
    else:
        mention = events[words[1]]
        events[words[1]] = mention._replace(nugget=mention.nugget._replace(realis=read_realis(words[2])))


def _links(words: list[str], events: dict[str, Mention], place: str, report: Report) -> list[tuple[str, str]]:
    members = [word.rpartition(":")[2] for word in words[1:]]
    if words[0].lower() != "coreference" or not all(member.startswith("E") for member in members):
        report.notes.add("relation other than event coreference left out", place)
        return []
    if unknown := [member for member in members if member not in events]:
        raise InputError(place, f"there is no event {shown(unknown[0])}.")
    return list(pairwise(members))


def _closure(ids: list[str], links: list[tuple[str, str]]) -> list[str]:
    """For each id, one id that stands for all those that it is linked to, however indirectly."""
    groups = {event: [event] for event in ids}
    for link in links:
        smaller, larger = sorted((groups[event] for event in link), key=len)
        if smaller is not larger:
            larger += smaller
            groups |= dict.fromkeys(smaller, larger)
    return [groups[event][0] for event in ids]


def _joined_at_line_breaks(nugget: Nugget, text: str) -> Nugget:
    gaps = [(first[1], second[0]) for first, second in pairwise(nugget.pieces)]
    breaks = [(start, end) for start, end in gaps if text[start:end].isspace() and {"\r", "\n"} & set(text[start:end])]
    return with_spans(nugget, [*spans_of(nugget), *breaks])
