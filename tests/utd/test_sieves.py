import pytest
import spacy

from spacy_event_nugget.records import Nugget
from spacy_event_nugget.storage import write_nuggets
from spacy_event_nugget.utd.sieves import SIEVES

from .building import example, parsed

FILLER = "*pause"


def story(nlp, sentences, hoppers, label="Attack"):
    """The root of each sentence but the fillers is a trigger. `hoppers` has a letter for each."""
    doc = parsed(nlp, *sentences)
    roots = [sentence.root for sentence in doc.sents if sentence.root.text != "pause"]
    return doc, [Nugget(t.idx, t.idx + len(t), label, None, h) for t, h in zip(roots, hoppers, strict=True)]


def train(stories, lang="en", **config):
    nlp = spacy.blank(lang)
    examples = [example(*story(nlp, *parts)) for parts in stories]
    nlp.add_pipe("event_hopper_sieves", config=config).initialize(lambda: examples)
    return nlp


def link(nlp, sentences, label="Attack"):
    doc, nuggets = story(nlp, sentences, [None] * (len(sentences) - sentences.count(FILLER)), label)
    write_nuggets(doc, nuggets)
    return [[span.text for span in hopper] for hopper in nlp(doc)._.hoppers]


TRAINING = [(["*raid", "*attack"], "aa"), (["*attack", "*assault"], "aa"), (["*bomb", "*bombs"], "aa")]
DECIDED_BY = {
    "lemma_match": ["*attacks", "*raids"],
    "same_lemma": ["*shoot", "*shoots"],
    "induced_pairs": ["*raid", FILLER, "*assault"],
}


@pytest.mark.parametrize("sieve", SIEVES)
def test_each_sieve_decides_a_case_that_the_others_do_not(sieve):
    nlp = train(TRAINING, sieves=[sieve], margins=dict.fromkeys(SIEVES, 1))
    assert [name for name, sentences in DECIDED_BY.items() if len(link(nlp, sentences)) == 1] == [sieve]
    assert len(link(nlp, DECIDED_BY[sieve], label="Die")) == 2


def test_only_chinese_induces_pairs_by_default():
    assert len(link(train(TRAINING), DECIDED_BY["induced_pairs"])) == 2
    chinese = train([(["*袭击", "*攻击"], "aa"), (["*攻击", "*进攻"], "aa")], "zh")
    assert link(chinese, ["*袭击", FILLER, "*进攻"]) == [["袭击", "进攻"]]


def test_the_pair_with_the_most_similar_sentences_gives_the_answer():
    nlp = train([(["the *raid", "that same *attack"], "aa"), (["one *raid", "yet another *attack"], "ab")])
    assert len(link(nlp, ["a *raid", "this same *attack"])) == 1
    assert len(link(nlp, ["a *raid", "another *attack"])) == 2


def test_neighbours_lie_within_the_margin():
    nlp = train(TRAINING, margins={"lemma_match": 2})
    assert [len(link(nlp, ["*raid", *[FILLER] * gap, "*attack"])) for gap in range(4)] == [1, 1, 1, 2]


def test_sieves_hand_their_clusters_on():
    assert link(train(TRAINING), ["*raid", "*attack", "*attacks"]) == [["raid", "attack", "attacks"]]


def test_a_linked_pair_is_not_revisited():
    # Sieve 1 joins the last two, so sieve 2 goes on to the first.
    stories = [(["*bomb", "*bombs"], "aa"), (["*shoot", FILLER, FILLER, FILLER, "*shoots"], "aa")]
    nlp = train(stories, margins=dict.fromkeys(SIEVES, 0))
    assert len(link(nlp, ["*bomb", FILLER, FILLER, "*bomb", "*bomb"])) == 1


def test_other_documents_can_veto_an_induced_pair():
    far_apart = (["*raid", *[FILLER] * 5, "*assault"], "ab")
    config = {"sieves": ["induced_pairs"], "margins": {"induced_pairs": 0}}
    hoppers = [len(link(train(TRAINING + [far_apart] * n, **config), DECIDED_BY["induced_pairs"])) for n in (1, 2)]
    assert hoppers == [1, 2]


def test_links_within_one_document_induce_nothing():
    stories = [(["*raid", "*attack", *[FILLER] * 5, "*attack", "*assault"], "aabb")]
    nlp = train(stories, sieves=["induced_pairs"], margins={"induced_pairs": 0})
    assert len(link(nlp, DECIDED_BY["induced_pairs"])) == 2


def test_margins_are_tuned_on_held_out_documents():
    def tuned(gaps):
        stories = [(["*raid", *[FILLER] * gap, "*attack"], "aa") for gap in gaps]
        return train(stories).get_pipe("event_hopper_sieves").margins["lemma_match"]

    # Scored on the documents that it searches, 0 would always do.
    assert [tuned([1] * 5), tuned(range(0, 15, 3))] == [0, 3]


def test_data_without_hoppers_warns_and_links_nothing():
    with pytest.warns(UserWarning, match="no hopper ids"):
        nlp = train([(["*raid", "*attack"], [None, None])])
    assert len(link(nlp, ["*raid", "*attack"])) == 2
