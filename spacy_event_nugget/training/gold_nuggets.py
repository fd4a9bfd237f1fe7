"""Train and evaluate a linker on its own, with no detector in front of it."""

from collections.abc import Callable, Iterable

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..storage import read_nuggets, write_nuggets

Corpus = Callable[[Language], Iterable[Example]]


def with_gold_nuggets(doc: Doc, gold: Doc) -> Example:
    """An example whose input is a copy of `doc` with the gold nuggets, less their hoppers."""
    predicted = doc.copy()
    write_nuggets(predicted, [nugget._replace(hopper=None) for nugget in read_nuggets(gold)])
    return Example(predicted, gold)


@registry.readers("event_nugget.GoldNuggets.v1")
def make_gold_nuggets(corpus: Corpus) -> Corpus:
    """Wrap the reader of the dev data. Training reads the gold nuggets anyway."""
    return lambda nlp: (with_gold_nuggets(eg.predicted, eg.reference) for eg in corpus(nlp))
