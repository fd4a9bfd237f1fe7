"""TBF, the format of the TAC KBP event nugget evaluations."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError, shown
from ..records import Document, Nugget
from .labels import linked_groups, linked_mentions, read_realis, read_tac_type, write_tac_labels
from .output import Writing, note_extra_keys, with_unique_names
from .reading import File, Reading, read_lines, require_utf8
from .report import Report
from .standoff import SourceFolder, on_source, without_text
from .tbf_spans import SpanReader
from .triggers import Mention, spans_of, trigger_text, with_spans

SUFFIXES = (".tbf",)

_BEGIN, _END, _CLUSTER = "#BeginOfDocument", "#EndOfDocument", "@Coreference"
_COLUMN_BREAKS = re.compile(r"[\t\r\n]")


@dataclass
class _Block:
    name: str
    file: File
    place: str
    ids: list[str] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    clusters: list[tuple[str, list[str]]] = field(default_factory=list)  # place and mention ids


def read(path: Path, reading: Reading) -> Iterator[Document]:
    spans = SpanReader(reading)
    blocks: dict[str, _Block] = {}
    for file in reading.find_files(path, *SUFFIXES):
        for block in _read_blocks(file, spans, reading.report):
            if blocks.setdefault(block.name, block) is not block:
                raise InputError(block.place, f"document {shown(block.name)} was begun at {blocks[block.name].place}.")
    # A file with no cluster at all comes from a task without coreference, and does not say that nothing corefers.
    has_coreference = any(block.clusters for block in blocks.values())
    texts = SourceFolder(path, reading) if reading.needs_text else None
    for name, block in blocks.items():
        mentions = _linked(block, reading.report) if has_coreference else block.mentions
        if texts is None:
            yield without_text(name, mentions, reading)
        else:
            yield on_source(name, texts.best_text(name, mentions, block.file), mentions, reading)


def write(documents: Iterable[Document], path: Path, writing: Writing) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for name, document in with_unique_names(documents):
            if name != name.strip() or _COLUMN_BREAKS.search(name):
                raise InputError(f"document {shown(name)}", "a TBF id cannot have a tab, line break or outer space.")
            note_extra_keys(document, name, writing.report)
            file.writelines(f"{line}\n" for line in _write_block(name, document, writing.report))


def _write_block(name: str, document: Document, report: Report) -> Iterator[str]:
    yield f"{_BEGIN} {name}"
    for number, nugget in enumerate(document.nuggets, 1):
        label, realis = write_tac_labels(nugget, _COLUMN_BREAKS, f"document {name}", report)
        span = ";".join(f"{start},{end}" for start, end in spans_of(nugget))
        columns = ["event_nugget", name, f"E{number}", span, trigger_text(document.text, nugget), label]
        yield "\t".join([*columns, realis or "NOT_ANNOTATED", *([] if nugget.score is None else [str(nugget.score)])])
    for number, members in enumerate(linked_groups(document.nuggets), 1):
        yield f"{_CLUSTER}\tR{number}\t" + ",".join(f"E{index + 1}" for index in members)
    yield _END


def _read_blocks(file: File, spans: SpanReader, report: Report) -> Iterator[_Block]:
    block = None
    for place, whole_line in read_lines(file):
        line = require_utf8(whole_line, place).strip()
        marker = line.split(maxsplit=1)[0].lower()
        if marker == _BEGIN.lower():
            if block:
                raise InputError(place, f"document {shown(block.name)} has no {_END} before this line.")
            block = _Block(line[len(_BEGIN) :].strip(), file, place)
            if not block.name:
                raise InputError(place, f"{_BEGIN} has no document id.")
        elif marker.startswith("#") and marker != _END.lower():
            continue
        elif block is None:
            raise InputError(place, f"{shown(line)} is outside any document. One begins with '{_BEGIN} ID'.")
        elif marker == _END.lower():
            yield block
            block = None
        elif marker == _CLUSTER.lower():
            if len(columns := line.split("\t")) != 3:
                raise InputError(place, f"a {_CLUSTER} line has 3 tab-separated columns. This has {len(columns)}.")
            block.clusters.append((place, [member.strip() for member in columns[2].split(",")]))
        elif marker.startswith("@"):
            report.notes.add("relation other than coreference left out", place)
        else:
            _add_mention(block, line.split("\t"), spans, place)
    if block:
        raise InputError(block.place, f"document {shown(block.name)} has no {_END}. The file may be cut short.")


def _add_mention(block: _Block, columns: list[str], spans: SpanReader, place: str) -> None:
    if len(columns) < 7:
        raise InputError(place, f"a mention line has at least 7 tab-separated columns. This has {len(columns)}.")
    mention_id, span, trigger, label, realis, *confidences = (column.strip() for column in columns[2:])
    if not label:
        raise InputError(place, "the type column is empty.")
    nugget = Nugget(0, 0, read_tac_type(label), read_realis(realis), score=_confidence(confidences))
    block.ids.append(mention_id)
    block.mentions.append(
        Mention(with_spans(nugget, spans.read(span, trigger, block.name, place)), trigger or None, place)
    )


def _confidence(columns: list[str]) -> float | None:
    """These columns are optional and free, so one that holds no number is not an error."""
    try:
        value = float(columns[0])
    except (IndexError, ValueError):
        return None
    return value if math.isfinite(value) else None


def _linked(block: _Block, report: Report) -> list[Mention]:
    uses = Counter(block.ids)
    cluster_of: dict[str, str] = {}
    for place, members in block.clusters:
        for member in members:
            if not uses[member]:
                report.notes.add("cluster member that is not a mention left out", f"{place}, {shown(member)}")
            elif uses[member] > 1:
                raise InputError(place, f"{uses[member]} mentions of this document have the id {shown(member)}.")
            elif cluster_of.setdefault(member, place) != place:
                raise InputError(place, f"the mention {shown(member)} is also in the cluster at {cluster_of[member]}.")
    clusters = [cluster_of.get(mention_id, index) for index, mention_id in enumerate(block.ids)]
    return linked_mentions(block.mentions, clusters)
