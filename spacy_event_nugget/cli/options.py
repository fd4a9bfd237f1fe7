"""Options that several commands have."""

from pathlib import Path
from typing import Annotated

from typer import Option

Source = Annotated[Path | None, Option(help="The folder of texts, for stand-off formats.")]
MaskQuotes = Annotated[bool, Option("--mask-quotes", help="Blank out what forum posts quote.")]
