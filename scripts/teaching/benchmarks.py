"""The corpora that have model-written text of their kind, and where that text and its labels are kept."""

from pathlib import Path
from typing import NamedTuple

from spacy_event_nugget.errors import InputError


class Benchmark(NamedTuple):
    name: str
    corpus: Path
    train: str
    lang: str
    genre: str

    @property
    def labels(self) -> Path:
        """Each CASIE split has teachers of its own, since its test articles are in the others' training sets."""
        return Path(f"assets/taught/{self.name}.jsonl.gz")

    @property
    def config(self) -> Path:
        return Path("configs/chinese.cfg" if self.lang == "zh" else "configs/config.cfg")

    @property
    def mixed(self) -> Path:
        """The folder that the student trains on."""
        return Path("corpus/taught", self.name)

    def load_texts(self) -> dict[str, str]:
        return {
            f"{path.stem}/{number}": line
            for path in sorted(Path("assets/written", self.genre).glob("*.txt"))
            for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
        }


BENCHMARKS = [
    *(Benchmark(f"casie{n}", Path(f"corpus/casie/split{n}"), "train", "en", "security") for n in range(1, 6)),
    Benchmark("fewfc", Path("corpus/fewfc"), "train_and_dev", "zh", "finance"),
    Benchmark("cec", Path("corpus/cec"), "train_and_dev", "zh", "emergency"),
]


def find_benchmark(name: str) -> Benchmark:
    for benchmark in BENCHMARKS:
        if benchmark.name == name:
            return benchmark
    raise InputError(name, f"no such benchmark. Choose among {', '.join(b.name for b in BENCHMARKS)}.")
