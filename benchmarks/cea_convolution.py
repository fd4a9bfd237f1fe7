"""Time the CEA network's factorised convolution against the plain form, which convolves every window."""

import argparse
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

import numpy
import spacy
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from spacy.tokens import DocBin
from thinc.api import Model

from spacy_event_nugget.features.vectors import NO_VECTORS
from spacy_event_nugget.models.cea.convolution import Inputs, list_taps
from spacy_event_nugget.models.cea.embed import Batch
from spacy_event_nugget.models.cea.model import build_cea
from spacy_event_nugget.models.cea.network import PREDICTED_CANDIDATES, prepare_network
from spacy_event_nugget.models.cea.windows import Text
from spacy_event_nugget.models.ops import one_blas_thread

PLAIN_BATCH = 128  # windows multiplied at a time


def plain_filters(convolution: Model) -> list[NDArray]:
    """For each filter width, the weights as (width, inputs, filters)."""
    W = numpy.vstack([convolution.get_param(name) for name in ("W_tokens", "W_distances", "W_arcs")])
    widths, count = convolution.attrs["widths"], convolution.attrs["filters"]
    by_tap = [numpy.split(W[:, tap.columns], -tap.filters.start // count, axis=1) for tap in list_taps(convolution)]
    return [
        numpy.stack([by_tap[shift][group - len(widths)] for shift in range(width)])
        for group, width in enumerate(widths)
    ]


def convolve_plain(filters: list[NDArray], bias: NDArray, windows: NDArray) -> NDArray:
    """The paper's form: convolve (windows, places, inputs), apply tanh, and pool."""
    pooled = []
    for weights, own_bias in zip(filters, numpy.split(bias, len(filters)), strict=True):
        width, n_in, n_out = weights.shape
        stretches = sliding_window_view(windows, (width, n_in), axis=(1, 2)).reshape(-1, width * n_in)
        scores = numpy.tanh(numpy.ascontiguousarray(stretches) @ weights.reshape(-1, n_out) + own_bias)
        pooled.append(scores.reshape(len(windows), -1, n_out).max(axis=1))
    return numpy.hstack(pooled)


def build_windows(inputs: Inputs, n_labels: int) -> NDArray:
    tokens, distances, (slots, starts, arcs) = inputs
    padded = numpy.vstack([tokens, numpy.zeros_like(tokens[:1])])
    joined = numpy.zeros((len(starts), len(distances), n_labels), "float32")
    joined[arcs.candidates, arcs.places, arcs.labels] = arcs.value
    repeated = numpy.broadcast_to(distances, (len(starts), *distances.shape))
    return numpy.concatenate([padded[slots[starts[:, None] + numpy.arange(len(distances))]], repeated, joined], axis=2)


def _plain(convolution: Model, filters: list[NDArray], windows: NDArray) -> NDArray:
    parts = numpy.array_split(windows, -(-len(windows) // PLAIN_BATCH))
    return numpy.vstack([convolve_plain(filters, convolution.get_param("b"), part) for part in parts])


def _factorised(convolution: Model, inputs: Inputs) -> NDArray:
    return numpy.tanh(convolution.predict(inputs))


def _best_time(run: Callable[[], NDArray], repeats: int = 3) -> tuple[float, NDArray]:
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = run()
        seconds.append(time.process_time() - start)
    return min(seconds), result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a .spacy file of English text")
    parser.add_argument("--windows", type=int, nargs="+", default=[4, 15], help="values of w")
    arguments = parser.parse_args()
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    docs = list(nlp.pipe(doc.text for doc in islice(DocBin().from_disk(arguments.corpus).get_docs(nlp.vocab), 10)))
    print("| w | Plain, words/s | Factorised, words/s | Ratio | Largest difference |\n|---|---|---|---|---|")
    for radius in arguments.windows:
        text, network = Text(docs, radius), build_cea(None, window=radius).layers[0]
        prepare_network(network, text, NO_VECTORS, n_classes=2)
        embed, convolution = network.layers
        inputs = embed.predict(Batch(text, text.candidates[:PREDICTED_CANDIDATES], NO_VECTORS))
        # Building the windows is left out of the plain form's time.
        windows = build_windows(inputs, len(embed.attrs["deps"]))
        with one_blas_thread():
            slow, expected = _best_time(partial(_plain, convolution, plain_filters(convolution), windows))
            fast, actual = _best_time(partial(_factorised, convolution, inputs))
        speeds = f"{len(windows) / slow:,.0f} | {len(windows) / fast:,.0f}"
        print(f"| {radius} | {speeds} | {slow / fast:.1f} | {abs(actual - expected).max():.0e} |")


if __name__ == "__main__":
    main()
