"""Whole-array views of a parse."""

import numpy
from numpy.typing import NDArray
from spacy.symbols import NOUN, PRON, PROPN

OUTSIDE, BEGIN, INSIDE = 0, 1, 2


def chunk_tags(heads: NDArray, parts_of_speech: NDArray) -> NDArray:
    """BIO tags of noun chunks: a noun and all that hangs from it on its left.

    `Doc.noun_chunks` loops over tokens in Python and is missing in many languages, Chinese among them.
    """
    places = numpy.arange(len(heads))
    is_noun = (parts_of_speech == NOUN) | (parts_of_speech == PROPN) | (parts_of_speech == PRON)
    owners = numpy.where(is_noun, places, -1)
    reach = numpy.maximum(heads, places)
    # Doubling the reach finds the furthest noun up each chain of heads to the right in log(length) rounds.
    while True:
        owners = numpy.maximum(owners, owners[reach])
        further = reach[reach]
        if numpy.array_equal(further, reach):
            break
        reach = further
    return numpy.where(owners < 0, OUTSIDE, numpy.where(numpy.diff(owners, prepend=-1) != 0, BEGIN, INSIDE))
