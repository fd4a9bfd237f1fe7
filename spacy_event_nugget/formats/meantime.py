"""MEANTIME (Minard et al., 2016): untyped events, with coreference and the attributes behind realis."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ..records import Document
from .cat_xml import read_cat_file
from .reading import Reading

ANNOTATED_SENTENCES = range(6)
FULLER_COPY = "intra_cross-doc_annotation"  # the release holds each article twice


def read(path: Path, reading: Reading) -> Iterator[Document]:
    """The fully annotated opening sentences of each article in a folder or archive."""
    files = reading.find_files(path, ".xml")
    for file in [file for file in files if FULLER_COPY in str(file)] or files:
        yield read_cat_file(
            file,
            reading,
            sentences=ANNOTATED_SENTENCES,
            is_event=lambda tag: tag.tag == "EVENT_MENTION",
            realis=_realis,
        )


def _realis(event: Element) -> str | None:
    """Actual if it is said to have happened; Other if future, negated, doubted or conditional; None if unmarked."""
    time, polarity, certainty = (event.get(name, "") for name in ("time", "polarity", "certainty"))
    case = event.get("special_cases", "")
    if case == "GEN":
        return "Generic"
    if time == "FUTURE" or polarity not in ("POS", "") or certainty not in ("CERTAIN", "") or case.startswith("COND_"):
        return "Other"
    return "Actual" if time == "NON_FUTURE" and polarity and certainty else None
