"""Compare `event-nugget score --official` with figures recorded from the TAC scorer, EvmEval v1.8.

python -m scripts.check_scorer_cases DIR

Each folder of DIR holds gold.tbf, system.tbf and expected.json. One named quirk_* records a bug of that scorer,
and may be refused.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer
from typer.testing import CliRunner

from spacy_event_nugget.cli import app
from spacy_event_nugget.cli.running import run
from spacy_event_nugget.errors import InputError

TOLERANCE = 0.0101


def main(cases: Path) -> None:
    """Exit with status 1 if a case differs, or is refused and is not a quirk."""
    folders = sorted(file.parent for file in cases.glob("*/expected.json"))
    if not folders:
        raise InputError(cases, "none of its folders has an expected.json.")
    refused = failed = 0
    for folder in folders:
        expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
        result = CliRunner().invoke(app, _arguments(folder, expected["options"]), catch_exceptions=False)
        if result.exit_code and folder.name.startswith("quirk_"):
            refused += 1
            print(f"refused {folder.name}: {result.stderr.strip()}")
        elif (
            problems := [result.stderr] if result.exit_code else list(_differences(expected, json.loads(result.stdout)))
        ):
            failed += 1
            print(f"FAILED {folder.name}: {'; '.join(problems)}")
    print(f"{len(folders)} cases: {len(folders) - refused - failed} match, {refused} quirks refused, {failed} failed")
    raise typer.Exit(1 if failed else 0)


def _arguments(folder: Path, options: dict[str, Any]) -> list[str]:
    arguments = ["score", folder / "gold.tbf", folder / "system.tbf", "--official", "--json"]
    arguments += ["--coref-threshold", options["coref_threshold"], "--coref-mapping", options["coref_mapping"]]
    arguments += ["--types", folder / options["whitelist"]] if options["whitelist"] else []
    return [str(argument) for argument in arguments]


def _differences(expected: dict[str, Any], found: dict[str, Any]) -> Iterator[str]:
    for section in ("micro", "macro", "coref"):
        for row, figures in expected[section].items():
            for name, wanted in figures.items():
                value = found[section][row][name]
                if value != wanted and (value is None or wanted is None or abs(value - wanted) > TOLERANCE):
                    yield f"{section} {row} {name} is {value}, not {wanted}"


if __name__ == "__main__":
    run(main)
