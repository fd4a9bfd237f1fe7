"""The Chinese Emergency Corpus: inline XML, with a <Denoter> around each trigger."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ..records import Document, Nugget
from .reading import Reading, folder_name
from .safe_xml import attribute, child, parse_xml, place_of
from .triggers import Mention, check_triggers

_SPACE = re.compile(r"\s+")


def read(path: Path, reading: Reading) -> Iterator[Document]:
    for file in reading.find_files(path, ".xml"):
        root = parse_xml(file)
        text, mentions = _flatten(child(root, "Content"))
        # Titles tell of events but are not annotated, so they stay out of the text.
        extra = {"title": _without_indentation(root.findtext("Title")), "topic": folder_name(file)}
        yield Document(Path(file.name).stem, text, check_triggers(text, mentions, reading.report), extra)


def _flatten(content: Element) -> tuple[str, list[Mention]]:
    """The text, one paragraph a line, and its triggers."""
    parts: list[str] = []
    mentions = []
    length = 0
    pending: list[Element | str] = [content]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            parts.append(item)
            length += len(item)
        elif item.tag == "Denoter":
            trigger = "".join(map(_without_indentation, item.itertext()))
            mentions.append(
                Mention(Nugget(length, length + len(trigger), attribute(item, "type")), None, place_of(item))
            )
            pending.append(trigger)
        else:
            for inner in reversed(item):
                ends_line = item is content and inner.tag == "Paragraph"
                pending += [_without_indentation(inner.tail), "\n" if ends_line else "", inner]
            pending.append(_without_indentation(item.text))
    return "".join(parts).rstrip("\n"), mentions


def _without_indentation(text: str | None) -> str:
    return _SPACE.sub(lambda space: "" if "\n" in space[0] else space[0], text or "")
