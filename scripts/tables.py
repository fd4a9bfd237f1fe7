"""Print figures as Markdown tables, and save them."""

from collections.abc import Mapping
from pathlib import Path

import srsly

Table = Mapping[str, Mapping[str, float]]


def print_table(title: str, rows: Table) -> None:
    columns = list(dict.fromkeys(name for row in rows.values() for name in row))
    print(f"\n| {title} | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for name, row in rows.items():
        print(f"| {name} | {' | '.join(f'{row[column]:.1f}' if column in row else '' for column in columns)} |")


def report(tables: Mapping[str, Table], output: Path | None) -> None:
    for title, rows in tables.items():
        print_table(title, rows)
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        srsly.write_json(output, tables)
