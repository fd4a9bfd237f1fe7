"""The page around the documents: its filters, style and script."""

import base64
import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from importlib.resources import files
from itertools import groupby

from ..formats.output import name_of
from ..records import Document
from . import palette
from .marks import OUTCOMES, Mark
from .text import Legend, draw_text, outcome_style, realis_style

# Beyond this, the browser lays out only the documents that are in view.
_MANY_DOCUMENTS = 50


def draw_page(marked: Sequence[tuple[Document, Sequence[Mark]]], title: str, colors: Mapping[str, str]) -> str:
    marks = [mark for _, marks in marked for mark in marks]
    labels = sorted({mark.nugget.type for mark in marks}, key=lambda label: (palette.coarse(label), label))
    realis = sorted({mark.nugget.realis for mark in marks}, key=lambda value: (value is None, value))
    legend = Legend(
        {label: number for number, label in enumerate(labels)},
        {value: number for number, value in enumerate(realis)},
        palette.short_names(labels),
    )
    colours = "".join(f".t{legend.types[label]}{{--c:{c}}}" for label, c in palette.colours(labels, colors).items())
    articles = "\n".join(
        f"<article><h2>{escape(name_of(document, position))}</h2>\n{draw_text(document.text, marks, legend)}</article>"
        for position, (document, marks) in enumerate(marked, 1)
    )
    style, script = (files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js"))
    # The browser itself then refuses to fetch anything, or to run any script but ours.
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return f"""<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{style}{colours}</style>
</head>
<body>
<form id="filters" lang="en" autocomplete="off">
<h1>{escape(title)}</h1>
<output id="summary"></output>
{_filters(marks, legend)}
<label><input type="checkbox" id="only-matches">Hide documents with no match</label>
</form>
<main{' class="many"' if len(marked) > _MANY_DOCUMENTS else ""}>
{articles}
</main>
<div id="details" aria-hidden="true"></div>
<script>{script}</script>
</body>
</html>
"""


def _filters(marks: Sequence[Mark], legend: Legend) -> str:
    outcomes = Counter(mark.outcome for mark in marks if mark.outcome)
    realis = Counter(mark.nugget.realis for mark in marks)
    outcome_rows = [_row("outcome", outcome_style(o), o, outcomes[o], "") for o in OUTCOMES if outcomes]
    realis_rows = [
        _row("realis", number, value or "none", realis[value], realis_style(value))
        for value, number in legend.realis.items()
    ]
    sections = {"Against gold": outcome_rows, "Realis": realis_rows, "Type": list(_type_rows(marks, legend))}
    buttons = '<button type="button" value="all">all</button><button type="button" value="none">none</button>'
    return "\n".join(
        f'<fieldset aria-label="{heading}"><header>{heading}{buttons}</header>\n{"".join(rows)}</fieldset>'
        for heading, rows in sections.items()
        if rows
    )


def _type_rows(marks: Sequence[Mark], legend: Legend) -> Iterable[str]:
    counts = Counter(mark.nugget.type for mark in marks)
    for family, members in groupby(legend.types, palette.coarse):
        labels = list(members)
        nested = len(labels) > 1
        rows = "".join(
            _row(
                "type",
                legend.types[label],
                nested and label.partition(".")[2] or label,
                counts[label],
                f"t{legend.types[label]} actual",
            )
            for label in labels
        )
        heading = f'<label><input type="checkbox" checked>{escape(family)}</label>\n'
        yield f'<div class="family">{heading}{rows}</div>' if nested else rows


def _row(name: str, value: object, caption: str, count: int, swatch: str) -> str:
    sample = f'<span class="swatch {swatch or value}"></span>'
    return (
        f'<label><input type="checkbox" name="{name}" value="{value}" checked>{sample}'
        f'<span class="caption">{escape(caption)}</span><span class="count">{count:,}</span></label>\n'
    )
