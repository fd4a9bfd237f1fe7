"""Find the sentence around a trigger, from the text alone and without tokenizing it again."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container

from ..records import Nugget

# Keeps a text with no punctuation from being repeated in full for each of its nuggets.
MAX_CONTEXT = 500

_END = re.compile(r"""(?<!\S)(?P<word>[^\s。！？]*[.!?])["'”’)\]]{0,3}\s+|[。！？][”’」』）]*|\n[^\S\n]*\n""")
_INITIALS = re.compile(r"(?:[^\W\d]\.)+")


class Sentences:
    def __init__(self, text: str, abbreviations: Container[str]) -> None:
        self._text = text
        self._edges = [0, *(end.end() for end in _END.finditer(text) if _ends_sentence(end, abbreviations)), len(text)]

    def around(self, nugget: Nugget) -> str:
        start = max(self._edges[bisect_right(self._edges, nugget.start) - 1], nugget.start - MAX_CONTEXT)
        end = min(self._edges[bisect_left(self._edges, nugget.end)], nugget.end + MAX_CONTEXT)
        return " ".join(self._text[start:end].split())


def _ends_sentence(end: re.Match[str], abbreviations: Container[str]) -> bool:
    if end["word"] is None or end[0].count("\n") > 1:
        return True
    word = end["word"].lstrip("\"'“‘([")
    continues = end.string[end.end() : end.end() + 1].islower()
    return not (continues or word in abbreviations or _INITIALS.fullmatch(word))
