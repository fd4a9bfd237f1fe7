"""Write CASIE's splits as corpus/casie/splitN/{train,dev,test}.spacy.

python -m scripts.convert_casie 1 2 3 4 5
"""

from pathlib import Path

from spacy_event_nugget.cli.running import run
from spacy_event_nugget.errors import InputError
from spacy_event_nugget.formats import casie
from spacy_event_nugget.formats.output import Writing
from spacy_event_nugget.formats.reading import Reading, read_lines
from spacy_event_nugget.records import Document

from .fetch import DOWNLOADS
from .splits import write_splits


def main(splits: list[int], downloads: Path = DOWNLOADS, corpus: Path = Path("corpus")) -> None:
    """Convert the splits (1 to 5) of what `python -m scripts.fetch casie` left."""
    reading = Reading()
    articles = {document.id: document for document in casie.read(downloads / "casie" / "casie.zip", reading)}
    reading.report.documents = len(articles)
    print(reading.report)
    for split in splits:
        lists = downloads / "casie" / f"split{split}"
        parts = {part: _listed(lists / f"{part}.txt", articles) for part in ("train", "dev", "test")}
        write_splits(parts, corpus / "casie" / f"split{split}", Writing())


def _listed(listing: Path, articles: dict[str | None, Document]) -> list[Document]:
    documents = []
    for place, line in read_lines(listing):
        name = line.strip().removesuffix(".txt")
        if name not in articles:
            raise InputError(place, f"the corpus has no article {name}.")
        documents.append(articles[name])
    return documents


if __name__ == "__main__":
    run(main)
