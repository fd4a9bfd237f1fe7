"""MEANTIME (Minard et al., 2016): untyped events, with coreference and the attributes behind realis."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ..records import Document
from .cat_xml import read_cat_file

ANNOTATED_SENTENCES = range(6)


def read_meantime(folder: Path) -> Iterator[Document]:
    """The fully annotated opening sentences of each article in a folder such as `intra_cross-doc_annotation`."""
    paths = sorted(folder.rglob("*.xml"))
    if not paths:
        raise ValueError(f"{folder}: there are no .xml files.")
    for path in paths:
        yield read_cat_file(
            path,
            sentences=ANNOTATED_SENTENCES,
            is_event=lambda markable: markable.tag == "EVENT_MENTION",
            realis=_realis,
        )


def _realis(event: Element) -> str | None:
    """Actual if it is said to have happened; Other if future, negated, doubted or conditional; None if unmarked."""
    time, polarity, certainty, case = (
        event.get(name, "") for name in ("time", "polarity", "certainty", "special_cases")
    )
    if case == "GEN":
        return "Generic"
    if time == "FUTURE" or polarity not in ("POS", "") or certainty not in ("CERTAIN", "") or case.startswith("COND_"):
        return "Other"
    return "Actual" if time == "NON_FUTURE" and polarity and certainty else None
