"""The token-based XML of the CAT annotation tool, in which ECB+ and MEANTIME are written."""

import re
from collections.abc import Callable, Container, Iterator
from pathlib import PurePath
from xml.etree.ElementTree import Element

from ..records import Document, Nugget
from .labels import with_hoppers
from .reading import File, Reading
from .safe_xml import attribute, child, offset_attribute, parse_xml

UNTYPED = "Event"
COREFERENCE = {"INTRA_DOC_COREF", "CROSS_DOC_COREF", "REFERS_TO"}
NO_SPACE_BEFORE = re.compile(r"[-,.;:!?%)\]”’]|''|['’](s|re|ve|ll|d|m)|n['’]t")
NO_SPACE_AFTER = {"-", "(", "[", "$", "“", "``"}

Offsets = tuple[int, int]


def read_cat_file(
    file: File,
    reading: Reading,
    *,
    sentences: Container[int],
    is_event: Callable[[Element], bool],
    realis: Callable[[Element], str | None] = lambda _: None,
) -> Document:
    """The given sentences, a paragraph each, with their events. All events get the type "Event"."""
    root = parse_xml(file)
    text, offsets = _join_tokens([t for t in root.findall("token") if offset_attribute(t, "sentence") in sentences])
    relations = _coreference(root)
    found = []
    for event in filter(is_event, child(root, "Markables")):
        anchors = [attribute(anchor, "t_id") for anchor in event.findall("token_anchor")]
        pieces = _merge(sorted(offsets[anchor] for anchor in anchors if anchor in offsets), text)
        if pieces:
            parts = tuple(pieces) if len(pieces) > 1 else ()
            nugget = Nugget(pieces[0][0], pieces[-1][1], UNTYPED, realis(event), pieces=parts)
            found.append((nugget, relations.get(attribute(event, "m_id"), event)))
    found.sort(key=lambda pair: (pair[0].start, pair[0].end))
    reading.report.nuggets += len(found)
    return Document(PurePath(file.name).stem, text, with_hoppers([n for n, _ in found], [key for _, key in found]))


def _words(tokens: list[Element]) -> Iterator[tuple[Element, str]]:
    return ((token, word) for token in tokens if (word := (token.text or "").strip()))


def _join_tokens(tokens: list[Element]) -> tuple[str, dict[str, Offsets]]:
    """The files keep no whitespace, so put it where print would have it."""
    parts: list[str] = []
    offsets = {}
    length, sentence = 0, None
    for token, word in _words(tokens):
        if token.get("sentence") != sentence:
            gap = "\n\n" if parts else ""
        else:
            clitic = parts[-1] == "’" and word == "s"
            gap = "" if clitic or NO_SPACE_BEFORE.fullmatch(word) or parts[-1] in NO_SPACE_AFTER else " "
        parts += [gap, word]
        length += len(gap) + len(word)
        offsets[attribute(token, "t_id")] = (length - len(word), length)
        sentence = token.get("sentence")
    return "".join(parts), offsets


def _coreference(root: Element) -> dict[str, Element]:
    """The relation that holds each mention. A mention that refers to several events goes with the first."""
    relations: dict[str, Element] = {}
    for relation in root.findall("Relations/*"):
        if relation.tag in COREFERENCE:
            for source in relation.findall("source"):
                relations.setdefault(attribute(source, "m_id"), relation)
    return relations


def _merge(words: list[Offsets], text: str) -> list[Offsets]:
    pieces: list[Offsets] = []
    for start, end in words:
        if pieces and not text[pieces[-1][1] : start].strip():
            start = pieces.pop()[0]
        pieces.append((start, end))
    return pieces
