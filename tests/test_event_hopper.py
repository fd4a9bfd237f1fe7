"""Train and run event_hopper through spaCy."""

import random

import pytest
import spacy
from spacy.cli.train import train
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

from spacy_event_nugget.storage import read_nuggets, write_nuggets
from spacy_event_nugget.training.gold_nuggets import with_gold_nuggets

from .gradients import assert_gradients_match
from .hopper_texts import annotate, clusters, unlinked

NAMES = ["Alba", "Boris", "Chen", "Dara", "Emeka", "Farah", "Goran", "Hana", "Ivo", "Jun", "Kofi", "Lena"]
SMALL = {"vectors": None, "width": 32, "dropout": 0.1}


def story(nlp, rng, ids=True):
    """Departures corefer when the same person leaves, and arrests never do."""
    people = rng.sample(NAMES, 2)
    lines = [f"{name} [left|Move|Actual|{name * ids}] the town." for name in rng.choices(people, k=4)]
    lines += [f"They [arrested|Arrest|Actual|{f'a{number}' * ids}] a man." for number in range(2)]
    rng.shuffle(lines)
    return annotate(nlp, " ".join(lines))


def stories(nlp, count, seed=0, **settings):
    rng = random.Random(seed)
    docs = [story(nlp, rng, **settings) for _ in range(count)]
    return [Example(nlp.make_doc(doc.text), doc) for doc in docs]


def fit(nlp, examples, steps):
    fix_random_seed(0)
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.01)
    for step in range(steps):
        nlp.update(examples[step % 4 :: 4], sgd=optimizer)


def small_pipeline(lang="en", **model):
    nlp = spacy.blank(lang)
    nlp.add_pipe("event_hopper", config={"model": SMALL | model})
    return nlp


@pytest.fixture(scope="module")
def trained():
    nlp = small_pipeline()
    fit(nlp, stories(nlp, 60), 80)
    return nlp


def test_learns_to_link_by_subject(trained):
    examples = [with_gold_nuggets(eg.predicted, eg.reference) for eg in stories(trained, 20, seed=1)]
    assert trained.evaluate(examples)["hopper_f"] > 0.95


def test_saved_pipeline_links_alike(trained, tmp_path):
    trained.to_disk(tmp_path)
    copy = small_pipeline().from_bytes(trained.to_bytes())
    for eg in stories(trained, 5, seed=2):
        expected = read_nuggets(trained(unlinked(eg.reference)))
        assert read_nuggets(copy(unlinked(eg.reference))) == expected
    assert read_nuggets(spacy.load(tmp_path)(unlinked(eg.reference))) == expected


def test_result_does_not_depend_on_the_batch(trained):
    docs = [eg.reference for eg in stories(trained, 200, seed=3)]
    docs[1:1] = [trained.make_doc(""), annotate(trained, "Chen [left|Move]."), annotate(trained, "No events.")]
    together = [read_nuggets(doc) for doc in trained.pipe(map(unlinked, docs))]
    assert together == [read_nuggets(trained(unlinked(doc))) for doc in docs]


def test_threshold_trades_links_for_singletons(trained, tmp_path):
    trained.to_disk(tmp_path)
    gold = stories(trained, 1)[0].reference
    counts = []
    for threshold in (0.0, 1.0):
        nlp = spacy.load(tmp_path, config={"components.event_hopper.threshold": threshold})
        counts.append(len(nlp(unlinked(gold))._.hoppers))
    assert counts == [2, 6]


def test_types_on_one_span_stay_apart_even_where_types_mix():
    nlp = spacy.blank("en")
    nlp.add_pipe("event_hopper", config={"model": SMALL, "threshold": 0.0})
    mixed = annotate(nlp, "They [met|Meet||1] and [talked|Talk||1].")
    nlp.initialize(lambda: [Example(nlp.make_doc(mixed.text), mixed)])
    assert clusters(nlp(unlinked(mixed))) == [["met", "talked"]]
    doc = annotate(nlp, "They [met|Meet], [spoke|Meet] and [talked|Talk].")
    nuggets = read_nuggets(doc)
    write_nuggets(doc, [*nuggets, nuggets[1]._replace(type="Talk")])
    assert len({span._.hopper for span in nlp(doc)._.nuggets if span.text == "spoke"}) == 2


def test_chain_reaches_past_the_candidate_limits():
    nlp = spacy.blank("en")
    nlp.add_pipe("event_hopper", config={"model": SMALL | {"max_antecedents": 1, "max_distance": 10}, "threshold": 0.0})
    fit(nlp, stories(nlp, 4), 0)
    doc = annotate(nlp, "Chen [left|Move]. " * 300 + "Nothing more. " * 5 + "Chen [left|Move].")
    assert [len(hopper) for hopper in nlp(doc)._.hoppers] == [300, 1]


def test_gradients(english):
    nlp = spacy.blank("en")
    model = nlp.add_pipe("event_hopper", config={"model": {"width": 48}}).model
    gold = [eg.reference for eg in stories(nlp, 3)]
    docs = [english(doc.text) for doc in gold]
    model.prepare(docs, gold)
    assert_gradients_match(model, lambda: model.learn(docs, gold))


def test_model_trained_on_parses_refuses_text_without(english):
    nlp = small_pipeline()
    examples = [Example(english(eg.text), eg.reference) for eg in stories(nlp, 4)]
    fit(nlp, examples, 1)
    with pytest.raises(ValueError, match="needs a 'parser'"):
        nlp(unlinked(examples[0].reference))


def test_english_data_without_hoppers_keeps_the_bundled_weights():
    nlp = spacy.blank("en")
    linker = nlp.add_pipe("event_hopper")
    before = linker.to_bytes()
    with pytest.warns(UserWarning, match="no hopper ids"):
        fit(nlp, stories(nlp, 8, ids=False), 4)
    assert linker.to_bytes() == before


def test_other_data_without_hoppers_leaves_nuggets_unlinked(tmp_path):
    nlp = small_pipeline("de")
    examples = stories(nlp, 8, ids=False)
    with pytest.warns(UserWarning, match="unlinked"):
        fit(nlp, examples, 4)
    nlp.to_disk(tmp_path)
    assert [span._.hopper for span in spacy.load(tmp_path)(examples[0].reference)._.nuggets] == [None] * 6


@pytest.mark.parametrize(("last_id", "teaches"), [("2", False), ("", True)])
def test_document_without_ids_is_all_singletons_only_where_singletons_lack_ids(last_id, teaches):
    nlp = small_pipeline()
    linked = annotate(nlp, f"Chen [left|Move||1]. Chen [left|Move||1]. Jun [left|Move||{last_id}].")
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in (linked, unlinked(linked))]
    nlp.initialize(lambda: examples)
    assert (nlp.update(examples[1:])["event_hopper"] > 0) == teaches


def test_triggers_inside_words_of_another_language():
    nlp = small_pipeline("zh")
    gold = Doc(nlp.vocab, words=list("工厂起火。大火已灭。"), spaces=[False] * 10)
    gold.spans["nuggets"] = [Span(gold, start, end, "火灾", span_id="1") for start, end in ((3, 4), (6, 7))]
    words = Doc(nlp.vocab, words=["工厂", "起火", "。", "大火", "已", "灭", "。"], spaces=[False] * 7)
    fit(nlp, [Example(words, gold)] * 4, 20)
    assert clusters(nlp(unlinked(gold))) == [["火", "火"]]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"threshold": 2}, "probability"),
        ({"model": {"annotations": ["ENT"]}}, "must be among"),
        ({"model": {"max_antecedents": 0}}, "must be positive"),
    ],
)
def test_bad_settings(config, message):
    with pytest.raises(ValueError, match=message):
        spacy.blank("en").add_pipe("event_hopper", config=config)


def test_shipped_config_trains_a_pipeline(tmp_path):
    data = tmp_path / "data.spacy"
    DocBin(docs=[eg.reference for eg in stories(spacy.blank("en"), 8)]).to_disk(data)
    overrides = {"paths.train": str(data), "paths.dev": str(data), "paths.base": None}
    train(
        "configs/hopper.cfg", tmp_path, overrides=overrides | {"training.max_steps": 120, "training.eval_frequency": 60}
    )
    nlp = spacy.load(tmp_path / "model-best")
    assert nlp.meta["performance"]["hopper_f"] > 0.9
    doc = annotate(nlp, "Chen [left|Move|Actual] the town. Chen [left|Move|Actual] the town.")
    assert clusters(nlp(doc)) == [["left", "left"]]
