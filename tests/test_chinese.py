from pathlib import Path

import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import load_config
from thinc.api import Adam, fix_random_seed

from spacy_event_nugget.features.units import extract_units
from spacy_event_nugget.formats.spacy_docs import to_doc
from spacy_event_nugget.records import Document
from spacy_event_nugget.storage import read_nuggets

from .samples import unmark

CONFIGS = Path(__file__).parents[1] / "configs"
# Spaces part the words, and are not in the text.
MARKED = [
    "[地震|灾害/-/a]局 通报 了 [火灾|灾害/-/b] 。",
    "𠮷田 [收购|投资/-/a,转让/-/b]案 已 获批 。",
    "两 人 [死|死亡/-/a][伤|受伤/-/b] 。",
    "公司 减[持 股|转让/-/a]份 。",
    "股东 [质押|质押/-/a] 股份 ， 质押 股份 很 多 。",
    "今天 天气 很 好 。",
]
WORDS = [unmark(marked)[0].split() for marked in MARKED]
GOLD = [Document(None, *unmark(marked.replace(" ", ""), realis=False)) for marked in MARKED]


def triggers(nuggets):
    return sorted(nugget[:3] for nugget in nuggets)


def segmented(nlp, words):
    """Every word hangs from the one before the full stop."""
    root = len(words) - 2
    deps = ["ROOT" if i == root else "nsubj" for i in range(len(words))]
    annotations = {"heads": [root] * len(words), "tags": ["NN"] * len(words), "pos": ["NOUN"] * len(words)}
    return Doc(nlp.vocab, words=words, spaces=[False] * len(words), deps=deps, **annotations)


@pytest.fixture(scope="module")
def nlp():
    """The config's network, trained on words that hide their triggers."""
    fix_random_seed(0)
    nlp = spacy.blank("zh")
    examples = [Example(segmented(nlp, words), to_doc(gold, nlp)) for words, gold in zip(WORDS, GOLD, strict=True)]
    model = load_config(CONFIGS / "chinese.cfg")["components"]["event_nugget"]["model"]
    pipe = nlp.add_pipe("event_nugget", config={"model": {**model, "width": 32, "vectors": None}})
    pipe.initialize(lambda: examples * 2, nlp=nlp)
    optimizer = Adam(0.01)
    for _ in range(100):
        pipe.update(examples, sgd=optimizer)
    return nlp


def test_triggers_inside_and_across_words_come_out_on_their_characters(nlp):
    docs = list(nlp.pipe(segmented(nlp, words) for words in WORDS))
    assert [triggers(read_nuggets(doc)) for doc in docs] == [triggers(gold.nuggets) for gold in GOLD]
    assert [nugget.text for nugget in docs[2]._.nuggets] == ["死", "伤"]
    assert [(token.text, token.dep_) for token in docs[2][2:4]] == [("死", "dep"), ("伤", "ROOT")]
    assert [token.text for token in docs[3]] == ["公司", "减", "持", "股", "份", "。"]
    assert [token.text for token in docs[5]] == WORDS[5]


def test_scores_do_not_depend_on_the_other_documents_in_a_batch(nlp):
    batch = [*WORDS, *WORDS]
    together = [[n.score for n in read_nuggets(doc)] for doc in nlp.pipe(segmented(nlp, words) for words in batch)]
    for words, scores in zip(batch, together, strict=True):
        assert [n.score for n in read_nuggets(nlp(segmented(nlp, words)))] == pytest.approx(scores, abs=2e-4)


def test_place_tells_nearby_repeats_apart():
    blank = spacy.blank("zh")
    places = extract_units([blank("质押" * 3 + "。" * 200 + "质押"), blank("质押")], ["place"]).keys["place"]
    first, middle, last, distant, alone = places[[0, 2, 4, 206, 208]].tolist()
    assert len({first, middle, last, alone}) == 4
    assert distant == alone


def test_empty_documents_have_no_nuggets(nlp):
    assert nlp("")._.nuggets == []
    assert [len(doc._.nuggets) for doc in nlp.pipe(["", segmented(nlp, WORDS[0]), ""])] == [0, 2, 0]


@pytest.mark.parametrize("base", ["zh_core_web_sm", None])
def test_spacy_train_gives_a_pipeline_for_raw_text(base, tmp_path):
    overrides = {"paths.base": base, "training.max_steps": 100, "training.eval_frequency": 100}
    overrides["components.event_nugget.model.vectors"] = None
    if base:
        pytest.importorskip(base)
        pytest.importorskip("spacy_pkuseg")
    else:
        overrides["components.event_nugget.model.features"] = {"char": 64, "bigram": 32, "place": 16}
    data, blank = tmp_path / "data.spacy", spacy.blank("zh")
    DocBin(docs=[to_doc(gold, blank) for gold in GOLD * 2]).to_disk(data)
    overrides |= {"paths.train": str(data), "paths.dev": str(data), "training.batcher.steps_per_epoch": 1}
    overrides |= {"training.optimizer.learn_rate.warmup_steps": 5, "training.optimizer.learn_rate.initial_rate": 0.01}
    train(CONFIGS / "chinese.cfg", tmp_path, overrides=overrides)
    docs = list(spacy.load(tmp_path / "model-last").pipe(gold.text for gold in GOLD))
    assert [triggers(read_nuggets(doc)) for doc in docs] == [triggers(gold.nuggets) for gold in GOLD]
    assert all(doc.has_annotation("DEP", require_complete=True) == bool(base) for doc in docs)
