"""The `convert` command, and what it promises about its output."""

import csv
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from spacy_event_nugget.errors import InputError
from spacy_event_nugget.formats.registry import write_documents
from spacy_event_nugget.records import Document, Nugget

from .samples import cli, read, save, save_jsonl


def record(number):
    return {"id": f"d{number}", "text": f"war {number}", "nuggets": [{"start": 0, "end": 3, "type": "Attack"}]}


@pytest.fixture
def data(tmp_path):
    return save_jsonl(tmp_path / "data.jsonl", *map(record, range(10)))


def csv_rows(tmp_path, document):
    write_documents([document], tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_module_runs_and_fails_with_one_message(tmp_path):
    bad = save(tmp_path / "bad.jsonl", '{"text": "a"}\n{"text": 1}\n')
    command = [sys.executable, "-m", "spacy_event_nugget", "convert", bad, tmp_path / "out.tbf"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (1, f'Error: {bad}, line 2: "text" must be a string, not 1.\n')
    assert list(tmp_path.iterdir()) == [bad]


def test_convert_reports_its_counts(data, tmp_path):
    result = cli("convert", data, tmp_path / "new" / "out.tbf")
    assert result.exit_code == 0
    assert "Documents: 10. Nuggets: 10 read, 0 repaired, 0 dropped, 10 kept." in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.jsonl out.tbf", "missing.jsonl: No such file or directory"),
        ("data.jsonl out.xyz", "out.xyz: end its name in"),
        ("data.jsonl out.tbf --from xml", "--from: 'xml' is not one of"),
        ("data.jsonl out.spacy --lang english", "--lang: spaCy has no language 'english'"),
        ("data.jsonl out.csv --lang english", "--lang: spaCy has no language 'english'"),
        ("data.jsonl out --dev-fraction 20", "--dev-fraction: it must lie between 0 and 1"),
        ("data.jsonl data.jsonl", "data.jsonl: this is also an input"),
        ("data.jsonl link.jsonl", "link.jsonl: this is also an input"),
        (". data.jsonl", "data.jsonl: this is also an input"),
        (". out.tbf", "its id 'd0' is taken"),
        ("data.jsonl full --to brat", "full: the output must be a new or empty folder"),
        ("data.jsonl full --to tbf", "full: this is a folder"),
        ("full/notes.md data.jsonl --from jsonl", "notes.md: it has no documents"),
        ("full out.tbf", "full: its format is not clear"),
        ("full out.tbf --from casie", "full: it holds no .json files"),
    ],
)
def test_a_refused_conversion_changes_nothing(data, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "link.jsonl").symlink_to(data)
    save(tmp_path / "full" / "notes.md", "\n")
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    result = cli("convert", *arguments.split())
    assert result.exit_code == 1
    assert message in result.stderr
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


@pytest.mark.parametrize("format", ["jsonl", "spacy", "tbf", "csv"])
def test_an_interrupted_write_keeps_the_old_output(tmp_path, format):
    def interrupted():
        yield Document("d", "war", [Nugget(0, 3, "Attack")])
        raise KeyboardInterrupt

    output = save(tmp_path / f"out.{format}", "old")
    with pytest.raises(KeyboardInterrupt):
        write_documents(interrupted(), output)
    assert (list(tmp_path.iterdir()), output.read_text()) == ([output], "old")


def test_a_private_output_stays_private_and_a_pipe_stays_a_pipe(tmp_path):
    private, pipe = save(tmp_path / "private.jsonl", ""), tmp_path / "pipe.jsonl"
    private.chmod(0o600)
    os.mkfifo(pipe)
    with ThreadPoolExecutor() as pool:
        piped = pool.submit(pipe.read_text)
        for path in (pipe, private):
            write_documents([Document("d", "war")], path)
    assert (piped.result(), pipe.is_fifo(), private.stat().st_mode & 0o777) == (private.read_text(), True, 0o600)


@pytest.mark.parametrize(
    ("output", "parts"), [("corpus", "corpus/{}.spacy"), ("data.jsonl", "data.{}.jsonl")], ids=["folder", "file"]
)
def test_dev_fraction_splits_by_document(data, tmp_path, output, parts):
    assert cli("convert", data, tmp_path / output, "--dev-fraction", 0.3).exit_code == 0
    train, dev = ([d.id for d in read(tmp_path / parts.format(part))[0]] for part in ("train", "dev"))
    assert (len(dev), sorted(train + dev)) == (3, [f"d{number}" for number in range(10)])


def test_the_split_ignores_order_and_keeps_copies_of_a_text_together(data, tmp_path):
    doubled = save_jsonl(tmp_path / "doubled.jsonl", *map(record, [*range(9, -1, -1), *range(10)]))
    for path in (data, doubled):
        cli("convert", path, path, "--dev-fraction", 0.01)
    [held_out] = read(tmp_path / "data.dev.jsonl")[0]
    assert read(tmp_path / "doubled.dev.jsonl")[0] == [held_out, held_out]
    assert "2 parts need as many" in cli("convert", tmp_path / "data.dev.jsonl", data, "--dev-fraction", 0.5).stderr


def test_csv_has_a_row_for_each_nugget_with_its_sentence(tmp_path):
    text = 'Title\n\nMr. Li met\nU.S. Army staff. "They left!" 他走了。她来了。'
    nuggets = [Nugget(text.index(word), text.index(word) + len(word), "T") for word in ("met", "left", "来")]
    rows = csv_rows(tmp_path, Document("d", text, nuggets))
    assert [(row["document"], row["trigger"], row["sentence"]) for row in rows] == [
        ("d", "met", "Mr. Li met U.S. Army staff."),
        ("d", "left", '"They left!"'),
        ("d", "来", "她来了。"),
    ]


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "＝1"])
def test_no_csv_cell_can_run_as_a_formula(tmp_path, formula):
    [row] = csv_rows(tmp_path, Document(formula, formula, [Nugget(0, len(formula), formula, formula, formula, 0.5)]))
    assert [row.pop(key) for key in ("start", "end", "score")] == ["0", str(len(formula)), "0.5"]
    assert {(cell[0], cell.replace("'", "").strip()) for cell in row.values()} == {("'", formula.strip())}


def test_csv_guards_cells_for_semicolon_locales_and_limits_a_sentence(tmp_path):
    [row] = csv_rows(tmp_path, Document("a;=1", "war " * 5000, [Nugget(4000, 4003, "T")]))
    assert (row["document"], len(row["sentence"])) == ("a;'=1", 1003)


def test_errors_cross_process_boundaries():
    assert str(pickle.loads(pickle.dumps(InputError("a, line 1", "bad.")))) == "a, line 1: bad."
