"""Write MEANTIME, which is for evaluation only, as corpus/meantime/test.spacy.

python -m scripts.convert_meantime
"""

from pathlib import Path

from spacy_event_nugget.cli.running import run
from spacy_event_nugget.formats import meantime
from spacy_event_nugget.formats.output import Writing
from spacy_event_nugget.formats.reading import Reading

from .fetch import DOWNLOADS
from .splits import write_splits


def main(downloads: Path = DOWNLOADS, corpus: Path = Path("corpus")) -> None:
    """Convert what `python -m scripts.fetch meantime` left."""
    documents = list(meantime.read(downloads / "meantime" / "meantime.zip", Reading()))
    write_splits({"test": documents}, corpus / "meantime", Writing())


if __name__ == "__main__":
    run(main)
