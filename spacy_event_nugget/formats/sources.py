"""Text files, and TAC source documents with their markup.

Markup is replaced by as many spaces, so an offset means the same in the clean text and in the file.
"""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError
from ..records import Document
from .reading import File, Reading, read_text, without_suffix

SUFFIXES = (".txt", ".cmp.txt", ".mp.txt", ".xml", ".mpdf.xml", ".sgm")

_TAC_TAG = re.compile(r"<(?:doc|post|quote)(?:\s[^<>]*)?>|</(?:doc|post|quote)>", re.IGNORECASE)
_TAG = re.compile(r"<(?:/?[A-Za-z]|[!?])[^<>]*>")
_HEADER_FIELD = re.compile(r"<(docid|docno|doctype|date_?time|endtime|author)(?:\s[^<>]*)?>[^<>]*</\1>", re.IGNORECASE)
_QUOTE_EDGE = re.compile(r"<quote(?:\s[^<>]*)?(?<!/)>|</quote>|</post>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")
_NOT_A_LINE_END = re.compile(r"[^\n]")


def read(path: Path, reading: Reading) -> Iterator[Document]:
    """One document a file, with no nuggets."""
    for file in reading.find_files(path, *SUFFIXES):
        try:
            document = read_source(file, mask_quotes=reading.mask_quotes)
        except InputError as error:
            reading.fail(error)
        else:
            yield document


def read_source(file: File, *, mask_quotes: bool = False) -> Document:
    text = read_text(file)
    is_marked_up = file.name.lower().endswith((".xml", ".sgm")) or has_markup(text)
    return Document(source_id(file), clean(text, mask_quotes=mask_quotes) if is_marked_up else text)


def source_id(file: File) -> str:
    return without_suffix(file.name, SUFFIXES)


def has_markup(text: str) -> bool:
    """Whether this is a TAC source, or a fragment of one. Other text may use < and & as it likes."""
    return _TAC_TAG.search(text) is not None


def clean(source: str, *, mask_quotes: bool = False) -> str:
    text = _without_quotes(source) if mask_quotes else source
    for markup in (_HEADER_FIELD, _TAG):
        text = markup.sub(lambda found: _blanked(found[0]), text)
    return _ENTITY.sub(_decoded, text)


def _blanked(text: str) -> str:
    return _NOT_A_LINE_END.sub(" ", text)


def _decoded(entity: re.Match[str]) -> str:
    """The padding goes on the side away from the word: `&quot;no&quot;` keeps its quotes next to `no`."""
    opens_word = entity.start() == 0 or entity.string[entity.start() - 1].isspace()
    character = html.unescape(entity[0])
    return character.rjust(len(entity[0])) if opens_word else character.ljust(len(entity[0]))


def _without_quotes(source: str) -> str:
    """Quotes nest. One that is never closed ends with its post."""
    parts, depth, done = [], 0, 0
    for edge in _QUOTE_EDGE.finditer(source):
        part = source[done : edge.end()]
        parts.append(_blanked(part) if depth else part)
        done = edge.end()
        depth = {"</quote>": max(0, depth - 1), "</post>": 0}.get(edge[0].lower(), depth + 1)
    return "".join([*parts, _blanked(source[done:]) if depth else source[done:]])
