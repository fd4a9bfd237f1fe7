"""A teacher is our own network, with a transformer's state beside each word vector."""

import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import numpy
from spacy.tokens import Doc
from spacy.util import fix_random_seed, registry
from thinc.api import Adam, warmup_linear

from spacy_event_nugget.features.units import Units
from spacy_event_nugget.features.vectors import NO_VECTORS, WordVectors
from spacy_event_nugget.models.cnn import SpanCNN, forward
from spacy_event_nugget.models.embed import set_vectors
from spacy_event_nugget.models.ops import one_blas_thread, sigmoid, use_fast_ops
from spacy_event_nugget.models.span_head import Candidates, Logits
from spacy_event_nugget.storage import read_nuggets
from spacy_event_nugget.training.corpus import make_share_batcher

# The states say more than words do, so they are learned sooner and need more noise.
SETTINGS = {"input_dropout": 0.4, "adversarial": 1.0}
EPOCHS, STEPS_PER_EPOCH = 8, 234


class Teacher(SpanCNN):
    """`doc.tensor` holds a state for each unit, in the int8 steps of word vectors."""

    def __init__(self, student_block: Mapping[str, Any]) -> None:
        """`student_block` is the `model` block of the student's config."""
        student = registry.resolve({"model": {**student_block, **SETTINGS}})["model"]
        super().__init__("teacher", forward, layers=student.layers, attrs=student.attrs)
        self.features.pop("lower", None)
        self.adversarial, self.soft_targets, self.realis_votes = student.adversarial, False, student.realis_votes
        self.words = student.load_vectors() if student.load_vectors else NO_VECTORS
        use_fast_ops(self)

    def read_units(self, docs: Sequence[Doc], features: Collection[str]) -> Units:
        """Each unit becomes a word of its own, in a table of vectors for these documents."""
        units = super().read_units(docs, features)
        states = numpy.concatenate([doc.tensor for doc in docs])
        table = numpy.hstack([self.words.table[self.words.rows(units.keys["lower"])], states])
        units.keys["lower"] = numpy.arange(len(table), dtype=numpy.uint64)
        vectors = WordVectors(units.keys["lower"], numpy.pad(table, ((1, 0), (0, 0))))
        self.load_vectors = lambda: vectors
        set_vectors(self.layers[0], vectors)
        return units

    def fit(self, docs: Sequence[Doc], gold: Sequence[Doc], seed: int) -> "Teacher":
        fix_random_seed(seed)
        nuggets = [nugget for doc in gold for nugget in read_nuggets(doc)]
        self.prepare(docs, gold, sorted({n.type for n in nuggets}), sorted({n.realis for n in nuggets if n.realis}))
        pairs: list[Any] = list(zip(docs, gold, strict=True))
        batcher = make_share_batcher(STEPS_PER_EPOCH)
        batches = [batch for _ in range(EPOCHS) for batch in batcher(random.sample(pairs, len(pairs)))]
        rate: Any = warmup_linear(0.002, len(batches) // 20, len(batches))
        optimizer = Adam(rate, L2=0.1, grad_clip=0.0, use_averages=False)
        with one_blas_thread():
            for batch in batches:
                self.learn(*zip(*batch, strict=True))
                self.finish_update(optimizer)
                optimizer.step_schedules()
        return self

    def _decode(
        self, logits: Logits, candidates: Candidates, threshold: float
    ) -> Iterator[tuple[int, int, int, int, float]]:
        """Rival boundaries of one trigger are all kept, each with its own probability."""
        scores = sigmoid(self, logits.spans)
        realis = logits.realis.argmax(axis=1) if self.attrs["realis"] else candidates.types * 0
        columns = (candidates.firsts, candidates.firsts + candidates.widths - 1, candidates.types, realis, scores)
        return zip(*(column[scores >= threshold].tolist() for column in columns), strict=True)
