"""Prepare a Rich ERE or TAC 2015 release for training and scoring.

python -m scripts.convert_ere FOLDER

Writes corpus/ere/{train,dev,test}.spacy, test.tbf (the gold answers) and test_texts.jsonl (what to annotate).
"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from spacy_event_nugget.cli.options import MaskQuotes, Source
from spacy_event_nugget.cli.running import run
from spacy_event_nugget.errors import InputError
from spacy_event_nugget.formats.output import Writing
from spacy_event_nugget.formats.reading import Reading
from spacy_event_nugget.formats.registry import read_documents, write_documents
from spacy_event_nugget.formats.splitting import split_documents

from .splits import write_splits


def main(
    folder: Path,
    source: Source = None,
    test: Annotated[Path | None, Option(help="Another release to test on, instead of a part of FOLDER.")] = None,
    mask_quotes: MaskQuotes = False,
    lang: str = "en",
    dev_fraction: float = 0.1,
    test_fraction: float = 0.1,
    output: Path = Path("corpus/ere"),
) -> None:
    """Split the documents under FOLDER into training, development and test data."""
    if min(dev_fraction, test_fraction) <= 0 or dev_fraction + test_fraction >= 1:
        raise InputError("--dev-fraction and --test-fraction", "each must be above 0, and their sum below 1.")
    reading = Reading(source=source, mask_quotes=mask_quotes)
    documents = list(read_documents(folder, "ere", reading))
    if test is None:
        train_set, dev_set, test_set = split_documents(documents, dev_fraction, test_fraction, place=folder)
    else:
        test_set = list(read_documents(test, "ere", reading))
        held_out = {key for document in test_set for key in (document.id, document.text)}
        rest = [document for document in documents if not {document.id, document.text} & held_out]
        reading.report.notes.add("document that is also in the test set left out", folder, len(documents) - len(rest))
        train_set, dev_set = split_documents(rest, dev_fraction, place=folder)
    writing = Writing(lang, reading.report)
    write_splits({"train": train_set, "dev": dev_set, "test": test_set}, output, writing)
    write_documents(test_set, output / "test.tbf", writing=writing)
    write_documents((replace(document, nuggets=[]) for document in test_set), output / "test_texts.jsonl")
    print(reading.report)


if __name__ == "__main__":
    run(main)
