"""ECB+ (Cybulska and Vossen, 2014): untyped events, with their coreference inside each document."""

import csv
from collections.abc import Iterator
from pathlib import Path

from ..records import Document
from .cat_xml import read_cat_file


def read_ecbplus(folder: Path, validated_sentences: Path) -> Iterator[Document]:
    """The documents under `folder`, cut down to their validated sentences, since only those are fully annotated.

    Each document's topic number is in `extra["topic"]`.
    """
    paths = {path.stem: path for path in folder.rglob("*.xml")}
    for (topic, name), sentences in _read_validated(validated_sentences).items():
        if f"{topic}_{name}" not in paths:
            raise ValueError(f"{folder}: there is no {topic}_{name}.xml, which {validated_sentences} lists.")
        document = read_cat_file(
            paths[f"{topic}_{name}"],
            sentences=sentences,
            is_event=lambda markable: markable.tag.startswith(("ACTION_", "NEG_ACTION_")),
        )
        document.extra["topic"] = topic
        yield document


def _read_validated(path: Path) -> dict[tuple[int, str], set[int]]:
    validated: dict[tuple[int, str], set[int]] = {}
    with path.open(encoding="utf-8-sig", newline="") as file:
        for line, row in enumerate(csv.reader(file), 1):
            cells = [cell.strip() for cell in row]
            if not any(cells) or (not validated and cells[0].lower() == "topic"):
                continue
            if len(cells) != 3 or not (cells[0].isdecimal() and cells[2].isdecimal()):
                raise ValueError(f"{path}, line {line}: expected a topic, a file and a sentence number, with commas.")
            validated.setdefault((int(cells[0]), cells[1]), set()).add(int(cells[2]))
    return validated
