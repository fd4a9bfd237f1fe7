"""The `event_nugget_knn` component."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..pipeline.event_nugget import SCORE_WEIGHTS
from ..storage import write_nuggets
from .component import UtdPipe, check_choices
from .ensemble import Ballot, Ensemble, elect
from .instances import Instances, collect_instances
from .views import VIEWS, published_models


@Language.factory(
    "event_nugget_knn",
    assigns=["doc.spans", "doc._.nuggets", "span._.nugget_score"],
    default_config={"models": None, "threshold": 0.4, "scorer": {"@scorers": "event_nugget.nugget_scorer.v1"}},
    default_score_weights=dict(SCORE_WEIGHTS),
)
def make_event_nugget_knn(
    nlp: Language, name: str, models: list[str] | None, threshold: float, scorer: Callable | None
) -> "EventNuggetKnn":
    if not 0 <= threshold <= 1:
        raise ValueError(f"The threshold is a share of the votes from 0 to 1, but is {threshold}.")
    models = published_models(nlp.lang) if models is None else check_choices("models", models, VIEWS)
    return EventNuggetKnn(nlp, name, scorer, models=models, threshold=threshold)


class EventNuggetKnn(UtdPipe):
    """Finds triggers and their types by a vote of 1-nearest-neighbour models."""

    def __init__(
        self, nlp: Language, name: str, scorer: Callable | None, *, models: list[str], threshold: float
    ) -> None:
        super().__init__(nlp, name, scorer, needs_entities=any(VIEWS[model].needs_entities for model in models))
        self.models = models
        self.threshold = threshold

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self._learned["types"]) if self._learned else ()

    def __call__(self, doc: Doc) -> Doc:
        types = self.learned["types"]
        write_nuggets(doc, elect(self.ballots(doc), types, self.threshold))
        return doc

    def ballots(self, doc: Doc) -> Iterable[Ballot]:
        """Each candidate of the document, with each model's vote for each of `labels`."""
        check_choices("models", self.models, self.learned["models"])
        return self._ensemble.ballots(self.parse(doc), self.models)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        wordnet: Path | None = None,
        cilin: Path | None = None,
    ) -> None:
        """Store the training instances. `wordnet` is a database folder, and `cilin` a Chinese synonym dictionary."""
        self.adopt(vars(collect_instances(self.training_data(get_examples), self.models, wordnet, cilin)))

    def adopt(self, learned: dict[str, Any]) -> None:
        super().adopt(learned)
        self._ensemble = Ensemble(Instances(**learned))
