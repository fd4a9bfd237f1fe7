"""Training and spaCy's commands, as users run them: in a new process, with no import of the package."""

import json
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import numpy
import pytest
import spacy
from spacy.cli.debug_data import debug_data
from spacy.cli.evaluate import evaluate
from spacy.cli.find_threshold import find_threshold
from spacy.cli.package import package
from spacy.cli.train import train
from spacy.tokens import DocBin
from spacy.util import registry
from typer.testing import CliRunner

from spacy_event_nugget.cli import app
from spacy_event_nugget.models.embed import get_vectors
from spacy_event_nugget.training.base_pipeline import load_base
from spacy_event_nugget.training.configs import make_config

from .samples import MARKED, found, gold_docs, save_corpus, unmark

CONFIGS = Path(__file__).parents[1] / "configs"
SHORT = {"training.max_steps": 240, "training.eval_frequency": 240}


def run(*arguments, cwd):
    result = subprocess.run([sys.executable, "-m", *map(str, arguments)], cwd=cwd, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return save_corpus(spacy.blank("en"), tmp_path_factory.mktemp("data") / "data.spacy")


@pytest.fixture(scope="module")
def trained(data):
    options = [f"--{name}={value}" for name, value in SHORT.items()]
    run(
        "spacy",
        "train",
        CONFIGS / "config.cfg",
        f"--paths.train={data}",
        f"--paths.dev={data}",
        "-o",
        "out",
        *options,
        cwd=data.parent,
    )
    return data.parent / "out" / "model-best"


def test_default_config_leaves_a_pipeline_for_raw_text(trained):
    nlp = spacy.load(trained)
    assert {"parser", "event_nugget", "event_hopper"} <= set(nlp.pipe_names)
    gold = gold_docs(nlp)[0]
    assert found(nlp(gold.text)) == found(gold)
    assert nlp.meta["performance"]["spans_nuggets_f"] > 0.8


def test_spacy_evaluate_and_find_threshold(trained, data):
    assert evaluate(str(trained), data, spans_key="nuggets")["spans_nuggets_f"] > 0.8
    best, _, scores = find_threshold(str(trained), data, "event_nugget", "threshold", "spans_nuggets_f", n_trials=3)
    assert scores[best] > scores[1.0]


def test_spacy_package_requires_this_package(trained, tmp_path):
    package(trained, tmp_path, name="events", version="1.0.0", create_sdist=False)
    requirements = json.loads(next(tmp_path.glob("*/meta.json")).read_text())["requirements"]
    assert any(name.replace("_", "-").startswith("spacy-event-nugget") for name in requirements)


def test_spacy_debug_data(data, capsys):
    with pytest.raises(SystemExit):  # six documents are too few for its taste
        debug_data(
            CONFIGS / "config.cfg", config_overrides={"paths.train": str(data), "paths.dev": str(data)}, silent=False
        )
    assert "Corpus is loadable" in capsys.readouterr().out


def test_from_jsonl_to_a_trained_pipeline_with_no_checkout(tmp_path):
    rows = [
        {
            "id": f"{copy}-{i}",
            "text": f"{text} Item {copy}.",
            "nuggets": [{"start": n.start, "end": n.end, "type": n.type} for n in nuggets],
        }
        for copy in range(4)
        for i, (text, nuggets) in enumerate(map(unmark, MARKED))
    ]
    (tmp_path / "data.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    run("spacy_event_nugget", "convert", "data.jsonl", "corpus", "--dev-fraction", "0.2", cwd=tmp_path)
    run("spacy_event_nugget", "init-config", "config.cfg", "--lang", "xx", cwd=tmp_path)
    options = [f"--{name}={value}" for name, value in SHORT.items()]
    run(
        "spacy",
        "train",
        "config.cfg",
        "--paths.train=corpus/train.spacy",
        "--paths.dev=corpus/dev.spacy",
        "-o",
        "out",
        *options,
        cwd=tmp_path,
    )
    nlp = spacy.load(tmp_path / "out" / "model-best")
    assert found(nlp("Thieves broke into the shop."))[0] == ("broke into", "Crime.Burglary", None)


@pytest.mark.parametrize(
    ("name", "message"), [("missing.spacy", "not a .spacy file"), ("empty.spacy", "holds no documents")]
)
def test_unusable_data_is_named(name, message, data, tmp_path):
    DocBin().to_disk(tmp_path / "empty.spacy")
    with pytest.raises(ValueError, match=message):
        train(CONFIGS / "blank.cfg", overrides={"paths.train": str(tmp_path / name), "paths.dev": str(data)})


def test_cached_parses_equal_new_ones(data, tmp_path):
    def parses():
        load_base.cache_clear()
        read = registry.readers.get("event_nugget.Corpus.v1")(data, "en_core_web_sm", cache=tmp_path)
        return [[(t.text, t.tag_, t.dep_, t.head.i) for t in eg.predicted] for eg in read(spacy.blank("en"))]

    assert parses() == parses()
    assert len(list(tmp_path.iterdir())) == len(MARKED)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("config.cfg", {}),
        ("blank.cfg", {"blank": True}),
        ("chinese.cfg", {"lang": "zh", "vectors": "zh_core_web_md", "hoppers": False}),
    ],
)
def test_committed_configs_are_what_init_config_writes(name, options):
    assert (CONFIGS / name).read_text() == make_config(**options).to_str(interpolate=False)


def test_init_config_replaces_no_file(tmp_path):
    (tmp_path / "config.cfg").write_text("mine")
    assert CliRunner().invoke(app, ["init-config", str(tmp_path / "config.cfg")]).exit_code == 1
    assert (tmp_path / "config.cfg").read_text() == "mine"


def test_every_registered_name_has_an_entry_point_that_loads():
    points = distribution("spacy-event-nugget").entry_points
    assert all(callable(point.load()) for point in points)
    kinds = ("architectures", "batchers", "callbacks", "misc", "optimizers", "readers", "schedules", "scorers")
    registered = {
        name for kind in kinds for name in getattr(registry, kind).get_all() if name.startswith("event_nugget.")
    }
    assert registered == {point.name for point in points if point.name.startswith("event_nugget.")}


@pytest.mark.parametrize("shape", [(40, 8), (8, 40), (2, 30, 10)])
def test_muon_steps_equally_far_in_every_direction(shape):
    rng = numpy.random.default_rng(0)
    gradient = (rng.standard_normal(shape) * numpy.geomspace(1, 0.03, shape[-1])).astype("float32")
    optimizer = registry.optimizers.get("event_nugget.Muon.v1")(0.01, L2=0.0)
    step, _ = optimizer((1, "W"), numpy.zeros(shape, "float32"), gradient.copy())
    sizes = numpy.linalg.svd(step, compute_uv=False)
    assert sizes.max() < 2 * sizes.min()
    assert (step * gradient).sum() < 0


def test_repeats_weight_the_files_of_a_folder(tmp_path):
    nlp = spacy.blank("en")
    for name in ("gold", "silver"):
        DocBin(docs=[nlp(name)]).to_disk(tmp_path / f"{name}.spacy")
    make_reader = registry.readers.get("event_nugget.Corpus.v1")
    assert sorted(eg.text for eg in make_reader(tmp_path, None, repeats={"gold": 2})(nlp)) == ["gold", "gold", "silver"]
    with pytest.raises(ValueError, match="names \\['glod'\\]"):
        make_reader(tmp_path, None, repeats={"glod": 2})(nlp)


def test_vectors_of_another_pipeline_are_copied_into_the_model(data, tmp_path):
    source = spacy.blank("en")
    for word, vector in zip(("raid", "gang", "shop"), numpy.eye(3, dtype="float32"), strict=True):
        source.vocab.set_vector(word, vector)
    source.to_disk(tmp_path / "vectors")
    options = ["--blank", "--no-hoppers", "--vectors", str(tmp_path / "vectors")]
    assert CliRunner().invoke(app, ["init-config", str(tmp_path / "config.cfg"), *options]).exit_code == 0
    train(tmp_path / "config.cfg", tmp_path, overrides={"paths.train": str(data), "paths.dev": str(data), **SHORT})
    shutil.rmtree(tmp_path / "vectors")
    nlp = spacy.load(tmp_path / "model-best")
    assert get_vectors(nlp.get_pipe("event_nugget").model.layers[0]).table.shape == (4, 3)
    assert found(nlp("Nobody died in the raid.")) == [("died", "Die", "Other"), ("raid", "Crime.Attack", "Actual")]
