"""What the linker knows of each token in a batch: its word class, its sentence and its arguments."""

from collections.abc import Sequence
from typing import Any

import numpy
from numpy.typing import NDArray
from spacy.strings import get_string_id
from spacy.symbols import PROPN
from spacy.tokens import Doc

from .units import CLOSERS, SENTENCE_ENDS, after_punctuation
from .vectors import find_rows

Array = NDArray[Any]
NONE = 0  # the index of a padding token, which stands for "no such token"


class Classes:
    """Numbers strings by the list that they are in, from 1; any other string gets 0."""

    def __init__(self, **lists: str) -> None:
        self.numbers = {name: number for number, name in enumerate(lists, 1)}
        pairs = sorted((get_string_id(s), self.numbers[name]) for name, text in lists.items() for s in text.split())
        self._keys = numpy.array([key for key, _ in pairs], numpy.uint64)
        self._values = numpy.array([0, *(number for _, number in pairs)], numpy.int8)
        self._masks: dict[str, Array] = {}

    def __len__(self) -> int:
        return len(self.numbers) + 1

    def classify(self, keys: Array) -> Array:
        return self._values[find_rows(self._keys, keys)]

    def among(self, numbers: Array, names: str) -> Array:
        if names not in self._masks:
            self._masks[names] = numpy.isin(range(len(self)), [self.numbers[name] for name in names.split()])
        return self._masks[names].take(numbers)


WORDS = Classes(
    he="he she him her his",
    it="it its",
    they="they them their",
    speaker="i we you me us my our your",
    relative="who which whom whose",
    definite="the this these those that",
    indefinite="a an some any many several no",
    other="another other previous earlier last separate similar second former further again new later",
    date="monday tuesday wednesday thursday friday saturday sunday yesterday today tomorrow tonight "
    "january february march april june july august september october november december",
    quote='" “ ”',
    comma=", : ; ，",
)
# The labels of spaCy's English and Chinese pipelines, and those of Universal Dependencies.
ARCS = Classes(
    subject="nsubj csubj",
    passive="nsubjpass nsubj:pass",
    object="dobj obj attr oprd",
    preposition="prep dative",
    agent="agent",
    noun="pobj",
    oblique="obl nmod nmod:prep nmod:tmod npadvmod",
    owner="poss nmod:poss nmod:assmod",
    modifier="compound compound:nn amod nummod flat flat:name name",
    apposition="appos",
    determiner="det",
    conjunct="conj",
    control="xcomp advcl pcomp",
    clause="relcl acl acl:relcl",
    complement="ccomp",
    root="ROOT",
)
PUNCTUATION = Classes(end=" ".join(SENTENCE_ENDS), closer=" ".join(CLOSERS))
LEXICAL = ["LOWER", "IDX", "IS_TITLE", "IS_UPPER", "LIKE_NUM", "IS_STOP", "IS_PUNCT", "IS_SPACE"]
ANNOTATIONS = ("DEP", "LEMMA", "POS")  # each is used if the training documents have it


class TokenTable:
    """The tokens of all documents, end to end after one padding token. Every attribute has a value per token."""

    def __init__(self, docs: Sequence[Doc], annotations: Sequence[str]) -> None:
        self.parsed = "DEP" in annotations
        names = [*LEXICAL, *annotations, *(("HEAD", "SENT_START") if self.parsed else ())]
        rows = numpy.concatenate([numpy.zeros((1, len(names)), numpy.uint64), *(doc.to_array(names) for doc in docs)])
        columns = dict(zip(names, numpy.ascontiguousarray(rows.T), strict=True))
        lengths = [len(doc) for doc in docs]
        self.doc_starts = numpy.cumsum([1, *lengths])
        self.index = numpy.arange(len(rows))
        self.doc = numpy.repeat(numpy.arange(-1, len(docs)), [1, *lengths])
        self.offset = columns["IDX"].view(numpy.int64)
        self.lower = columns["LOWER"]
        blank = numpy.zeros_like(self.lower)
        lemma, self.pos = columns.get("LEMMA", blank), columns.get("POS", blank)
        self.key = numpy.where(lemma > 0, lemma, self.lower)
        self.word_class = WORDS.classify(self.lower)

        starts = changes(self.doc)
        if self.parsed:
            starts |= columns["SENT_START"] == 1
            self.head = self.index + columns["HEAD"].view(numpy.int64)
            self.arc = ARCS.classify(columns["DEP"])
        else:
            starts |= self.after_punctuation(docs, columns["IS_SPACE"] > 0)
            self.arc = numpy.zeros_like(self.word_class)
        self.sentence = starts.cumsum()

        self.is_content = ((columns["IS_STOP"] | columns["IS_PUNCT"] | columns["IS_SPACE"]) == 0) & (self.index > NONE)
        self.is_number = columns["LIKE_NUM"] > 0
        self.is_date = WORDS.among(self.word_class, "date")
        is_proper = self.pos == PROPN if "POS" in annotations else (columns["IS_TITLE"] | columns["IS_UPPER"]) > 0
        self.is_name = is_proper & self.is_content & ~self.is_date
        self.is_pronoun = WORDS.among(self.word_class, "he it they speaker")

    def after_punctuation(self, docs: Sequence[Doc], is_space: Array) -> Array:
        """The sentence starts of `extract_units`, without its work on every word's spelling."""
        marks = PUNCTUATION.classify(self.lower)
        is_end = PUNCTUATION.among(marks, "end")
        spaces = zip(self.doc[is_space].tolist(), self.lower[is_space].tolist(), strict=True)
        is_end[is_space] = [docs[doc].vocab.strings[key].count("\n") > 1 for doc, key in spaces]
        return after_punctuation(is_end, PUNCTUATION.among(marks, "closer"), self.doc_starts)

    def previous(self, wanted: Array, tokens: Array, unit: Array) -> Array:
        """For each of `tokens`, the nearest wanted token before it in the same `unit` (`sentence` or `doc`)."""
        places = numpy.concatenate([[NONE], wanted.nonzero()[0]])
        found = places[numpy.maximum(places.searchsorted(tokens) - 1, 0)]
        return numpy.where(unit[found] == unit[tokens], found, NONE)

    def next(self, wanted: Array, tokens: Array, unit: Array) -> Array:
        places = numpy.concatenate([wanted.nonzero()[0], [NONE]])
        found = places[places[:-1].searchsorted(tokens, "right")]
        return numpy.where(unit[found] == unit[tokens], found, NONE)

    def window(self, tokens: Array, first: int, last: int) -> Array:
        """The tokens `first` to `last` places from each of `tokens`, within its sentence."""
        around = self.index.take(tokens[:, None] + numpy.arange(first, last + 1), mode="clip")
        return numpy.where(self.sentence[around] == self.sentence[tokens][:, None], around, NONE)

    def child(self, arcs: str) -> Array:
        """Each token's first child on one of the arcs."""
        children = numpy.zeros_like(self.index)
        found = ARCS.among(self.arc, arcs).nonzero()[0][::-1]
        children[self.head[found]] = found
        return children


def changes(values: Array) -> Array:
    """Where a run of equal values begins. `numpy.diff` with `prepend` is several times as slow on short arrays."""
    begins = numpy.ones(len(values), bool)
    begins[1:] = values[1:] != values[:-1]
    return begins


def first_of(*choices: Array) -> Array:
    """Place by place, the first choice that is a token."""
    chosen = choices[0]
    for choice in choices[1:]:
        chosen = numpy.where(chosen == NONE, choice, chosen)
    return chosen
