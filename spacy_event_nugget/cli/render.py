"""The `render` command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .. import rendering
from .options import MaskQuotes, Source


def render(
    input: Annotated[Path, Argument(help="Annotated documents, in any format that convert reads.")],
    output: Annotated[Path, Option("--output", "-o", help="The HTML page to write.")],
    gold: Annotated[Path | None, Option(help="The right answers, to mark misses and false alarms.")] = None,
    title: Annotated[str, Option(help="The page's heading.")] = "Event nuggets",
    from_format: Annotated[str | None, Option("--from", help="INPUT's format, if its extension does not say.")] = None,
    gold_format: Annotated[str | None, Option(help="The gold format, if its extension does not say.")] = None,
    source: Source = None,
    mask_quotes: MaskQuotes = False,
) -> None:
    """Draw annotated documents as one self-contained HTML page."""
    page = rendering.render(
        input,
        output,
        gold=gold,
        title=title,
        from_format=from_format,
        gold_format=gold_format,
        source=source,
        mask_quotes=mask_quotes,
    )
    for line in page.notes:
        typer.echo(line, err=True)
