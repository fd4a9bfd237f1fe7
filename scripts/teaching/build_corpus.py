"""Write corpus/taught/NAME/{gold,taught}.spacy from a corpus and the committed labels. Needs no torch.

python -m scripts.teaching.build_corpus casie1 fewfc
"""

import shutil

from spacy_event_nugget.cli.running import run
from spacy_event_nugget.formats.output import Writing
from spacy_event_nugget.formats.registry import write_documents

from ..standoff import read_scored
from .benchmarks import find_benchmark


def main(names: list[str]) -> None:
    for benchmark in list(map(find_benchmark, names)):
        benchmark.mixed.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(benchmark.corpus / f"{benchmark.train}.spacy", benchmark.mixed / "gold.spacy")
        taught = read_scored(benchmark.labels, benchmark.load_texts())
        write_documents(taught, benchmark.mixed / "taught.spacy", writing=Writing(lang=benchmark.lang))


if __name__ == "__main__":
    run(main)
