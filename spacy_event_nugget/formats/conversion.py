"""Move annotations from one format to another."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from ..errors import InputError
from ..records import Document
from .output import Writing, atomic_output
from .reading import Reading
from .registry import WRITERS, output_format, read_documents, write_documents
from .report import Report
from .splitting import split_documents


def convert(
    input: Path | str,
    output: Path | str,
    *,
    from_format: str | None = None,
    to_format: str | None = None,
    source: Path | str | None = None,
    lang: str = "en",
    mask_quotes: bool = False,
    token_tables: Path | str | None = None,
    dev_fraction: float | None = None,
) -> Report:
    """Convert a file, folder or zip archive, and say what was read, repaired and left out.

    With `dev_fraction`, `output` is a folder for train.spacy and dev.spacy, or a name such as data.jsonl from which
    data.train.jsonl and data.dev.jsonl are made.
    """
    if dev_fraction is not None and not 0 < dev_fraction < 1:
        raise InputError("--dev-fraction", f"it must lie between 0 and 1, such as 0.2, not {dev_fraction}.")
    reading = Reading(
        source=Path(source) if source else None,
        mask_quotes=mask_quotes,
        token_tables=Path(token_tables) if token_tables else None,
        opened={Path(input)},
    )
    writing = Writing(lang, reading.report)
    documents = _at_least_one(read_documents(input, from_format, reading), input)
    if dev_fraction is None:
        write_documents(documents, output, to_format, writing, inputs=reading.opened)
        reading.report.written[Path(output)] = reading.report.documents
        return reading.report
    format, paths = _split_outputs(Path(output), to_format)
    parts = split_documents(list(documents), dev_fraction, place=input)
    # Neither part appears before both are whole, so a new training set never lies beside an old dev set.
    with ExitStack() as outputs:
        for path, part in zip(paths, parts, strict=True):
            partial = outputs.enter_context(atomic_output(path, reading.opened, folder=format == "brat"))
            WRITERS[format](part, partial, writing)
            reading.report.written[path] = len(part)
    return reading.report


def _at_least_one(documents: Iterator[Document], input: Path | str) -> Iterator[Document]:
    """An empty file, as a failed export leaves, must not replace a good output."""
    if (first := next(documents, None)) is None:
        raise InputError(input, "it has no documents.")
    yield first
    yield from documents


def _split_outputs(output: Path, format: str | None) -> tuple[str, list[Path]]:
    parts = ("train", "dev")
    if output.suffix and not output.is_dir():
        return output_format(output, format), [output.with_suffix(f".{part}{output.suffix}") for part in parts]
    format = output_format(output, format or "spacy")
    return format, [output / (part if format == "brat" else f"{part}.{format}") for part in parts]
