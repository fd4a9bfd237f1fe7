"""Teachers and students. Made-up states stand in for the transformer's, which need torch."""

from pathlib import Path

import numpy
import pytest
import spacy
from spacy.training import Example
from spacy.util import fix_random_seed

from scripts.standoff import read_scored, write_scored
from scripts.teaching.benchmarks import BENCHMARKS
from scripts.teaching.opinions import average, decide
from scripts.teaching.teacher import Teacher
from spacy_event_nugget.records import Nugget
from spacy_event_nugget.storage import read_nuggets, write_nuggets

TEXT = "Thieves broke in at night"
GUESSES = [Nugget(8, 13, "Theft", "Actual", score=0.25), Nugget(8, 16, "Theft", "Actual", score=0.5)]
SMALL = {"@architectures": "event_nugget.SpanCNN.v1", "vectors": None, "width": 16, "dilations": [1]}


def labelled(nlp, text, nuggets):
    doc = nlp.make_doc(text)
    write_nuggets(doc, nuggets)
    return doc


def test_teacher_finds_what_only_the_states_show():
    nlp, rng = spacy.blank("en"), numpy.random.default_rng(0)
    docs, gold = [], []
    for place in rng.integers(6, size=48).tolist():
        docs.append(nlp.make_doc("a a a a a a"))
        docs[-1].tensor = rng.integers(-8, 8, (6, 16), dtype="int8")
        docs[-1].tensor[place] += 60
        gold.append(labelled(nlp, docs[-1].text, [Nugget(2 * place, 2 * place + 1, "Event")]))
    teacher = Teacher(SMALL | {"features": {"lower": 4, "shape": 4}}).fit(docs[:40], gold[:40], seed=0)
    for start in (40, 44):  # a second batch must not get the first one's states
        found = teacher.find(docs[start : start + 4], 0.01)
        assert [[n[:3] for n in decide(nuggets, 0.4)] for nuggets in found] == [
            [n[:3] for n in read_nuggets(doc)] for doc in gold[start : start + 4]
        ]


def test_opinions_are_averaged_and_the_least_likely_dropped():
    first = [Nugget(0, 4, "A", "Actual", score=0.3), Nugget(5, 9, "A", "Actual", score=0.04)]
    second = [Nugget(0, 4, "A", "Other", score=0.5), Nugget(0, 9, "B", "Other", score=0.2)]
    assert average([first, second]) == [Nugget(0, 4, "A", "Other", score=0.4), Nugget(0, 9, "B", "Other", score=0.1)]


def test_sure_trigger_with_unsure_boundaries_is_kept_once():
    rivals = [Nugget(0, end, "A", score=score) for end, score in ((2, 0.3), (4, 0.35), (6, 0.3))]
    assert decide([*rivals, Nugget(8, 9, "A", score=0.35)], 0.5) == [rivals[1]]


def test_student_learns_a_teachers_probabilities():
    fix_random_seed(0)
    nlp = spacy.blank("en")
    quiet = {"input_dropout": 0.0, "dropout": 0.0, "forget": 0.0, "adversarial": 0.0}
    nlp.add_pipe("event_nugget", config={"model": SMALL | quiet | {"soft_targets": True}})
    examples = [Example(nlp.make_doc(TEXT), labelled(nlp, TEXT, GUESSES))] * 2
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.01
    for _ in range(300):
        nlp.update(examples, sgd=optimizer)
    (nugget,) = nlp(TEXT)._.nuggets
    assert nugget.text == "broke in"
    assert nugget._.nugget_score == pytest.approx((0.5 * (0.25 + 0.5)) ** 0.5, abs=0.03)


def test_guesses_are_not_learned_as_certain():
    nlp = spacy.blank("en")
    nlp.add_pipe("event_nugget")
    with pytest.raises(ValueError, match="soft_targets true"):
        nlp.initialize(lambda: [Example(nlp.make_doc(TEXT), labelled(nlp, TEXT, GUESSES))])


def test_linker_learns_nothing_from_guesses():
    nlp = spacy.blank("en")
    nlp.add_pipe("event_hopper")
    linked = [Nugget(0, 7, "Theft", hopper="a"), Nugget(8, 13, "Theft", hopper="a"), Nugget(20, 25, "Theft")]
    guesses = [nugget._replace(hopper=None, score=0.9) for nugget in linked]
    examples = [Example(nlp.make_doc(TEXT), labelled(nlp, TEXT, nuggets)) for nuggets in (linked, guesses)]
    nlp.initialize(lambda: examples)
    assert nlp.update(examples[:1])["event_hopper"] > 0 == nlp.update(examples[1:])["event_hopper"]


def test_scored_labels_come_back_on_their_text(tmp_path):
    write_scored(tmp_path / "labels.jsonl.gz", {"a": TEXT}, [GUESSES])
    assert [d.nuggets for d in read_scored(tmp_path / "labels.jsonl.gz", {"a": TEXT})] == [GUESSES]


@pytest.mark.parametrize("corpus", BENCHMARKS, ids=lambda corpus: corpus.name)
def test_committed_labels_cover_the_committed_text(corpus, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[1])
    texts = corpus.load_texts()
    assert [document.id for document in read_scored(corpus.labels, texts)] == list(texts) != []
