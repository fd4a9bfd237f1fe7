"""Make trained components the bundled ones.

python -m scripts.english.export training/english/parsed/model-best
"""

from pathlib import Path
from typing import Any

import spacy

from spacy_event_nugget.cli.running import run
from spacy_event_nugget.weights import export


def main(pipelines: list[Path]) -> None:
    """Each component becomes its "parsed" or "plain" variant, by what it was trained on."""
    for path in pipelines:
        nlp = spacy.load(path)
        for name in {"event_nugget", "event_hopper"}.intersection(nlp.pipe_names):
            component: Any = nlp.get_pipe(name)
            variant = "parsed" if component.model.annotations else "plain"
            # Whoever tunes the bundled weights has no teacher's labels.
            config = {key: value for key, value in nlp.get_pipe_config(name)["model"].items() if key != "soft_targets"}
            export(name, variant, config, component.model)
            print(f"Exported {name} of {path} as the {variant} variant")


if __name__ == "__main__":
    run(main)
