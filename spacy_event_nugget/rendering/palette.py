"""A colour and a short name for each type."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from spacy.util import registry

from ..errors import InputError, shown
from ..rich_ere import TYPES

_RICH_ERE_HUES = {
    "Conflict": 28,
    "Manufacture": 62,
    "Transaction": 92,
    "Life": 148,
    "Movement": 185,
    "Contact": 225,
    "Justice": 270,
    "Personnel": 312,
    "Business": 352,
}
# Each step lands in the widest gap that the earlier hues left.
_GOLDEN_ANGLE = 137.5
_COLOUR = re.compile(r"#[0-9a-f]{3,8}|[a-z]+|(?:rgba?|hsla?|(?:ok)?l(?:ab|ch))\([a-z0-9.,%/ -]+\)", re.IGNORECASE)


def coarse(label: str) -> str:
    return label.partition(".")[0]


def short_names(labels: Sequence[str]) -> dict[str, str]:
    """The subtype, unless two of the types share it."""
    subtypes = {label: label.partition(".")[2] or label for label in labels}
    uses = Counter(subtypes.values())
    return {label: subtype if uses[subtype] == 1 else label for label, subtype in subtypes.items()}


def colours(labels: Sequence[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """The caller's colours come first, then those registered for displaCy. Like displaCy, both ignore case."""
    for label, colour in chosen.items():
        if not _COLOUR.fullmatch(colour):
            raise InputError(f"colors[{shown(label)}]", f"{shown(colour)} is not a CSS colour such as '#d95f02'.")
    named = {label.upper(): colour for label, colour in {**_displacy_colours(), **chosen}.items()}
    return {
        label: named.get(label.upper()) or named.get(coarse(label).upper()) or _default_colour(label, position)
        for position, label in enumerate(labels)
    }


def _displacy_colours() -> dict[str, str]:
    tables = (table() if callable(table) else table for table in registry.displacy_colors.get_all().values())
    return {label: colour for table in tables for label, colour in table.items() if _COLOUR.fullmatch(colour)}


def _default_colour(label: str, position: int) -> str:
    """Rich ERE types look the same on every page: the coarse type gives the hue, and the subtype a shade."""
    if label not in TYPES:
        return f"oklch(0.66 0.16 {(250 + position * _GOLDEN_ANGLE) % 360:.0f})"
    shade = [other for other in TYPES if coarse(other) == coarse(label)].index(label)
    lightness, turn = 0.64 + (0, 0.07, -0.06)[shade % 3], (0, 8, -8, 4, -4)[shade % 5]
    return f"oklch({lightness:.2f} 0.16 {_RICH_ERE_HUES[coarse(label)] + turn})"
