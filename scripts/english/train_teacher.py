"""Fine-tune the teacher on the labelled and written passages.

python -m scripts.english.train_teacher assets/downloads training/teacher.pt
"""

import random
from pathlib import Path

import torch
import typer

from spacy_event_nugget.scoring.nuggets import score_nuggets

from .labels import read_labelled, read_training, read_written
from .teacher import Teacher
from .texts import load_texts


def main(downloads: Path, output: Path, epochs: int = 2) -> None:
    random.seed(0)
    torch.manual_seed(0)
    texts = load_texts(downloads / "text")
    dev = read_labelled("dev", texts)
    teacher = Teacher()
    for loss in teacher.fit(read_training(texts) + read_written(), epochs):
        found = teacher.label([document.text for document in dev], 0.5)
        scores = score_nuggets(zip([document.nuggets for document in dev], found, strict=True))
        print(f"loss {loss:.0f}, dev F1:", {name: round(prf.f1 or 0, 3) for name, prf in scores.micro.items()})
        torch.save(teacher.state_dict(), output)


if __name__ == "__main__":
    typer.run(main)
