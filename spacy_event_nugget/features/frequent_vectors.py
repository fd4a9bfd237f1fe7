"""Full-width word vectors for a pipeline's commonest words. All of `en_core_web_lg` would take over 150 MB."""

from functools import lru_cache, partial
from itertools import islice

import spacy
from spacy.util import registry

from .vectors import VectorLoader, WordVectors, compress_vectors


@lru_cache(maxsize=1)
def frequent_vectors(name: str, limit: int) -> WordVectors:
    """Vector files list their words by falling frequency, and spaCy keeps that order."""
    vocab = spacy.load(name).vocab
    if not (keys := vocab.vectors.key2row):
        raise ValueError(f"The pipeline {name!r} has no table of word vectors. Use en_core_web_lg, for example.")
    return compress_vectors(vocab, (vocab.strings[key] for key in islice(keys, limit)), vocab.vectors.shape[1])


@registry.misc("event_nugget.FrequentVectors.v1")
def make_frequent_vectors(name: str, limit: int = 200_000) -> VectorLoader:
    return partial(frequent_vectors, name, limit)
