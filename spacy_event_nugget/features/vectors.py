"""Word vectors that a model owns, so that its results never depend on the host pipeline's."""

from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray
from spacy.strings import get_string_id
from spacy.util import registry
from spacy.vocab import Vocab
from thinc.api import to_numpy

ENGLISH_TABLE = Path(__file__).parents[1] / "weights" / "english_vectors.npz"
VECTOR_LENGTH = 7.0
QUANTUM = 1 / 40  # the value of one int8 step


def find_rows(known: NDArray[numpy.uint64], keys: NDArray[numpy.uint64]) -> NDArray[numpy.int32]:
    """Each key's place among the sorted known keys, counted from 1; 0 for an unknown key."""
    if not len(known):
        return numpy.zeros(keys.shape, numpy.int32)
    places = numpy.minimum(known.searchsorted(keys), len(known) - 1)
    return numpy.where(known[places] == keys, places + 1, 0).astype(numpy.int32)


class WordVectors(NamedTuple):
    keys: NDArray[numpy.uint64]  # sorted hashes of lower-case words
    table: NDArray[numpy.int8]  # row 0 is zero, for unknown words

    def rows(self, keys: NDArray[numpy.uint64]) -> NDArray[numpy.int32]:
        return find_rows(self.keys, keys)

    def lookup(self, keys: NDArray[numpy.uint64]) -> NDArray[numpy.float32]:
        return dequantise(self.table[self.rows(keys)])


VectorLoader = Callable[[], WordVectors]
NO_VECTORS = WordVectors(numpy.zeros(0, numpy.uint64), numpy.zeros((1, 0), numpy.int8))


def dequantise(rows: Any) -> Any:
    return rows.astype("float32") * numpy.float32(QUANTUM)


def compress_vectors(vocab: Vocab, words: Iterable[str], width: int) -> WordVectors:
    """Scale the words' vectors to one length, keep their `width` principal directions, and round to int8."""
    forms: dict[str, str] = {}
    for word in words:
        forms.setdefault(word.lower(), word.lower() if vocab.has_vector(word.lower()) else word)
    keys = numpy.array([get_string_id(lower) for lower in forms], numpy.uint64)
    matrix = to_numpy(vocab.vectors.data)[vocab.vectors.find(keys=list(forms.values()))]
    matrix *= VECTOR_LENGTH / numpy.maximum(numpy.linalg.norm(matrix, axis=1, keepdims=True), 1e-6)
    matrix -= matrix.mean(axis=0)
    directions = numpy.linalg.eigh(matrix.T @ matrix).eigenvectors[:, ::-1][:, :width]
    table = numpy.clip(numpy.rint(matrix @ directions / QUANTUM), -127, 127).astype(numpy.int8)
    order = keys.argsort()
    return WordVectors(keys[order], numpy.concatenate([numpy.zeros_like(table[:1]), table[order]]))


@cache
def english_vectors() -> WordVectors:
    with numpy.load(ENGLISH_TABLE) as arrays:
        return WordVectors(arrays["keys"], arrays["table"])


# Configs name loaders, not tables: a trained pipeline holds its own copy, and must load without the source.
@registry.misc("event_nugget.EnglishVectors.v1")
def make_english_vectors() -> VectorLoader:
    return english_vectors
