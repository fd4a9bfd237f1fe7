"""Score one annotated file against another."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from .errors import InputError, shown
from .formats.output import name_of
from .formats.reading import Reading, read_lines, require_utf8
from .formats.registry import input_format, read_documents
from .formats.report import Report
from .formats.sources import clean
from .records import Document
from .scoring.hoppers import Metric, score_hoppers
from .scoring.matching import COMBINATIONS, DocumentPair, normalise
from .scoring.nuggets import PRF, NuggetScores, score_nuggets


@dataclass
class Evaluation:
    scores: dict[str, Any]  # percentages, under "micro", "macro", "exact", "coref" and "per_type"
    report: Report


def score(
    gold: Path | str,
    system: Path | str,
    *,
    official: bool = False,
    types: Path | str | Iterable[str] | None = None,
    coref_threshold: float = 1.0,
    coref_mapping: str = "mention_type",
    gold_format: str | None = None,
    system_format: str | None = None,
    source: Path | str | None = None,
    token_ids: bool = False,
) -> Evaluation:
    """The TAC nugget and coreference scores. `types` is a file with one type a line, or the types themselves."""
    if not 0 <= coref_threshold <= 1:
        raise InputError("--coref-threshold", f"it must lie between 0 and 1, not {coref_threshold}.")
    if coref_mapping not in COMBINATIONS:
        raise InputError("--coref-mapping", f"{shown(coref_mapping)} is not one of: {', '.join(COMBINATIONS)}.")
    reading = Reading(
        source=Path(source) if source else None, needs_text=False, token_numbers={} if token_ids else None
    )
    keys = _read(Path(gold), gold_format, "--gold-format", reading)
    responses = _read(Path(system), system_format, "--system-format", reading)
    if not keys:
        raise InputError(gold, "it has no documents.")
    pairs = pair_documents(keys, responses, Path(gold), Path(system), reading.report)
    if types is not None:
        pairs = _only_types(pairs, types, reading.report)
    nuggets = score_nuggets(pairs, official=official)
    hoppers = score_hoppers(pairs, combination=coref_mapping, min_overlap=coref_threshold)
    return Evaluation(_percentages(nuggets, hoppers), reading.report)


def _read(path: Path, format: str | None, option: str, reading: Reading) -> list[Document]:
    format = input_format(path, format, option)
    if format == "txt":
        raise InputError(path, f"plain text has no annotations to score. If this is TBF, use {option} tbf.")
    if reading.token_numbers is not None and format != "tbf":
        raise InputError(path, "--token-ids needs two TBF files. Use convert --token-tables to get offsets.")
    return list(read_documents(path, format, reading))


def pair_documents(
    keys: Sequence[Document], responses: Sequence[Document], gold: Path, system: Path, report: Report
) -> list[DocumentPair]:
    """By id, or by position if one side has no ids. Gold decides which documents exist."""
    by_position = bool(responses) and not all(any(d.id for d in side) for side in (keys, responses))
    if by_position and len(keys) != len(responses):
        cause = f"it has {len(responses):,} documents and {gold} has {len(keys):,}. Without ids they cannot be paired."
        raise InputError(system, cause)
    named_keys, named_responses = _by_name(keys, gold, by_position), _by_name(responses, system, by_position)
    if responses and not named_keys.keys() & named_responses.keys():
        examples = f"{shown(next(iter(named_responses)))} here, {shown(next(iter(named_keys)))} there"
        raise InputError(system, f"it shares no document id with {gold} ({examples}).")
    for name in [name for name in named_responses if name not in named_keys]:
        report.notes.add("document that is not in gold, left out", f"{system}, {shown(name)}")
    pairs: list[DocumentPair] = []
    for name, key in named_keys.items():
        response = named_responses.get(name)
        if response is None:
            report.notes.add("document missing from the system's output, scored as empty", f"{gold}, {shown(name)}")
        elif not _same_text(key.text, response.text):
            raise InputError(f"{system}, document {shown(name)}", f"its text is not the text in {gold}.")
        pairs.append((key.nuggets, response.nuggets if response else []))
    return pairs


def _by_name(documents: Sequence[Document], path: Path, by_position: bool) -> dict[str, Document]:
    named: dict[str, Document] = {}
    for position, document in enumerate(documents, 1):
        name = str(position) if by_position else name_of(document, position)
        if named.setdefault(name, document) is not document:
            raise InputError(f"{path}, document {position}", f"an earlier document also has the id {shown(name)}.")
    return named


def _same_text(first: str, second: str) -> bool:
    """Whether offsets mean the same in both. TBF has no text, and either side may have blanked markup or quotes."""
    if first == second:
        return True
    return all(a == b or a.isspace() or b.isspace() for a, b in zip(clean(first), clean(second), strict=False))


def _only_types(pairs: list[DocumentPair], types: Path | str | Iterable[str], report: Report) -> list[DocumentPair]:
    if isinstance(types, Path | str):
        listed = {place: require_utf8(line, place).strip() for place, line in read_lines(Path(types))}
    else:
        listed = {f"types[{index}]": label for index, label in enumerate(types)}
    wanted = {normalise(label) for label in listed.values()}
    present = {normalise(nugget.type) for pair in pairs for side in pair for nugget in side}
    if present and not wanted & present:
        place = types if isinstance(types, Path | str) else "types"
        raise InputError(place, "it lists none of the types in either file. It takes one type a line.")
    for place, label in listed.items():
        if normalise(label) not in present:
            report.notes.add("listed type that is in neither file", f"{place}, {shown(label)}")
    return [
        ([n for n in gold if normalise(n.type) in wanted], [n for n in system if normalise(n.type) in wanted])
        for gold, system in pairs
    ]


def _percentages(nuggets: NuggetScores, hoppers: dict[str, Metric]) -> dict[str, Any]:
    """As the TAC scorer prints them: nugget scores rounded, coreference scores cut off."""
    coref = {name: {key: _cut_off(value) for key, value in m._asdict().items()} for name, m in hoppers.items()}
    return {
        "micro": {name: _rounded(prf) for name, prf in nuggets.micro.items()},
        "macro": {name: _rounded(prf) for name, prf in nuggets.macro.items()},
        "exact": _rounded(nuggets.exact),
        "coref": coref | {"average": {"f1": round(fmean(metric["f1"] for metric in coref.values()), 2)}},
        "per_type": {
            label: _rounded(counts.prf) | {"gold": counts.gold, "system": counts.system}
            for label, counts in nuggets.per_type.items()
        },
    }


def _rounded(prf: PRF) -> dict[str, float | None]:
    return {key: None if value is None else round(100 * value, 2) for key, value in prf._asdict().items()}


def _cut_off(fraction: float) -> float:
    # The margin keeps floating-point noise from turning 75 into 74.99.
    return math.floor(10000 * fraction + 1e-7) / 100
