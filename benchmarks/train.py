"""Train the compared systems on CASIE split 1, and record the CPU time and memory that each took.

python -m benchmarks.train casie casie-blank ner spancat
"""

import os
import subprocess
import sys
from pathlib import Path

import spacy
import srsly
from spacy.cli.init_config import init_config
from spacy.tokens import DocBin
from spacy.util import filter_spans

from spacy_event_nugget.storage import nugget_spans

SPLIT = Path("corpus/casie/split1")
WORKFLOWS = {"casie": "train", "casie-blank": "train-blank"}


def prepare_peer(component: str, folder: Path) -> list[str]:
    """spaCy's own config, which trains until dev stops improving. Returns the arguments of `spacy`."""
    folder.mkdir(parents=True, exist_ok=True)
    config = init_config(lang="en", pipeline=[component], optimize="efficiency", silent=True)
    for part in ("train", "dev"):
        docs = list(DocBin().from_disk(SPLIT / f"{part}.spacy").get_docs(spacy.blank("en").vocab))
        for doc in docs:
            spans = [doc.char_span(n.start_char, n.end_char, n.label_) for n in nugget_spans(doc)]
            doc.spans["sc"] = [span for span in spans if span is not None]
            doc.set_ents(filter_spans(doc.spans["sc"]))
        config["paths"][part] = str(folder / f"{part}.spacy")
        DocBin(docs=docs).to_disk(config["paths"][part])
    if component == "spancat":
        config["components"]["spancat"]["suggester"]["sizes"] = [1, 2, 3, 4]  # the default stops at 3 words
    config["training"]["eval_frequency"] = 400
    config.to_disk(folder / "config.cfg")
    return ["train", str(folder / "config.cfg"), "--output", str(folder)]


def main(names: list[str]) -> None:
    for name in names:
        folder = Path("training") / name
        arguments = ["project", "run", WORKFLOWS[name], "--force"] if name in WORKFLOWS else prepare_peer(name, folder)
        _, status, usage = os.wait4(subprocess.Popen([sys.executable, "-m", "spacy", *arguments]).pid, 0)
        if status:
            sys.exit(f"Training {name} failed.")
        cost = {"training_min": (usage.ru_utime + usage.ru_stime) / 60, "training_mb": usage.ru_maxrss / 1024}
        srsly.write_json(folder / "cost.json", cost)


if __name__ == "__main__":
    main(sys.argv[1:])
