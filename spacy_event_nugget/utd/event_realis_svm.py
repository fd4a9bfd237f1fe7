"""The `event_realis_svm` component."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..records import Nugget
from ..storage import read_nuggets, revise_nuggets
from .component import UtdPipe
from .extra import import_extra
from .parse import Parse
from .realis_features import realis_features


@Language.factory(
    "event_realis_svm",
    requires=["doc.spans"],
    assigns=["span._.realis"],
    default_config={"cost": 0.03, "scorer": {"@scorers": "event_nugget.nugget_scorer.v1"}},
    default_score_weights={"nugget_type_realis_f": 1.0},
)
def make_event_realis_svm(nlp: Language, name: str, cost: float, scorer: Callable | None) -> "EventRealisSvm":
    if not cost > 0:
        raise ValueError(f"The cost is the SVM's C and must be above 0, but is {cost}.")
    return EventRealisSvm(nlp, name, scorer, cost=cost)


class EventRealisSvm(UtdPipe):
    """Sets the realis of the nuggets in `doc.spans["nuggets"]` with a linear SVM."""

    def __init__(self, nlp: Language, name: str, scorer: Callable | None, *, cost: float) -> None:
        super().__init__(nlp, name, scorer)
        self.cost = cost

    def __call__(self, doc: Doc) -> Doc:
        if self.learned["values"] and (nuggets := read_nuggets(doc)):
            parse = self.parse(doc)
            revise_nuggets(doc, [nugget._replace(realis=self._classify(parse, nugget)) for nugget in nuggets])
        return doc

    def _classify(self, parse: Parse, nugget: Nugget) -> str:
        known = {self._rows[name]: value for name, value in _describe(parse, nugget).items() if name in self._rows}
        scores = numpy.array(list(known.values())) @ self.learned["weights"][list(known)] + self.learned["bias"]
        return self.learned["values"][scores.argmax()]

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        """Fit the SVM to the gold nuggets that have a realis."""
        gold = [(parse, n) for parse, nuggets in self.training_data(get_examples) for n in nuggets if n.realis]
        if not gold:
            warnings.warn(f"The training data has no realis, so {self.name!r} will set none.", stacklevel=2)
        self.adopt(_fit([_describe(*pair) for pair in gold], [str(nugget.realis) for _, nugget in gold], self.cost))

    def adopt(self, learned: dict[str, Any]) -> None:
        super().adopt(learned)
        self._rows = {name: row for row, name in enumerate(learned["features"])}


def _describe(parse: Parse, nugget: Nugget) -> dict[str, float]:
    return realis_features(parse, parse.mention(nugget.start, nugget.end), nugget.type)


def _fit(features: Sequence[dict[str, float]], gold: Sequence[str], cost: float) -> dict[str, Any]:
    """Only the weights are kept, so that a trained pipeline runs without scikit-learn."""
    values = sorted(set(gold))
    if len(values) < 2:
        return {"values": values, "features": [], "weights": numpy.zeros((0, 1)), "bias": numpy.zeros(1)}
    purpose = "Training 'event_realis_svm'"
    vectorizer = import_extra("sklearn.feature_extraction", purpose).DictVectorizer()
    svm = import_extra("sklearn.svm", purpose).LinearSVC(C=cost, random_state=0)
    matrix = vectorizer.fit_transform(features)
    # The vectorizer may give 64-bit indices, which LinearSVC refuses.
    matrix.indices, matrix.indptr = matrix.indices.astype(numpy.int32), matrix.indptr.astype(numpy.int32)
    svm.fit(matrix, gold)
    weights, bias = svm.coef_.T, svm.intercept_
    if len(values) == 2:  # scikit-learn then keeps only the second class's score
        weights, bias = numpy.hstack([-weights, weights]), numpy.hstack([-bias, bias])
    weights = numpy.ascontiguousarray(weights, numpy.float32)
    return {"values": values, "features": vectorizer.feature_names_, "weights": weights, "bias": bias}
