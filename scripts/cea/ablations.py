"""Run the CEA paper's ablations: where dropout goes, and which word vectors start the embeddings.

Each setting trains from scratch, stops early on dev and is scored on test.
"""

from typing import Any

from ..tables import print_table
from .runs import Experiment, evaluate, make_parser, summarise

LAST_LAYER_DROPOUT = 0.5
OWN_VECTORS = {"bundled": {"@misc": "event_nugget.EnglishVectors.v1"}, "random": None}


def list_settings(model: dict[str, Any], vectors: list[str]) -> dict[str, dict[str, Any]]:
    """Each row's changes to the architecture."""
    return {
        "as configured": {},
        "no dropout": {"input_dropout": 0.0, "output_dropout": 0.0},
        "dropout on the last layer": {"input_dropout": 0.0, "output_dropout": LAST_LAYER_DROPOUT},
        "dropout on both": {"output_dropout": LAST_LAYER_DROPOUT},
        **{
            f"{name} vectors": {
                "vectors": OWN_VECTORS[name] if name in OWN_VECTORS else model["vectors"] | {"name": name}
            }
            for name in vectors
        },
    }


def main() -> None:
    parser = make_parser(__doc__, runs=10)
    parser.add_argument(
        "--vectors",
        nargs="*",
        default=["en_core_web_md", *OWN_VECTORS],
        help="pipelines with word vectors; 'bundled' for the default network's table; 'random' for none",
    )
    experiment = Experiment(*parser.parse_known_args())
    model = experiment.config["components"]["event_nugget"]["model"]
    results = {}
    for name, settings in list_settings(model, experiment.arguments.vectors).items():
        runs = []
        for seed in range(experiment.arguments.runs):
            nlp, epochs, curve = experiment.stop_early("subtype", seed, **settings)
            scores = evaluate(nlp, experiment.test, "subtype")
            runs.append({"epochs": epochs, "curve": curve, "dev type": max(curve), **scores})
        results[name] = summarise(runs)
        experiment.report({"ablations": results})
    print_table("Mean on test", {name: result["mean"] for name, result in results.items()})


if __name__ == "__main__":
    main()
