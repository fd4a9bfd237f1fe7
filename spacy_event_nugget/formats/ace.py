"""ACE 2005: ID.apf.xml and ID.sgm. Its offsets skip tags; ours count them, as for every other source."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ..records import Document, Nugget
from .labels import join_type
from .reading import Reading, folder_name, without_suffix
from .safe_xml import attribute, child, offset_attribute, parse_xml, place_of
from .standoff import SourceFolder, checked_document, without_markup
from .triggers import Mention, in_text_order

SUFFIXES = (".apf.xml",)

_TAG = re.compile(r"<[^<>]*>")


def read(path: Path, reading: Reading) -> Iterator[Document]:
    found = reading.find_files(path, *SUFFIXES)
    # The release keeps each pass of annotation in a folder of its own, and this one is the last.
    files = [file for file in found if folder_name(file) == "timex2norm"] or found
    reading.report.notes.add("file outside the timex2norm folders left out", path, len(found) - len(files))
    texts = SourceFolder(path, reading)
    for file in files:
        element = child(parse_xml(file), "document")
        stem = without_suffix(file.name, SUFFIXES)
        name = element.get("DOCID") or stem
        mentions = [m for number, event in enumerate(element.iter("event"), 1) for m in _read_event(event, number)]
        source = texts.best_text(stem if stem in texts else name, mentions, file, _without_tags)
        untagged = checked_document(name, source._replace(text=_without_tags(source.text)), mentions, reading)
        document = Document(name, source.text, in_text_order(_counting_tags(untagged.nuggets, source.text)))
        # ACE keeps a quote's words inside its tag, so there is nothing to mask.
        yield without_markup(document, reading, mask_quotes=False)


def _read_event(event: Element, number: int) -> Iterator[Mention]:
    label = join_type(attribute(event, "TYPE"), event.get("SUBTYPE"))
    for mention in event.iter("event_mention"):
        anchor = child(mention, "anchor/charseq")
        start, end = offset_attribute(anchor, "START"), offset_attribute(anchor, "END") + 1
        yield Mention(Nugget(start, end, label, _realis(event), f"h{number}"), anchor.text, place_of(anchor))


def _realis(event: Element) -> str | None:
    """ACE has no realis, but has the attributes that Rich ERE's definition turns on."""
    values = [event.get(name, "").lower() for name in ("GENERICITY", "MODALITY", "POLARITY", "TENSE")]
    genericity, modality, polarity, tense = values
    if not all(values):
        return None
    if genericity == "generic":
        return "Generic"
    return "Actual" if (modality, polarity) == ("asserted", "positive") and tense != "future" else "Other"


def _without_tags(source: str) -> str:
    return _TAG.sub("", source)


def _counting_tags(nuggets: list[Nugget], source: str) -> list[Nugget]:
    tag_offsets, skipped = [], [0]
    for tag in _TAG.finditer(source):
        tag_offsets.append(tag.start() - skipped[-1])
        skipped.append(skipped[-1] + len(tag[0]))

    def in_source(offset: int) -> int:
        return offset + skipped[bisect_right(tag_offsets, offset)]

    return [nugget._replace(start=in_source(nugget.start), end=in_source(nugget.end - 1) + 1) for nugget in nuggets]
