"""Split tokens, since a Span cannot cover part of one."""

from collections.abc import Iterable
from itertools import pairwise

from spacy.tokens import Doc


def split_tokens_at(doc: Doc, offsets: Iterable[int]) -> None:
    """Put a token boundary at each character offset. The first piece keeps the word's place in the parse."""
    cuts: dict[int, set[int]] = {}
    for offset in offsets:
        span = doc.char_span(offset, offset + 1, alignment_mode="expand")
        if span is not None and len(span) and span[0].idx < offset:
            cuts.setdefault(span.start, set()).add(offset - span[0].idx)
    with doc.retokenize() as retokenizer:
        for index, inner in cuts.items():
            token = doc[index]
            pieces = [token.text[a:b] for a, b in pairwise([0, *sorted(inner), len(token)])]
            first_head = (token, 0) if token.head == token else token.head
            retokenizer.split(token, pieces, heads=[first_head] + [(token, 0)] * (len(pieces) - 1))
