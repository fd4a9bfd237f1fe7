"""The `event_hopper_sieves` component."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..models.hopper_model import has_hoppers
from ..storage import read_nuggets, write_hoppers
from .component import UtdPipe, check_choices
from .pairs import Event, describe_events
from .sieves import SIEVES, Sieves
from .tuning import tune_margins


@Language.factory(
    "event_hopper_sieves",
    requires=["doc.spans"],
    assigns=["doc._.hoppers", "span._.hopper"],
    default_config={"sieves": None, "margins": {}, "scorer": {"@scorers": "event_nugget.hopper_scorer.v1"}},
    default_score_weights={"hopper_f": 1.0},
)
def make_event_hopper_sieves(
    nlp: Language, name: str, sieves: list[str] | None, margins: dict[str, int], scorer: Callable | None
) -> "EventHopperSieves":
    # As in the paper, induced pairs are for Chinese alone.
    published = list(SIEVES if nlp.lang == "zh" else SIEVES[:2])
    sieves = published if sieves is None else check_choices("sieves", sieves, SIEVES)
    if not all(sieve in SIEVES and margin >= 0 for sieve, margin in margins.items()):
        raise ValueError(f"`margins` must give 0 or more sentences for sieves among {list(SIEVES)}, but is {margins}.")
    return EventHopperSieves(nlp, name, scorer, sieves=sieves, margins=margins)


class EventHopperSieves(UtdPipe):
    """Gives the nuggets in `doc.spans["nuggets"]` hopper ids, with nearest-neighbour sieves."""

    def __init__(
        self, nlp: Language, name: str, scorer: Callable | None, *, sieves: list[str], margins: dict[str, int]
    ) -> None:
        super().__init__(nlp, name, scorer)
        self.sieves = sieves
        self._fixed_margins = margins

    @property
    def margins(self) -> dict[str, int]:
        """The margin of each sieve in use, in order: the configured one, or else the tuned one."""
        margins = self.learned["margins"] | self._fixed_margins
        return {sieve: margins[sieve] for sieve in check_choices("sieves", self.sieves, margins)}

    def __call__(self, doc: Doc) -> Doc:
        if self.learned["documents"] and (nuggets := read_nuggets(doc)):
            write_hoppers(doc, self._sieves.link(describe_events(self.parse(doc), nuggets), self.margins))
        return doc

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        """Tune the margins on a fifth of the documents that have hoppers, then store the mentions of all."""
        data = self.training_data(get_examples)
        documents = [describe_events(parse, nuggets) for parse, nuggets in data if has_hoppers(nuggets)]
        if not documents:
            warnings.warn(f"The training data has no hopper ids, so {self.name!r} will link nothing.", stacklevel=2)
        margins = tune_margins(documents, self.sieves, self._fixed_margins)
        self.adopt({"margins": margins, "documents": list(map(_pack, documents))})

    def adopt(self, learned: dict[str, Any]) -> None:
        super().adopt(learned)
        self._sieves = Sieves(list(map(_unpack, learned["documents"])))


def _pack(events: Sequence[Event]) -> list[list[Any]]:
    return [[*event.trigger, event.sentence, sorted(event.unigrams), event.hopper] for event in events]


def _unpack(rows: Sequence[Sequence[Any]]) -> list[Event]:
    return [Event((lemma, label), place, frozenset(words), hopper) for lemma, label, place, words, hopper in rows]
