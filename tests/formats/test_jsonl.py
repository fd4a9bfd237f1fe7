import json

import pytest

from spacy_event_nugget.errors import InputError
from spacy_event_nugget.formats.conversion import convert

from .samples import read, save, save_jsonl, summary

TEXT = "Police arrested Zoë."
ARREST = {"start": 7, "end": 15, "type": "Justice.Arrest-Jail", "realis": "Actual"}
RECORD = {"id": "d1", "text": TEXT, "nuggets": [ARREST]}


def with_nugget(**changes):
    return RECORD | {"nuggets": [ARREST | changes]}


@pytest.mark.parametrize("layout", ["\ufeff{0}\n{0}\n", "{0}\r\n{0}\r\n", "\n \n{0}\n\n{0}", "{0}\r{0}\r"])
def test_files_as_people_save_them(tmp_path, layout):
    clean = read(save_jsonl(tmp_path / "clean.jsonl", RECORD, RECORD))[0]
    assert read(save(tmp_path / "A.JSONL", layout.format(json.dumps(RECORD, ensure_ascii=False))))[0] == clean


def test_values_as_data_frames_write_them(tmp_path):
    record = with_nugget(start=7.0, realis="ACTUAL", hopper=3, score=None) | {"id": 17, "year": 2020}
    convert(save_jsonl(tmp_path / "in.jsonl", record), tmp_path / "out.jsonl")
    assert json.loads((tmp_path / "out.jsonl").read_bytes()) == with_nugget(hopper="3") | {"id": 17, "year": 2020}


@pytest.mark.parametrize("changes", [{"end": 16}, {"start": 9, "end": 17, "text": "arrested"}])
def test_offsets_are_repaired_and_reported(tmp_path, changes):
    [document], report = read(save_jsonl(tmp_path / "a.jsonl", with_nugget(**changes)))
    assert summary(document) == [("arrested", "Justice.Arrest-Jail", "Actual")]
    assert report.repaired.total == 1


def test_a_trigger_that_is_not_there_is_dropped_and_reported(tmp_path):
    [document], report = read(save_jsonl(tmp_path / "a.jsonl", with_nugget(text="detained")))
    assert document.nuggets == []
    assert "1 read, 0 repaired, 1 dropped, 0 kept" in str(report)
    assert "a.jsonl, line 1, nugget 1, 'detained'" in str(report)


def test_an_inclusive_end_is_pointed_out(tmp_path):
    assert not read(save_jsonl(tmp_path / "a.jsonl", RECORD))[1].details()
    assert "nugget 1, 'arreste'" in str(read(save_jsonl(tmp_path / "a.jsonl", with_nugget(end=14)))[1])


def test_offsets_move_together_even_past_a_nearer_copy_of_the_word(tmp_path):
    text = "hit or hit and fled"
    nuggets = [
        {"start": 2, "end": 5, "type": "A", "text": "hit"},
        {"start": 10, "end": 14, "type": "B", "text": "fled"},
    ]
    [document], _ = read(save_jsonl(tmp_path / "a.jsonl", {"text": text, "nuggets": nuggets}))
    assert [nugget.start for nugget in document.nuggets] == [7, 15]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "a', "not valid JSON"),
        ("[", "one whole document on each line"),
        ('"a"', "expected an object"),
        ('{"Text": "a"}', "\"text\" is missing. The keys here are ['Text']"),
        ('{"text": 5}', '"text" must be a string'),
        ('{"text": "\\ud83d"}', "lone surrogate"),
        ('{"text": "caf\udce9"}', "not UTF-8"),
        pytest.param('{"a": ' + "[" * 100_000, "nested too deeply", id="deep"),
        (json.dumps(with_nugget(end=99)), "nugget 1: 7 to 99 is not a span of the text, which has 20"),
        (json.dumps(with_nugget(start=15)), "15 to 15 is not a span"),
        (json.dumps(with_nugget(start=True)), '"start" must be a whole number'),
        (json.dumps(with_nugget(type=" ")), '"type" is empty'),
        (json.dumps(with_nugget(pieces=[[7, 9]])), "must be spans that run from 7 to 15"),
    ],
)
def test_a_bad_line_names_its_place_and_cause_and_can_be_passed_over(tmp_path, line, cause):
    good = json.dumps(RECORD)
    path = save(tmp_path / "a.jsonl", f"{good}\n\n{line}\n{good}\n".encode(errors="surrogateescape"))
    with pytest.raises(InputError) as caught:
        read(path)
    assert str(caught.value).startswith(f"{path}, line 3")
    assert cause in str(caught.value)
    errors = []
    assert len(read(path, on_bad_document=errors.append)[0]) == 2
    assert list(map(str, errors)) == [str(caught.value)]
