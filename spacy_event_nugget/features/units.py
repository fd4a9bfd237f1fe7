"""Documents as flat arrays with a row a unit. A unit is a token, or a character where triggers lie inside words."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray
from spacy.strings import StringStore, get_string_id
from spacy.tokens import Doc

from .syntax import chunk_tags

SENTENCE_ENDS = frozenset(".!?。！？")
CLOSERS = frozenset("\"')”’」』）")
MAX_CACHED_WORDS = 200_000

WORD_FEATURES = ("lower", "prefix", "suffix")
CHARACTER_FEATURES = ("char", "bigram", "place")
# The token attributes that the other features need from upstream components.
ANNOTATIONS = {"shape": (), "lemma": ("LEMMA",), "tag": ("TAG",), "dep": ("DEP",), "chunk": ("DEP", "POS")}
FEATURES = (*WORD_FEATURES, *ANNOTATIONS, *CHARACTER_FEATURES)


class Units(NamedTuple):
    keys: dict[str, NDArray]  # by feature; "lower" is always there
    starts: NDArray  # character offsets within the unit's document
    ends: NDArray
    is_space: NDArray
    heads: NDArray  # a row; the unit's own where there is no parse
    opens_sentence: NDArray
    document_starts: NDArray  # the first row of each document, then the number of rows

    def covering(self, document: int, start: int, end: int) -> range:
        """The rows that a document's characters from `start` to `end` touch."""
        first, stop = self.document_starts[document : document + 2]
        return range(
            first + self.ends[first:stop].searchsorted(start, "right"),
            first + self.starts[first:stop].searchsorted(end),
        )


def needed_annotations(features: Collection[str]) -> tuple[str, ...]:
    return tuple(sorted({name for feature in features for name in ANNOTATIONS.get(feature, ())}))


def extract_units(docs: Sequence[Doc], features: Collection[str]) -> Units:
    """Units are characters if any feature is a character's, and else tokens."""
    parsed = "DEP" in needed_annotations(features)
    names: list[Any] = ["ORTH", "IDX", "LENGTH", "IS_SPACE", "SHAPE", *needed_annotations(features)]
    names += ["HEAD", "SENT_START"] if parsed else []
    columns = dict(zip(names, numpy.concatenate([doc.to_array(names) for doc in docs]).T.copy(), strict=True))
    document_starts = numpy.cumsum([0, *map(len, docs)])
    places = numpy.arange(document_starts[-1])

    def spell(row: int) -> str:
        strings: StringStore = docs[int(document_starts.searchsorted(row, "right")) - 1].vocab.strings
        return strings[int(columns["ORTH"][row])]

    *word_keys, is_end, is_closer = _describe_words(columns["ORTH"], spell).T
    keys = dict(zip(WORD_FEATURES, word_keys, strict=True))
    keys |= {name: columns[name.upper()] for name in features if name.upper() in columns}
    heads = places + columns["HEAD"].view(numpy.int64) if parsed else places
    if "chunk" in features:
        keys["chunk"] = chunk_tags(heads, columns["POS"]).astype(numpy.uint64)
    if parsed:
        opens_sentence = columns["SENT_START"] == 1
    else:
        opens_sentence = after_punctuation(is_end == 1, is_closer == 1, document_starts)
    opens_sentence[document_starts[document_starts < len(places)]] = True
    starts = columns["IDX"].view(numpy.int64)
    ends = starts + columns["LENGTH"].view(numpy.int64)
    tokens = Units(keys, starts, ends, columns["IS_SPACE"] == 1, heads, opens_sentence, document_starts)
    return _split_into_characters(tokens, docs) if set(features) & set(CHARACTER_FEATURES) else tokens


_described_words: dict[int, bytes] = {}


def _describe_words(orths: NDArray, spell: Callable[[int], str]) -> NDArray:
    """What depends on a word's spelling alone. Python runs once for a new word, not once a token."""
    distinct, firsts, inverse = numpy.unique(orths, return_index=True, return_inverse=True)
    if len(_described_words) > MAX_CACHED_WORDS:
        _described_words.clear()
    rows = list(map(_described_words.get, distinct.tolist()))
    for index in [index for index, row in enumerate(rows) if row is None]:
        word = spell(firsts[index]).lower().replace("’", "'")
        # A single line break may only wrap a sentence.
        is_end = word in SENTENCE_ENDS or word.count("\n") > 1
        values = [get_string_id(word), get_string_id(word[:5]), get_string_id(word[-3:]), is_end, word in CLOSERS]
        rows[index] = _described_words[int(distinct[index])] = numpy.array(values, numpy.uint64).tobytes()
    return numpy.frombuffer(b"".join(rows), numpy.uint64).reshape(-1, 5)[inverse]  # type: ignore[arg-type]


def after_punctuation(is_end: NDArray, is_closer: NDArray, document_starts: NDArray) -> NDArray:
    closes = is_end.copy()
    follows_end = numpy.roll(is_end, 1)
    follows_end[document_starts[document_starts < len(is_end)]] = False
    closes |= follows_end & is_closer
    return numpy.roll(closes, 1) & ~closes


def _split_into_characters(tokens: Units, docs: Sequence[Doc]) -> Units:
    """Each character inherits its token's features. A word's first character takes its place in the parse."""
    lengths = tokens.ends - tokens.starts
    firsts = numpy.concatenate([[0], lengths.cumsum()])
    owners = numpy.repeat(numpy.arange(len(lengths)), lengths)
    within = numpy.arange(len(owners)) - firsts[owners]
    starts = tokens.starts[owners] + within
    document_starts = firsts[tokens.document_starts]
    texts = [doc.text + "\0" for doc in docs]
    codes = numpy.frombuffer("".join(texts).encode("utf-32-le"), numpy.uint32).astype(numpy.uint64)
    places = starts + numpy.repeat(numpy.cumsum([0, *map(len, texts[:-1])]), numpy.diff(document_starts))
    keys = {name: values[owners] for name, values in tokens.keys.items()}
    keys["char"] = codes[places]
    keys["bigram"] = codes[places] << numpy.uint64(32) | codes[places + 1]
    in_word = 2 * (within == 0) + (within == lengths[owners] - 1)
    keys["place"] = (4 * _place_among_repeats(keys["bigram"], document_starts) + in_word).astype(numpy.uint64)
    heads = numpy.where(within == 0, firsts[tokens.heads[owners]], firsts[owners])
    opens_sentence = tokens.opens_sentence[owners] & (within == 0)
    return Units(keys, starts, starts + 1, tokens.is_space[owners], heads, opens_sentence, document_starts)


def _place_among_repeats(bigrams: NDArray, document_starts: NDArray, reach: int = 128) -> NDArray:
    """Whether the same bigram stands shortly before (1) and after (2). Corpora mark few repeats of a trigger."""
    order = bigrams.argsort(kind="stable")
    same = (numpy.diff(bigrams[order]) == 0) & (numpy.diff(document_starts.searchsorted(order, "right")) == 0)
    is_repeat = same & (numpy.diff(order) <= reach)
    places = numpy.zeros_like(order)
    places[order[1:]] += is_repeat
    places[order[:-1]] += 2 * is_repeat
    return places
