import pickle
import random

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

from .gradients import assert_gradients_match
from .samples import found, make_examples

SMALL = {"@architectures": "event_nugget.SpanCNN.v1", "features": None, "vectors": None, "width": 32}
TEXT = "The gang tried to murder a driver."


def train(nlp, *, realis=True, steps=120, **model):
    fix_random_seed(0)
    examples = make_examples(nlp, realis=realis)
    pipe = nlp.add_pipe("event_nugget", config={"model": SMALL | model})
    pipe.initialize(lambda: examples * 2, nlp=nlp)
    optimizer = Adam(0.01)
    for _ in range(steps):
        pipe.update(examples, sgd=optimizer)
    return examples


def scored(doc):
    return [(n.start_char, n.end_char, n.label_, n._.realis, n._.nugget_score) for n in doc._.nuggets]


@pytest.fixture(scope="module")
def plain():
    nlp = spacy.blank("en")
    return nlp, train(nlp)


@pytest.fixture(scope="module")
def parsed():
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    return nlp, train(nlp, vectors={"@misc": "event_nugget.EnglishVectors.v1"})


@pytest.mark.parametrize("fixture", ["plain", "parsed"])
def test_learns_phrases_double_tags_and_a_realis_for_each_type(fixture, request):
    nlp, examples = request.getfixturevalue(fixture)
    for example in examples:
        assert found(nlp(example.text)) == found(example.reference)
    assert found(nlp(TEXT)) == [("murder", "Crime.Attack", "Actual"), ("murder", "Die", "Other")]
    assert nlp.evaluate(examples)["nugget_type_realis_f"] == 1


def test_learns_without_realis():
    nlp = spacy.blank("xx")
    train(nlp, realis=False)
    assert found(nlp(TEXT)) == [("murder", "Crime.Attack", None), ("murder", "Die", None)]


def test_pipeline_survives_disk_bytes_and_pickle(parsed, tmp_path):
    nlp, _ = parsed
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    for twin in (loaded, spacy.util.load_model_from_config(loaded.config).from_bytes(nlp.to_bytes())):
        assert scored(twin(TEXT)) == scored(nlp(TEXT)) != []
    assert scored(pickle.loads(pickle.dumps(nlp))(TEXT)) == scored(nlp(TEXT))


def test_threshold_can_be_overridden_at_load_or_changed_before_saving(plain, tmp_path):
    plain[0].to_disk(tmp_path)
    loose = spacy.load(tmp_path, config={"components.event_nugget.threshold": 0.0})
    assert loose.get_pipe("event_nugget").cfg["threshold"] == 0.0
    loose.get_pipe("event_nugget").cfg["threshold"] = 1.0
    loose.to_disk(tmp_path)
    assert len(spacy.load(tmp_path)(TEXT)._.nuggets) < len(plain[0](TEXT)._.nuggets)


def test_threshold_must_be_a_probability():
    with pytest.raises(ValueError, match="from 0 to 1, but is 40"):
        spacy.blank("en").add_pipe("event_nugget", config={"threshold": 40})


def test_nuggets_survive_serialising_the_doc(plain):
    nlp, _ = plain
    doc, vocab = nlp(TEXT), spacy.blank("en").vocab
    from_doc_bin = next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(vocab))
    from_workers = list(nlp.pipe([TEXT] * 3, n_process=2, batch_size=1))
    for twin in [Doc(vocab).from_bytes(doc.to_bytes()), pickle.loads(pickle.dumps(doc)), from_doc_bin, *from_workers]:
        assert scored(twin) == scored(doc) != []


@pytest.mark.parametrize("fixture", ["plain", "parsed"])
def test_result_does_not_depend_on_the_batch(fixture, request):
    nlp, examples = request.getfixturevalue(fixture)
    rng = random.Random(0)
    words = " ".join(example.text for example in examples).split()
    texts = ["", " ", *(" ".join(rng.choices(words, k=size)) for size in (1, 2, 7, 40, 1200, 3)), '" raid', ""]
    for text, doc in zip(texts, nlp.pipe(texts), strict=True):
        alone = scored(nlp(text))
        assert [row[:4] for row in scored(doc)] == [row[:4] for row in alone]
        assert [row[4] for row in scored(doc)] == pytest.approx([row[4] for row in alone], abs=2e-4)


def test_long_document_is_read_to_its_end(plain):
    doc = plain[0]("The gang murdered a guard on Monday. " * 500)
    assert [n.start for n in doc._.nuggets if n.label_ == "Die"] == list(range(2, len(doc), 8))


@pytest.mark.parametrize("component", ["parser", "tagger", "attribute_ruler", "tok2vec"])
def test_missing_component_is_named(parsed, component):
    with parsed[0].select_pipes(disable=[component, "lemmatizer"]), pytest.raises(ValueError, match=f"'{component}'"):
        parsed[0](TEXT)


def test_parsed_docs_from_a_file_need_no_tensor(parsed):
    nlp, _ = parsed
    doc = next(DocBin(docs=[nlp(TEXT)]).get_docs(nlp.vocab))
    assert scored(nlp.get_pipe("event_nugget")(doc)) == scored(nlp(TEXT))


def test_untrained_component_in_another_language_says_how_to_train():
    nlp = spacy.blank("de")
    nlp.add_pipe("event_nugget")
    with pytest.raises(ValueError, match="init-config .* --lang de.*spacy train"):
        nlp("Die Polizei kam.")


@pytest.mark.parametrize(("key", "message"), [(None, "no nuggets"), ("sc", r"spans under \['sc'\]")])
def test_data_without_nuggets_stops_with_the_cause(key, message):
    nlp = spacy.blank("en")
    gold = nlp(TEXT)
    if key:
        gold.spans[key] = [gold[4:5]]
    nlp.add_pipe("event_nugget")
    with pytest.raises(ValueError, match=message):
        nlp.initialize(lambda: [Example(nlp.make_doc(TEXT), gold)])


@pytest.mark.parametrize("parse", [False, True])
def test_gradients_match_finite_differences(parse, english):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    examples = make_examples(english if parse else nlp)
    vectors = {"@misc": "event_nugget.EnglishVectors.v1"}
    pipe = nlp.add_pipe("event_nugget", config={"model": SMALL | {"width": 8, "vectors": vectors, "adversarial": 0.0}})
    pipe.initialize(lambda: examples, nlp=nlp)
    assert_gradients_match(pipe.model, lambda: pipe.update(examples)["event_nugget"])


def test_adversarial_pass_is_harder_than_the_plain_one():
    def loss(adversarial):
        fix_random_seed(0)
        nlp = spacy.blank("en")
        examples = train(nlp, steps=0, input_dropout=0.0, dropout=0.0, forget=0.0, adversarial=adversarial)
        return nlp.get_pipe("event_nugget").update(examples)["event_nugget"]

    assert loss(1e-6) == pytest.approx(2 * loss(0.0))
    assert loss(0.5) > loss(0.1) > 2 * loss(0.0)
