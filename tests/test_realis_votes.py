import pytest
import spacy
from spacy.training import Example
from thinc.api import Adam, fix_random_seed

from spacy_event_nugget.records import Nugget
from spacy_event_nugget.storage import write_nuggets

# One narrow layer without context, so that only the votes carry anything from word to word.
LOCAL = {"@architectures": "event_nugget.SpanCNN.v1", "vectors": None, "dilations": [1], "context_layers": []}
QUIET = {"input_dropout": 0.0, "dropout": 0.0, "forget": 0.0, "adversarial": 0.0}
LABELS = [
    *[("strike", "Attack", "Generic")] * 3,
    *[("strike", "Attack", "Actual")] * 2,
    *[("raid", "Attack", "Actual"), ("threat", "Attack", "Other"), ("sale", "Trade", "Actual")] * 2,
]


def spaced(*words):
    return " ".join(f"the {word} ." for word in words)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    fix_random_seed(0)
    nlp = spacy.blank("xx")
    nlp.add_pipe("event_nugget", config={"model": LOCAL | QUIET | {"realis_votes": 0.7}})
    examples = []
    for word, label, realis in LABELS:
        write_nuggets(gold := nlp.make_doc(spaced(word)), [Nugget(4, 4 + len(word), label, realis)])
        examples.append(Example(nlp.make_doc(gold.text), gold))
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.003)
    for _ in range(200):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(folder := tmp_path_factory.mktemp("votes"))
    return folder


def first_realis(nlp, *texts):
    return [doc._.nuggets[0]._.realis for doc in nlp.pipe(texts)]


def test_unsure_realis_follows_its_types_other_nuggets_in_the_same_document(saved):
    texts = [spaced("strike", "raid", "raid"), spaced("strike"), spaced("strike", "sale", "sale")]
    assert first_realis(spacy.load(saved), *texts) == ["Actual", "Generic", "Generic"]


def test_sure_realis_is_not_outvoted(saved):
    assert first_realis(spacy.load(saved), spaced("threat", *["raid"] * 30)) == ["Other"]


def test_votes_can_be_turned_off_at_load(saved):
    nlp = spacy.load(saved, config={"components.event_nugget.model.realis_votes": 0.0})
    assert first_realis(nlp, spaced("strike", "raid", "raid")) == ["Generic"]


def test_weight_that_could_outvote_a_certain_realis_is_refused():
    with pytest.raises(ValueError, match="realis_votes"):
        spacy.blank("xx").add_pipe("event_nugget", config={"model": LOCAL | {"realis_votes": 1.5}})
