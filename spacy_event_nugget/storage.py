"""Sole owner of the span group and of the extensions that view it.

A nugget is a span in `doc.spans["nuggets"]` with label = type, kb_id = realis and id = hopper, because those
fields survive every kind of serialisation and differ between nuggets on one span. Character offsets are the
truth: token indices go stale when a document is retokenized.
"""

import struct
import zlib
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any

import srsly
from spacy.attrs import ORTH
from spacy.tokens import Doc, Span, SpanGroup

from .records import Nugget
from .token_splitting import split_tokens_at

SPANS_KEY = "nuggets"
Scores = dict[str, list[tuple[int, str, float]]]  # start -> end, type, score


# How spaCy serialises a span: id, kb_id, label, first token, end token, first character, end character.
_STORED_SPAN = struct.Struct(">QQQllll")


class _NuggetGroup(SpanGroup):
    """Follows retokenizing, so that spaCy can still copy and serialise the Doc after `merge_entities`."""

    token_count = 0

    def __iter__(self) -> Iterator[Span]:
        if self.token_count != len(self.doc):
            self.token_count = len(self.doc)
            for index, nugget in enumerate(_unpack(self)):
                self[index] = _span(self.doc, nugget, "expand")  # type: ignore[index]
        return super().__iter__()


def has_nuggets(doc: Doc) -> bool:
    """Whether the document is annotated at all. An empty group says that it has no events."""
    return SPANS_KEY in doc.spans


def read_nuggets(doc: Doc) -> list[Nugget]:
    """The stored nuggets in document order. Those on one span keep their stored order."""
    nuggets = _unpack(doc.spans[SPANS_KEY]) if has_nuggets(doc) else []
    return sorted(nuggets, key=lambda nugget: (nugget.start, nugget.end))


def write_nuggets(doc: Doc, nuggets: Iterable[Nugget]) -> None:
    """Replace the document's nuggets. A token that a trigger covers in part is split."""
    nuggets = list(nuggets)
    try:
        spans = [_span(doc, nugget, "strict") for nugget in nuggets]
    except LookupError:
        split_tokens_at(doc, {offset for nugget in nuggets for offset in (nugget.start, nugget.end)})
        spans = [_span(doc, nugget, "expand") for nugget in nuggets]
    _store(doc, spans, nuggets)


def write_hoppers(doc: Doc, clusters: Sequence[Hashable]) -> None:
    """Give one hopper id to nuggets with equal cluster keys, which follow the order of `read_nuggets`."""
    # The checksum keeps the hoppers of different documents apart after `Doc.from_docs`.
    checksum = zlib.crc32(doc.to_array(ORTH).tobytes())
    numbers = {key: number for number, key in enumerate(dict.fromkeys(clusters), 1)}
    hoppers = [f"h{numbers[key]}-{checksum:08x}" for key in clusters]
    revise_nuggets(doc, [n._replace(hopper=h) for n, h in zip(read_nuggets(doc), hoppers, strict=True)])


def revise_nuggets(doc: Doc, nuggets: Sequence[Nugget]) -> None:
    """Store changed copies of `read_nuggets(doc)`, leaving the tokens and the group's other attrs alone."""
    attrs = dict(doc.spans[SPANS_KEY].attrs) if has_nuggets(doc) else {}
    _store(doc, [_span(doc, nugget, "expand") for nugget in nuggets], nuggets)
    doc.spans[SPANS_KEY].attrs = attrs | doc.spans[SPANS_KEY].attrs


def nugget_spans(doc: Doc) -> list[Span]:
    """The nuggets as spans over today's tokens, in the order of `read_nuggets`."""
    return [_span(doc, nugget, "expand") for nugget in read_nuggets(doc)]


def hopper_spans(doc: Doc) -> list[list[Span]]:
    hoppers: dict[str | int, list[Span]] = {}
    for index, span in enumerate(nugget_spans(doc)):
        hoppers.setdefault(_hopper(span) or index, []).append(span)
    return list(hoppers.values())


def _unpack(group: SpanGroup) -> list[Nugget]:
    try:
        rows = [(s.start_char, s.end_char, s.label, s.kb_id, s.id) for s in map(group.__getitem__, range(len(group)))]
    except IndexError:
        # After merges, a span's tokens can be out of range. Only the slower serialised form still has its characters.
        stored: Any = srsly.msgpack_loads(group.to_bytes())
        rows = [(row[5], row[6], row[2], row[1], row[0]) for row in map(_STORED_SPAN.unpack, stored["spans"])]
    strings, scores = group.doc.vocab.strings, group.attrs.get("nugget_scores")
    nuggets = []
    for start, end, label, realis, hopper in rows:
        score = _find_score(scores, start, end, strings[label]) if scores else None
        nuggets.append(Nugget(start, end, strings[label], strings[realis] or None, strings[hopper] or None, score))
    return nuggets


def _span(doc: Doc, nugget: Nugget, alignment: str) -> Span:
    span = doc.char_span(
        nugget.start,
        nugget.end,
        label=nugget.type,
        kb_id=nugget.realis or 0,
        span_id=nugget.hopper or 0,
        alignment_mode=alignment,
    )
    if span is None:
        raise LookupError(f"The nugget at characters {nugget.start}-{nugget.end} is not on the document's tokens.")
    return span


def _store(doc: Doc, spans: list[Span], nuggets: Sequence[Nugget]) -> None:
    # Keyed by place, not by index, so that editing the group cannot hand a score to another nugget.
    scores: Scores = {}
    for span, nugget in zip(spans, nuggets, strict=True):
        if nugget.score is not None:
            scores.setdefault(str(span.start_char), []).append((span.end_char, nugget.type, nugget.score))
    group = _NuggetGroup(doc, name=SPANS_KEY, spans=spans, attrs={"nugget_scores": scores})
    group.token_count = len(doc)
    doc.spans[SPANS_KEY] = group


def _realis(span: Span) -> str | None:
    return span.kb_id_ or None


def _hopper(span: Span) -> str | None:
    return span.id_ or None


def _score(span: Span) -> float | None:
    scores = span.doc.spans[SPANS_KEY].attrs.get("nugget_scores") if has_nuggets(span.doc) else None
    return _find_score(scores, span.start_char, span.end_char, span.label_) if scores else None


def _find_score(scores: Scores, start: int, end: int, label: str) -> float | None:
    # After tokens are merged, a span can be wider than the trigger that was scored.
    for place in range(start, end):
        if inside := [entry for entry in scores.get(str(place), ()) if entry[1] == label and entry[0] <= end]:
            return max(inside)[2]
    return None


Doc.set_extension("nuggets", getter=nugget_spans, force=True)
Doc.set_extension("hoppers", getter=hopper_spans, force=True)
Span.set_extension("realis", getter=_realis, force=True)
Span.set_extension("hopper", getter=_hopper, force=True)
Span.set_extension("nugget_score", getter=_score, force=True)
