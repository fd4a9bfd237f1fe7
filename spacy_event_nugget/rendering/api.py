"""The `render` function."""

from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path

from spacy.tokens import Doc

from ..errors import InputError
from ..evaluation import pair_documents
from ..formats.output import atomic_output
from ..formats.reading import Reading
from ..formats.registry import read_documents
from ..formats.spacy_docs import from_doc
from ..records import Document
from .marks import compared_marks, plain_marks
from .page import draw_page

Annotated = Path | str | Doc | Document | Iterable[Doc | Document]


class Page(str):
    """The page's HTML, which Jupyter shows when it is a cell's result."""

    notes: list[str]  # what was repaired or left out while reading
    frame_height = 520

    def _repr_html_(self) -> str:
        # A frame keeps the page's style and script apart from the notebook's.
        return (
            f'<iframe title="Event nuggets" sandbox="allow-scripts" srcdoc="{escape(self)}" '
            f'style="width:100%;height:{int(self.frame_height)}px;border:0;resize:vertical"></iframe>'
        )

    def _repr_pretty_(self, printer: object, cycle: bool) -> None:
        """Without this, a notebook would store the page a second time, as text."""
        printer.text("<page of event nuggets>")  # type: ignore[attr-defined]


def render(
    documents: Annotated,
    output: Path | str | None = None,
    *,
    gold: Annotated | None = None,
    title: str = "Event nuggets",
    colors: Mapping[str, str] | None = None,
    from_format: str | None = None,
    gold_format: str | None = None,
    source: Path | str | None = None,
    mask_quotes: bool = False,
) -> Page:
    """Draw a file in any format that `convert` reads, or Docs. With `gold`, mark misses and false alarms.

    `colors` maps types, or coarse types, to CSS colours. The page is also written to `output`, if that is given.
    """
    reading = Reading(source=Path(source) if source else None, mask_quotes=mask_quotes)
    if gold is None:
        marked = [(document, plain_marks(document.nuggets)) for document in _read(documents, from_format, reading)]
    else:
        keys = _read(gold, gold_format, reading)
        reading.needs_text = False  # gold supplies it
        responses = _read(documents, from_format, reading)
        pairs = pair_documents(keys, responses, _name(gold, "gold"), _name(documents, "documents"), reading.report)
        marked = [(key, compared_marks(*pair)) for key, pair in zip(keys, pairs, strict=True)]
    page = Page(draw_page(marked, title, colors or {}))
    page.notes = [line.strip() for line in reading.report.details()]
    if output is not None:
        with atomic_output(Path(output), reading.opened) as partial:
            partial.write_text(page, encoding="utf-8", newline="\n")
    return page


def _read(given: Annotated, format: str | None, reading: Reading) -> list[Document]:
    if isinstance(given, Path | str):
        reading.opened.add(Path(given))
        return list(read_documents(given, format, reading))
    items = [given] if isinstance(given, Doc | Document) else list(given)
    if wrong := [item for item in items if not isinstance(item, Doc | Document)]:
        raise InputError("render", f"it takes a path, Docs or Documents, not a {type(wrong[0]).__name__}.")
    return [from_doc(item) if isinstance(item, Doc) else item for item in items]


def _name(given: Annotated, fallback: str) -> Path:
    return Path(given if isinstance(given, Path | str) else fallback)
