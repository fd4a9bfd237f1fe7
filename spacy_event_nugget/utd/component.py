"""What the UTD components share: they learn in one pass, in `initialize`, and save plain data."""

from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..pipeline.annotations import annotate_upstream, require_annotations
from ..pipeline.base import training_examples
from ..scoring import scorers  # noqa: F401  (registers the default scorers)
from ..storage import read_nuggets
from .parse import Annotated, Parse, has_lemmas

FORMAT_VERSION = 1


def check_choices(setting: str, chosen: Sequence[str], known: Collection[str]) -> list[str]:
    if not chosen or len(set(chosen)) < len(chosen) or not set(chosen) <= set(known):
        raise ValueError(f"`{setting}` must name one or more of {list(known)}, each once, but is {list(chosen)}.")
    return list(chosen)


class UtdPipe(Pipe):
    """Subclasses keep what they learn in `learned`, as data that MessagePack can hold."""

    def __init__(self, nlp: Language, name: str, scorer: Callable | None, *, needs_entities: bool = False) -> None:
        self.nlp = nlp
        self.name = name
        self.scorer = scorer
        self._learned: dict[str, Any] | None = None
        self._annotations = ["TAG", "DEP", "POS"] + ["LEMMA"] * has_lemmas(nlp.lang) + ["ENT_IOB"] * needs_entities

    @property
    def learned(self) -> dict[str, Any]:
        if self._learned is None:
            raise ValueError(
                f"The component {self.name!r} is not trained, and has no bundled weights. "
                "Train it with `spacy train configs/utd.cfg --paths.train TRAIN.spacy --paths.dev DEV.spacy -o OUT`."
            )
        return self._learned

    def adopt(self, learned: dict[str, Any]) -> None:
        """Start using what was just learned or loaded."""
        self._learned = learned

    def parse(self, doc: Doc) -> Parse:
        require_annotations(self.nlp, self.name, [doc], self._annotations)
        return Parse(doc)

    def training_data(self, get_examples: Callable[[], Iterable[Example]]) -> list[Annotated]:
        if self.nlp.config["training"].get("max_epochs") == -1:
            raise ValueError(
                f"With training.max_epochs = -1, spaCy would show {self.name!r} only the first 100 documents, "
                "because it learns during initialization. Set max_epochs to 0 or more."
            )
        examples = training_examples(self.name, get_examples)
        docs = (annotate_upstream(self.nlp, self.name, eg.predicted, self._annotations, UtdPipe) for eg in examples)
        return [(self.parse(doc), read_nuggets(eg.reference)) for doc, eg in zip(docs, examples, strict=True)]

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps({"format": FORMAT_VERSION, "learned": self._learned})

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        saved: Any = srsly.msgpack_loads(bytes_data)
        if saved["format"] > FORMAT_VERSION:
            raise ValueError(f"Upgrade spacy-event-nugget: a newer release saved the component {self.name!r}.")
        if saved["learned"] is not None:
            self.adopt(saved["learned"])
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        (Path(path) / "model").write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes((Path(path) / "model").read_bytes())
