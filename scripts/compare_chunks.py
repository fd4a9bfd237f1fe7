"""Compare the chunks that we derive from a parse with `Doc.noun_chunks`, on English text.

python -m scripts.compare_chunks corpus/casie/split1/dev.spacy
"""

from itertools import pairwise
from pathlib import Path

import numpy

from spacy_event_nugget.cli.running import run
from spacy_event_nugget.features.syntax import BEGIN, INSIDE
from spacy_event_nugget.features.units import extract_units
from spacy_event_nugget.formats import spacy_docs
from spacy_event_nugget.formats.reading import Reading
from spacy_event_nugget.scoring.nuggets import Counts
from spacy_event_nugget.training.base_pipeline import load_base


def main(data: Path, base: str = "en_core_web_sm", cache: Path | None = None) -> None:
    """Two chunks agree if both their ends do."""
    docs = load_base(base).parse([document.text for document in spacy_docs.read(data, Reading())], cache)
    theirs, ours = set(), set()
    for number, doc in enumerate(docs):
        tags = extract_units([doc], ["chunk"]).keys["chunk"]
        edges = [*numpy.flatnonzero(tags != INSIDE).tolist(), len(doc)]
        ours |= {(number, start, end) for start, end in pairwise(edges) if tags[start] == BEGIN}
        theirs |= {(number, chunk.start, chunk.end) for chunk in doc.noun_chunks}
    p, r, f1 = (100 * (value or 0.0) for value in Counts(len(ours & theirs), len(theirs), len(ours)).prf)
    print(f"{len(theirs):,} noun chunks: precision {p:.1f}, recall {r:.1f}, F1 {f1:.1f}")


if __name__ == "__main__":
    run(main)
