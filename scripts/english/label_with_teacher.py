"""Let the teacher label all the text that has no labels, and the held-out sets, to record its own scores.

python -m scripts.english.label_with_teacher assets/downloads training/teacher.pt
"""

from pathlib import Path

import torch
import typer

from ..standoff import write_scored
from .labels import ASSETS, read_labelled
from .maven import read_maven
from .teacher import Teacher
from .texts import load_texts

LOWEST_SCORE = 0.15  # unsure labels are kept too: the student learns the probabilities
SHARD_CHARACTERS = 1_000_000


def cut_shards(names: list[str], texts: dict[str, str]) -> list[list[str]]:
    shards: list[list[str]] = []
    size = SHARD_CHARACTERS
    for name in names:
        if size >= SHARD_CHARACTERS:
            shards.append([])
            size = 0
        shards[-1].append(name)
        size += len(texts[name])
    return shards


def main(downloads: Path, weights: Path) -> None:
    """Shards that exist are kept, so a stopped run goes on where it was. Delete them to label anew."""
    texts = load_texts(downloads / "text")
    whole = {
        part: [str(document.id) for document in read_labelled(part, texts) if document.extra["whole"]]
        for part in ("train", "dev", "test")
    }
    texts |= {name: sentence.text for name, sentence in read_maven(downloads).items()}
    labelled = set().union(*whole.values())
    shards = {"dev": whole["dev"], "test": whole["test"]}
    for number, shard in enumerate(cut_shards([name for name in texts if name not in labelled], texts), 1):
        shards[f"train-{number:02}"] = shard
    teacher = Teacher()
    teacher.load_state_dict(torch.load(weights))
    teacher.encoder.to(torch.bfloat16)  # int8 is a quarter faster, and loses 5 F1
    for shard_name, names in shards.items():
        if not (path := ASSETS / "teacher" / f"{shard_name}.jsonl.gz").exists():
            part = {name: texts[name] for name in names}
            write_scored(path, part, teacher.label(list(part.values()), LOWEST_SCORE))
            print(path)


if __name__ == "__main__":
    typer.run(main)
