"""Make a trained linker the bundled one.

python -m scripts.english.export_hopper training/english_hopper/parsed/model-last
"""

from pathlib import Path
from typing import Any

import spacy

from spacy_event_nugget.cli.running import run
from spacy_event_nugget.weights import export


def main(pipelines: list[Path]) -> None:
    """Each linker becomes the "parsed" or the "plain" variant, by what it was trained on."""
    for path in pipelines:
        nlp = spacy.load(path)
        linker: Any = nlp.get_pipe("event_hopper")
        variant = "parsed" if linker.model.annotations else "plain"
        export("event_hopper", variant, nlp.get_pipe_config("event_hopper")["model"], linker.model)
        print(f"Exported {path} as the {variant} variant")


if __name__ == "__main__":
    run(main)
