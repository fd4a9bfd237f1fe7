"""Whole-array views of a parse."""

import numpy
from numpy.typing import NDArray
from spacy.parts_of_speech import IDS

OUTSIDE, BEGIN, INSIDE = 0, 1, 2


def _table_of(*parts_of_speech: str) -> NDArray:
    return numpy.isin(numpy.arange(max(IDS.values()) + 1), [IDS[name] for name in parts_of_speech])


_IS_NOUN = _table_of("NOUN", "PROPN", "PRON")
_IS_VERB = _table_of("VERB", "AUX")
_OPENS_CHUNK = ~_table_of("ADP", "CCONJ", "SCONJ", "PART", "PUNCT", "SPACE")


def chunk_tags(heads: NDArray, parts_of_speech: NDArray) -> NDArray:
    """BIO tags of noun chunks: a noun and its modifiers on the left, short of clauses and opening function words.

    `Doc.noun_chunks` loops over tokens in Python and is missing in many languages, Chinese among them.
    """
    parts_of_speech = parts_of_speech.astype(numpy.intp)
    is_noun = _IS_NOUN[parts_of_speech]
    # Chinese puts relative clauses before their noun. A verb that has a noun of its own heads one.
    has_noun = numpy.zeros_like(is_noun)
    has_noun[heads[is_noun]] = True
    owners = _last_noun_above(heads, is_noun, has_noun & _IS_VERB[parts_of_speech])
    runs = numpy.cumsum(numpy.diff(owners, prepend=-2) != 0)
    opened = numpy.maximum.accumulate(numpy.where(_OPENS_CHUNK[parts_of_speech], runs, 0)) == runs
    before_noun = numpy.minimum.accumulate(numpy.where(is_noun, runs, len(runs) + 1)[::-1])[::-1] == runs
    chunks = runs * (opened & before_noun)
    return numpy.where(chunks == 0, OUTSIDE, numpy.where(numpy.diff(chunks, prepend=0) != 0, BEGIN, INSIDE))


def _last_noun_above(heads: NDArray, is_noun: NDArray, stops: NDArray) -> NDArray:
    """The rightmost noun on each token's chain of heads, which ends at a root or a stop; -1 if it has none."""
    places = numpy.arange(len(heads))
    nouns = numpy.where(is_noun, places, -1)
    reach = numpy.where(stops, places, heads)
    # The reach doubles in each round. The bound is for heads that form a cycle.
    for _ in range(len(heads).bit_length()):
        nouns = numpy.maximum(nouns, nouns[reach])
        further = reach[reach]
        if numpy.array_equal(further, reach):
            break
        reach = further
    return nouns
