"""Word vectors taken from another spaCy pipeline, such as one made by `spacy init vectors`."""

from functools import lru_cache, partial
from itertools import islice

import spacy
from spacy.util import registry

from .vectors import VectorLoader, WordVectors, compress_vectors

COMMON_WORDS = 200_000  # all of `en_core_web_lg` would take over 150 MB at full width


@lru_cache(maxsize=1)
def pipeline_vectors(name: str, width: int | None, limit: int) -> WordVectors:
    """The first `limit` words: vector files list them by falling frequency, and spaCy keeps that order."""
    vocab = spacy.load(name).vocab
    if not (keys := vocab.vectors.key2row):
        raise ValueError(f"The pipeline {name!r} has no table of word vectors. Use en_core_web_lg, for example.")
    words = (vocab.strings[key] for key in islice(keys, limit))
    return compress_vectors(vocab, words, width or vocab.vectors.shape[1])


@registry.misc("event_nugget.PipelineVectors.v1")
def make_pipeline_vectors(name: str, width: int = 128, limit: int = COMMON_WORDS) -> VectorLoader:
    return partial(pipeline_vectors, name, width, limit)


@registry.misc("event_nugget.FrequentVectors.v1")
def make_frequent_vectors(name: str, limit: int = COMMON_WORDS) -> VectorLoader:
    return partial(pipeline_vectors, name, None, limit)
