"""What the neural components share: choosing weights, checking input, and serialisation."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, Self, TypeVar

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from thinc.api import Model, Optimizer

from ..models.ops import one_blas_thread
from ..storage import SPANS_KEY, has_nuggets
from ..weights import Bundle
from .annotations import annotate_upstream, missing_components, require_annotations

FORMAT_VERSION = 1
SPACY_DUMMY_TEXT = "x y z "
Result = TypeVar("Result")


def training_examples(name: str, get_examples: Callable[[], Iterable[Example]]) -> list[Example]:
    """The examples, once it is clear that there is something to learn from them."""
    validate_get_examples(get_examples, f"{name}.initialize")
    examples = list(get_examples())
    if not any(has_nuggets(eg.reference) and eg.reference.spans[SPANS_KEY] for eg in examples):
        others = sorted({key for eg in examples for key, group in eg.reference.spans.items() if group})
        hint = (
            f"It has spans under {others}: store them under {SPANS_KEY!r}."
            if others
            else ("If the file has some, note that spacy.Corpus.v1 drops them when max_length or gold_preproc is set.")
        )
        raise ValueError(f"The training data for {name!r} has no nuggets in doc.spans[{SPANS_KEY!r}]. {hint}")
    return examples


class EventPipe(TrainablePipe):
    """A component that uses its own model once trained or loaded, and the bundled English weights until then.

    Its models have an `annotations` property, and `learn(docs, gold)`, which adds gradients and returns the loss.
    """

    bundle_name: str

    def __init__(self, nlp: Language, model: Model, name: str, scorer: Callable | None, *, threshold: float) -> None:
        if not 0 <= threshold <= 1:
            raise ValueError(f"The threshold is a probability from 0 to 1, but is {threshold}.")
        super().__init__(nlp.vocab, model, name, threshold=threshold)
        self.nlp = nlp
        self.scorer = scorer
        self._configured = dict(self.cfg)
        self._is_trained = False
        self._bundle: Bundle | None = None

    def _get_bundle(self) -> Bundle | None:
        if self._bundle is None and not self._is_trained and self.nlp.lang == "en":
            self._bundle = Bundle.of(self.bundle_name)
        return self._bundle

    def _pick_variant(self, bundle: Bundle, doc: Doc) -> str:
        *better, last = bundle.variants
        for variant in better:
            # The first test spares a blank pipeline from building a model that it cannot use.
            if doc.has_annotation("DEP") and not missing_components(self.nlp, doc, bundle.get(variant).annotations):  # type: ignore[attr-defined]
                return variant
        return last

    def _model_for(self, doc: Doc, *, tuning: bool = False) -> Any:
        if self._is_trained:
            return self.model
        if (bundle := self._get_bundle()) is None:
            raise ValueError(
                f"The component {self.name!r} is not trained, and has no bundled weights for the language "
                f"{self.nlp.lang!r}. Write a config with `event-nugget init-config config.cfg --lang {self.nlp.lang}`, "
                "then run `spacy train config.cfg --paths.train TRAIN.spacy --paths.dev DEV.spacy -o OUT`."
            )
        variant = self._pick_variant(bundle, doc)
        return bundle.keep_for_tuning(variant) if tuning else bundle.get(variant)

    def run_models(self, docs: Iterable[Doc], run: Callable[[Any, list[Doc]], Sequence[Result]]) -> list[Result]:
        """Call `run(model, docs)` on each model's share of the documents, and put the results back in order."""
        shares: dict[Any, dict[int, Doc]] = {}
        for index, doc in enumerate(docs):
            shares.setdefault(self._model_for(doc), {})[index] = doc
        results: dict[int, Result] = {}
        for model, share in shares.items():
            require_annotations(self.nlp, self.name, share.values(), model.annotations)
            with one_blas_thread():
                results.update(zip(share, run(model, list(share.values())), strict=True))
        return [results[index] for index in range(len(results))]

    def keeps_weights(self, get_examples: Callable[[], Iterable[Example]]) -> bool:
        """Whether it has weights and gets no data: then `nlp.initialize` and `spacy assemble` pass a dummy text."""
        validate_get_examples(get_examples, f"{self.name}.initialize")
        first = [(eg.reference.text, len(eg.reference.spans)) for eg in islice(get_examples(), 2)]
        return first == [(SPACY_DUMMY_TEXT, 0)] and (self._is_trained or self._get_bundle() is not None)

    def start_training(self, examples: Sequence[Example]) -> list[Doc]:
        """Switch to this component's own model. Return the examples' documents, with the annotations it needs."""
        docs = [annotate_upstream(self.nlp, self.name, eg.predicted, self.model.annotations) for eg in examples]
        require_annotations(self.nlp, self.name, docs, self.model.annotations)
        self._is_trained, self._bundle = True, None
        return docs

    def bundled_models(self) -> Iterator[Model]:
        """The packaged variants, as starting points for training."""
        if self.nlp.lang == "en" and (bundle := Bundle.of(self.bundle_name)):
            yield from map(bundle.get, bundle.variants)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """`drop` is unused: the layers need different dropout rates, so the architecture sets them."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, f"{self.name}.update")
        if examples := [eg for eg in examples if len(eg.predicted)]:
            docs = [eg.predicted for eg in examples]
            model = self._model_for(docs[0], tuning=True)
            require_annotations(self.nlp, self.name, docs, model.annotations)
            with one_blas_thread():
                losses[self.name] += model.learn(docs, [eg.reference for eg in examples])
            if sgd:
                self.finish_update(sgd)
        return losses

    def _live_models(self) -> Iterable[Model]:
        return self._bundle.built if self._bundle else [self.model]

    def finish_update(self, sgd: Optimizer) -> None:
        with one_blas_thread():
            for model in self._live_models():
                model.finish_update(sgd)

    @contextmanager
    def use_params(self, params: dict) -> Iterator[None]:
        with ExitStack() as stack:
            for model in self._live_models():
                stack.enter_context(model.use_params(params))
            yield

    def _dump(self) -> dict[str, bytes]:
        cfg = {"format": FORMAT_VERSION, "settings": self.cfg, "configured": self._configured}
        files = {"cfg": srsly.json_dumps(cfg).encode()}
        if self._is_trained:
            files["model"] = self.model.to_bytes()
        elif bundle := self._get_bundle():
            files["bundle"] = bundle.to_bytes()
        return files

    def _load(self, files: dict[str, bytes]) -> Self:
        cfg: Any = srsly.json_loads(files["cfg"])
        if cfg["format"] > FORMAT_VERSION:
            raise ValueError(f"The component {self.name!r} was saved by a newer spacy-event-nugget. Upgrade it.")
        # A setting changed in `cfg` before saving comes back, unless the config now overrides it.
        for name, value in cfg["settings"].items():
            if value != cfg["configured"].get(name) and self._configured.get(name) == cfg["configured"].get(name):
                self.cfg[name] = value
        self._is_trained = "model" in files
        self._bundle = Bundle.from_bytes(files["bundle"]) if "bundle" in files else None
        if self._is_trained:
            self.model.from_bytes(files["model"])
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._dump())

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._load(srsly.msgpack_loads(bytes_data))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        for stale in ("model", "bundle"):
            (Path(path) / stale).unlink(missing_ok=True)
        for name, data in self._dump().items():
            (Path(path) / name).write_bytes(data)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        files = [Path(path) / name for name in ("cfg", "model", "bundle")]
        loaded = {file.name: file.read_bytes() for file in files if file.name == "cfg" or file.exists()}
        return self._load(loaded)
