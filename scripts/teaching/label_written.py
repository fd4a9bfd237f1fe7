"""Make the committed labels of the model-written text anew, and score the teachers.

python -m scripts.teaching.label_written casie1 fewfc
"""

from spacy_event_nugget.cli.running import run
from spacy_event_nugget.formats import spacy_docs
from spacy_event_nugget.formats.reading import Reading

from ..standoff import write_scored
from ..tables import print_table
from .benchmarks import find_benchmark
from .faculty import Faculty


def main(names: list[str], teachers: int = 2, checkpoint: str | None = None) -> None:
    for benchmark in list(map(find_benchmark, names)):
        train, dev, test = (
            list(spacy_docs.read(benchmark.corpus / f"{part}.spacy", Reading()))
            for part in (benchmark.train, "dev", "test")
        )
        faculty = Faculty(benchmark.config, checkpoint, train, teachers)
        texts = benchmark.load_texts()
        write_scored(benchmark.labels, texts, faculty.label(texts.values()))
        held_out = {"dev": dev, "test": test} if benchmark.train == "train" else {"test": test}
        print_table(benchmark.name, {part: faculty.score(documents) for part, documents in held_out.items()})


if __name__ == "__main__":
    run(main)
