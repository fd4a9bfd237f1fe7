"""The readers of ECB+ and MEANTIME."""

import zipfile
from xml.sax.saxutils import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_event_nugget.errors import InputError
from spacy_event_nugget.formats import ecbplus, meantime
from spacy_event_nugget.formats.reading import Reading


def cat_xml(sentences, markables, relations=""):
    words = [(number, word) for number, sentence in enumerate(sentences) for word in sentence.split()]
    tokens = "".join(
        f'<token t_id="{t}" sentence="{s}">{escape(word)}</token>\n' for t, (s, word) in enumerate(words, 1)
    )
    return f"<Document>{tokens}<Markables>{markables}</Markables><Relations>{relations}</Relations></Document>"


def markable(tag, number, *tokens, attributes=""):
    anchors = "".join(f'<token_anchor t_id="{token}"/>' for token in tokens)
    return f'<{tag} m_id="{number}" {attributes}>{anchors}</{tag}>'


def relation(tag, *sources):
    return f"<{tag}>" + "".join(f'<source m_id="{source}"/>' for source in sources) + f'<target m_id="99"/></{tag}>'


ARTICLE = cat_xml(
    ["Skipped quake", "Quake hits Bo 's town", "The tremor cut it off , a - b ."],
    markable("ACTION_OCCURRENCE", 1, 2)
    + markable("ACTION_OCCURRENCE", 2, 9)
    + markable("ACTION_OCCURRENCE", 3, 3)
    + markable("NEG_ACTION_STATE", 4, 12, 10)
    + markable("LOC_GEO", 5, 7)
    + markable("ACTION_OCCURRENCE", 99),
    relation("CROSS_DOC_COREF", 1, 2, 3),
)


def read_ecbplus(folder, listing, article=ARTICLE):
    (folder / "7_1ecb.xml").write_text(article, encoding="utf-8")
    (folder / "validated.csv").write_bytes(listing.encode())
    return list(ecbplus.read(folder, folder / "validated.csv", Reading()))


@pytest.mark.parametrize(
    "listing",
    [
        "Topic,File,Sentence Number\n7,1ecb,1\n7,1ecb,2\n",
        '\ufeffTOPIC,FILE,SENTENCE\r\n\r\n7,"1ECB",2\r\n,,\r\n7, 1ecb, 1',
    ],
)
def test_ecbplus_keeps_the_validated_sentences(tmp_path, listing):
    (document,) = read_ecbplus(tmp_path, listing)
    assert (document.id, document.extra) == ("7_1ecb", {"topic": 7})
    assert document.text == "Quake hits Bo's town\n\nThe tremor cut it off, a-b."
    found = [(document.text[n.start : n.end], n.type, n.hopper) for n in document.nuggets]
    assert found == [("Quake", "Event", "h1"), ("tremor", "Event", "h1"), ("cut it off", "Event", "h2")]
    assert [document.text[start:end] for start, end in document.nuggets[2].pieces] == ["cut", "off"]


@pytest.mark.parametrize(
    ("listing", "article", "message"),
    [
        ("7;1ecb;1", ARTICLE, "line 1: expected .* commas"),
        ("Topic,File,Sentence", ARTICLE, "lists no sentences"),
        ("7,2ecb,1", ARTICLE, "holds no 7_2ecb.xml"),
        ("7,1ecb,1", ARTICLE[:-9], "not well-formed"),
        ("7,1ecb,1", "<Document/>", "has no <Markables>"),
        ("7,1ecb,1", ARTICLE.replace('t_id="3" ', ""), "line 3: <token> has no t_id"),
    ],
)
def test_ecbplus_names_the_fault(tmp_path, listing, article, message):
    with pytest.raises(InputError, match=message):
        read_ecbplus(tmp_path, listing, article)


@pytest.mark.parametrize(
    ("values", "realis"),
    [
        ("NON_FUTURE POS CERTAIN NONE", "Actual"),
        ("FUTURE POS CERTAIN NONE", "Other"),
        ("NON_FUTURE NEG CERTAIN NONE", "Other"),
        ("NON_FUTURE POS POSSIBLE NONE", "Other"),
        ("NON_FUTURE POS CERTAIN COND_IF_CLAUSE", "Other"),
        ("NON_FUTURE POS CERTAIN GEN", "Generic"),
        ("UNDERSPECIFIED POS CERTAIN NONE", None),
        ("", None),
    ],
)
def test_meantime_realis(tmp_path, values, realis):
    names = ("time", "polarity", "certainty", "special_cases")
    attributes = " ".join(f'{name}="{value}"' for name, value in zip(names, values.split(), strict=False))
    (tmp_path / "a.xml").write_text(cat_xml(["Shares fell"], markable("EVENT_MENTION", 1, 2, attributes=attributes)))
    (document,) = meantime.read(tmp_path, Reading())
    assert [nugget.realis for nugget in document.nuggets] == [realis]


def test_meantime_reads_one_copy_and_six_sentences(tmp_path):
    events = "".join(markable("EVENT_MENTION", number, number) for number in range(1, 8))
    article = cat_xml(["fell"] * 7, events, relation("REFERS_TO", 1, 3) + relation("TLINK", 2, 4))
    with zipfile.ZipFile(tmp_path / "meantime.zip", "w") as archive:
        archive.writestr("intra-doc_annotation/a.xml", cat_xml(["fell"], ""))
        archive.writestr("intra_cross-doc_annotation/a.xml", article)
    (document,) = meantime.read(tmp_path / "meantime.zip", Reading())
    assert [nugget.hopper for nugget in document.nuggets] == ["h1", "h2", "h1", "h3", "h4", "h5"]


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    st.lists(st.lists(st.sampled_from(["a", "'s", "-", "(", ")", "&", "é", "."]), min_size=1), min_size=1, max_size=6)
)
def test_each_trigger_is_its_token(tmp_path_factory, sentences):
    words = [word for sentence in sentences for word in sentence]
    events = "".join(markable("EVENT_MENTION", number, number) for number in range(1, len(words) + 1))
    path = tmp_path_factory.mktemp("cat") / "a.xml"
    path.write_text(cat_xml(map(" ".join, sentences), events), encoding="utf-8")
    (document,) = meantime.read(path, Reading())
    assert [document.text[nugget.start : nugget.end] for nugget in document.nuggets] == words
