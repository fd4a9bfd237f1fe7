"""Make the committed labels of the model-written text anew, and score the teachers.

python -m scripts.teaching.label_written casie1 fewfc
"""

from spacy_event_nugget.cli.running import run
from spacy_event_nugget.formats.registry import read_documents

from ..standoff import write_scored
from ..tables import print_table
from .benchmarks import find_benchmark
from .faculty import Faculty


def main(names: list[str], teachers: int = 2, checkpoint: str | None = None) -> None:
    for benchmark in list(map(find_benchmark, names)):
        held_out = ("dev", "test") if benchmark.train == "train" else ("test",)
        parts = {p: list(read_documents(benchmark.corpus / f"{p}.spacy")) for p in (benchmark.train, *held_out)}
        faculty = Faculty(benchmark.config, checkpoint, parts[benchmark.train], teachers)
        texts = benchmark.load_texts()
        write_scored(benchmark.labels, texts, faculty.label(texts.values()))
        print_table(benchmark.name, {part: faculty.score(parts[part]) for part in held_out})


if __name__ == "__main__":
    run(main)
