"""One way to fail for every command: a message, no traceback and a non-zero exit status."""

import sys
from collections.abc import Callable
from functools import wraps
from io import TextIOWrapper
from typing import Any

import typer

from ..errors import InputError


def reporting_errors(command: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(command)
    def reporting(*args: Any, **kwargs: Any) -> Any:
        if isinstance(sys.stdout, TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")  # a Chinese label must not crash a Latin terminal
        try:
            return command(*args, **kwargs)
        except BrokenPipeError:
            raise  # the reader of our output has left, which Typer ends quietly
        except InputError as error:
            message = str(error)
        except OSError as error:
            message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
        typer.echo(f"Error: {message}", err=True)
        raise typer.Exit(1)

    return reporting


def run(command: Callable[..., Any]) -> None:
    """Run a function as a script of its own."""
    typer.run(reporting_errors(command))
