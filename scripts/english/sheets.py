"""Turn passages into sheets to be read, and the answers into stand-off labels.

A sheet shows one sentence a line. Its answer file has a line for each sentence with events:

    12 bombing Attack =market; killed Die =toll; said#2 Broadcast; stepped down End-Position/O

That is the sheet's line number, then for each nugget the trigger, the subtype and optionally a hopper
name, which holds within the passage. `#2` picks the second occurrence of the trigger in the line. `/G` and
`/O` mark Generic and Other.

    python -m scripts.english.sheets SHEET.txt ANSWERS.txt LABELS.jsonl
"""

import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy_event_nugget.rich_ere import TYPES

from ..standoff import checksum

Passage = tuple[str, int, int]  # document id, start, end

LABELS = {label.split(".")[1]: label for label in TYPES}
REALIS = {None: "Actual", "G": "Generic", "O": "Other"}
ANSWER = re.compile(r"(.+?)(?:#(\d+))? ([A-Za-z-]+)(?:/([GO]))?(?: =(\S+))?")
SENTENCE = re.compile(r"\S.*?(?:(?<=[a-z0-9)]{3}[.!?])\"?(?= [\"A-Z])|$)", re.M)


def write_sheet(path: Path, passages: Iterable[Passage], texts: dict[str, str]) -> None:
    """Write the sheet, and beside it an index from its lines to their places in the text."""
    lines: list[str] = []
    index = []
    for source, start, end in passages:
        text = texts[source][start:end]
        lines.append("---")
        offsets = {}
        for sentence in SENTENCE.finditer(text):
            lines.append(sentence.group())
            offsets[len(lines)] = sentence.start()
        index.append({"source": source, "start": start, "end": end, "sha256": checksum(text), "lines": offsets})
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    path.with_suffix(".json").write_text(json.dumps(index), encoding="utf-8")


def parse_nugget(answer: str, sentence: str, offset: int) -> list[Any]:
    match = ANSWER.fullmatch(answer)
    if not match or match[3] not in LABELS:
        raise ValueError(f"{answer!r} is not TRIGGER[#N] SUBTYPE[/G|/O] [=HOPPER]")
    trigger, occurrence, subtype, realis, hopper = match.groups()
    places = list(re.finditer(rf"(?<!\w){re.escape(trigger)}(?!\w)", sentence))
    if (not occurrence and len(places) != 1) or not 1 <= int(occurrence or 1) <= len(places):
        raise ValueError(f"{trigger!r} occurs {len(places)} times in: {sentence}")
    start, end = places[int(occurrence or 1) - 1].span()
    return [offset + start, offset + end, LABELS[subtype], REALIS[realis], hopper]


def read_answers(sheet: Path, answers: Path) -> tuple[list[dict[str, Any]], list[str]]:
    """Return the labelled passages, and a message for each answer that could not be placed."""
    sentences = sheet.read_text(encoding="utf-8").split("\n")
    passages = json.loads(sheet.with_suffix(".json").read_text(encoding="utf-8"))
    places = {}
    for passage in passages:
        passage["nuggets"] = []
        places.update({number: (passage, offset) for number, offset in passage.pop("lines").items()})
    problems = []
    for line in filter(str.strip, answers.read_text(encoding="utf-8").split("\n")):
        number, _, rest = line.strip().partition(" ")
        if number not in places:
            problems.append(f"{number}: the sheet has no sentence on that line")
            continue
        passage, offset = places[number]
        for answer in filter(None, map(str.strip, rest.split(";"))):
            try:
                passage["nuggets"].append(parse_nugget(answer, sentences[int(number) - 1], offset))
            except ValueError as error:
                problems.append(f"{number}: {error}")
    for passage in passages:
        passage["nuggets"] = _number_hoppers(passage["nuggets"])
    return passages, problems


def _number_hoppers(nuggets: list[list[Any]]) -> list[list[Any]]:
    """Number hoppers in document order. One name splits where the guidelines forbid a link."""
    numbers: dict[object, int] = {}
    numbered: list[list[Any]] = []
    for (start, end, label), (realis, name) in sorted({tuple(n[:3]): n[3:] for n in nuggets}.items()):
        coarse = label.split(".")[0]
        family = coarse if coarse in ("Contact", "Transaction") else label
        taken = {hopper for *span, _, _, hopper in numbered if span == [start, end]}
        key: object = (name, family, realis)
        if name is None or numbers.get(key) in taken:
            key = (start, end, label, None)
        numbered.append([start, end, label, realis, numbers.setdefault(key, len(numbers))])
    return numbered


def main(sheet: Path, answers: Path, output: Path) -> None:
    passages, problems = read_answers(sheet, answers)
    if problems:
        sys.exit("\n".join(problems))
    rows = (json.dumps(passage, separators=(",", ":")) + "\n" for passage in passages)
    output.write_text("".join(rows), encoding="utf-8")
    print(f"{output}: {sum(len(passage['nuggets']) for passage in passages)} nuggets")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
