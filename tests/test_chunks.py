import numpy
import pytest
from spacy.parts_of_speech import IDS

from spacy_event_nugget.features.syntax import BEGIN, INSIDE, chunk_tags


def chunks(words, heads, parts_of_speech):
    found = []
    tags = chunk_tags(numpy.array(heads, int), numpy.array([IDS[pos] for pos in parts_of_speech], numpy.uint64))
    for word, tag in zip(words, tags, strict=True):
        if tag == BEGIN:
            found.append([word])
        elif tag == INSIDE:
            found[-1].append(word)
    return [" ".join(chunk) for chunk in found]


@pytest.mark.parametrize(
    ("parse", "expected"),
    [
        # A classifier hangs from the number on its left.
        ("一/NUM/2 辆/NUM/0 货车/NOUN/3 起火/VERB/3", ["一 辆 货车"]),
        # A preposition hangs from its noun.
        ("在/ADP/2 广州/PROPN/2 隧道/NOUN/3 发生/VERB/3 事故/NOUN/3", ["广州 隧道", "事故"]),
        ("公司/NOUN/2 的/PART/0 股权/NOUN/2", ["公司 的 股权"]),
        # A relative clause comes before its noun.
        ("收购/VERB/3 公司/NOUN/0 的/PART/0 计划/NOUN/3", ["公司", "计划"]),
        ("“/PUNCT/1 公司/NOUN/1 ”/PUNCT/1", ["公司"]),
        ("很/ADV/1 快/VERB/1", []),
        ("a/NOUN/1 b/NOUN/2 cycle/NOUN/0", ["a b cycle"]),
        ("", []),
    ],
)
def test_chunks_of_a_chinese_parse(parse, expected):
    tokens = [token.split("/") for token in parse.split()]
    assert chunks([t[0] for t in tokens], [int(t[2]) for t in tokens], [t[1] for t in tokens]) == expected


def test_english_chunks_are_spacys(english):
    doc = english("The company's new owners fired two heavily armed guards in New York, and she sued them.")
    derived = chunks([t.text for t in doc], [t.head.i for t in doc], [t.pos_ for t in doc])
    assert derived == [" ".join(t.text for t in chunk) for chunk in doc.noun_chunks]
    assert len(derived) == 5
