"""Write the parts of a corpus where the training configs look for them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from spacy_event_nugget.formats import spacy_docs
from spacy_event_nugget.formats.output import Writing, atomic_output
from spacy_event_nugget.records import Document


def write_splits(parts: Mapping[str, Sequence[Document]], folder: Path, writing: Writing) -> None:
    for name, documents in parts.items():
        path = folder / f"{name}.spacy"
        with atomic_output(path) as partial:
            spacy_docs.write(documents, partial, writing)
        print(f"{path}: {len(documents):,} documents, {sum(len(d.nuggets) for d in documents):,} nuggets")
