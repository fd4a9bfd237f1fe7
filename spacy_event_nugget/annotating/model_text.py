"""The text as the model sees it, and the way back to the user's offsets."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from ..records import Nugget

# spaCy's rules take time that grows with the square of a run with no space: 1,000 "=" cost 0.2 s.
MAX_RUN = 100

_CARRIAGE_RETURN = re.compile(r"\r(?=\n)")
_CARRIAGE_RETURN_OR_CUT = re.compile(rf"\r(?=\n)|(?P<run>\S{{{MAX_RUN}}}(?=\S))")


class ModelText:
    """Line ends become LF and no-break spaces plain ones, so that how a file was saved does not change the result.

    With `cut_runs`, a space cuts each long run.
    """

    def __init__(self, text: str, *, cut_runs: bool) -> None:
        self._places: list[int] = []  # in the model's text
        self._shifts = [0]  # what to add to an offset before the first place, and after each
        has_run = cut_runs and max(map(len, text.split()), default=0) > MAX_RUN
        text = (_CARRIAGE_RETURN_OR_CUT if has_run else _CARRIAGE_RETURN).sub(self._replace, text)
        self.text = text.replace("\r", "\n").replace("\xa0", " ").replace("\u202f", " ")

    def _replace(self, found: re.Match[str]) -> str:
        shift = self._shifts[-1]
        self._places.append((found.end() if found.lastgroup else found.start()) - shift + 1)
        self._shifts.append(shift - 1 if found.lastgroup else shift + 1)
        return f"{found[0]} " if found.lastgroup else ""

    def on_original(self, nuggets: Sequence[Nugget]) -> list[Nugget]:
        return [nugget._replace(start=self._offset(nugget.start), end=self._offset(nugget.end)) for nugget in nuggets]

    def _offset(self, offset: int) -> int:
        return offset + self._shifts[bisect_right(self._places, offset)]
