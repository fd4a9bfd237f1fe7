"""Split tokens, since a Span cannot cover part of one.

`Doc.retokenize` passes over the whole document for each split, leaves span groups pointing at the wrong tokens,
and gives every piece the word's dependency label and sentence start. So the Doc is rebuilt here, once and in place.
"""

from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy
from numpy.typing import NDArray
from spacy.tokens import Doc, Span, Token

PIECE_DEP = "dep"  # the unclassified relation, in spaCy's English and Chinese parsers and in Universal Dependencies
_ANNOTATIONS = (
    *("NORM", "LEMMA", "TAG", "POS", "MORPH", "HEAD", "DEP", "SENT_START"),
    *("ENT_IOB", "ENT_TYPE", "ENT_KB_ID", "ENT_ID"),
)
# What `Doc.__init__` resets, apart from the tokens and the span groups.
_DOC_FIELDS = (
    *("cats", "sentiment", "tensor", "user_data", "user_hooks", "user_span_hooks", "user_token_hooks"),
    *("has_unknown_spaces", "noun_chunks_iterator", "_vector"),
)
_INSIDE_ENTITY, _BEGINS_ENTITY = 1, 3

Columns = dict[str, NDArray]


def split_tokens_at(doc: Doc, offsets: Iterable[int]) -> None:
    """Put a token boundary at each character offset that lies inside a token.

    The pieces share the word's tag, morphology and entity. The last takes its place in the parse, because
    English and Chinese compounds end in their head, and the others depend on it.
    """
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).view(numpy.int64).T
    cuts = numpy.fromiter(offsets, numpy.int64)
    cuts = cuts[starts.searchsorted(cuts) > (starts + lengths).searchsorted(cuts, "right")]
    if not len(cuts):
        return
    piece_starts = numpy.union1d(starts, cuts)
    # Token i becomes the pieces from edges[i] up to edges[i + 1].
    edges = numpy.append(piece_starts.searchsorted(starts), len(piece_starts))
    words = numpy.repeat(numpy.arange(len(doc)), numpy.diff(edges))
    columns = _inherit_annotations(doc, words, edges)
    for word in numpy.flatnonzero(numpy.diff(edges) > 1).tolist():
        rows = slice(edges[word], edges[word + 1])
        _spell_pieces(doc[word], (piece_starts[rows] - starts[word]).tolist(), columns, rows)
    has_tensor = doc.tensor is not None and len(doc.tensor) == len(doc)
    _replace_tokens(doc, columns)
    if has_tensor:
        doc.tensor = doc.tensor[words]
    _Anchors(doc).move_all()


def _inherit_annotations(doc: Doc, words: NDArray, edges: NDArray) -> Columns:
    names = ["ORTH", "SPACY", *_ANNOTATIONS]
    columns = dict(zip(names, doc.to_array([*names])[words].T.copy(), strict=True))
    places, last_pieces = numpy.arange(len(words)), edges[1:] - 1
    is_first, is_last = places == edges[words], places == last_pieces[words]
    columns["SPACY"][~is_last] = False
    heads, is_parsed = columns["HEAD"].view(numpy.int64), columns["DEP"] != 0
    targets = last_pieces[numpy.where(is_last, words + heads, words)]
    heads[:] = numpy.where(is_last | is_parsed, targets - places, 0)
    columns["DEP"][~is_last & is_parsed] = doc.vocab.strings.add(PIECE_DEP)
    sentence_starts = columns["SENT_START"].view(numpy.int64)
    # The first token opens a sentence even where sentences are unknown.
    sentence_starts[~is_first & (sentence_starts == 1)] = -1 if doc.has_annotation("SENT_START") else 0
    # A beginning with no type marks a token that is blocked from entities.
    continues_entity = ~is_first & (columns["ENT_IOB"] == _BEGINS_ENTITY) & (columns["ENT_TYPE"] != 0)
    columns["ENT_IOB"][continues_entity] = _INSIDE_ENTITY
    return columns


def _spell_pieces(word: Token, starts: list[int], columns: Columns, rows: slice) -> None:
    """A piece is its own lemma, but the last keeps its share of the word's: "cyberattacks" ends in "attack"."""
    text, lemma, add = word.text, word.lemma_, word.vocab.strings.add
    pieces = [text[start:end] for start, end in pairwise([*starts, len(text)])]
    columns["ORTH"][rows] = [add(piece) for piece in pieces]
    columns["NORM"][rows] = 0
    if lemma:
        stem, ending = lemma[: starts[-1]], lemma[starts[-1] :]
        if ending and stem.lower() == text[: starts[-1]].lower():
            pieces[-1] = ending
        columns["LEMMA"][rows] = [add(piece) for piece in pieces]


def _replace_tokens(doc: Doc, columns: Columns) -> None:
    fields = {name: getattr(doc, name) for name in _DOC_FIELDS}
    groups, old_memory = dict(doc.spans), doc.mem
    Doc.__init__(doc, doc.vocab, words=columns["ORTH"].tolist(), spaces=columns["SPACY"].tolist())
    # Token objects that the caller still holds point into the old memory.
    doc.mem.own_pyref(old_memory)  # type: ignore[attr-defined]
    names = [name for name in _ANNOTATIONS if name == "HEAD" or columns[name].any()]
    doc.from_array(names, numpy.stack([columns[name] for name in names], axis=1))  # type: ignore[arg-type]
    doc.spans.update(groups)
    for name, value in fields.items():
        setattr(doc, name, value)


class _Anchors:
    """Puts the spans and tokens that a Doc stores back on their characters, after its tokens have changed."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.starts, lengths = doc.to_array(["IDX", "LENGTH"]).view(numpy.int64).T.copy()
        self.ends = self.starts + lengths
        self.seen: set[int] = set()

    def move_all(self) -> None:
        for group in self.doc.spans.values():
            for index in range(len(group)):
                # spaCy cannot read a span that an earlier merge left past the end of the document.
                with suppress(IndexError):
                    group[index] = self._moved(group[index])
        self._moved(self.doc.user_data)

    def _moved(self, value: Any) -> Any:
        if isinstance(value, Span) and value.doc is self.doc:
            value.start = self.ends.searchsorted(value.start_char, "right")  # type: ignore[misc]
            value.end = self.starts.searchsorted(value.end_char)  # type: ignore[misc]
        elif isinstance(value, Token) and value.doc is self.doc:
            return self.doc[int(self.starts.searchsorted(value.idx))]
        elif type(value) is tuple:
            return tuple(map(self._moved, value))
        elif isinstance(value, dict | list) and id(value) not in self.seen:
            self.seen.add(id(value))
            for key, item in list(value.items() if isinstance(value, dict) else enumerate(value)):
                value[key] = self._moved(item)
        return value
