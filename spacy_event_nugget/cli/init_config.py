"""The `init-config` command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..training.configs import make_config, write_config


def init_config(
    output: Annotated[Path, Argument(help="The new config file.")] = Path("config.cfg"),
    lang: Annotated[str, Option(help="The language's code.")] = "en",
    base: Annotated[
        str | None, Option(help="The pipeline that parses. By default, spaCy's small one for en and zh, else none.")
    ] = None,
    blank: Annotated[bool, Option("--blank", help="Use no parser: the pipeline is many times faster.")] = False,
    vectors: Annotated[
        str | None, Option(help="A pipeline whose word vectors to copy. By default, ours for en, else none.")
    ] = None,
    hoppers: Annotated[bool, Option(help="Train event_hopper too.")] = True,
) -> None:
    """Write a config for `spacy train`."""
    write_config(make_config(lang=lang, base=base, blank=blank, vectors=vectors, hoppers=hoppers), output)
    typer.echo(f"Now run: spacy train {output} --paths.train TRAIN.spacy --paths.dev DEV.spacy -o OUT", err=True)
