"""Write the bundled linker's data as corpus/english_hopper/{train,dev,test}.spacy.

python -m scripts.english.hopper_data
"""

from pathlib import Path

from spacy_event_nugget.cli.running import run
from spacy_event_nugget.formats.output import Writing

from ..convert_ecbplus import read_parts
from ..fetch import DOWNLOADS
from ..splits import write_splits
from .labels import read_labelled
from .texts import load_texts


def main(downloads: Path = DOWNLOADS, corpus: Path = Path("corpus")) -> None:
    """Convert the committed labels, on what `python -m scripts.fetch text ecbplus` left."""
    texts = load_texts(downloads / "text")
    parts = {name: read_labelled(name, texts) for name in ("train", "dev", "test")}
    # ECB+ marks events of every kind, which prepares the linker for nuggets outside Rich ERE.
    parts["train"] = [d for d in [*parts["train"], *read_parts(downloads)["train"]] if len(d.nuggets) > 1]
    write_splits(parts, corpus / "english_hopper", Writing())


if __name__ == "__main__":
    run(main)
