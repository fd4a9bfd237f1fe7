"""Run the CEA paper's three training schemes.

Each network's epoch count is the mean of several early-stopped runs. The final networks train on train + dev for
that many epochs, and are saved as OUTPUT/scratch, OUTPUT/from-coarse and OUTPUT/from-detection.
"""

import time
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import registry

from ..tables import print_table
from .runs import REALIS, Experiment, evaluate, make_parser, model_of, summarise

# Each network's target, and the network that it starts from.
NETWORKS = {
    "realis": (REALIS, None),
    "scratch": ("subtype", None),
    "coarse": ("coarse", None),
    "from-coarse": ("subtype", "coarse"),
    "detection": ("detection", None),
    "from-detection": ("subtype", "detection"),
}


def choose_epochs(experiment: Experiment) -> dict[str, Any]:
    runs: dict[str, list[dict[str, Any]]] = {name: [] for name in NETWORKS}
    for seed in range(experiment.arguments.runs):
        trained: dict[str | None, Language] = {}
        for name, (target, first_stage) in NETWORKS.items():
            trained[name], epochs, curve = experiment.stop_early(target, seed, trained.get(first_stage))
            runs[name].append({"epochs": epochs, "curve": curve, **evaluate(trained[name], experiment.test, target)})
    return {name: summarise(results) for name, results in runs.items()}


def train_finals(experiment: Experiment, epochs: dict[str, int], output: Path) -> dict[str, Any]:
    prepend_base = registry.resolve({"callback": experiment.config["training"]["before_to_disk"]})["callback"]
    trained: dict[str | None, Language] = {}
    results = {}
    output.mkdir(parents=True, exist_ok=True)
    for name, (target, first_stage) in NETWORKS.items():
        nlp = trained[name] = experiment.retrain(target, epochs[name], trained.get(first_stage))
        if target == "subtype":
            model_of(nlp).take_realis(model_of(trained["realis"]))
            prepend_base(nlp).to_disk(output / name)
        results[name] = {"epochs": epochs[name], **evaluate(nlp, experiment.test, target)}
        if target == "subtype":
            results[name]["words/s"] = measure_speed(nlp, experiment)
    return results


def measure_speed(nlp: Language, experiment: Experiment) -> float:
    """Of the component alone, on parsed text."""
    docs = [eg.predicted.copy() for eg in experiment.test]
    start = time.process_time()
    words = sum(map(len, nlp.pipe(docs)))
    return words / (time.process_time() - start)


def main() -> None:
    parser = make_parser(__doc__, runs=10)
    parser.add_argument("output", type=Path, help="the folder for the final pipelines")
    experiment = Experiment(*parser.parse_known_args())
    stopped = choose_epochs(experiment)
    experiment.report({"early_stopped": stopped})
    print_table("Early-stopped, mean on test", {name: result["mean"] for name, result in stopped.items()})
    epochs = {name: int(result["mean"]["epochs"] + 0.5) for name, result in stopped.items()}
    finals = train_finals(experiment, epochs, experiment.arguments.output)
    experiment.report({"early_stopped": stopped, "final": finals})
    print_table("Retrained on train + dev, on test", finals)


if __name__ == "__main__":
    main()
