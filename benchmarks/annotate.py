"""Compare `annotate` with `nlp.pipe` on the Wikipedia text, and its memory on ten times as much.

python -m scripts.fetch text
python -m benchmarks.annotate [--model NAME_OR_DIR] [--copies 10]
"""

import json
import re
import time
from collections import Counter
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from scripts.english.texts import load_texts
from scripts.fetch import DOWNLOADS
from spacy_event_nugget.annotating import annotate
from spacy_event_nugget.annotating.annotator import Annotator

from .measuring import drain, in_new_process, peak_megabytes, use_one_core

Hidden = Annotated[Path | None, typer.Option(hidden=True)]
WORD = re.compile(r"[^\W\d]+")


def main(model: str | None = None, copies: int = 10, source: Hidden = None, output: Hidden = None) -> None:
    """Each run has a process of its own. Times are CPU time on one core, and include loading the model."""
    use_one_core()
    if source:
        print(time_one_run(model, source, output), peak_megabytes())
        return
    texts = [text for name, text in load_texts(DOWNLOADS / "text").items() if name.startswith("wikipedia/")]
    words = sum(len(text.split()) for text in texts)
    print(f"{len(texts):,} articles, {words:,} words between spaces")
    runs = [("nlp.pipe", 1, None), ("annotate to JSONL", 1, "jsonl"), ("annotate to CSV", 1, "csv")]
    runs += [(f"annotate to JSONL, {copies}x", copies, "jsonl")] * (copies > 1)
    with TemporaryDirectory() as folder:
        for name, count, format in runs:
            if not (path := Path(folder, f"{count}.jsonl")).exists():
                write_copies(texts, count, path)
            options = ["--source", str(path), *(["--model", model] if model else [])]
            options += ["--output", str(Path(folder, f"out.{format}"))] if format else []
            seconds, megabytes = in_new_process("benchmarks.annotate", *options)
            print(f"{name:24}{count * words / seconds:10,.0f} words/s{megabytes:7.0f} MB at peak", flush=True)


def write_copies(texts: list[str], copies: int, path: Path) -> None:
    """Each copy respells the words that occur once. Plain repeats would hide a vocabulary that keeps growing."""
    uses = Counter(word for text in texts for word in WORD.findall(text))
    templates = [WORD.sub(lambda word: word[0] + "\0" * (uses[word[0]] == 1), text) for text in texts]
    with path.open("w", encoding="utf-8") as file:
        for copy in range(copies):
            ending = "".join(ascii_lowercase[int(digit)] for digit in str(copy)) if copy else ""
            for number, template in enumerate(templates):
                print(json.dumps({"id": f"{copy}-{number}", "text": template.replace("\0", ending)}), file=file)


def time_one_run(model: str | None, source: Path, output: Path | None) -> float:
    with source.open(encoding="utf-8") as lines:
        texts = [] if output else [json.loads(line)["text"] for line in lines]
    start = time.process_time()
    if output:
        annotate(source, output, model=model)
    else:
        drain(Annotator(model).nlp.pipe(texts, batch_size=64))
    return time.process_time() - start


if __name__ == "__main__":
    typer.run(main)
