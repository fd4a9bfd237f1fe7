"""The pipeline that tokenizes and parses for our components.

It stays outside the pipeline under training, where it would parse each batch of each epoch again. The reader
runs it once over the text, and a callback puts it in front of our components when they are saved.
"""

import hashlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from tempfile import NamedTemporaryFile

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry

UNUSED_COMPONENTS = ("ner", "senter")


class BasePipeline:
    def __init__(self, name: str, exclude: tuple[str, ...]) -> None:
        try:
            self.nlp = spacy.load(name, exclude=exclude)
        except OSError as error:
            raise OSError(
                f"The base pipeline {name!r} is not installed. Get it with `python -m spacy download {name}`, "
                "name another with --paths.base, or train with the config for blank pipelines."
            ) from error
        self._identity = repr((self.nlp.lang, self.nlp.meta["name"], self.nlp.meta["version"], self.nlp.pipe_names))
        self._parsed: dict[str, Doc] = {}

    def parse(self, texts: Sequence[str], cache: Path | None = None) -> list[Doc]:
        """Parse each text once a process, or once for all with a cache folder. Callers must not change the Docs."""
        new = [text for text in dict.fromkeys(texts) if text not in self._parsed]
        if cache is not None:
            cache.mkdir(parents=True, exist_ok=True)
            for text in new:
                if (path := self._cache_file(cache, text)).exists():
                    self._parsed[text] = Doc(self.nlp.vocab).from_bytes(path.read_bytes())
        new = [text for text in new if text not in self._parsed]
        for text, doc in zip(new, self.nlp.pipe(new, batch_size=16), strict=True):
            doc.tensor = doc.tensor[:0].copy()  # or it is copied at every step
            self._parsed[text] = doc
            if cache is not None:
                with NamedTemporaryFile(dir=cache, delete=False) as file:
                    file.write(doc.to_bytes(exclude=["tensor"]))
                Path(file.name).replace(self._cache_file(cache, text))
        return [self._parsed[text] for text in texts]

    def _cache_file(self, cache: Path, text: str) -> Path:
        return cache / hashlib.sha256((self._identity + text).encode()).hexdigest()[:32]


@lru_cache(maxsize=1)
def load_base(name: str, exclude: tuple[str, ...] = UNUSED_COMPONENTS) -> BasePipeline:
    """Shared, because spaCy builds each reader twice."""
    return BasePipeline(name, exclude)


@registry.callbacks("event_nugget.prepend_base.v1")
def make_prepend_base(base: str | None, exclude: Sequence[str] = UNUSED_COMPONENTS) -> Callable[[Language], Language]:
    """For `training.before_to_disk`: save the base pipeline followed by the trained components."""

    def prepend_base(trained: Language) -> Language:
        if base is None:
            return trained
        whole = spacy.load(base, exclude=exclude)
        config = trained.config.interpolate()
        for name, component in trained.pipeline:
            settings = dict(config["components"][name])
            twin = whole.add_pipe(settings.pop("factory"), name=name, config=settings)
            twin.from_bytes(component.to_bytes(exclude=["vocab"]), exclude=["vocab"])  # type: ignore[attr-defined]
        source = {"name": f"{whole.lang}_{whole.meta['name']}", "license": whole.meta["license"]}
        sources = [source, *whole.meta.get("sources", [])]
        whole.meta = {**trained.meta, "sources": sources}
        return whole

    return prepend_base
