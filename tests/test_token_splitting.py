import gc
import pickle
from itertools import accumulate

import numpy
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin, Span

from spacy_event_nugget.formats.spacy_docs import from_doc, to_doc
from spacy_event_nugget.records import Document, Nugget
from spacy_event_nugget.storage import write_nuggets
from spacy_event_nugget.token_splitting import split_tokens_at

NLP = spacy.blank("en")


def column(doc, name):
    return [getattr(token, name) for token in doc]


@pytest.fixture
def doc():
    return Doc(
        NLP.vocab,
        words=["Cyberattacks", "hit", "MegaCorp", "Inc", ".", "Staff", "overreacted"],
        spaces=[True, True, True, False, True, True, False],
        tags=["NNS", "VBD", "NNP", "NNP", ".", "NN", "VBD"],
        pos=["NOUN", "VERB", "PROPN", "PROPN", "PUNCT", "NOUN", "VERB"],
        lemmas=["cyberattack", "hit", "MegaCorp", "Inc", ".", "staff", "overreact"],
        morphs=["Number=Plur", "", "", "", "", "", "Tense=Past"],
        heads=[1, 1, 3, 1, 1, 6, 6],
        deps=["nsubj", "ROOT", "compound", "dobj", "punct", "nsubj", "ROOT"],
        ents=["O", "O", "B-ORG", "I-ORG", "O", "O", "O"],
    )


def split_before(doc, *parts):
    split_tokens_at(doc, [doc.text.index(part) for part in parts])


def test_pieces_inherit_the_annotations_and_the_last_is_the_head(doc):
    doc.set_ents([Span(doc, 2, 4, "ORG", kb_id="Q1", span_id="mega")])
    doc[1].norm_ = "strike"
    split_before(doc, "attacks", "Corp", "reacted")
    assert column(doc, "text") == ["Cyber", "attacks", "hit", "Mega", "Corp", "Inc", ".", "Staff", "over", "reacted"]
    assert column(doc, "lemma_") == ["Cyber", "attack", "hit", "Mega", "Corp", "Inc", ".", "staff", "over", "react"]
    assert column(doc, "norm_")[:3] == ["cyber", "attacks", "strike"]
    assert column(doc, "tag_") == ["NNS", "NNS", "VBD", "NNP", "NNP", "NNP", ".", "NN", "VBD", "VBD"]
    assert column(doc[-3:], "pos_") == ["NOUN", "VERB", "VERB"]
    assert str(doc[-1].morph) == str(doc[-2].morph) == "Tense=Past"
    assert [token.head.i for token in doc] == [1, 2, 2, 4, 5, 2, 2, 9, 9, 9]
    assert " ".join(column(doc, "dep_")) == "dep nsubj ROOT dep compound dobj punct nsubj dep ROOT"
    assert column(doc.sents, "text") == ["Cyberattacks hit MegaCorp Inc.", "Staff overreacted"]
    assert column(doc.noun_chunks, "text") == ["Cyberattacks", "MegaCorp Inc", "Staff"]
    assert [(e.text, e.label_, e.kb_id_, e.id_) for e in doc.ents] == [("MegaCorp Inc", "ORG", "Q1", "mega")]


def test_an_irregular_lemma_is_not_cut():
    doc = Doc(NLP.vocab, words=["went"], lemmas=["go"])
    split_tokens_at(doc, [1])
    assert column(doc, "lemma_") == ["w", "ent"]


def test_nothing_is_invented_for_a_bare_doc():
    doc = NLP("Cyberattacks hit back")
    split_tokens_at(doc, [2, 5, 18])
    assert column(doc, "text") == ["Cy", "ber", "attacks", "hit", "b", "ack"]
    assert [token.head.i for token in doc] == list(range(6))
    assert not any(map(doc.has_annotation, ["DEP", "SENT_START", "TAG", "POS", "LEMMA", "MORPH", "ENT_IOB"]))


def test_sentences_without_a_parse_stay_as_they_were():
    doc = Doc(NLP.vocab, words=["起火了", "。", "灭火"], spaces=[False] * 3, sent_starts=[True, False, True])
    split_tokens_at(doc, [2, 5])
    assert column(doc, "is_sent_start") == [True, False, False, True, False]
    assert not doc.has_annotation("DEP")


def test_a_blocked_token_stays_blocked(doc):
    doc.set_ents([], blocked=[doc[:1]], default="unmodified")
    split_before(doc, "attacks")
    assert column(doc[:2], "ent_iob_") == ["B", "B"]
    assert column(doc.ents, "text") == ["MegaCorp Inc"]


def test_offsets_on_boundaries_in_spaces_or_outside_change_nothing(doc):
    before = doc.to_bytes()
    split_tokens_at(doc, [-1, 0, 12, 13, len(doc.text), 999])
    split_tokens_at(doc, [])
    assert doc.to_bytes() == before
    empty = NLP("")
    split_tokens_at(empty, [0, 1])
    assert len(empty) == 0


def test_span_groups_keep_their_text_fields_and_identity(doc):
    doc.spans["roles"] = [Span(doc, 2, 4, "Victim", kb_id="Q1", span_id="v"), doc[:1], doc[5:5], doc[7:7]]
    group = doc.spans["roles"]
    group.attrs["scores"] = [1, 2, 3, 4]
    split_before(doc, "attacks", "Corp")
    assert doc.spans["roles"] is group
    assert column(group, "text") == ["MegaCorp Inc", "Cyberattacks", "", ""]
    assert [(span.start, span.end) for span in group] == [(3, 6), (0, 2), (7, 7), (9, 9)]
    assert (group[0].label_, group[0].kb_id_, group[0].id_) == ("Victim", "Q1", "v")
    assert group.attrs == {"scores": [1, 2, 3, 4]}


def test_a_group_that_a_merge_left_out_of_range_does_not_stop_a_split(doc):
    doc.spans["old"] = [doc[6:]]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:5])
    split_before(doc, "attacks")
    assert column(doc[:2], "text") == ["Cyber", "attacks"]


def test_user_data_and_the_other_fields_survive(doc):
    elsewhere, loop = NLP("Other words here")[1:], []
    loop.append(loop)
    doc.user_data.update(id="d1", links=[(doc[2:4], {"verb": doc[6]})], elsewhere=elsewhere, loop=loop)
    doc.cats["news"] = 1.0
    doc.user_hooks["vector"] = len
    doc.tensor = numpy.arange(7, dtype="float32")[:, None]
    Span.set_extension("split_note", default=None)
    try:
        doc[2:4]._.split_note = "a firm"
        split_before(doc, "attacks", "Corp")
        assert doc[3:6]._.split_note == "a firm"
    finally:
        Span.remove_extension("split_note")
    [(span, link)] = doc.user_data["links"]
    assert (span.text, link["verb"].text, link["verb"].i) == ("MegaCorp Inc", "overreacted", 8)
    assert (doc.user_data["id"], elsewhere.text, doc.cats, doc.vector) == ("d1", "words here", {"news": 1.0}, 9)
    assert doc.tensor.ravel().tolist() == [0, 0, 1, 2, 2, 3, 4, 5, 6]


def test_a_token_held_from_before_is_safe_to_read(doc):
    held = doc[5]
    split_before(doc, "attacks")
    gc.collect()
    others = [Doc(NLP.vocab, words=["other"] * 7) for _ in range(50)]  # these would reuse freed memory
    assert (held.text, others[0][5].text) == ("Staff", "other")


def test_a_split_doc_can_be_saved_copied_and_merged(doc):
    doc.spans["roles"] = [doc[2:4]]
    write_nuggets(doc, [Nugget(5, 12, "Attack")])
    stored = next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(NLP.vocab))
    for twin in (stored, doc.copy(), pickle.loads(pickle.dumps(doc))):
        assert twin.to_json() == doc.to_json()
        assert column(twin._.nuggets, "text") == ["attacks"]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    assert (doc[0].text, doc[0].dep_, doc[0].head.text) == ("Cyberattacks", "nsubj", "hit")


def test_english_offsets_that_cut_a_token_are_kept():
    document = Document(None, "Anti-malware tools stop cyberattacks.", [Nugget(29, 35, "Attack")])
    doc = to_doc(document, NLP)
    assert column(doc._.nuggets, "text") == ["attack"]
    assert from_doc(doc) == document


@st.composite
def parsed_docs(draw):
    """Sentences with any tree, crossing arcs included."""
    heads = []
    for length in draw(st.lists(st.integers(1, 5), min_size=1, max_size=3)):
        order = draw(st.permutations(range(len(heads), len(heads) + length)))
        tree = {word: draw(st.sampled_from(order[: max(rank, 1)])) for rank, word in enumerate(order)}
        heads += [tree[word] for word in sorted(tree)]

    def each(values):
        return draw(st.lists(values, min_size=len(heads), max_size=len(heads)))

    return Doc(
        NLP.vocab,
        words=each(st.text("ab火𠮷\n", min_size=1, max_size=4)),
        spaces=each(st.booleans()),
        heads=heads,
        deps=["ROOT" if head == word else f"arc{word}" for word, head in enumerate(heads)],
        ents=each(st.sampled_from(["O", "B-A", "I-A", "B-B"])),
    )


def by_character(doc):
    arcs = {(t.idx + len(t), t.dep_, t.head.idx + len(t.head)) for t in doc if t.dep_ != "dep"}
    spans = [[(s.start_char, s.text, s.label_) for s in group] for group in (doc.sents, doc.ents, doc.spans["all"])]
    return doc.text, arcs, spans


@settings(max_examples=100, derandomize=True, deadline=None)
@given(parsed_docs(), st.sets(st.integers(0, 30)))
def test_any_split_keeps_the_annotations_on_their_characters(doc, offsets):
    if doc[0].ent_iob_ == "I":
        doc.set_ents([], outside=[doc[:]])
    doc.spans["all"] = [doc[i : i + 2] for i in range(len(doc))]
    before = by_character(doc)
    starts = set(column(doc, "idx")) | {o for o in offsets for t in doc if t.idx < o < t.idx + len(t)}
    split_tokens_at(doc, offsets)
    assert by_character(doc) == before
    assert column(doc, "idx") == sorted(starts) == [0, *accumulate(map(len, column(doc, "text_with_ws")))][:-1]
    assert all(t.head.i > t.i and t.head.dep_ != "dep" for t in doc if t.dep_ == "dep")
