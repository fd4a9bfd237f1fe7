"""The `event_hopper` component."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import logger
from thinc.api import Model

from ..models.hopper_model import has_hoppers
from ..scoring import scorers  # noqa: F401  (registers the default scorer)
from ..storage import read_nuggets, write_hoppers
from ..training import gold_nuggets  # noqa: F401  (registers the reader for training without a detector)
from .base import EventPipe, training_examples


@Language.factory(
    "event_hopper",
    requires=["doc.spans"],
    assigns=["doc._.hoppers", "span._.hopper"],
    default_config={
        "model": {
            "@architectures": "event_nugget.PairLinker.v1",
            "vectors": {"@misc": "event_nugget.EnglishVectors.v1"},
        },
        "threshold": 0.4,
        "scorer": {"@scorers": "event_nugget.hopper_scorer.v1"},
    },
    default_score_weights={"hopper_f": 1.0},
)
def make_event_hopper(
    nlp: Language, name: str, model: Model, threshold: float, scorer: Callable | None
) -> "EventHopper":
    return EventHopper(nlp, model, name, scorer, threshold=threshold)


class EventHopper(EventPipe):
    """Gives the nuggets in `doc.spans["nuggets"]` hopper ids, which coreferent ones share."""

    bundle_name = "event_hopper"

    def predict(self, docs: Iterable[Doc]) -> list[list[int]]:
        """For each document, a cluster number for each nugget; none if the training data had no hoppers."""
        if self._is_trained and not self.model.is_prepared:
            return [[] for _ in docs]
        return self.run_models(docs, lambda model, share: model.link(share, self.cfg["threshold"]))

    def set_annotations(self, docs: Iterable[Doc], found: Sequence[Sequence[int]]) -> None:
        for doc, clusters in zip(docs, found, strict=True):
            if clusters:
                write_hoppers(doc, clusters)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None, from_bundled: bool = True
    ) -> None:
        """Learn the label set and draw the first weights.

        With `from_bundled`, an English model of the bundled one's shape starts from its weights.
        """
        if self.keeps_weights(get_examples):
            return
        examples = training_examples(self.name, get_examples)
        gold = [eg.reference for eg in examples]
        if not any(has_hoppers(read_nuggets(doc)) for doc in gold):
            has_weights = self._get_bundle() is not None or self.model.is_prepared
            outcome = "keeps the weights that it has" if has_weights else "will leave nuggets unlinked"
            warnings.warn(f"The training data has no hopper ids, so {self.name!r} {outcome}.", stacklevel=2)
            self._is_trained |= not has_weights
            return
        self.model.prepare(self.start_training(examples), gold)
        if from_bundled and any(self.model.start_from(model) for model in self.bundled_models()):
            logger.info("%s starts from the bundled English weights", self.name)

    def update(self, examples: Iterable[Example], **settings: Any) -> dict[str, float]:
        """Learn from the gold nuggets of the examples."""
        if not self.model.is_prepared:
            # Tuning drops one of the bundled variants, which data without hoppers must not cause.
            examples = [eg for eg in examples if not self._is_trained and has_hoppers(read_nuggets(eg.reference))]
        return super().update(examples, **settings)
