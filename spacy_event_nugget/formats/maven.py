"""MAVEN: the official release (one article a line), and copies that are a JSON list of sentences."""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..records import Document, Nugget
from .json_values import as_kind, offset_pair, optional, parse_json, required
from .reading import File, Reading, read_lines, read_text
from .report import Report
from .triggers import Mention, check_triggers, in_text_order

Offsets = list[tuple[int, int]]

_SPACE = re.compile(r"\s*")


class _Sentence(NamedTuple):
    name: str
    written: str | None
    events: list[Any]
    place: str


def read(path: Path, reading: Reading) -> Iterator[Document]:
    sentences: dict[tuple[str, ...], _Sentence] = {}
    for file in reading.find_files(path, ".json", ".jsonl"):
        with closing(read_lines(file)) as lines:
            is_list = next(lines, ("", ""))[1].lstrip().startswith("[")
        if is_list:
            _collect_sentences(file, sentences, reading.report)
        else:
            for place, line in read_lines(file):
                yield _read_article(parse_json(line, place), place, reading.report)
    for tokens, sentence in sentences.items():
        yield _read_sentence(tokens, sentence, reading.report)


def _read_article(record: Any, place: str, report: Report) -> Document:
    sentences, offsets = [], []
    length = 0
    for entry in required(record, "content", list, place):
        sentence, spans = _lay_out(_tokens(entry, place), optional(entry, "sentence", str, place))
        sentences.append(sentence)
        offsets.append([(length + start, length + end) for start, end in spans])
        length += len(sentence) + 1
    if "events" not in record:
        report.notes.add("article with no labels (MAVEN's test set hides them), read as having no events", place)
    mentions = []
    for number, event in enumerate(optional(record, "events", list, place) or [], 1):
        for entry in required(event, "mention", list, place):
            index = required(entry, "sent_id", int, place)
            if not 0 <= index < len(offsets):
                raise InputError(place, f"a mention is in sentence {index}, and the article has {len(offsets)}.")
            span = _characters(offsets[index], *offset_pair(entry.get("offset"), '"offset"', place), place)
            nugget = Nugget(*span, required(event, "type", str, place), hopper=f"h{number}")
            mentions.append(Mention(nugget, _unquoted(required(entry, "trigger_word", str, place)), place))
    text = " ".join(sentences)
    nuggets = in_text_order(check_triggers(text, mentions, report))
    extra = {"title": record["title"]} if "title" in record else {}
    return Document(optional(record, "id", str, place), text, nuggets, extra)


def _collect_sentences(file: File, sentences: dict[tuple[str, ...], _Sentence], report: Report) -> None:
    """The copies overlap, so a sentence is kept once. Otherwise it could land in both training and test data."""
    for number, record in enumerate(parse_json(read_text(file), str(file)), 1):
        place = f"{file}, sentence {number}"
        tokens, written = _tokens(record, place), optional(record, "sentence", str, place)
        if earlier := sentences.get(tokens):
            report.notes.add("repeated sentence read once, with the labels of its last copy", place)
            written = written or earlier.written
        name = f"{Path(file.name).stem}-{number}"
        sentences[tokens] = _Sentence(name, written, required(record, "events", list, place), place)


def _read_sentence(tokens: tuple[str, ...], sentence: _Sentence, report: Report) -> Document:
    text, offsets = _lay_out(tokens, sentence.written)
    place = sentence.place
    mentions = []
    for event in sentence.events:
        span = _characters(offsets, required(event, "start", int, place), required(event, "end", int, place), place)
        trigger = required(event, "trigger" if "trigger" in event else "text", str, place)
        mentions.append(Mention(Nugget(*span, required(event, "event_type", str, place)), _unquoted(trigger), place))
    return Document(sentence.name, text, in_text_order(check_triggers(text, mentions, report)))


def _tokens(record: Any, place: str) -> tuple[str, ...]:
    return tuple(as_kind(token, str, "a token", place) for token in required(record, "tokens", list, place))


def _unquoted(text: str) -> str:
    """Undo the Treebank tokenizer's rewriting of double quotes."""
    return text.replace("``", '"').replace("''", '"')


def _lay_out(tokens: tuple[str, ...], sentence: str | None) -> tuple[str, Offsets]:
    """The sentence as written if the tokens spell it, else the tokens with spaces between; and their offsets."""
    if sentence is not None and (offsets := _find_tokens(tokens, sentence)) is not None:
        return sentence, offsets
    spaced = " ".join(map(_unquoted, tokens))
    offsets, start = [], 0
    for token in map(_unquoted, tokens):
        offsets.append((start, start + len(token)))
        start += len(token) + 1
    return spaced, offsets


def _find_tokens(tokens: tuple[str, ...], sentence: str) -> Offsets | None:
    offsets, end = [], 0
    for token in tokens:
        start = space.end() if (space := _SPACE.match(sentence, end)) else end
        form = token if sentence.startswith(token, start) else _unquoted(token)
        if not sentence.startswith(form, start):
            return None
        end = start + len(form)
        offsets.append((start, end))
    return offsets


def _characters(offsets: Offsets, start: int, end: int, place: str) -> tuple[int, int]:
    if not 0 <= start < end <= len(offsets):
        raise InputError(place, f"a trigger covers tokens {start} to {end}, and its sentence has {len(offsets)}.")
    return offsets[start][0], offsets[end - 1][1]
