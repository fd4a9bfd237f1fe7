"""The token-based XML of the CAT annotation tool, in which ECB+ and MEANTIME are written."""

import re
from collections.abc import Callable, Container
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ..records import Document, Nugget

UNTYPED = "Event"
COREFERENCE = {"INTRA_DOC_COREF", "CROSS_DOC_COREF", "REFERS_TO"}
NO_SPACE_BEFORE = re.compile(r"[,.;:!?%)\]]|['’](s|re|ve|ll|d|m)|n['’]t")
NO_SPACE_AFTER = {"(", "[", "$"}

Offsets = tuple[int, int]


def read_cat_file(
    path: Path,
    *,
    sentences: Container[int],
    is_event: Callable[[Element], bool],
    realis: Callable[[Element], str | None] = lambda _: None,
) -> Document:
    """The given sentences, a paragraph each, with their events. All events get the type "Event"."""
    try:
        root = ElementTree.parse(path).getroot()
        if root.find("Markables") is None:
            raise ValueError("there is no <Markables> element")
        text, offsets = _join_tokens([t for t in root.findall("token") if int(t.attrib["sentence"]) in sentences])
        hoppers = _hoppers(root)
        nuggets = []
        for event in filter(is_event, root.findall("Markables/*")):
            anchors = [anchor.attrib["t_id"] for anchor in event.findall("token_anchor")]
            pieces = _merge(sorted(offsets[anchor] for anchor in anchors if anchor in offsets), text)
            if pieces:
                hopper = hoppers.get(event.attrib["m_id"], f"m{event.attrib['m_id']}")
                parts = tuple(pieces) if len(pieces) > 1 else ()
                nuggets.append(Nugget(pieces[0][0], pieces[-1][1], UNTYPED, realis(event), hopper, pieces=parts))
    except KeyError as error:
        raise ValueError(f"{path}: an element lacks the attribute {error}.") from None
    except (ElementTree.ParseError, ValueError) as error:
        raise ValueError(f"{path}: not a CAT file: {error}.") from None
    return Document(path.stem, text, sorted(nuggets, key=lambda nugget: (nugget.start, nugget.end)))


def _join_tokens(tokens: list[Element]) -> tuple[str, dict[str, Offsets]]:
    """The files keep no whitespace, so put it where print would have it."""
    parts: list[str] = []
    offsets = {}
    length, sentence = 0, None
    for token in tokens:
        word = (token.text or "").strip()
        if not word:
            continue
        if token.attrib["sentence"] != sentence:
            gap = "\n\n" if parts else ""
        else:
            gap = "" if NO_SPACE_BEFORE.fullmatch(word) or parts[-1] in NO_SPACE_AFTER else " "
        parts += [gap, word]
        length += len(gap) + len(word)
        offsets[token.attrib["t_id"]] = (length - len(word), length)
        sentence = token.attrib["sentence"]
    return "".join(parts), offsets


def _hoppers(root: Element) -> dict[str, str]:
    """Each mention's hopper. A mention that refers to several events goes with the first."""
    hoppers: dict[str, str] = {}
    for number, relation in enumerate(root.findall("Relations/*")):
        if relation.tag in COREFERENCE:
            for source in relation.findall("source"):
                hoppers.setdefault(source.attrib["m_id"], f"h{number}")
    return hoppers


def _merge(words: list[Offsets], text: str) -> list[Offsets]:
    pieces: list[Offsets] = []
    for start, end in words:
        if pieces and not text[pieces[-1][1] : start].strip():
            start = pieces.pop()[0]
        pieces.append((start, end))
    return pieces
