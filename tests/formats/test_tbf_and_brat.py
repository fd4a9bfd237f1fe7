import pytest

from spacy_event_nugget.errors import InputError
from spacy_event_nugget.formats.conversion import convert
from spacy_event_nugget.records import Nugget

from .samples import clusters, read, save, save_jsonl, summary, tbf_block

TEXT = "They laid Jo off.\nThe firing hurt; she\nquit."
TBF = tbf_block(
    "d1",
    "E1 13,16;5,9 laidoff Personnel_End-Position Actual 0.5",
    "E2 22,28 firing personnel_endposition actual",
    "E3 39,43 quit My_Type NOT_ANNOTATED",
    "@Coreference R1 E1,E2",
)
NUGGETS = [
    Nugget(5, 16, "Personnel.End-Position", "Actual", "h1", 0.5, ((5, 9), (13, 16))),
    Nugget(22, 28, "Personnel.End-Position", "Actual", "h1"),
    Nugget(39, 43, "My_Type", None, "h2"),
]
ANN = """R1\tCoreference Arg1:E3 Arg2:E2
T1\tPersonnel_End-Position 5 9;13 16\tlaid off
E1\tPersonnel_End-Position:T1 Person:T4
A1\tRealis E1 Actual
T2\tPersonnel_End-Position 22 28\tfiring
E2\tPersonnel_End-Position:T2
T3\tQuit 35 38;39 43\tshe quit
E3\tQuit:T3
T4\tPerson 10 12\tJo
*\tCoreference E1 E3
#1\tAnnotatorNotes T1\tunsure
"""


@pytest.fixture
def folder(tmp_path):
    return save(tmp_path / "d1.txt", TEXT).parent


@pytest.mark.parametrize(
    "content", [TBF, "\ufeff" + TBF, TBF.replace("\n", "\t\r\n\r\n"), "# comment\n" + TBF.replace("E1,E2", "E1, E2")]
)
def test_tbf_as_people_save_it(folder, content):
    assert read(save(folder / "a.tbf", content))[0][0].nuggets == NUGGETS


def test_tbf_without_any_cluster_has_no_hoppers(folder):
    [document], _ = read(save(folder / "a.tbf", tbf_block("d1", "E2 22,28 firing A Actual")))
    assert document.nuggets[0].hopper is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TBF + TBF, "line 7: document 'd1' was begun at .*line 1"),
        (TBF.replace("#EndOfDocument\n", ""), "line 1: document 'd1' has no #EndOfDocument"),
        (TBF.replace("#EndOfDocument", "#BeginOfDocument d2"), "line 6: document 'd1' has no #EndOfDocument"),
        (TBF.replace("#BeginOfDocument d1", "#Begin"), "line 2: .* is outside any document"),
        (TBF.replace("\tactual", ""), "line 3: .* 7 tab-separated columns. This has 6"),
        (TBF.replace("E3", "E2"), "line 5: 2 mentions of this document have the id 'E2'"),
        (TBF.replace("E1,E2", "E1,E2\n@Coreference\tR2\tE2,E3"), "line 6: the mention 'E2' is also in the cluster"),
        (TBF.replace("\tR1", ""), "line 5: a @Coreference line has 3"),
        (TBF.replace("13,16", "8,16"), "line 2: the pieces .* overlap"),
        (TBF.replace("22,28", "28,22"), "line 3: .* ends before it starts"),
        (TBF.replace("22,28", "t5"), "line 3: .*--token-ids"),
        (TBF.replace("22,28\tfiring", "4,5\tThe firing"), "line 3: .*--token-ids"),
        (TBF.encode("utf-16"), "line 1: this is not UTF-8"),
    ],
    ids=range(13),
)
def test_broken_tbf(folder, content, message):
    with pytest.raises(InputError, match=f"a.tbf, {message}"):
        read(save(folder / "a.tbf", content))


def test_token_tables_give_offsets(folder):
    save(folder / "tables" / "d1.tab", "id\ttoken\tbegin\tend\n1\tlaid\t5\t9\n2\tJo\t10\t12\n3\toff\t13\t16\n")
    path = save(folder / "a.tbf", tbf_block("d1", "E1 3,1 laidoff A Actual", "E2 1,2 laidJo A Actual"))
    [document], _ = read(path, token_tables=folder / "tables")
    assert [(n.start, n.end, n.pieces) for n in document.nuggets] == [(5, 16, ((5, 9), (13, 16))), (5, 12, ())]
    with pytest.raises(InputError, match="line 2: the token '9' is not in"):
        read(save(path, tbf_block("d1", "E1 9 x A Actual")), token_tables=folder / "tables")


@pytest.mark.parametrize("content", [ANN, "\ufeff" + ANN.replace("\n", "\r\n\r\n")])
def test_brat_links_are_transitive_and_the_rest_is_reported(folder, content):
    [document], report = read(save(folder / "d1.ann", content).parent)
    assert summary(document) == [
        ("laid Jo off", "Personnel.End-Position", "Actual"),
        ("firing", "Personnel.End-Position", None),
        ("she\nquit", "Quit", None),
    ]
    assert [nugget.pieces for nugget in document.nuggets] == [((5, 9), (13, 16)), (), ()]
    assert clusters(document) == [0, 0, 0]
    assert set(report.notes.counts) == {
        "event argument left out",
        "span with no event (E) line left out",
        "note or normalisation left out",
    }


def test_brat_offsets_may_count_carriage_returns(folder):
    save(folder / "d1.txt", TEXT.replace("\n", "\r\n"))
    [document], report = read(save(folder / "d1.ann", "T1\tA 23 29\tfiring\nE1\tA:T1\n"))
    assert (document.nuggets[0].start, report.details()) == (23, [])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("22 28", "22", "line 5: expected a type, start and end"),
        ("Quit:T3", "Quit:T9", "line 8: 'Quit:T9' is not a type and the id of a T line"),
        ("Arg2:E2", "Arg2:E9", "line 1: there is no event 'E9'"),
        ("Realis E1", "Realis T1", "line 4: expected Realis, the id of an event"),
        ("T4\t", "T3\t", "line 9: the id 'T3' is used twice"),
        ("#1", "?", "line 11: .* is not a brat annotation"),
    ],
)
def test_broken_brat(folder, old, new, message):
    with pytest.raises(InputError, match=f"d1.ann, {message}"):
        read(save(folder / "d1.ann", ANN.replace(old, new)))


def test_what_brat_cannot_hold_is_reported(tmp_path):
    record = {"text": "hit", "url": "u", "nuggets": [{"start": 0, "end": 3, "type": "my type", "score": 0.5}]}
    report = convert(save_jsonl(tmp_path / "a.jsonl", record), tmp_path / "out", to_format="brat")
    assert set(report.notes.counts) == {
        "document's other keys left out",
        "score left out",
        "label 'my type' will read back as 'my_type'",
    }
    assert (tmp_path / "out" / "doc1.ann").read_text() == "T1\tmy_type 0 3\thit\nE1\tmy_type:T1\n"
