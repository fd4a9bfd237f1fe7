"""The tools that turn a reader's answers into stand-off labels, and read them back."""

import pytest

from scripts.english.labels import read_inline
from scripts.english.maven import add_maven_labels
from scripts.english.sheets import read_answers, write_sheet
from scripts.standoff import join_texts
from spacy_event_nugget.records import Document, Nugget

TEXTS = {"a": "Café raid\n\nThe raid killed two, police said and said. Nobody was murdered."}


def answer(tmp_path, answers):
    write_sheet(tmp_path / "sheet.txt", [("a", 0, len(TEXTS["a"]))], TEXTS)
    (tmp_path / "answers.txt").write_text(answers)
    return read_answers(tmp_path / "sheet.txt", tmp_path / "answers.txt")


def test_answers_land_on_their_text(tmp_path):
    rows, problems = answer(tmp_path, "2 raid Attack =r\n3 raid Attack =r; said#2 Broadcast\n4 murdered Die/O =r\n")
    (document,) = join_texts(rows, TEXTS)
    assert problems == []
    assert [(n.start, document.text[n.start : n.end], n.realis, n.hopper) for n in document.nuggets] == [
        (5, "raid", "Actual", "h0"),
        (15, "raid", "Actual", "h0"),
        (48, "said", "Actual", "h1"),
        (65, "murdered", "Other", "h2"),
    ]


def test_ambiguous_answers_are_reported(tmp_path):
    _, problems = answer(tmp_path, "3 said Broadcast; killed Slay\n9 raid Attack\n")
    assert [problem.split()[:2] for problem in problems] == [["3:", "'said'"], ["3:", "'killed"], ["9:", "the"]]


def test_changed_text_is_refused(tmp_path):
    with pytest.raises(ValueError, match="not the one that was labelled"):
        list(join_texts(answer(tmp_path, "")[0], {"a": TEXTS["a"].lower()}))


def test_inline_labels(tmp_path):
    (tmp_path / "part.txt").write_text("They may [murder|Attack/O=a,Die/O] him.\n")
    (document,) = read_inline(tmp_path / "part.txt")
    assert document.text == "They may murder him."
    assert [n[:4] for n in document.nuggets] == [(9, 15, "Conflict.Attack", "Other"), (9, 15, "Life.Die", "Other")]


def test_what_maven_does_not_mark_keeps_the_teachers_label():
    taught = [Nugget(0, 4, "Conflict.Attack", "Actual", score=0.4), Nugget(5, 9, "Contact.Meet", "Other", score=0.6)]
    marked = [Nugget(0, 4, "Attack"), Nugget(10, 14, "Death"), Nugget(15, 19, "Motion")]
    assert add_maven_labels(taught, Document("s", "", marked)) == [
        taught[0]._replace(score=1.0),
        taught[1],
        Nugget(10, 14, "Life.Die"),
    ]
