import shutil
import sys

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_event_nugget.errors import InputError
from spacy_event_nugget.utd import thesauri
from spacy_event_nugget.utd.jaccard import JaccardIndex

from .building import parsed, train_knn, triggers

# For each language: a trigger, a sentence, and for each model the part that it alone reads, with another value.
CONTRASTS = {
    "en": (
        "fire",
        "{argument_words}/PROPN/nsubj/{argument_types} *fire/{wordnet} {unigrams}",
        {
            "argument_words": ("Acme", "Zed"),
            "argument_types": ("ORG", "PERSON"),
            "wordnet": ("VERB", "NOUN"),
            "unigrams": ("at dawn near the border", "after a bad quarter again"),
        },
    ),
    "zh": (
        "伤",
        "{argument_words}/{argument_types}/nsubj {entity_words}/PROPN/dep/{entity_types} *{characters}",
        {
            "argument_words": ("他", "雨"),
            "argument_types": ("PRON", "NOUN"),
            "entity_words": ("北京", "昨天"),
            "characters": ("刺伤", "伤心"),
            "entity_types": ("GPE", "DATE"),
        },
    ),
}
UNIGRAMS = {"models": ["unigrams"]}


@pytest.mark.parametrize("lang, deciding", [(lang, model) for lang in CONTRASTS for model in CONTRASTS[lang][2]])
def test_each_model_decides_a_case_that_the_others_do_not(lang, deciding, wordnet):
    trigger, template, parts = CONTRASTS[lang]

    def sentence(changed):
        return template.format(**{model: values[model in changed] for model, values in parts.items()})

    cases = [(sentence(parts.keys() - {deciding}), trigger, "Attack"), (sentence({deciding}),)]
    for model in parts:
        nlp = train_knn(lang, cases, {"models": [model]}, wordnet=wordnet)
        assert triggers(nlp, sentence({})) == ([(trigger, "Attack")] if model == deciding else [])

    # The default is all of them, where one vote is a minority.
    assert triggers(train_knn(lang, cases, wordnet=wordnet), sentence({})) == []
    lenient = train_knn(lang, cases, {"threshold": 0.2}, wordnet=wordnet)
    (nugget,) = lenient(parsed(lenient, sentence({})))._.nuggets
    assert nugget._.nugget_score == pytest.approx(1 / len(parts))


def test_inflections_are_neighbours_and_a_trigger_can_have_several_types():
    nlp = train_knn("en", [("they *murder him", "murder", "Attack", "Die")], UNIGRAMS)
    assert triggers(nlp, "she *murders nobody") == [("murders", "Attack"), ("murders", "Die")]


def test_models_that_disagree_give_a_trigger_both_types():
    cases = [("Acme/PROPN/nsubj *fire", "fire", "Dismiss"), ("Zed/PROPN/nsubj *fire at the border", "fire", "Attack")]
    nlp = train_knn("en", cases, {"models": ["argument_words", "unigrams"]})
    assert triggers(nlp, "Acme/PROPN/nsubj *fire at the border") == [("fire", "Attack"), ("fire", "Dismiss")]


def test_a_phrase_is_one_trigger_and_hides_the_word_inside_it():
    cases = [("they *break into shops", "break into", "Burglary"), ("cups *break", "break", "Damage")]
    nlp = train_knn("en", cases, UNIGRAMS)
    assert triggers(nlp, "he *breaks into shops") == [("breaks into", "Burglary")]
    assert triggers(nlp, "old cups *break") == [("break", "Damage")]


def test_wordnet_finds_unseen_words_by_synset_and_hypernym_with_no_wordnet_after_training(wordnet, monkeypatch):
    trained = train_knn("en", [("they *murder him", "murder", "Die"), ("they *walk home",)], wordnet=wordnet)
    monkeypatch.setitem(sys.modules, "nltk", None)
    nlp = spacy.blank("en")
    nlp.add_pipe("event_nugget_knn").from_bytes(trained.get_pipe("event_nugget_knn").to_bytes())
    found = [word for word in ("slay", "assassinate", "stroll", "blorp") if triggers(nlp, f"they *{word} him")]
    assert found == ["slay", "assassinate"]
    assert triggers(nlp, "a *slay/ADJ look") == []


def test_an_unseen_chinese_word_is_built_from_trigger_characters():
    nlp = train_knn("zh", [("他 *刺 人", "刺", "Injure"), ("他 *伤 人", "伤", "Injure")])
    assert triggers(nlp, "他 *刺伤 人") == [("刺伤", "Injure")]
    assert ("刺绣", "Injure") not in triggers(nlp, "他 *刺绣")


def test_a_trigger_inside_a_chinese_word_keeps_its_offsets():
    nlp = train_knn("zh", [("公司 *收购案", "收购", "投资")])
    doc = nlp(parsed(nlp, "银行 *被收购方"))
    assert [(span.start_char, span.end_char, span.label_) for span in doc._.nuggets] == [(3, 5, "投资")]
    assert [token.text for token in doc] == ["银行", "被", "收购", "方"]


@pytest.mark.parametrize(
    "content",
    ["Hn01A01= 打伤 击杀\nHb02B03# 打杀\n", "\ufeffhn01a01=\t打伤\u3000击杀 \r\n\r\nHb02B03#,打杀\r\n"],
    ids=["clean", "messy"],
)
def test_cilin_relates_words_that_characters_alone_do_not(content, tmp_path):
    cases = [("他 *击杀", "击杀", "Attack"), ("他 *打开", "打开", "Open"), ("他 *伤害到", "伤害到", "Injure")]
    cases += [("他 *打",)]
    cilin = tmp_path / "cilin.txt"
    cilin.write_bytes(
        (content + "Hn01A02= 打伤 击杀\nHn01A03= 打伤 击杀\nHn01A04= 打伤 击杀\nHn01A05= 打伤 击杀").encode()
    )
    assert triggers(train_knn("zh", cases), "他 *打伤") == []
    assert triggers(train_knn("zh", cases, cilin=cilin), "他 *打伤") == [("打伤", "Attack")]
    assert thesauri.read_cilin(cilin)["打杀"] == ["HB02B03"]


@pytest.mark.parametrize(
    "content, message",
    [
        ("Aa01A01= 人 士".encode("gbk"), "line 1: this is not UTF-8"),
        ("Aa01A01= 人\n人 士".encode(), "line 2: expected an entry number"),
        (b"\n", "no entries"),
    ],
)
def test_a_bad_cilin_file_is_named(content, message, tmp_path):
    (tmp_path / "cilin.txt").write_bytes(content)
    with pytest.raises(InputError, match=f"cilin.txt.*{message}"):
        train_knn("zh", [("他 *伤", "伤", "Injure")], cilin=tmp_path / "cilin.txt")


def test_wordnet_is_found_in_nltks_folder_or_the_systems_or_else_asked_for(wordnet, tmp_path, monkeypatch):
    cases = [("they *murder him", "murder", "Die")]
    monkeypatch.setattr("nltk.data.path", [str(tmp_path)])
    monkeypatch.setattr(thesauri, "SYSTEM_WORDNET", wordnet)
    assert triggers(train_knn("en", cases), "they *slay him") == [("slay", "Die")]

    monkeypatch.setattr(thesauri, "SYSTEM_WORDNET", tmp_path / "absent")
    with pytest.raises(InputError, match="nltk.downloader wordnet"):
        train_knn("en", cases)
    with pytest.raises(InputError, match="not WordNet's database folder"):
        train_knn("en", cases, wordnet=tmp_path)

    # NLTK's downloader leaves a zip archive.
    shutil.copytree(wordnet, tmp_path / "unpacked" / "wordnet")
    shutil.make_archive(tmp_path / "corpora" / "wordnet", "zip", tmp_path / "unpacked")
    assert triggers(train_knn("en", cases), "they *slay him") == [("slay", "Die")]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sets(st.sampled_from("abcdef"), min_size=1), min_size=1), st.sets(st.sampled_from("abcdefg")))
def test_the_index_equals_plain_jaccard(sets, query):
    assert JaccardIndex(sets).similarities(query).tolist() == [len(s & query) / len(s | query) for s in sets]
