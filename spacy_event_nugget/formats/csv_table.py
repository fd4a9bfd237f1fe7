"""A table with one row a nugget, for spreadsheets."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path

from ..records import Document
from .output import Writing, name_of, note_extra_keys
from .sentences import Sentences
from .spacy_docs import language_class
from .triggers import trigger_text

COLUMNS = ("document", "start", "end", "trigger", "type", "realis", "hopper", "score", "sentence")

# Spreadsheets in many countries begin a new cell at a semicolon, even in a file with commas.
_FORMULA_START = re.compile(r"""^(?=[\t\r\n]|\s*[-=+@－＝＋＠])|(?<=[;\t\r\n])(?="*[-=+@－＝＋＠])""")


def write(documents: Iterable[Document], path: Path, writing: Writing) -> None:
    abbreviations = language_class(writing.lang).Defaults.tokenizer_exceptions
    # Excel reads a file as UTF-8 only if it has a byte-order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow(COLUMNS)
        for position, document in enumerate(documents, 1):
            name = name_of(document, position)
            note_extra_keys(document, name, writing.report)
            if not document.nuggets:
                writing.report.notes.add("document with no nuggets, and so no row", f"document {name}")
                continue
            sentences = Sentences(document.text, abbreviations)
            for n in document.nuggets:
                trigger = trigger_text(document.text, n)
                row = (name, n.start, n.end, trigger, n.type, n.realis, n.hopper, n.score, sentences.around(n))
                table.writerow(_FORMULA_START.sub("'", cell) if isinstance(cell, str) else cell for cell in row)
