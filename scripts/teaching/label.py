"""Train teachers on your labelled documents, and let them label your raw text.

python -m scripts.teaching.label config.cfg corpus/train.spacy raw/ -o corpus/taught.spacy
"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spacy_event_nugget.annotating.entries import Columns
from spacy_event_nugget.annotating.inputs import Inputs
from spacy_event_nugget.cli.running import run
from spacy_event_nugget.errors import InputError
from spacy_event_nugget.formats.output import Writing, refuse_to_overwrite
from spacy_event_nugget.formats.registry import output_format, read_documents, write_documents
from spacy_event_nugget.formats.report import Report

from ..tables import print_table
from .faculty import Faculty


def main(
    config: Annotated[Path, Argument(help="The student's config.", exists=True)],
    train: Annotated[Path, Argument(help="Labelled documents.")],
    raw: Annotated[list[Path], Argument(help="Text, in any form that `event-nugget annotate` reads.")],
    output: Annotated[Path, Option("--output", "-o", help="A .spacy or .jsonl file.")],
    dev: Annotated[Path | None, Option(help="Labelled documents to score the teachers on.")] = None,
    checkpoint: Annotated[str | None, Option(help="A BERT or RoBERTa model. By default, one for the language.")] = None,
    teachers: Annotated[int, Option(min=1)] = 2,
) -> None:
    inputs = Inputs(raw, (), None, Columns(), False, Report())
    output_format(output)
    refuse_to_overwrite(output, [config, train, *inputs.files_on_disk(output), *filter(None, [dev])])
    documents = []
    for item in inputs:
        if isinstance(item, InputError):
            raise item
        documents.append(item.document)
    held_out = list(read_documents(dev)) if dev else []
    faculty = Faculty(config, checkpoint, list(read_documents(train)), teachers)
    if held_out:
        print_table("F1", {"teachers": faculty.score(held_out)})
    found = faculty.label(document.text for document in documents)
    taught = (replace(document, nuggets=nuggets) for document, nuggets in zip(documents, found, strict=True))
    write_documents(taught, output, writing=Writing(lang=faculty.lang))


if __name__ == "__main__":
    run(main)
