"""ECB+ (Cybulska and Vossen, 2014): untyped events, with their coreference inside each document."""

import csv
from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError
from ..records import Document
from .cat_xml import read_cat_file
from .reading import Reading, read_lines, require_utf8


def read(path: Path, validated_sentences: Path, reading: Reading) -> Iterator[Document]:
    """The documents in a folder or archive, cut down to their validated sentences: only those are fully annotated.

    Each document's topic number is in `extra["topic"]`.
    """
    files = {file.name.lower(): file for file in reading.find_files(path, ".xml")}
    for (topic, name), sentences in _read_validated(validated_sentences).items():
        if (file := files.get(f"{topic}_{name}.xml")) is None:
            raise InputError(path, f"it holds no {topic}_{name}.xml, which {validated_sentences} lists.")
        document = read_cat_file(
            file, reading, sentences=sentences, is_event=lambda tag: tag.tag.startswith(("ACTION_", "NEG_ACTION_"))
        )
        document.extra["topic"] = topic
        yield document


def _read_validated(path: Path) -> dict[tuple[int, str], set[int]]:
    validated: dict[tuple[int, str], set[int]] = {}
    for place, line in read_lines(path):
        cells = [cell.strip().lower() for cell in next(csv.reader([require_utf8(line, place)]))]
        if not any(cells) or (cells[0] == "topic" and not validated):
            continue
        if len(cells) != 3 or not (cells[0].isdecimal() and cells[2].isdecimal()):
            raise InputError(place, "expected a topic, a file and a sentence number, separated by commas.")
        validated.setdefault((int(cells[0]), cells[1]), set()).add(int(cells[2]))
    if not validated:
        raise InputError(path, "it lists no sentences.")
    return validated
