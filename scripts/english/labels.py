"""Read the committed labels of the English model."""

import re
from collections.abc import Iterator
from pathlib import Path

import srsly

from spacy_event_nugget.records import Document, Nugget

from ..standoff import join_texts, read_scored
from .sheets import LABELS, REALIS

ASSETS = Path("assets/english")
INLINE_TRIGGER = re.compile(r"\[([^\[\]|]+)\|([^\[\]]+)\]")
INLINE_LABEL = re.compile(r"([A-Za-z-]+)(?:/([GO]))?(?:=(\S+))?")


def read_labelled(name: str, texts: dict[str, str]) -> list[Document]:
    """The passages under `labels/NAME`."""
    paths = sorted((ASSETS / "labels" / name).glob("*.jsonl"))
    return [document for path in paths for document in join_texts(srsly.read_jsonl(path), texts)]


def read_training(texts: dict[str, str]) -> list[Document]:
    """All that was read and labelled for the detector. The linker must not see `unlinked`, which has no hoppers."""
    return read_labelled("train", texts) + read_labelled("unlinked", texts)


def read_taught(name: str, texts: dict[str, str]) -> list[Document]:
    """The teacher's labels, with its probabilities as scores."""
    paths = sorted((ASSETS / "teacher").glob(f"{name}*.jsonl.gz"))
    return [document for path in paths for document in read_scored(path, texts)]


def read_written() -> list[Document]:
    """Passages that a model wrote for training."""
    return [document for path in sorted((ASSETS / "written").glob("*.txt")) for document in read_inline(path)]


def read_inline(path: Path) -> Iterator[Document]:
    """One passage a line, with nuggets marked as in `They will [meet|Meet/O=talks].`"""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        text, *marked = INLINE_TRIGGER.split(line)
        nuggets = []
        for trigger, labels, rest in zip(marked[::3], marked[1::3], marked[2::3], strict=True):
            for subtype, realis, name in INLINE_LABEL.findall(labels.replace(",", " ")):
                hopper = f"{name}-{subtype}" if name else None
                nuggets.append(Nugget(len(text), len(text + trigger), LABELS[subtype], REALIS[realis or None], hopper))
            text += trigger + rest
        if text:
            yield Document(f"{path.stem}/{number}", text, nuggets)
