"""Train several teachers on the same documents, and label text by their mean."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy
import spacy
from numpy.typing import NDArray
from spacy.tokens import Doc
from spacy.util import load_config, minibatch

from spacy_event_nugget.features.units import extract_units
from spacy_event_nugget.formats.spacy_docs import to_doc
from spacy_event_nugget.records import Document, Nugget
from spacy_event_nugget.training.base_pipeline import load_base

from ..nugget_scores import nugget_f1
from .opinions import LOWEST_SCORE, average, decide
from .states import Reader
from .teacher import Teacher

CHECKPOINTS = {"en": "FacebookAI/roberta-base", "zh": "google-bert/bert-base-chinese"}
MULTILINGUAL = "FacebookAI/xlm-roberta-base"
PARSES, STATES = Path("corpus/parsed"), Path("corpus/states")
STEPS_PER_DEVIATION = 16


class Faculty:
    def __init__(self, student_config: Path, checkpoint: str | None, documents: Sequence[Document], size: int) -> None:
        config = load_config(student_config, interpolate=True)
        detector = config["components"]["event_nugget"]
        self.block, self.threshold, self.base = detector["model"], detector["threshold"], config["paths"]["base"]
        self.lang = config["nlp"]["lang"]
        self.blank = spacy.blank(self.lang)
        self.reader = Reader(checkpoint or CHECKPOINTS.get(self.lang, MULTILINGUAL), STATES)
        docs = self._parse([document.text for document in documents])
        sample = numpy.concatenate([self._read(doc) for doc in docs[:: len(docs) // 100 + 1]]).astype("float32")
        self.mean, self.deviation = sample.mean(axis=0), sample.std(axis=0)
        docs, gold = list(map(self._add_states, docs)), [to_doc(document, self.blank) for document in documents]
        self.teachers = [Teacher(self.block).fit(docs, gold, seed) for seed in range(size)]

    def label(self, texts: Iterable[str]) -> Iterator[list[Nugget]]:
        for batch in minibatch(texts, 32):
            docs = list(map(self._add_states, self._parse(batch)))
            opinions = [teacher.find(docs, LOWEST_SCORE / 3) for teacher in self.teachers]
            yield from map(average, zip(*opinions, strict=True))

    def score(self, documents: Sequence[Document]) -> dict[str, float]:
        found = self.label(document.text for document in documents)
        return nugget_f1([d.nuggets for d in documents], [decide(nuggets, self.threshold) for nuggets in found])

    def _parse(self, texts: Sequence[str]) -> list[Doc]:
        return load_base(self.base).parse(texts, PARSES) if self.base else list(self.blank.pipe(texts))

    def _read(self, doc: Doc) -> NDArray:
        return self.reader.read(doc.text, extract_units([doc], self.block["features"]).starts)

    def _add_states(self, doc: Doc) -> Doc:
        steps = (self._read(doc) - self.mean) * (STEPS_PER_DEVIATION / self.deviation)
        doc = doc.copy()
        doc.tensor = steps.round().clip(-127, 127).astype("int8")
        return doc
