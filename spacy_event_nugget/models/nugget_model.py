"""What the `event_nugget` component needs from an architecture."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc
from thinc.api import Model

from ..records import Nugget


class NuggetModel(Model[Any, Any]):
    """A Thinc model that takes Docs and speaks of nuggets in character offsets.

    Everything that it learns, its labels included, lives in params and attrs, so that Thinc serialises it.
    """

    @property
    def labels(self) -> tuple[str, ...]:
        """The event types; empty until the model is prepared or loaded."""
        return tuple(self.attrs["labels"])

    @property
    def annotations(self) -> tuple[str, ...]:
        """The token attributes that upstream components must have set, such as "DEP"."""
        raise NotImplementedError

    def prepare(self, docs: Sequence[Doc], gold: Sequence[Doc], labels: Sequence[str], realis: Sequence[str]) -> None:
        """Build vocabularies from the training documents and draw the first weights."""
        raise NotImplementedError

    def start_from(self, other: "NuggetModel") -> bool:
        """Take over what fits of a trained model's weights, and say whether anything did."""
        return False

    def start_near(self, other: "NuggetModel") -> bool:
        """Like `start_from`, but with weights that much data for another task can still reshape."""
        return False

    def learn(self, docs: Sequence[Doc], gold: Sequence[Doc]) -> float:
        """Add the gradients for one batch and return its loss. `gold` holds the annotated copies of `docs`."""
        raise NotImplementedError

    def find(self, docs: Sequence[Doc], threshold: float) -> list[list[Nugget]]:
        """Each document's nuggets, in document order."""
        raise NotImplementedError
