"""The bundled English linker, on nuggets that a user supplies."""

import re

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.training import Example

from spacy_event_nugget.records import Nugget
from spacy_event_nugget.storage import read_nuggets, write_nuggets

from .hopper_texts import annotate, clusters, unlinked

NEWS = (
    "Police [arrested|Justice.Arrest-Jail|Actual] two men in Leeds on Friday, a day after a bomb "
    "[exploded|Conflict.Attack|Actual] at the station. The [explosion|Conflict.Attack|Actual] at the station broke "
    "many windows. The two men were [arrested|Justice.Arrest-Jail|Actual] at a house in Leeds."
)


@pytest.fixture(scope="module")
def nlp(english):
    nlp = spacy.blank("en", vocab=english.vocab)
    nlp.add_pipe("event_hopper")
    return nlp


@pytest.fixture(scope="module", params=["plain", "parsed"])
def link(request, nlp, english):
    return nlp if request.param == "plain" else lambda doc: nlp(english(doc))


@pytest.mark.parametrize(
    "marked",
    [
        NEWS,
        NEWS.replace("|Actual", ""),
        NEWS.replace("Justice.Arrest-Jail", "CUSTODY").replace("Conflict.Attack", "BLAST"),
        re.sub(r"\|.*?\]", "|Trigger]", NEWS),
        re.sub(r"\|.*?\]", "|]", NEWS),
    ],
    ids=["our labels", "no realis", "other types", "one type", "no type"],
)
def test_links_news(nlp, link, marked):
    assert clusters(link(annotate(nlp, marked))) == [["arrested", "arrested"], ["exploded", "explosion"]]


def test_tells_speakers_apart(nlp, link):
    marked = (
        "Mayor Ortiz [said|Contact.Broadcast|Actual] the bridge would close. It was unsafe, Ortiz "
        "[added|Contact.Broadcast|Actual]. Union leader Tom Baker [warned|Contact.Broadcast|Actual] of delays."
    )
    assert clusters(link(annotate(nlp, marked))) == [["said", "added"], ["warned"]]


def test_keeps_a_generic_mention_from_an_actual_one(nlp, link):
    marked = "Rebels [attacked|Conflict.Attack|Actual] the base. Such [attacks|Conflict.Attack|Generic] are common."
    assert clusters(link(annotate(nlp, marked))) == [["attacked"], ["attacks"]]


def test_merged_tokens_keep_their_nuggets(nlp):
    doc = annotate(nlp, NEWS)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    assert clusters(nlp(doc)) == [["arrested", "arrested"], ["exploded", "explosion"]]


def test_document_without_nuggets_stays_unannotated(nlp):
    assert "nuggets" not in nlp("Police arrested two men.").spans


def test_other_language_is_told_how_to_train():
    nlp = spacy.blank("de")
    nlp.add_pipe("event_hopper")
    with pytest.raises(ValueError, match="spacy train"):
        nlp("Die Polizei kam.")


@pytest.mark.parametrize("from_bundled", [True, False])
def test_training_can_start_from_the_bundled_weights(nlp, from_bundled):
    gold = nlp(annotate(nlp, NEWS.replace("Conflict.Attack", "BLAST")))
    own = spacy.blank("en")
    linker = own.add_pipe("event_hopper", config={"threshold": 0.8})
    linker.initialize(lambda: [Example(own.make_doc(gold.text), gold)], from_bundled=from_bundled)
    assert (["arrested", "arrested"] in clusters(own(unlinked(gold)))) == from_bundled


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from(["said", "He", "Lee", ".", "\n", '"', "3", "火", "the", "attack"]), min_size=1, max_size=25
    ),
    st.lists(st.tuples(st.integers(0, 24), st.integers(1, 9), st.sampled_from(["Life.Die", "A", "B"])), max_size=15),
)
def test_any_nuggets_get_hoppers_and_nothing_else_changes(nlp, link, words, spans):
    doc = nlp.make_doc(" ".join(words))
    chosen = [(doc[start % len(doc) :][:width], label) for start, width, label in spans]
    write_nuggets(doc, [Nugget(span.start_char, span.end_char, label, score=0.5) for span, label in chosen])
    before = read_nuggets(doc)
    after = read_nuggets(link(doc))
    assert [nugget._replace(hopper=None) for nugget in after] == before
    assert all(nugget.hopper for nugget in after)
    assert len({(nugget.start, nugget.end, nugget.hopper) for nugget in after}) == len(after)
