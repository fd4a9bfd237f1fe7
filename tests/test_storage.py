import pytest
import spacy
from spacy.tokens import Doc, Span

from spacy_event_nugget.records import Nugget
from spacy_event_nugget.storage import write_hoppers, write_nuggets

TEXT = "The old police chief saw the car bombing and two murders."


@pytest.fixture
def doc():
    doc = spacy.blank("en")(TEXT)
    write_nuggets(
        doc,
        [
            Nugget(49, 56, "Attack", "Actual", "x", 0.9),
            Nugget(49, 56, "Die", "Other", "y", 0.8),
            Nugget(33, 40, "Attack", "Actual", "x", 0.7),
        ],
    )
    return doc


def details(doc):
    return [(n.text, n.label_, n._.realis, n._.hopper, n._.nugget_score) for n in doc._.nuggets]


def test_nuggets_on_one_span_keep_their_own_values_in_document_order(doc):
    assert details(doc) == [
        ("bombing", "Attack", "Actual", "x", 0.7),
        ("murders", "Attack", "Actual", "x", 0.9),
        ("murders", "Die", "Other", "y", 0.8),
    ]
    assert [[n.text for n in hopper] for hopper in doc._.hoppers] == [["bombing", "murders"], ["murders"]]


def test_group_filled_by_hand_is_gold_data():
    doc = spacy.blank("en")(TEXT)
    assert doc._.nuggets == doc._.hoppers == []
    doc.spans["nuggets"] = [Span(doc, 7, 8, "Attack", kb_id="Actual"), Span(doc, 10, 11, "Die")]
    assert details(doc) == [("bombing", "Attack", "Actual", None, None), ("murders", "Die", None, None, None)]
    assert len(doc._.hoppers) == 2


@pytest.mark.parametrize("reloaded", [False, True])
def test_nuggets_follow_retokenizing(doc, reloaded):
    doc = doc.copy() if reloaded else doc
    before = details(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:4])
        retokenizer.merge(doc[5:8])
    expected = [("the car bombing", *before[0][1:]), *before[1:]]
    assert details(doc) == expected
    if not reloaded:
        assert details(Doc(doc.vocab).from_bytes(doc.to_bytes())) == details(doc.copy()) == expected


def test_editing_the_group_does_not_move_scores(doc):
    group = doc.spans["nuggets"]
    group[0] = Span(doc, 4, 5, "See")
    assert [n._.nugget_score for n in doc._.nuggets] == [None, 0.7, 0.8]


def test_hoppers_of_joined_documents_stay_apart():
    nlp = spacy.blank("en")
    docs = [nlp("A raid."), nlp("A riot.")]
    for doc in docs:
        write_nuggets(doc, [Nugget(2, 6, "Attack")])
        write_hoppers(doc, [0])
    assert len(Doc.from_docs(docs)._.hoppers) == 2
