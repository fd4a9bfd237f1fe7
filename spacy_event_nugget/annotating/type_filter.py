"""Narrow the output to some types."""

import os
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path

from ..errors import InputError, shown
from ..formats.reading import read_lines, require_utf8
from ..records import Nugget
from ..scoring.matching import normalise

Types = Path | str | Iterable[str]


class TypeFilter:
    """`types` are types or coarse types, separated by commas, or a file with one a line, as `score` takes."""

    def __init__(self, types: Types, labels: Sequence[str]) -> None:
        self.files: list[Path] = []
        names = []
        for value in [types] if isinstance(types, Path | str) else types:
            if isinstance(value, Path) or os.path.isfile(value):  # noqa: PTH113  (Path fails on a long list)
                self.files.append(Path(value))
                names += [require_utf8(line, place) for place, line in read_lines(Path(value))]
            else:
                names += [value] if value in labels else value.split(",")
        names = [name.strip() for name in names if name.strip()]
        if not names:
            raise InputError("--types", "it names no type.")
        known = sorted({*labels, *(label.partition(".")[0] for label in labels)})
        for name in names:
            if known and normalise(name) not in map(normalise, known):
                alike = [label for label in labels if normalise(label.partition(".")[2]) == normalise(name)]
                alike = alike or get_close_matches(name, known, 1, 0.8)
                hint = f"Did you mean {' or '.join(alike)}?" if alike else f"It has: {', '.join(labels)}."
                raise InputError("--types", f"the model has no type {shown(name)}. {hint}")
        self._wanted = set(map(normalise, names))

    def __call__(self, nuggets: Iterable[Nugget]) -> list[Nugget]:
        return [n for n in nuggets if {normalise(n.type), normalise(n.type.partition(".")[0])} & self._wanted]
