"""The `event_nugget` component."""

from collections.abc import Callable, Iterable, Sequence

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import logger
from thinc.api import Model

from ..models import cnn  # noqa: F401  (registers the default architecture)
from ..records import Nugget
from ..rich_ere import TYPES
from ..scoring import scorers  # noqa: F401  (registers the default scorer)
from ..storage import SPANS_KEY, read_nuggets, write_nuggets
from .base import EventPipe, training_examples

ENOUGH_NUGGETS = 2500  # to learn new types better from loosened bundled weights than from exact ones
SCORE_WEIGHTS: dict[str, float | None] = {
    f"spans_{SPANS_KEY}_f": 0.5,
    f"spans_{SPANS_KEY}_p": 0.0,
    f"spans_{SPANS_KEY}_r": 0.0,
    "nugget_type_f": 0.0,
    "nugget_type_realis_f": 0.5,
}


@Language.factory(
    "event_nugget",
    assigns=["doc.spans", "doc._.nuggets", "span._.realis", "span._.nugget_score"],
    default_config={
        "model": {
            "@architectures": "event_nugget.SpanCNN.v1",
            "features": None,
            "vectors": {"@misc": "event_nugget.EnglishVectors.v1"},
        },
        "threshold": 0.5,
        "scorer": {"@scorers": "event_nugget.nugget_scorer.v1"},
    },
    default_score_weights=SCORE_WEIGHTS,
)
def make_event_nugget(
    nlp: Language, name: str, model: Model, threshold: float, scorer: Callable | None
) -> "EventNugget":
    return EventNugget(nlp, model, name, scorer, threshold=threshold)


class EventNugget(EventPipe):
    """Finds triggers, their types and their realis, and stores them in `doc.spans["nuggets"]`."""

    bundle_name = "event_nugget"

    @property
    def labels(self) -> tuple[str, ...]:
        bundle = self._get_bundle()
        return (bundle.get(bundle.variants[-1]) if bundle else self.model).labels  # type: ignore[union-attr]

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    def predict(self, docs: Iterable[Doc]) -> list[list[Nugget]]:
        return self.run_models(docs, lambda model, share: model.find(share, self.cfg["threshold"]))

    def set_annotations(self, docs: Iterable[Doc], found: Sequence[Sequence[Nugget]]) -> None:
        for doc, nuggets in zip(docs, found, strict=True):
            write_nuggets(doc, nuggets)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        from_bundled: bool | None = None,
    ) -> None:
        """Learn the label set and draw the first weights.

        With `from_bundled`, an English model of the bundled one's shape starts from its weights. By default it
        takes them as they are with little data or with types that the bundled model has, and else loosens them.
        """
        if self.keeps_weights(get_examples):
            return
        examples = training_examples(self.name, get_examples)
        gold = [eg.reference for eg in examples]
        nuggets = [nugget for doc in gold for nugget in read_nuggets(doc)]
        types = sorted({nugget.type for nugget in nuggets}.union(labels or ()))
        realis = sorted({nugget.realis for nugget in nuggets if nugget.realis})
        self.model.prepare(self.start_training(examples), gold, types, realis)
        as_they_are = from_bundled or len(nuggets) < ENOUGH_NUGGETS or not set(types).isdisjoint(TYPES)
        start = self.model.start_from if as_they_are else self.model.start_near
        if from_bundled is not False and any(map(start, self.bundled_models())):
            logger.info("%s starts from the bundled English weights", self.name)
