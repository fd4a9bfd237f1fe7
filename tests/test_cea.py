"""The CEA architecture in real pipelines: training, schemes, output rules, saving, and the experiment scripts."""

import json
import pickle
import shutil
import sys
from pathlib import Path

import numpy
import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.util import fix_random_seed
from thinc.api import Adam

from scripts.cea import ablations, schemes
from spacy_event_nugget.records import Nugget
from spacy_event_nugget.storage import read_nuggets, write_nuggets
from spacy_event_nugget.training.adagrad import make_adagrad

CONFIG = Path(__file__).parents[1] / "configs" / "cea.cfg"
SMALL = {"filters": 12, "input_dropout": 0.1, "batch_size": 8}
# Each text, with its trigger, the trigger's head word, its type and its realis.
SENTENCES = [
    ("Police arrested two men on Friday.", "arrested", "arrested", "Justice.Arrest-Jail", "Actual"),
    ("The court may fine the company.", "fine", "fine", "Justice.Fine", "Other"),
    ("The old king passed away in May.", "passed away", "passed", "Life.Die", "Actual"),
    ("Rebels often launch a bomb attack at night.", "bomb attack", "attack", "Conflict.Attack", "Generic"),
    ("The weather is fine today.", None, None, None, None),
]
EXPECTED = [[(head, label, realis)] if head else [] for _, _, head, label, realis in SENTENCES]


@pytest.fixture(scope="module")
def examples(english):
    examples = []
    for text, trigger, _, label, realis in SENTENCES:
        gold = english.make_doc(text)
        start = text.find(trigger or "")
        write_nuggets(gold, [Nugget(start, start + len(trigger), label, realis)] if trigger else [])
        examples.append(Example(english(text), gold))
    return examples


def build(examples, **settings):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    model = {"@architectures": "event_nugget.CEA.v1", "vectors": None, **SMALL, **settings}
    pipe = nlp.add_pipe("event_nugget", config={"model": model, "threshold": 0.5})
    pipe.initialize(lambda: examples, nlp=nlp, from_bundled=False)
    return nlp


def fit(nlp, examples, optimizer=None):
    optimizer = optimizer or make_adagrad()
    losses = [nlp.update(examples, sgd=optimizer)["event_nugget"] for _ in range(30)]
    assert losses[-1] < losses[0] / 4
    return nlp


def found(nlp, examples):
    docs = nlp.pipe(eg.predicted.copy() for eg in examples)
    return [[(nugget.text, nugget.label_, nugget._.realis) for nugget in doc._.nuggets] for doc in docs]


@pytest.fixture(scope="module")
def saved(examples, tmp_path_factory):
    path = tmp_path_factory.mktemp("cea")
    fit(build(examples), examples).to_disk(path)
    return path


def reload(path, **settings):
    return spacy.load(path, config={f"components.event_nugget.model.{name}": v for name, v in settings.items()})


@pytest.mark.parametrize("make_optimizer", [make_adagrad, lambda: Adam(0.005)])
def test_overfits_head_words_and_survives_saving(examples, tmp_path, make_optimizer):
    nlp = fit(build(examples), examples, make_optimizer())
    assert found(nlp, examples) == EXPECTED
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        for eg in examples:
            assert read_nuggets(copy(eg.predicted.copy())) == read_nuggets(nlp(eg.predicted.copy()))


def test_an_update_takes_a_step_for_each_batch_of_candidates_and_moves_only_its_words(examples):
    nlp = build(examples, batch_size=3, realis=False)
    embed = nlp.get_pipe("event_nugget").model.layers[0].layers[0]
    before, optimizer, steps = embed.get_param("words").copy(), make_adagrad(), []
    update_rows = optimizer.update_rows
    optimizer.update_rows = lambda *arguments: steps.append(update_rows(*arguments))
    nlp.update(examples[:1], sgd=optimizer)
    assert len(steps) == 3  # seven tokens
    moved = embed.attrs["words"][(embed.get_param("words") != before).any(axis=1)]
    assert set(moved.tolist()) == {token.lower for token in examples[0].predicted}


def test_unseen_words_read_their_pretrained_vectors(examples, english):
    nlp = fit(build(examples, vectors={"@misc": "event_nugget.EnglishVectors.v1"}), examples)
    nlp.get_pipe("event_nugget").cfg["threshold"] = 0.0
    known, unknown = (nlp(english(f"Police {verb} two men."))._.nuggets[1] for verb in ("detained", "flurbled"))
    assert known.label_ == "Justice.Arrest-Jail"
    assert known._.nugget_score > unknown._.nugget_score


def test_empty_and_blank_documents_leave_their_neighbours_alone(saved, english, examples):
    docs = list(reload(saved).pipe([english(""), examples[0].predicted.copy(), english(" \n "), english("")]))
    assert [[nugget.text for nugget in doc._.nuggets] for doc in docs] == [[], ["arrested"], [], []]
    assert reload(saved)(english(""))._.nuggets == []


def test_text_without_a_parse_is_refused(saved):
    with pytest.raises(ValueError, match="needs a 'parser'"):
        reload(saved)("Police arrested two men.")


def test_output_rules_can_be_set_on_a_trained_pipeline(saved, examples):
    die, attack = ("passed", "Life.Die", "Actual"), ("passed", "Conflict.Attack", "Actual")
    assert found(reload(saved, attack_with_die=True), examples) == [*EXPECTED[:2], [die, attack], *EXPECTED[3:]]
    assert found(reload(saved, keep_types=["life_die"]), examples) == [[], [], [die], [], []]
    both = reload(saved, attack_with_die=True, keep_types=["Conflict.Attack"])
    assert found(both, examples) == [[], [], [attack], EXPECTED[3], []]


@pytest.mark.parametrize(
    ("target", "labels"), [("coarse", ["Justice", "Justice", "Life", "Conflict"]), ("detection", ["Event"] * 4)]
)
def test_a_second_stage_starts_from_the_first(examples, tmp_path, target, labels):
    first = fit(build(examples, target=target, realis=False), examples)
    assert [nugget[1:] for doc in found(first, examples) for nugget in doc] == [(label, None) for label in labels]
    first.to_disk(tmp_path / "first")
    second = build(examples, first_stage=str(tmp_path / "first"))
    source, (types, realis) = first.get_pipe("event_nugget").model.layers[0], second.pipeline[0][1].model.layers
    for trained, inherited, fresh in zip(source.layers, types.layers, realis.layers, strict=True):
        for name in trained.param_names:
            assert numpy.array_equal(trained.get_param(name), inherited.get_param(name))
            assert not numpy.array_equal(trained.get_param(name), fresh.get_param(name))
    with pytest.raises(ValueError, match="holds no CEA network"):
        build(examples, first_stage=str(tmp_path / "first"), window=3)
    fit(second, examples).to_disk(tmp_path / "second")
    shutil.rmtree(tmp_path / "first")
    assert found(spacy.load(tmp_path / "second"), examples) == EXPECTED


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"target": "fine"}, "one of subtype, coarse, detection"),
        ({"window": 1}, "do not fit a window"),
        ({"input_dropout": 1.0}, "Dropout must be"),
        ({"negative_share": 0.0}, "negative_share must be"),
        ({"batch_size": 0}, "at least 1"),
        ({"keep_types": ["Life.Dye"]}, r"keep_types needs the types \['Life.Dye'\]"),
        ({"vectors": {"@misc": "event_nugget.FrequentVectors.v1", "name": "blank:en"}}, "no table of word vectors"),
    ],
)
def test_bad_settings_are_named(examples, settings, message):
    with pytest.raises(ValueError, match=message):
        build(examples, **settings)


@pytest.fixture(scope="module")
def corpus(examples, tmp_path_factory):
    """A folder with the three parts, and a pipeline of word vectors."""
    folder = tmp_path_factory.mktemp("corpus")
    for part, copies in [("train", 12), ("dev", 1), ("test", 1)]:
        DocBin(docs=[eg.reference for eg in examples] * copies).to_disk(folder / f"{part}.spacy")
    vectors, rng = spacy.blank("en"), numpy.random.default_rng(0)
    for word in sorted({token.text for eg in examples for token in eg.reference}):
        vectors.vocab.set_vector(word, rng.normal(size=20).astype("float32"))
    vectors.to_disk(folder / "vectors")
    return folder


def overrides(corpus):
    model = {f"components.event_nugget.model.{name}": value for name, value in SMALL.items()}
    return {"paths.word_vectors": str(corpus / "vectors"), **model}


def test_the_config_trains_a_pipeline_for_raw_text(corpus, tmp_path):
    paths = {f"paths.{part}": str(corpus / f"{part}.spacy") for part in ("train", "dev")}
    train(CONFIG, tmp_path, overrides=overrides(corpus) | paths | {"training.max_steps": 4})
    doc = spacy.load(tmp_path / "model-best")(SENTENCES[0][0])
    assert [(nugget.text, nugget.label_, nugget._.realis) for nugget in doc._.nuggets] == EXPECTED[0]


def run_script(script, corpus, tmp_path, monkeypatch, *arguments):
    options = [f"--{name}={value}" for name, value in overrides(corpus).items()]
    command = [corpus, tmp_path / "scores.json", *arguments, "--config", CONFIG, "--max-epochs", 2, *options]
    monkeypatch.setattr(sys, "argv", ["script", *map(str, command)])
    script.main()
    return json.loads((tmp_path / "scores.json").read_text())


def test_the_schemes_script_chooses_epochs_and_retrains(corpus, tmp_path, monkeypatch):
    results = run_script(schemes, corpus, tmp_path, monkeypatch, tmp_path / "out", "--runs", 2)
    for name, stopped in results["early_stopped"].items():
        best = [run["curve"].index(max(run["curve"])) + 1 for run in stopped["runs"]]
        assert len(best) == 2
        assert results["final"][name]["epochs"] == int(sum(best) / 2 + 0.5)
    assert set(results["final"]["detection"]) == {"epochs", "plain"}
    for scheme in ("scratch", "from-coarse", "from-detection"):
        assert results["final"][scheme]["exact"] == 50  # two of the four triggers have two words
        assert results["final"][scheme]["type+realis"] == results["final"][scheme]["plain"] > 75
    assert spacy.load(tmp_path / "out" / "from-coarse")(SENTENCES[1][0])._.nuggets[0]._.realis == "Other"


def test_the_ablations_script_scores_each_setting(corpus, tmp_path, monkeypatch):
    results = run_script(ablations, corpus, tmp_path, monkeypatch, "--vectors", "random", "--runs", 1)["ablations"]
    assert list(results)[1:] == ["no dropout", "dropout on the last layer", "dropout on both", "random vectors"]
    assert all(result["mean"]["type"] > 75 for result in results.values())
