"""The `annotate` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .. import annotating
from ..annotating.inputs import SUFFIXES
from ..annotating.journal import journal_path
from ..errors import InputError
from ..formats.registry import WRITERS
from .options import MaskQuotes

SOME_DOCUMENTS_SKIPPED = 3


def annotate(
    inputs: Annotated[
        list[str] | None,
        Argument(help="Text, TAC source XML, JSONL or CSV files, folders or zip archives. '-' is standard input."),
    ] = None,
    text: Annotated[list[str] | None, Option(help="A text to annotate. Can be repeated.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .jsonl, .csv, .tbf or .spacy file. Without it, print a table.")
    ] = None,
    model: Annotated[str | None, Option(help="A pipeline's name or folder. By default, the bundled model.")] = None,
    threshold: Annotated[float | None, Option(help="The least score of a nugget, from 0 to 1.")] = None,
    types: Annotated[
        list[str] | None, Option(help="Keep only these types, such as Conflict,Life.Die, or those in this file.")
    ] = None,
    text_column: Annotated[str | None, Option(help="The CSV column or JSONL key of the text, if not 'text'.")] = None,
    id_column: Annotated[str | None, Option(help="The CSV column or JSONL key of the id, if not 'id'.")] = None,
    from_format: Annotated[
        str | None, Option("--from", help=f"{', '.join(SUFFIXES)}. By default, the extension decides.")
    ] = None,
    to_format: Annotated[
        str | None, Option("--to", help=f"{', '.join(WRITERS)}. Without -o, print this format instead of a table.")
    ] = None,
    mask_quotes: MaskQuotes = False,
    n_process: Annotated[int, Option(help="Worker processes on this machine; -1 for one a core.")] = 1,
    scheduler: Annotated[str | None, Option(help="The address of a Dask scheduler to run on.")] = None,
    resume: Annotated[bool, Option(help="Reuse what an interrupted run with this output finished.")] = True,
) -> None:
    """Find events in text. The exit status is 3 if some documents were skipped."""
    if not inputs and not text:
        if sys.stdin.isatty():
            raise InputError("annotate", "give it files, a folder, --text, or text on standard input.")
        inputs = ["-"]
    if output == Path("-"):
        output, to_format = None, to_format or "jsonl"
    try:
        outcome = annotating.annotate(
            inputs or (),
            output,
            text=text or (),
            model=model,
            threshold=threshold,
            types=types or None,
            from_format=from_format,
            to_format=to_format,
            text_column=text_column,
            id_column=id_column,
            mask_quotes=mask_quotes,
            n_process=n_process,
            scheduler=scheduler,
            resume=resume,
            progress=sys.stderr.isatty() and (output is not None or not sys.stdout.isatty()),
            on_bad_document=lambda error: typer.echo(f"Skipped {error}", err=True),
        )
    except KeyboardInterrupt:
        can_resume = output is not None and journal_path(output).exists()
        typer.echo("Interrupted." + " Run the same command again to resume." * can_resume, err=True)
        raise typer.Exit(130) from None
    if output or outcome.skipped or outcome.notes:
        typer.echo(outcome, err=True)
    if outcome.skipped:
        raise typer.Exit(SOME_DOCUMENTS_SKIPPED)
