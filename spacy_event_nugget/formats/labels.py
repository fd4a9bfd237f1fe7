"""The spellings of types, realis and hoppers in files."""

import re
from collections.abc import Hashable, Sequence

from ..errors import shown
from ..records import Nugget
from ..rich_ere import REALIS_VALUES, TYPES
from ..scoring.matching import NOT_ANNOTATED, normalise
from .report import Report
from .triggers import Mention

_RICH_ERE_TYPES = {normalise(label): label for label in TYPES}
_REALIS_VALUES = {"": None, NOT_ANNOTATED: None} | {normalise(value): value for value in REALIS_VALUES}


def read_realis(value: str | None) -> str | None:
    """One spelling for the usual values. Any other is kept."""
    return _REALIS_VALUES.get(normalise(value), value)


def join_type(coarse: str, subtype: str | None) -> str:
    label = f"{coarse.strip()}.{subtype.strip()}" if subtype else coarse.strip()
    return _RICH_ERE_TYPES.get(normalise(label), label)


def read_tac_type(label: str) -> str:
    """`Life_Be-Born` becomes `Life.Be-Born`. Labels outside Rich ERE are kept, since `_` may be part of a name."""
    return _RICH_ERE_TYPES.get(normalise(label), label) if "_" in label else label


def write_tac_labels(nugget: Nugget, forbidden: re.Pattern[str], place: str, report: Report) -> tuple[str, str | None]:
    """The type and realis for a file whose columns cannot hold the `forbidden` characters."""
    label = forbidden.sub("_", nugget.type.replace(".", "_") if nugget.type in TYPES else nugget.type)
    realis = nugget.realis and forbidden.sub("_", nugget.realis)
    for written, read_back in ((nugget.type, read_tac_type(label)), (nugget.realis, read_realis(realis))):
        if written != read_back:
            report.notes.add(f"label {shown(written)} will read back as {shown(read_back)}", place)
    return label, realis


def with_hoppers(nuggets: Sequence[Nugget], clusters: Sequence[Hashable]) -> list[Nugget]:
    """Number the hoppers h1, h2, ... so that nuggets with equal cluster keys share one."""
    ids = {key: f"h{number}" for number, key in enumerate(dict.fromkeys(clusters), 1)}
    return [nugget._replace(hopper=ids[key]) for nugget, key in zip(nuggets, clusters, strict=True)]


def linked_mentions(mentions: Sequence[Mention], clusters: Sequence[Hashable]) -> list[Mention]:
    nuggets = with_hoppers([mention.nugget for mention in mentions], clusters)
    return [mention._replace(nugget=nugget) for mention, nugget in zip(mentions, nuggets, strict=True)]


def linked_groups(nuggets: Sequence[Nugget]) -> list[list[int]]:
    """The indices of the members of each hopper that has two or more."""
    groups: dict[str, list[int]] = {}
    for index, nugget in enumerate(nuggets):
        if nugget.hopper:
            groups.setdefault(nugget.hopper, []).append(index)
    return [members for members in groups.values() if len(members) > 1]
