"""A pipeline that turns a batch of texts into nuggets, in flat memory."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.pipeline import Lemmatizer
from spacy.tokenizer import Tokenizer
from spacy.util import load_config_from_str, load_model_from_config

from ..errors import InputError
from ..records import Nugget
from ..storage import has_nuggets, read_nuggets
from .model_text import ModelText

Model = str | Path | Language | None
# For each text, its nuggets or why the pipeline failed on it.
Found = list[list[Nugget] | str]

# spaCy keeps every word that it has seen, except in a memory zone. But its tokenizer caches nothing there, which
# makes it several times slower, so the zones begin only once the common words are in.
LASTING_STRINGS = 100_000
CACHED_WORDS = 60_000
SCORE_DIGITS = 4


class Packed(NamedTuple):
    """An annotator as it travels to a worker, which therefore needs no copy of the model."""

    config: str
    data: bytes
    threshold: float | None
    versions: str

    def unpack(self) -> "Annotator":
        if self.versions != _versions():
            raise InputError("--scheduler", f"a worker has {_versions()}, and this machine has {self.versions}.")
        try:
            nlp = load_model_from_config(load_config_from_str(self.config)).from_bytes(self.data)
        except (ValueError, ImportError) as error:
            raise InputError("the model", f"a worker cannot load it. {' '.join(str(error).split())}") from None
        return Annotator(nlp, self.threshold)


class Annotator:
    def __init__(self, model: Model, threshold: float | None = None) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError("--threshold", f"it must lie between 0 and 1, not {threshold}.")
        place = "the model" if model is None or isinstance(model, Language) else f"--model {model}"
        self.nlp = model if isinstance(model, Language) else _load(model, place)
        self._threshold = threshold
        self._detectors: list[Any] = [self.nlp.get_pipe(name) for name in _detector_names(self.nlp)]
        if threshold is not None and not any("threshold" in getattr(pipe, "cfg", ()) for pipe in self._detectors):
            raise InputError("--threshold", "this model's detector has no threshold.")
        self._last_lasting_string = len(self.nlp.vocab.strings) + LASTING_STRINGS
        # A pipeline that cannot run fails here, once. Lazy weights also load now, before any fork.
        try:
            tried = self.nlp("The men were arrested after the attack, and the arrests were reported.")
        except (ValueError, KeyError) as error:
            raise InputError(place, str(error)) from None
        if not has_nuggets(tried):
            raise InputError(place, "it has no component that finds nuggets, such as event_nugget.")

    def __reduce__(self) -> tuple[Any, ...]:
        return Packed.unpack, (self.packed(),)

    @property
    def labels(self) -> list[str]:
        return sorted({label for pipe in self._detectors for label in getattr(pipe, "labels", ())})

    def packed(self) -> Packed:
        return Packed(self.nlp.config.to_str(), self.nlp.to_bytes(), self._threshold, _versions())

    def fingerprint(self) -> bytes:
        """Equal for annotators that give equal results. The vocabulary is left out, since it grows with use."""
        digest = hashlib.sha256(repr((self.nlp.config.to_str(), self._threshold, _versions())).encode())
        parts: list[Any] = [self.nlp.tokenizer, *(pipe for _, pipe in self.nlp.pipeline)]
        for part in parts:
            if hasattr(part, "to_bytes"):
                digest.update(part.to_bytes(exclude=["vocab"]))
        return digest.digest()

    def __call__(self, texts: Sequence[str]) -> Found:
        with self._settings():
            try:
                return list(self._find(texts))
            except Exception:  # whichever document is at fault must not cost the others
                return [self._find_alone(text) for text in texts]

    def _find_alone(self, text: str) -> list[Nugget] | str:
        try:
            return self._find([text])[0]
        except Exception as error:
            return f"the model failed on this document: {type(error).__name__}: {' '.join(str(error).split())}"

    def _find(self, texts: Sequence[str]) -> list[list[Nugget]]:
        seen = [ModelText(text, cut_runs=isinstance(self.nlp.tokenizer, Tokenizer)) for text in texts]
        docs = self.nlp.pipe([text.text for text in seen], batch_size=max(1, len(seen)))
        found = []
        for text, doc in zip(seen, docs, strict=True):
            if not isinstance(self.nlp.tokenizer, Tokenizer) and doc.text != text.text:
                raise ValueError("its tokenizer changes the text, and so the offsets.")
            found.append([_rounded(nugget) for nugget in text.on_original(read_nuggets(doc))])
        return found

    @contextmanager
    def _settings(self) -> Iterator[None]:
        """These last for one batch, since the pipeline may be the caller's own."""
        tables = [pipe.cfg for pipe in self._detectors if "threshold" in getattr(pipe, "cfg", ())]
        with ExitStack() as stack:
            if self._threshold is not None:
                for cfg in tables:
                    stack.callback(cfg.__setitem__, "threshold", cfg["threshold"])
                    cfg["threshold"] = self._threshold
            if isinstance(tokenizer := self.nlp.tokenizer, Tokenizer):
                stack.callback(setattr, tokenizer, "max_cache_size", tokenizer.max_cache_size)
                tokenizer.max_cache_size = max(tokenizer.max_cache_size, CACHED_WORDS)
            vocab: Any = self.nlp.vocab
            if len(vocab.strings) > self._last_lasting_string and not vocab.in_memory_zone:
                stack.enter_context(self.nlp.memory_zone())
            yield
        for _, pipe in self.nlp.pipeline:
            # A memory zone does not reach this cache.
            if isinstance(pipe, Lemmatizer) and len(pipe.cache) > CACHED_WORDS:
                pipe.cache.clear()


def _load(model: str | Path | None, place: str) -> Language:
    """A pipeline with no event components, such as en_core_web_sm, gets the bundled ones."""
    try:
        nlp = spacy.blank("en") if model is None else spacy.load(model)
    except (OSError, ValueError, ImportError) as error:
        raise InputError(place, f"it cannot be loaded. {' '.join(str(error).split())}") from None
    if not _detector_names(nlp):
        nlp.add_pipe("event_nugget")
        if not any(nlp.get_pipe_meta(name).factory.startswith("event_hopper") for name in nlp.pipe_names):
            nlp.add_pipe("event_hopper")
    return nlp


def _detector_names(nlp: Language) -> list[str]:
    return [name for name in nlp.pipe_names if nlp.get_pipe_meta(name).factory.startswith("event_nugget")]


def _rounded(nugget: Nugget) -> Nugget:
    return nugget if nugget.score is None else nugget._replace(score=round(nugget.score, SCORE_DIGITS))


def _versions() -> str:
    return f"spacy-event-nugget {version('spacy-event-nugget')} with spaCy {spacy.__version__}"
