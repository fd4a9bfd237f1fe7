"""The `convert` command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..formats import conversion
from ..formats.registry import READERS, WRITERS
from .options import MaskQuotes, Source

_SPLIT_HELP = (
    "Hold out this share of the documents. OUTPUT is then a folder for train.spacy and dev.spacy, "
    "or a name such as data.jsonl for data.train.jsonl and data.dev.jsonl."
)


def convert(
    input: Annotated[Path, Argument(help="A file, folder or zip archive.")],
    output: Annotated[Path, Argument(help="A file, or a new folder for brat.")],
    from_format: Annotated[
        str | None, Option("--from", help=f"{', '.join(READERS)}. By default, the extension decides.")
    ] = None,
    to_format: Annotated[
        str | None, Option("--to", help=f"{', '.join(WRITERS)}. By default, the extension decides.")
    ] = None,
    source: Source = None,
    lang: Annotated[str, Option(help="The language, for tokens in .spacy and sentences in CSV.")] = "en",
    mask_quotes: MaskQuotes = False,
    token_tables: Annotated[Path | None, Option(help="The folder of ID.tab files, for TBF with token ids.")] = None,
    dev_fraction: Annotated[float | None, Option(help=_SPLIT_HELP)] = None,
) -> None:
    """Move annotations between formats, and report what was repaired or left out."""
    report = conversion.convert(
        input,
        output,
        from_format=from_format,
        to_format=to_format,
        source=source,
        lang=lang,
        mask_quotes=mask_quotes,
        token_tables=token_tables,
        dev_fraction=dev_fraction,
    )
    typer.echo(report, err=True)
