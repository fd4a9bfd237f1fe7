"""Rich ERE, TAC 2015, ACE and their source documents."""

import pytest

from spacy_event_nugget.errors import InputError
from spacy_event_nugget.formats.conversion import convert

from .samples import FORUM, clusters, ere_file, ere_mention, read, save, summary

FIRED = ere_mention("em-1", "fired", "personnel.endposition")
FIRING = ere_mention("em-2", "firing", "personnel.endposition")
ATTACKED = ere_mention("em-3", "attacked", "conflict.attack", "other")
STEPPED = ere_mention("em-4", "stepped\ndown", "personnel.endposition", "generic")
ERE = ere_file(FIRED + FIRING, STEPPED, ATTACKED)
EXPECTED = [
    ("fired", "Personnel.End-Position", "Actual"),
    ("firing", "Personnel.End-Position", "Actual"),
    ("attacked", "Conflict.Attack", "Other"),
    ("stepped\ndown", "Personnel.End-Position", "Generic"),
]


def release(folder, annotations=ERE, source=FORUM):
    save(folder / "source" / "f1.mpdf.xml", source)
    save(folder / "ere" / "f1.rich_ere.xml", annotations)
    return folder


@pytest.mark.parametrize("part", ["", "ere", "ere/f1.rich_ere.xml"])
def test_rich_ere_gives_clean_text_with_the_offsets_of_the_source(tmp_path, part):
    [document], report = read(release(tmp_path) / part)
    assert (document.id, summary(document), clusters(document)) == ("f1", EXPECTED, [0, 0, 2, 3])
    assert (
        " ".join(document.text.split()) == "A& B fired Zoë. The firing hurt. They once attacked us. She stepped down."
    )
    assert not report.details()


def test_tbf_points_into_the_source_and_reads_back_from_it(tmp_path):
    convert(release(tmp_path / "in"), tmp_path / "gold.tbf")
    lines = [line.split("\t") for line in (tmp_path / "gold.tbf").read_text(encoding="utf-8").splitlines()]
    start = FORUM.index("stepped")
    assert lines[4][2:] == ["E4", f"{start},{start + 12}", "stepped down", "Personnel_End-Position", "Generic"]
    assert lines[5:] == [["@Coreference", "R1", "E1,E2"], ["#EndOfDocument"]]
    [copy], _ = read(tmp_path / "gold.tbf", source=tmp_path / "in" / "source")
    assert (summary(copy), copy.text) == (EXPECTED, read(tmp_path / "in")[0][0].text)


def test_masking_follows_nested_quotes_and_reports_their_nuggets(tmp_path):
    [document], report = read(release(tmp_path), mask_quotes=True)
    assert "attacked" not in document.text
    assert summary(document) == [EXPECTED[0], EXPECTED[1], EXPECTED[3]]
    assert report.dropped.counts == {"trigger in a masked quote or in markup": 1}


def test_a_source_fragment_and_plain_text(tmp_path):
    save(tmp_path / "a.cmp.txt", "x</quote> y <quote>z</post><post>&quot;w&quot;</post>")
    save(tmp_path / "b.txt", "if a<b and c>d &amp; e")
    (fragment, plain), _ = read(tmp_path, "txt", mask_quotes=True)
    assert (fragment.id, fragment.text.split(), fragment.text.index("w")) == ("a", ["x", "y", '"w"'], 39)
    assert plain.text == "if a<b and c>d &amp; e"


def test_files_saved_on_windows_give_the_clean_result(tmp_path):
    windows = ["\ufeff" + text.replace("\n", "\r\n") for text in ("\n\n" + ERE, FORUM)]
    assert read(release(tmp_path / "windows", *windows))[0] == read(release(tmp_path / "clean"))[0]


@pytest.mark.parametrize("source", ['<?xml version="1.0" encoding="UTF-8"?>\n' + FORUM, FORUM.replace("\n", "  \n")])
def test_offsets_into_an_edited_source_are_repaired(tmp_path, source):
    [document], report = read(release(tmp_path, source=source))
    assert [row[0].split() for row in summary(document)] == [row[0].split() for row in EXPECTED]
    assert report.repaired.total == 4


def test_the_matching_variant_of_a_source_is_chosen(tmp_path):
    save(release(tmp_path) / "source" / "f1.cmp.txt", "\n" + FORUM)
    assert not read(tmp_path)[1].details()


def test_parts_of_one_source_are_one_document_though_their_ids_collide(tmp_path):
    save(tmp_path / "f1.txt", FORUM)
    save(tmp_path / "f1_0-80.rich_ere.xml", ere_file(FIRED, doc_id="f1_0-80"))
    save(tmp_path / "f1_81-200.rich_ere.xml", ere_file(ATTACKED.replace("em-3", "em-1"), doc_id="f1_81-200"))
    [document], _ = read(tmp_path)
    assert (document.id, summary(document), clusters(document)) == ("f1", [EXPECTED[0], EXPECTED[2]], [0, 1])


def test_tac_2015_nugget_and_hopper_files(tmp_path):
    save(tmp_path / "f1.txt", FORUM)
    save(tmp_path / "a" / "f1.event_nuggets.xml", f'<any doc_id="f1">{FIRED}{FIRING}</any>')
    assert [nugget.hopper for nugget in read(tmp_path)[0][0].nuggets] == [None, None]
    save(tmp_path / "b" / "f1.event_hoppers.xml", ere_file(FIRED + FIRING))
    assert clusters(read(tmp_path)[0][0]) == [0, 0]


@pytest.mark.parametrize(
    ("annotations", "source", "message"),
    [
        (ERE, "Another text.", "f1.mpdf.xml: 4 of the 4 triggers of 'f1' are not at or near"),
        (ERE, b"\n\xe9", "f1.mpdf.xml, line 2: this is not UTF-8"),
        (ERE[:-20], FORUM, "rich_ere.xml, line 12: this is not well-formed XML"),
        (ERE.replace('length="6"', 'length="six"'), FORUM, "line 7: length must be a count"),
        (ERE.replace('type="conflict"', ""), FORUM, "line 10: <event_mention> has no type"),
        ("<html/>", FORUM, "this is not an ERE file"),
    ],
    ids=range(6),
)
def test_broken_releases(tmp_path, annotations, source, message):
    with pytest.raises(InputError, match=message):
        read(release(tmp_path, annotations, source))


def test_a_missing_source_names_the_option(tmp_path):
    with pytest.raises(InputError, match="no text for document 'f1' .* --source"):
        read(save(tmp_path / "f1.rich_ere.xml", ERE))


@pytest.mark.parametrize("format", ["ere", "ace", "cec"])
@pytest.mark.parametrize(
    "doctype", ['[<!ENTITY e "lol"><!ENTITY f "&e;&e;">]', '[<!ENTITY e SYSTEM "{}">]', 'SYSTEM "{}"']
)
def test_entities_are_refused(tmp_path, format, doctype):
    outside = save(tmp_path / "outside.dtd", '<!ENTITY e "private">').as_uri()
    path = save(tmp_path / "a.xml", f"<!DOCTYPE a {doctype.format(outside)}>\n<a>&e;</a>")
    with pytest.raises(InputError, match=r"a.xml, line \d: the entity 'e' is refused"):
        read(path, format)


SGM = '<DOC><DOCID> a1 </DOCID>\n<QUOTE PREVIOUSPOST="a\nb">A&amp;B <B>fired</B> Jo.\nR&amp;D may move.</DOC>'
UNTAGGED = " a1 \nA&amp;B fired Jo.\nR&amp;D may move."


def ace_event(label, trigger, modality="Asserted", genericity="Specific", tense="Past"):
    start = UNTAGGED.index(trigger)
    return (
        f'<event TYPE="{label[0]}" SUBTYPE="{label[1]}" MODALITY="{modality}" POLARITY="Positive" '
        f'GENERICITY="{genericity}" TENSE="{tense}"><event_mention>'
        '<extent><charseq START="0" END="3">x</charseq></extent>'
        f'<anchor><charseq START="{start}" END="{start + len(trigger) - 1}">{trigger}</charseq></anchor>'
        "</event_mention></event>"
    )


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_ace_offsets_come_to_count_tags_and_realis_is_derived(tmp_path, line_end):
    events = [
        ace_event(("Personnel", "End-Position"), "fired"),
        ace_event(("Business", "Start-Org"), "R&amp;D", genericity="Generic"),
        ace_event(("Movement", "Transport"), "move", modality="Other"),
    ]
    apf = f'<!DOCTYPE source_file SYSTEM "apf.dtd"><source_file><document DOCID="a1">{"".join(events)}</document>'
    for folder in ("fp1", "timex2norm"):
        save(tmp_path / folder / "a1.apf.xml", apf + "</source_file>")
        save(tmp_path / folder / "a1.sgm", SGM.replace("\n", line_end))
    [document], report = read(tmp_path)
    assert [(SGM[n.start : n.end], n.type, n.realis) for n in document.nuggets] == [
        ("fired", "Personnel.End-Position", "Actual"),
        ("R&amp;D", "Business.Start-Org", "Generic"),
        ("move", "Movement.Transport", "Other"),
    ]
    assert " ".join(document.text.split()) == "A& B fired Jo. R& D may move."
    assert report.repaired.total == 0
