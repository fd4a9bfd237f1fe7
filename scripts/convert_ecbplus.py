"""Write ECB+ as corpus/ecbplus/{train,dev,test}.spacy, split by topic as is usual.

python -m scripts.convert_ecbplus
"""

from pathlib import Path

from spacy_event_nugget.cli.running import run
from spacy_event_nugget.formats import ecbplus
from spacy_event_nugget.formats.output import Writing
from spacy_event_nugget.formats.reading import Reading
from spacy_event_nugget.records import Document

from .fetch import DOWNLOADS
from .splits import write_splits

DEV_TOPICS = (2, 5, 12, 18, 21, 23, 34, 35)
TEST_TOPICS = range(36, 46)


def read_parts(downloads: Path) -> dict[str, list[Document]]:
    folder = downloads / "ecbplus"
    parts: dict[str, list[Document]] = {"train": [], "dev": [], "test": []}
    for document in ecbplus.read(folder / "ecbplus.zip", folder / "validated_sentences.csv", Reading()):
        topic = document.extra["topic"]
        parts["test" if topic in TEST_TOPICS else "dev" if topic in DEV_TOPICS else "train"].append(document)
    return parts


def main(downloads: Path = DOWNLOADS, corpus: Path = Path("corpus")) -> None:
    """Convert what `python -m scripts.fetch ecbplus` left."""
    write_splits(read_parts(downloads), corpus / "ecbplus", Writing())


if __name__ == "__main__":
    run(main)
