"""Write annotated documents to standard output: as a table to read, or in a file format for a pipe."""

import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from unicodedata import category, east_asian_width

from ..formats.jsonl import to_line
from ..formats.output import Writing
from ..formats.registry import WRITERS
from ..formats.triggers import trigger_text
from ..records import Document, Nugget

_HEADINGS = ("trigger", "type", "realis", "hopper", "score", "context")
_CONTEXT = 24


def print_documents(documents: Iterable[Document], format: str | None, writing: Writing) -> None:
    if format is None:
        for number, document in enumerate(documents):
            table = "\n" * bool(number) + _table(document)
            encoding = sys.stdout.encoding or "utf-8"
            sys.stdout.write(table.encode(encoding, "backslashreplace").decode(encoding))
    elif format == "jsonl":
        sys.stdout.buffer.writelines(to_line(document).encode() for document in documents)
    else:
        with TemporaryDirectory() as folder:
            WRITERS[format](documents, Path(folder, "output"), writing)
            with Path(folder, "output").open("rb") as written:
                shutil.copyfileobj(written, sys.stdout.buffer)
    sys.stdout.flush()


def _table(document: Document) -> str:
    name = _inert(document.id or "")
    if not document.nuggets:
        return f"{name}: no events\n"
    hoppers = {key: f"h{n}" for n, key in enumerate(dict.fromkeys(n.hopper for n in document.nuggets if n.hopper), 1)}
    rows = [_HEADINGS] + [
        (
            _inert(trigger_text(document.text, nugget)),
            _inert(nugget.type),
            _inert(nugget.realis or "-"),
            hoppers.get(nugget.hopper or "", "-"),
            "-" if nugget.score is None else f"{nugget.score:.2f}",
            _inert(_context(document.text, nugget)),
        )
        for nugget in document.nuggets
    ]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    lines = ("".join(f"  {c}{' ' * (w - _width(c))}" for c, w in zip(row, widths, strict=True)) for row in rows)
    return f"{name}\n" + "".join(f"{line.rstrip()}\n" for line in lines)


def _context(text: str, nugget: Nugget) -> str:
    """The trigger in brackets, between its neighbours. A word that the window would cut is left out."""
    before = text[max(0, nugget.start - _CONTEXT) : nugget.start]
    after = text[nugget.end : nugget.end + _CONTEXT]
    if nugget.start > _CONTEXT and " " in before:
        before = before[before.index(" ") :]
    if nugget.end + _CONTEXT < len(text) and " " in after:
        after = after[: after.rindex(" ")]
    return " ".join(f"{before}[{trigger_text(text, nugget)}]{after}".split())


def _inert(text: str) -> str:
    """A document must not be able to send commands to the terminal."""
    if text.isprintable():
        return text
    return "".join(ascii(c)[1:-1] if category(c) == "Cc" or "\u202a" <= c <= "\u202e" else c for c in text)


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(2 if east_asian_width(c) in "WF" else 1 for c in text)
