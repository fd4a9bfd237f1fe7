import pickle
import subprocess
import sys

import numpy
import pytest
import spacy
from spacy.training import Example
from thinc.api import Adam

from spacy_event_nugget.records import Nugget
from spacy_event_nugget.rich_ere import TYPES
from spacy_event_nugget.storage import write_nuggets

from .samples import found, make_examples

TEXT = "Police arrested two men on Friday. The arrests may lead to a trial."
EXPECTED = [
    ("arrested", "Justice.Arrest-Jail", "Actual"),
    ("arrests", "Justice.Arrest-Jail", "Actual"),
    ("trial", "Justice.Trial-Hearing", "Other"),
]


def bundled(base="blank:en", **settings):
    nlp = spacy.load(base, **settings)
    nlp.add_pipe("event_nugget")
    return nlp


def scores(doc):
    return [nugget._.nugget_score for nugget in doc._.nuggets]


@pytest.mark.parametrize("base", ["blank:en", "en_core_web_sm"])
def test_works_out_of_the_box(base):
    nlp = bundled(base)
    assert found(nlp(TEXT)) == EXPECTED
    assert [label for _, label, _ in found(nlp("Gunmen murdered the mayor."))] == ["Conflict.Attack", "Life.Die"]
    assert set(nlp.get_pipe("event_nugget").labels) == set(TYPES)


def test_needs_no_import_even_in_spawned_workers():
    program = f"""
import multiprocessing, spacy
multiprocessing.set_start_method("spawn")
nlp = spacy.blank("en")
nlp.add_pipe("event_nugget")
nlp.add_pipe("event_hopper")
print([len(doc._.hoppers) for doc in nlp.pipe([{TEXT!r}, ""], n_process=2, batch_size=1)])
"""
    assert (
        subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120).stdout
        == "[2, 0]\n"
    )


def test_incomplete_annotation_gets_the_plain_weights():
    nlp, plain = bundled("en_core_web_sm", exclude=["lemmatizer"]), scores(bundled()(TEXT))
    assert scores(nlp(TEXT)) != plain
    for component in ("tok2vec", "tagger", "parser", "attribute_ruler"):
        with nlp.select_pipes(disable=[component]):
            assert scores(nlp(TEXT)) == plain


def test_saved_before_first_use_it_keeps_its_own_weights(tmp_path, monkeypatch):
    bundled().to_disk(tmp_path)
    expected = scores(pickle.loads(pickle.dumps(bundled()))(TEXT))
    monkeypatch.setattr("spacy_event_nugget.weights.FOLDER", tmp_path / "gone")
    assert scores(spacy.load(tmp_path)(TEXT)) == expected != []


def test_tuning_in_place_is_saved(tmp_path):
    nlp = bundled()
    gold = nlp.make_doc("The board canned the coach.")
    write_nuggets(gold, [Nugget(10, 16, "Personnel.End-Position", "Other")])
    optimizer = Adam(0.001)
    for _ in range(30):
        nlp.update([Example(nlp.make_doc(gold.text), gold)], sgd=optimizer)
    nlp.to_disk(tmp_path)
    assert found(spacy.load(tmp_path)(gold.text)) == found(nlp(gold.text)) == found(gold)


@pytest.mark.parametrize("from_bundled", [True, False])
def test_training_starts_from_the_bundled_weights_of_shared_types(from_bundled):
    nlp = spacy.blank("en")
    examples = make_examples(nlp)
    nlp.add_pipe("event_nugget").initialize(lambda: examples, labels=["Justice.Arrest-Jail"], from_bundled=from_bundled)
    assert (EXPECTED[0] in found(nlp(TEXT))) == from_bundled


def first_weights(copies, from_bundled):
    """Of one encoder layer, for that many copies of nine nuggets whose types the bundled model lacks."""
    nlp = spacy.blank("en")
    examples = make_examples(nlp) * copies
    pipe = nlp.add_pipe("event_nugget")
    pipe.initialize(lambda: examples, from_bundled=from_bundled)
    return pipe.model.layers[1].get_param("W").ravel()


def test_much_data_of_new_types_starts_near_the_bundled_weights():
    exact, near, new = first_weights(1, None), first_weights(300, None), first_weights(300, False)
    assert numpy.array_equal(first_weights(300, True), exact)
    assert 0.8 < numpy.corrcoef(near, exact)[0, 1] < 0.95
    assert abs(numpy.corrcoef(new, exact)[0, 1]) < 0.1
    assert new.std() < near.std() < 1.2 * new.std() < exact.std()


def test_initializing_without_data_keeps_the_weights():
    nlp = bundled()
    nlp.add_pipe("event_hopper")
    nlp.initialize()
    doc = nlp(TEXT)
    assert found(doc) == EXPECTED
    assert all(nugget._.hopper for nugget in doc._.nuggets)
    german = spacy.blank("de")
    german.add_pipe("event_nugget")
    with pytest.raises(ValueError, match="no nuggets"):
        german.initialize()
