"""The `event-nugget` command line."""

import typer

from . import annotate, convert, init_config, render, score
from .running import reporting_errors

app = typer.Typer(
    name="event-nugget",
    help="Find events in text, and convert, score and draw event annotations.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback's locals would print the user's documents.
    pretty_exceptions_enable=False,
)

for command in (annotate.annotate, convert.convert, score.score, render.render, init_config.init_config):
    app.command()(reporting_errors(command))
