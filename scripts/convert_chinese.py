"""Write FewFC and CEC as corpus/NAME/{train,dev,train_and_dev,test}.spacy, with one token a character.

python -m scripts.convert_chinese [fewfc] [cec]
"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from spacy_event_nugget.cli.running import run
from spacy_event_nugget.errors import InputError
from spacy_event_nugget.formats import cec, fewfc
from spacy_event_nugget.formats.output import Writing
from spacy_event_nugget.formats.reading import Reading
from spacy_event_nugget.formats.report import Report
from spacy_event_nugget.formats.splitting import split_documents
from spacy_event_nugget.records import Document

from .fetch import DOWNLOADS
from .splits import write_splits


def main(
    corpora: Annotated[list[str] | None, typer.Argument(help="fewfc, cec or, by default, both")] = None,
    downloads: Path = DOWNLOADS,
    corpus: Path = Path("corpus"),
) -> None:
    """Convert what `python -m scripts.fetch fewfc cec` left."""
    splitters = {"fewfc": _split_fewfc, "cec": _split_cec}
    for name in corpora or splitters:
        if name not in splitters:
            raise InputError(name, "no such corpus. Choose fewfc or cec.")
        reading = Reading()
        parts = dict(zip(("train", "dev", "test"), splitters[name](downloads / name, reading), strict=True))
        parts["train_and_dev"] = parts["train"] + parts["dev"]
        print(reading.report)
        write_splits(parts, corpus / name, Writing(lang="zh"))


def _split_fewfc(folder: Path, reading: Reading) -> list[list[Document]]:
    train, test = (
        _without_repeats(fewfc.read(folder / f"{part}_base.json", reading), reading.report)
        for part in ("train", "test")
    )
    test_texts = {document.text for document in test}
    for document in train:
        if document.text in test_texts:
            reading.report.dropped.add(
                "in a training sentence that is also in test", document.id, len(document.nuggets)
            )
    return [*split_documents([document for document in train if document.text not in test_texts], 0.1), test]


def _split_cec(folder: Path, reading: Reading) -> list[list[Document]]:
    return split_documents(_without_repeats(cec.read(folder / "cec.zip", reading), reading.report), 0.1, 0.2)


def _without_repeats(documents: Iterable[Document], report: Report) -> list[Document]:
    """Events that differ only in their arguments are one nugget to a model that finds no arguments."""
    kept = []
    for document in documents:
        distinct = list(dict.fromkeys(document.nuggets))
        report.documents += 1
        report.dropped.add("repeat of a span and type", document.id, len(document.nuggets) - len(distinct))
        kept.append(replace(document, nuggets=distinct))
    return kept


if __name__ == "__main__":
    run(main)
