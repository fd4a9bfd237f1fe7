"""Time storing nuggets that cut words, in parsed Chinese documents of growing length.

python -m benchmarks.token_splitting
"""

from functools import partial

import spacy
from spacy.tokens import Doc

from spacy_event_nugget.records import Nugget
from spacy_event_nugget.storage import write_nuggets

from .measuring import seconds

WORDS = ["昨天", "地震局", "通报", "了", "当地", "的", "两", "起", "地质", "灾害", "情况", "。"]
SENTENCE_LENGTH = len("".join(WORDS))


def time_splitting(vocab: spacy.Vocab, sentences: int) -> float:
    """Each sentence has an entity, and a trigger inside its second word."""
    places = range(sentences * len(WORDS))
    doc = Doc(
        vocab,
        words=WORDS * sentences,
        spaces=[False for _ in places],
        heads=[place - place % len(WORDS) + 2 for place in places],
        deps=["ROOT" if word == "通报" else "nsubj" for word in WORDS] * sentences,
        tags=["NN" for _ in places],
        ents=["B-ORG" if word == "地震局" else "O" for word in WORDS] * sentences,
    )
    doc.spans["entities"] = list(doc.ents)
    nuggets = [Nugget(entity.start_char, entity.start_char + 2, "emergency") for entity in doc.ents]
    return seconds(partial(write_nuggets, doc, nuggets))


def main() -> None:
    vocab = spacy.blank("zh").vocab
    time_splitting(vocab, 1)  # NumPy imports some modules at first use
    for characters in (10_000, 100_000, 1_000_000):
        sentences = characters // SENTENCE_LENGTH
        print(f"{characters:,} characters, {sentences:,} splits: {1000 * time_splitting(vocab, sentences):,.1f} ms")


if __name__ == "__main__":
    main()
