"""The `score` command."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any
from unicodedata import east_asian_width

import typer
from typer import Argument, Option

from .. import evaluation
from ..scoring.matching import COMBINATIONS
from .options import Source

_ROW_NAMES = {
    "plain": "span",
    "mention_type": "type",
    "realis_status": "realis",
    "mention_type+realis_status": "type + realis",
    "muc": "MUC",
    "bcub": "B-cubed",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "average": "average",
}


def score(
    gold: Annotated[Path, Argument(help="The right answers, in any format that convert reads.")],
    system: Annotated[Path, Argument(help="The answers to score.")],
    official: Annotated[
        bool, Option("--official", help="Leave out documents with no gold nuggets, as the TAC scorer does.")
    ] = False,
    types: Annotated[Path | None, Option(help="Score only the types in this file, one a line.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON instead of tables.")] = False,
    coref_threshold: Annotated[float, Option(help="The least overlap that makes two nuggets one mention.")] = 1.0,
    coref_mapping: Annotated[
        str, Option(help=f"What those nuggets must agree on: {', '.join(COMBINATIONS)}.")
    ] = "mention_type",
    gold_format: Annotated[str | None, Option(help="GOLD's format, if its extension does not say.")] = None,
    system_format: Annotated[str | None, Option(help="SYSTEM's format, if its extension does not say.")] = None,
    source: Source = None,
    token_ids: Annotated[bool, Option("--token-ids", help="Both files are TBF with token ids for spans.")] = False,
) -> None:
    """Score nuggets, realis and hoppers as the TAC KBP evaluations did."""
    result = evaluation.score(
        gold,
        system,
        official=official,
        types=types,
        coref_threshold=coref_threshold,
        coref_mapping=coref_mapping,
        gold_format=gold_format,
        system_format=system_format,
        source=source,
        token_ids=token_ids,
    )
    typer.echo(json.dumps(result.scores, indent=2) if as_json else _tables(result.scores))
    for line in result.report.details():
        typer.echo(line.strip(), err=True)


def _tables(scores: dict[str, Any]) -> str:
    nuggets = [
        [_ROW_NAMES[name], *_cells(scores["micro"][name]), *_cells(scores["macro"][name])] for name in COMBINATIONS
    ]
    nuggets.append(["exact span + type", *_cells(scores["exact"]), "", "", ""])
    per_type = [
        [label, *_cells(row), str(row["gold"]), str(row["system"])] for label, row in scores["per_type"].items()
    ]
    coref = [[_ROW_NAMES[name], *_cells(row)] for name, row in scores["coref"].items()]
    tables = (
        [["Nuggets", "P", "R", "F1", "macro P", "macro R", "macro F1"], *nuggets],
        [["Coreference", "P", "R", "F1"], *coref],
        [["Type", "P", "R", "F1", "gold", "system"], *per_type],
    )
    return "\n\n".join(map(_table, tables))


def _cells(row: dict[str, float | None]) -> list[str]:
    return ["" if key not in row else "-" if row[key] is None else f"{row[key]:.2f}" for key in ("p", "r", "f1")]


def _table(rows: Sequence[Sequence[str]]) -> str:
    widths = [sum(2 if east_asian_width(character) in "WF" else 1 for character in row[0]) for row in rows]
    widest = max(widths)
    lines = (
        row[0] + " " * (widest - width) + "".join(cell.rjust(10) for cell in row[1:])
        for row, width in zip(rows, widths, strict=True)
    )
    return "\n".join(line.rstrip() for line in lines)
