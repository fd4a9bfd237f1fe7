"""Plain records of annotated text, shared by the components, the formats and the scorers."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Nugget(NamedTuple):
    """An event mention. Offsets count characters, end exclusive."""

    start: int
    end: int
    type: str
    realis: str | None = None
    hopper: str | None = None
    score: float | None = None
    # The (start, end) parts of a discontinuous trigger; empty for a contiguous one.
    pieces: tuple[tuple[int, int], ...] = ()


@dataclass
class Document:
    id: str | None
    text: str
    nuggets: list[Nugget] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)
