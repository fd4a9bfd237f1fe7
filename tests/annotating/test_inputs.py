import csv
import io
import json
import os
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_event_nugget.annotating import annotate, annotate_texts
from spacy_event_nugget.annotating.entries import MAX_CHARACTERS, MAX_RECORD_CHARACTERS
from spacy_event_nugget.errors import InputError

from .helpers import BURGLARY, CALM, MURDER, RAID, cli, records, triggers


@pytest.fixture
def run(nlp, tmp_path):
    """Annotate one file. Gives the records written and the messages about bad documents."""

    def run(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        errors = []
        annotate(tmp_path / name, tmp_path / "out.jsonl", model=nlp, on_bad_document=errors.append, **options)
        return records(tmp_path / "out.jsonl"), [str(error).removeprefix(f"{tmp_path}{os.sep}") for error in errors]

    return run


def texts(found):
    return [(record.get("id"), record["text"]) for record in found]


def test_jsonl_keeps_other_keys_and_gets_new_nuggets(run):
    old = {"id": 7, "text": RAID, "meta": {"tags": ["é"]}, "nuggets": [{"start": 999}]}
    (record,), errors = run("a.jsonl", "\ufeff\r\n" + json.dumps(old) + "\r\n\r\n")
    assert not errors
    assert record | {"nuggets": None} == old | {"nuggets": None}
    assert triggers(record) == ["died", "raid"]
    assert set(record["nuggets"][0]) == {"start", "end", "type", "realis", "hopper", "score"}


def test_jsonl_keys_can_be_named_and_nothing_is_lost(run):
    line = json.dumps({"url": "u", "body": RAID, "text": "teaser", "id": "old"})
    (record,), _ = run("a.jsonl", line, text_column="body", id_column="url")
    del record["nuggets"]
    assert record == {"id": "u", "text": RAID, "url": "u", "input_text": "teaser", "input_id": "old"}


def test_a_json_array_gets_one_message(run):
    with pytest.raises(InputError, match="JSON array"):
        run("a.jsonl", json.dumps([{"text": RAID}], indent=2))


def test_bad_lines_are_reported_and_cost_no_others(run):
    good = json.dumps({"text": RAID}).encode()
    found, errors = run("a.jsonl", b"\n".join([good, b'{"text": ', b'{"text": 5}', b'{"text": "\xe9"}', b"{}", good]))
    assert list(map(triggers, found)) == [["died", "raid"]] * 2
    causes = ["not valid JSON", "must be a string", "not UTF-8", "--text-column"]
    for number, error, cause in zip(range(2, 6), errors, causes, strict=True):
        assert error.startswith(f"a.jsonl, line {number}") and cause in error


@pytest.mark.parametrize(
    "content",
    [
        'id,text\na,"One, two; three."\nb,Four\n',
        '\ufeffID,Text\r\n\r\na,"One, two; three."\r\n,\r\nb,Four',
        'sep=;\nMy export;\n\nid;text\na;"One, two; three."\nb;Four\n',
        "text\tid\nOne, two; three.\ta\nFour\tb\n",
        'id, text,\ra, "One, two; three.",\rb, Four,\r',
    ],
)
def test_csv_as_people_save_it(run, content):
    found, errors = run("a.csv", content)
    assert (texts(found), errors) == ([("a", "One, two; three."), ("b", "Four")], [])


def test_csv_columns_can_be_named_and_the_others_pass_through(run):
    (record,), _ = run("a.csv", f"key,Story,text,year\nk,{RAID},x,1999\n", text_column="story", id_column="key")
    assert triggers(record) == ["died", "raid"]
    assert (record["id"], record["input_text"], record["year"]) == ("k", "x", "1999")


def test_a_single_column_and_tsv_need_no_quoting(run):
    assert texts(run("a.csv", 'text\nOne, two\n"Stop," he said\n')[0]) == [
        (None, "One, two"),
        (None, '"Stop," he said'),
    ]
    assert texts(run("a.tsv", 'id\ttext\na\t"Stop," he said\n')[0]) == [("a", '"Stop," he said')]


def test_a_broken_row_costs_no_others(run):
    found, errors = run("a.csv", 'id,text\na,"never closed\nb,Two\nc,too,many\nd,"Four"\ne\nf,"open\ng,Last\n')
    assert texts(found) == [("b", "Two"), ("d", "Four"), ("g", "Last")]
    assert [error.partition(":")[0] for error in errors] == [f"a.csv, line {n}" for n in (2, 4, 6, 7)]


@pytest.mark.parametrize(
    ("content", "message"),
    [("key;body\na;b\n", "--text-column: 'key', 'body'"), ("text,text\na,b\n", "2 columns are called 'text'")],
)
def test_an_unclear_header_is_an_error(run, content, message):
    with pytest.raises(InputError, match=message):
        run("a.csv", content)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.text('aé𝄞 ,;\t"\n\r\u2028').filter(str.strip), min_size=1), st.sampled_from(",;\t"))
def test_whatever_a_csv_writer_wrote_is_read_back(nlp, tmp_path_factory, cells, separator):
    folder, table = tmp_path_factory.mktemp("csv"), io.StringIO()
    rows = [(str(number), f"x{cell}") for number, cell in enumerate(cells)]
    csv.writer(table, delimiter=separator).writerows([("id", "text"), *rows])
    (folder / "a.csv").write_bytes(table.getvalue().encode())
    annotate(folder / "a.csv", folder / "out.jsonl", model=nlp)
    assert texts(records(folder / "out.jsonl")) == rows


def test_a_folder_is_read_in_order_and_files_left_out_are_counted(nlp, tmp_path):
    files = {
        "b.TXT": RAID,
        "a/same.txt": CALM,
        "c/same.txt": CALM,
        "d.csv": "id,text\nrow,Hi",
        "e.pdf": "",
        ".f.txt": "",
    }
    for name, content in files.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text(content)
    (tmp_path / "in/latin.txt").write_bytes(b"caf\xe9")
    outcome = annotate(tmp_path / "in", tmp_path / "out.jsonl", model=nlp)
    ids = [record["id"] for record in records(tmp_path / "out.jsonl")]
    assert ids == [str(tmp_path / "in/a/same.txt"), "b", str(tmp_path / "in/c/same.txt"), "row"]
    assert outcome.skipped == 1
    assert "1 x file of another kind" in outcome.notes[0] and "e.pdf" in outcome.notes[0]


def test_a_zip_archive_is_a_folder(run):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr("news/a.txt", RAID)
        members.writestr("news/b.jsonl", json.dumps({"id": "b", "text": CALM}))
    assert texts(run("news.zip", archive.getvalue())[0]) == [("a", RAID), ("b", CALM)]


@pytest.mark.parametrize(("mask_quotes", "expected"), [(False, {"murdered", "died", "raid"}), (True, {"died", "raid"})])
def test_tbf_offsets_point_into_the_tac_source(nlp, tmp_path, mask_quotes, expected):
    source = f'<doc id="f1">\n<post author="A&amp;B">\n<quote>\n{MURDER}\n</quote>\n{RAID}\n</post>\n</doc>\n'
    (tmp_path / "f1.mpdf.xml").write_text(source)
    (tmp_path / "f1.rich_ere.xml").write_text("<deft_ere/>")
    outcome = annotate(tmp_path, tmp_path / "out.tbf", model=nlp, mask_quotes=mask_quotes, threshold=0.1)
    rows = [line.split("\t") for line in (tmp_path / "out.tbf").read_text().splitlines() if line[0] not in "#@"]
    assert outcome.documents == 1 and {row[1] for row in rows} == {"f1"}
    assert all(source[slice(*map(int, row[3].split(",")))] == row[4] for row in rows)
    assert {row[4] for row in rows} & {"murdered", "died", "raid"} == expected


def test_crlf_and_no_break_spaces_give_the_same_nuggets_at_the_files_own_offsets(run):
    text = f"{BURGLARY}\n\n{MURDER}\n{RAID}\n"
    (clean,), _ = run("a.txt", text)
    (windows,), _ = run("a.txt", "\ufeff" + text.replace("\n", "\r\n").replace("the ", "the\xa0"))
    assert windows["text"].count("\r") == 4
    assert triggers(windows) == triggers(clean) and "raid" in triggers(clean)
    assert [(n["score"], n["hopper"]) for n in windows["nuggets"]] == [
        (n["score"], n["hopper"]) for n in clean["nuggets"]
    ]


def test_a_long_run_with_no_space_keeps_the_offsets_after_it(nlp):
    (document,) = annotate_texts([f"{'=' * 50_050}\r\n\r\n{MURDER}"], model=nlp)
    assert "murdered" in [document.text[nugget.start : nugget.end] for nugget in document.nuggets]


@pytest.mark.parametrize(
    ("stdin", "options"),
    [
        (RAID, []),
        (f"\ufeff\n{json.dumps({'text': RAID})}\n", ["-"]),
        (f"body\n{RAID}\n", ["--text-column", "body"]),
        (f"text\n{RAID}\n", ["--from", "CSV"]),
    ],
)
def test_standard_input(model, stdin, options):
    result = cli(*options, "--model", model, "--to", "jsonl", stdin=stdin.encode())
    assert json.loads(result.stdout)["text"] == RAID


def test_documents_past_the_limit_are_refused_and_the_next_is_read(run):
    lines = [json.dumps({"text": "a" * size}) for size in (MAX_CHARACTERS + 1, 2 * MAX_RECORD_CHARACTERS + 9, 1)]
    found, errors = run("a.jsonl", "\n".join(lines))
    assert texts(found) == [(None, "a")]
    assert "line 1" in errors[0] and "1,000,000" in errors[0] and "line 2" in errors[1] and len(errors) == 2


def test_a_huge_file_is_refused_unread(nlp, tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.write(b"\xff")
        file.truncate(5 * MAX_CHARACTERS)
    with pytest.raises(InputError, match="huge.txt: .* longer than the limit"):
        annotate(tmp_path / "huge.txt", model=nlp)
