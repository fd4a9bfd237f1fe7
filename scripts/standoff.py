"""Labels that are kept apart from their text, as offsets with a checksum."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import srsly

from spacy_event_nugget.records import Document, Nugget


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def join_texts(rows: Iterable[Any], texts: Mapping[str, str]) -> Iterator[Document]:
    """Put stand-off rows back on their text. A row's nuggets are [start, end, type, realis, hopper, score?]."""
    for row in rows:
        text = texts[row["source"]][row["start"] : row["end"]]
        if checksum(text) != row["sha256"]:
            raise ValueError(f"The text of {row['source']} is not the one that was labelled.")
        nuggets = [
            Nugget(start, end, label, realis, None if hopper is None else f"h{hopper}", *score)
            for start, end, label, realis, hopper, *score in row["nuggets"]
        ]
        yield Document(
            row["source"], text, nuggets, {"start": row["start"], "whole": len(text) == len(texts[row["source"]])}
        )


def read_scored(path: Path, texts: Mapping[str, str]) -> list[Document]:
    """A teacher's labels, with its probabilities as scores."""
    return list(join_texts(srsly.read_gzip_jsonl(path), texts))


def write_scored(path: Path, texts: Mapping[str, str], found: Iterable[Iterable[Nugget]]) -> None:
    rows = [
        {"source": name, "start": 0, "end": len(text), "sha256": checksum(text), "nuggets": [n[:6] for n in nuggets]}
        for (name, text), nuggets in zip(texts.items(), found, strict=True)
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_gzip_jsonl(path, rows)
