"""Rich ERE, and the hopper and nugget files of TAC 2015."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ..errors import InputError
from ..records import Document, Nugget
from .labels import join_type, linked_mentions, read_realis
from .reading import File, Reading, is_collection, read_bytes, without_suffix
from .safe_xml import attribute, child, offset_attribute, parse_xml, place_of
from .standoff import SourceFolder, checked_document, without_markup, without_text
from .triggers import Mention, in_text_order

SUFFIXES = (".rich_ere.xml", ".event_hoppers.xml", ".event_nuggets.xml")

# A long source is annotated in several files, such as ID_0-1500.rich_ere.xml.
_PART = re.compile(r"_[^_-]*-[^_]*$")
_NUMBERED_PART = re.compile(r"_\d+-\d+$")


class _Entry(NamedTuple):
    file: File
    id: str | None
    hopper: int | None  # its number in the file
    mention: Mention


def read(path: Path, reading: Reading) -> Iterator[Document]:
    files = [file for file in reading.find_files(path, ".xml") if not is_collection(path) or _is_annotation(file)]
    if not files:
        raise InputError(path, f"it holds no {' or '.join(SUFFIXES)} files.")
    texts = SourceFolder(path, reading)
    documents: dict[str, tuple[File, list[_Entry]]] = {}
    for file in files:
        root = parse_xml(file)
        documents.setdefault(_source_name(file, root, texts), (file, []))[1].extend(_read_entries(file, root))
    for name, (file, entries) in documents.items():
        mentions = _merged(entries, reading)
        if reading.needs_text or name in texts:
            document = checked_document(name, texts.best_text(name, mentions, file), mentions, reading)
            document = without_markup(document, reading, mask_quotes=reading.mask_quotes)
        else:
            document = without_text(name, mentions, reading)
        yield Document(name, document.text, in_text_order(document.nuggets))


def _is_annotation(file: File) -> bool:
    """Source documents end in .xml too."""
    return file.name.lower().endswith(SUFFIXES) or b"<deft_ere" in read_bytes(file)[:2000]


def _source_name(file: File, root: Element, texts: SourceFolder) -> str:
    stem = without_suffix(file.name, (*SUFFIXES, ".xml"))
    stated = root.get("doc_id") or stem
    candidates = (stated, stem, _PART.sub("", stated), _PART.sub("", stem))
    return next((name for name in candidates if name in texts), _NUMBERED_PART.sub("", stated))


def _read_entries(file: File, root: Element) -> list[_Entry]:
    hopper_of = {m: number for number, hopper in enumerate(root.iter("hopper")) for m in hopper.iter("event_mention")}
    elements = list(root.iter("event_mention"))
    if not elements and not root.tag.startswith("deft_ere") and root.find("hoppers") is None:
        raise InputError(place_of(root), f"this is not an ERE file: <{root.tag}> has no hoppers or event mentions.")
    return [_Entry(file, element.get("id"), hopper_of.get(element), _read_mention(element)) for element in elements]


def _read_mention(element: Element) -> Mention:
    trigger = child(element, "trigger")
    start = offset_attribute(trigger, "offset")
    label = join_type(attribute(element, "type"), element.get("subtype"))
    nugget = Nugget(start, start + offset_attribute(trigger, "length"), label, read_realis(element.get("realis")))
    return Mention(nugget, trigger.text, place_of(trigger))


def _merged(entries: list[_Entry], reading: Reading) -> list[Mention]:
    """TAC 2015 gives each mention in a hopper file and again in a nugget file. The hopper file's copy is kept."""
    first_files: dict[tuple[str | None, Nugget], str] = {}
    kept = []
    for entry in sorted(entries, key=lambda entry: entry.hopper is None):
        if first_files.setdefault((entry.id, entry.mention.nugget), str(entry.file)) == str(entry.file):
            kept.append(entry)
        else:
            reading.report.notes.add("mention given in two files, read once", entry.mention.place)
    if all(entry.hopper is None for entry in kept):
        return [entry.mention for entry in kept]
    clusters = [index if e.hopper is None else (str(e.file), e.hopper) for index, e in enumerate(kept)]
    return linked_mentions([entry.mention for entry in kept], clusters)
