"""Split a corpus by document."""

import hashlib
from collections.abc import Sequence

from ..errors import InputError
from ..records import Document


def split_documents(
    documents: Sequence[Document], *fractions: float, place: object = "the corpus"
) -> list[list[Document]]:
    """The rest, then one part for each fraction. No part is empty, and each keeps the order of the input.

    The texts alone decide, so every run gives the same split and copies of a text stay together.
    """
    texts = sorted({document.text for document in documents}, key=lambda text: hashlib.sha256(text.encode()).digest())
    if len(texts) <= len(fractions):
        raise InputError(place, f"{len(fractions) + 1} parts need as many different texts. It has {len(texts)}.")
    part_of: dict[str, int] = {}
    for part, fraction in enumerate(fractions, 1):
        spare = len(texts) - len(part_of) - (len(fractions) - part + 1)
        size = min(max(1, round(fraction * len(texts))), spare)
        part_of |= dict.fromkeys(texts[len(part_of) : len(part_of) + size], part)
    return [[d for d in documents if part_of.get(d.text, 0) == part] for part in range(len(fractions) + 1)]
