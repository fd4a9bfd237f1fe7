"""The components together, behind real spaCy pipelines."""

import json
import sys
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.training import Example

from scripts import evaluate_utd, lexicon_baseline
from spacy_event_nugget.storage import read_nuggets, write_nuggets

from ..samples import MARKED, gold_docs, make_examples, save_corpus, unmark
from .building import parsed, train_knn

CONFIGS = Path(__file__).parents[2] / "configs"
COMPONENTS = evaluate_utd.COMPONENTS


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    DocBin(docs=gold_docs(spacy.blank("en")) * 5).to_disk(folder / "train.spacy")
    for part in ("dev", "test"):
        save_corpus(spacy.blank("en"), folder / f"{part}.spacy")
    return folder


@pytest.fixture(scope="module")
def model(corpus, wordnet):
    paths = {"train": corpus / "train.spacy", "dev": corpus / "dev.spacy", "wordnet": wordnet}
    overrides = {f"paths.{name}": str(path) for name, path in paths.items()}
    train(CONFIGS / "utd.cfg", corpus / "out", overrides=overrides | {"components.event_realis_svm.cost": 1.0})
    return corpus / "out" / "model-best"


@pytest.fixture(scope="module")
def nlp(model):
    return spacy.load(model)


def described(nuggets):
    hoppers = [nugget.hopper for nugget in nuggets]
    return [(*nugget[:4], hoppers.index(nugget.hopper)) for nugget in nuggets]


def test_a_trained_pipeline_reproduces_its_data_from_raw_text_without_the_extra(model, monkeypatch):
    for name in [name for name in sys.modules if name.split(".")[0] in ("sklearn", "nltk")]:
        monkeypatch.setitem(sys.modules, name, None)
    nlp = spacy.load(model)
    for text, nuggets in map(unmark, MARKED):
        assert described(read_nuggets(nlp(text))) == described(nuggets)


def test_empty_and_blank_text(nlp):
    assert [doc._.nuggets for doc in nlp.pipe(["", " \n\n "])] == [[], []]


def test_worker_processes_give_the_same_nuggets(nlp):
    texts = [unmark(marked)[0] for marked in MARKED]
    assert list(map(read_nuggets, nlp.pipe(texts, n_process=2))) == list(map(read_nuggets, nlp.pipe(texts)))


def test_the_svm_and_sieves_keep_what_another_detector_found(nlp):
    text, gold = unmark(MARKED[0])
    doc = nlp(text, disable=COMPONENTS)
    write_nuggets(doc, [nugget._replace(realis="Other", hopper=None, score=0.75) for nugget in gold])
    nuggets = read_nuggets(nlp.get_pipe(COMPONENTS[2])(nlp.get_pipe(COMPONENTS[1])(doc)))
    assert described(nuggets) == described(gold)
    assert [nugget.score for nugget in nuggets] == [0.75, 0.75]


def test_they_train_in_one_pipeline_with_the_neural_detector(english):
    examples = make_examples(english)
    nlp = spacy.blank("en")
    nlp.add_pipe("event_nugget", config={"threshold": 0.01})
    for name in COMPONENTS[1:]:
        nlp.add_pipe(name)
    optimizer = nlp.initialize(lambda: examples)
    assert list(nlp.update(examples, sgd=optimizer)) == ["event_nugget"]
    nuggets = [nugget for eg in examples for nugget in read_nuggets(nlp(eg.predicted.copy()))]
    assert nuggets and all(nugget.realis and nugget.hopper and nugget.score for nugget in nuggets)


@pytest.mark.parametrize("values", [["Actual"], ["Actual", "Other"], ["Actual", "Other", "Generic"]])
def test_the_svm_learns_realis_from_context_for_new_triggers(values):
    frames = {"Actual": "They {}ed it yesterday.", "Other": "They might not {} it.", "Generic": "People often {} it."}
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])

    def gold(verb, value):
        doc = nlp.make_doc(frames[value].format(verb))
        trigger = next(token for token in doc if token.text.startswith(verb))
        doc.spans["nuggets"] = [spacy.tokens.Span(doc, trigger.i, trigger.i + 1, "Attack", kb_id=value)]
        return doc

    docs = [gold(verb, value) for verb in ("attack", "raid", "bomb") for value in values]
    # The examples are not parsed, so the component runs the pipeline before it.
    nlp.add_pipe("event_realis_svm").initialize(lambda: [Example(nlp.make_doc(doc.text), doc) for doc in docs])
    for value in values:
        doc = gold("shell", value)
        write_nuggets(doc, [nugget._replace(realis=None) for nugget in read_nuggets(doc)])
        assert nlp(doc)._.nuggets[0]._.realis == value


def test_chinese_trains_from_its_config_on_data_without_realis_or_hoppers(tmp_path):
    pytest.importorskip("zh_core_web_sm")
    text = "这起收购案昨天完成。"
    gold = spacy.blank("zh")(text)
    gold.spans["nuggets"] = [gold.char_span(2, 3, "投资")]
    DocBin(docs=[gold]).to_disk(data := tmp_path / "data.spacy")
    with pytest.warns(UserWarning, match="no realis"), pytest.warns(UserWarning, match="no hopper ids"):
        train(CONFIGS / "utd_zh.cfg", tmp_path, overrides={"paths.train": str(data), "paths.dev": str(data)})
    nuggets = read_nuggets(spacy.load(tmp_path / "model-best")(text))
    assert [nugget[:5] for nugget in nuggets] == [(2, 3, "投资", None, None)]


@pytest.mark.parametrize("name, library", [("event_nugget_knn", "nltk"), ("event_realis_svm", "sklearn.svm")])
def test_a_missing_library_names_the_extra(name, library, nlp, monkeypatch):
    examples = make_examples(nlp)
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(ImportError, match=r"spacy-event-nugget\[utd\]"):
        spacy.blank("en").add_pipe(name).initialize(lambda: examples)


@pytest.mark.parametrize("name", COMPONENTS)
def test_untrained_streamed_and_newer_components_say_what_is_wrong(name):
    nlp = spacy.blank("en")
    component = nlp.add_pipe(name)
    with pytest.raises(ValueError, match="not trained"):
        nlp.from_bytes(nlp.to_bytes())("A raid.")
    with pytest.raises(ValueError, match="newer release"):
        component.from_bytes(srsly.msgpack_dumps({"format": 99}))
    nlp.config["training"]["max_epochs"] = -1
    with pytest.raises(ValueError, match="first 100 documents"):
        nlp.initialize(lambda: make_examples(spacy.blank("en")))


def test_missing_entities_are_an_error(nlp):
    with pytest.raises(ValueError, match="needs an 'ner'"):
        nlp("The gang murdered a guard.", disable=["ner"])


@pytest.mark.parametrize(
    "name, config, message",
    [
        ("event_nugget_knn", {"models": ["bigrams"]}, "one or more of"),
        ("event_nugget_knn", {"threshold": 2}, "from 0 to 1"),
        ("event_realis_svm", {"cost": 0}, "above 0"),
        ("event_hopper_sieves", {"sieves": []}, "one or more of"),
        ("event_hopper_sieves", {"margins": {"same_lemma": -1}}, "0 or more"),
    ],
)
def test_bad_settings_are_refused(name, config, message):
    with pytest.raises(ValueError, match=message):
        spacy.blank("en").add_pipe(name, config=config)


def test_settings_can_change_at_load_but_not_to_a_model_that_was_not_trained(tmp_path):
    train_knn("en", [("they *raid", "raid", "Attack"), ("they *raid",)], {"models": ["unigrams"]}).to_disk(tmp_path)

    def count(**config):
        nlp = spacy.load(tmp_path, config={"components": {"event_nugget_knn": config}})
        return len(nlp(parsed(nlp, "they *raid"))._.nuggets)

    assert (count(), count(threshold=0.6)) == (1, 0)
    with pytest.raises(ValueError, match=r"one or more of \['unigrams'\]"):
        count(models=["argument_words"])


def test_the_report_has_a_row_for_each_model_and_sieve(model, corpus, tmp_path):
    evaluate_utd.main(model, corpus, output=tmp_path / "scores.json")
    tables = json.loads((tmp_path / "scores.json").read_text())
    assert tables["system"]["UTD"]["type + realis"] == tables["models"]["all"]["exact"] == 100
    assert (len(tables["models"]), len(tables["sieves"])) == (10, 3)


def test_the_lexicon_reaches_the_ceiling_of_its_length_limit(corpus, tmp_path):
    def scores(limit):
        lexicon_baseline.main(corpus, limit, output=tmp_path / "scores.json")
        (rows,) = json.loads((tmp_path / "scores.json").read_text()).values()
        return rows["lexicon"]["exact"], rows["ceiling"]["exact"], rows["ceiling"]["type"]

    assert scores(None) == (100, 100, 100)
    # Two of the nine triggers have ten characters, of which the longest word has five.
    assert scores(1) == pytest.approx((100 * 7 / 9, 100 * 7 / 9, 100 * (7 + 2 * 10 / 15) / 9))
