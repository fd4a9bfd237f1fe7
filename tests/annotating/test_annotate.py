import csv
import io
import json
import os
import subprocess
from contextlib import suppress

import pytest
import spacy
from spacy.language import Language

from spacy_event_nugget.annotating import annotate, annotate_texts, annotator
from spacy_event_nugget.errors import InputError
from spacy_event_nugget.formats.registry import read_documents
from spacy_event_nugget.records import Document
from spacy_event_nugget.storage import read_nuggets

from .helpers import CALM, MURDER, RAID, SENTENCES, cli, collection, process, records


def test_the_nuggets_are_those_of_the_pipeline(nlp):
    documents = list(annotate_texts([*SENTENCES, "", Document("d", RAID, extra={"k": 1})], model=nlp))
    assert [document.text for document in documents] == [*SENTENCES, "", RAID]
    assert (documents[-1].id, documents[-1].extra) == ("d", {"k": 1})
    for document in documents:
        expected = read_nuggets(nlp(document.text))
        assert [n[:5] for n in document.nuggets] == [n[:5] for n in expected]
        assert [n.score for n in document.nuggets] == pytest.approx([n.score for n in expected], abs=1e-4)


@pytest.mark.parametrize("options", [[], ["--model", "en_core_web_sm"]])
def test_the_bundled_model_is_the_default_and_joins_a_pipeline_with_no_detector(options):
    result = cli("--text", "Police arrested two men on Friday.", "-o", "-", *options)
    nuggets = json.loads(result.stdout)["nuggets"]
    assert nuggets and all(nugget["hopper"] for nugget in nuggets)


def test_the_table(model):
    result = cli("--text", RAID, "--text", CALM, "--model", model)
    name, headings, first, _, _, last = result.stdout.splitlines()
    assert (name, last, result.exit_code) == ("text 1", "text 2: no events", 0)
    assert first.split()[:4] == ["died", "Die", "Other", "h1"] and first.endswith("Nobody [died] in the raid.")
    assert headings.index("context") == first.index("Nobody")


def test_a_document_cannot_command_the_terminal(nlp, tmp_path, capsys):
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": "\x1b[2J", "text": f"{RAID} \x1b]0;x\x07"}))
    annotate(tmp_path / "a.jsonl", model=nlp)
    table = capsys.readouterr().out
    assert table.count("\\x1b") >= 2 and "\x1b" not in table and "\x07" not in table


def test_csv_has_a_row_a_nugget_and_no_formula(model, tmp_path):
    lines = [{"id": "=1+1", "text": f"{CALM} {RAID}"}, {"text": f"@ {MURDER}"}]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    result = cli(tmp_path / "a.jsonl", "--to", "csv", "--model", model, "--types", "die")
    rows = list(csv.DictReader(io.StringIO(result.stdout_bytes.decode("utf-8-sig"))))
    assert [(row["document"], row["trigger"], row["sentence"]) for row in rows] == [
        ("'=1+1", "died", RAID),
        (f"{tmp_path / 'a.jsonl'}:2", "murdered", f"'@ {MURDER}"),
    ]


@pytest.mark.parametrize(("name", "format"), [("out.spacy", None), ("out", "brat")])
def test_other_output_formats(nlp, tmp_path, name, format):
    annotate(text=RAID, output=tmp_path / name, to_format=format, model=nlp)
    (document,) = read_documents(tmp_path / name)
    assert [nugget.type for nugget in document.nuggets] == ["Die", "Crime.Attack"]
    assert list(tmp_path.iterdir()) == [tmp_path / name]


def test_types_narrow_the_output_and_leave_the_hoppers(nlp, tmp_path):
    def nuggets(types):
        return [n for document in annotate_texts(SENTENCES, model=nlp, types=types) for n in document.nuggets]

    everything = nuggets(None)
    (tmp_path / "types.txt").write_text("\ufeffDie\r\n\r\nCrime_Attack\r\n", "utf-8")
    assert nuggets("crime") == [n for n in everything if n.type != "Die"] != everything
    expected = [n for n in everything if n.type != "Crime.Burglary"]
    assert (
        nuggets("Die, Crime.Attack") == nuggets(["Die", "Crime.Attack"]) == nuggets(tmp_path / "types.txt") == expected
    )


def test_the_threshold_works_both_ways_and_leaves_the_callers_pipeline_alone(nlp, model):
    def count(pipeline, threshold):
        return sum(len(document.nuggets) for document in annotate_texts(SENTENCES, model=pipeline, threshold=threshold))

    strict = spacy.load(model, config={"components.event_nugget.threshold": 1.0})
    assert count(nlp, 1) == count(strict, None) < count(strict, 0.3) == count(nlp, 0.3)
    assert strict.get_pipe("event_nugget").cfg["threshold"] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["missing.txt"], "missing.txt: No such file"),
        (["a.docx"], "--from"),
        (["a.txt", "-o", "out.xlsx"], "end its name in"),
        (["a.txt", "--types", "Attack"], "Did you mean Crime.Attack?"),
        (["a.txt", "--threshold", "40"], "between 0 and 1"),
        (["a.txt", "--n-process", "0"], "1 or more"),
        (["a.txt", "--model", "nowhere"], "--model nowhere: it cannot be loaded"),
        (["a.txt", "--model", "blank:de"], "not trained"),
        (["a.jsonl", "-o", "a.jsonl"], "also an input"),
        ([".", "-o", "a.jsonl"], "also an input"),
        (["bad.jsonl", "-o", "a.jsonl"], "bad.jsonl, line 1"),
        (["a.txt", "-o", "other.csv"], "other.csv.resume"),
    ],
)
def test_a_failure_gives_one_message_and_changes_no_file(model, tmp_path, monkeypatch, options, message):
    files = {"a.txt": RAID, "a.docx": "", "a.jsonl": '{"text": ""}', "bad.jsonl": "{", "other.csv.resume": "mine" * 99}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    monkeypatch.chdir(tmp_path)
    result = cli("--model", model, *options)
    assert result.exit_code == 1 and message in result.stderr and result.stderr.count("\n") == 1
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == files


def test_a_file_that_the_shell_feeds_in_is_not_overwritten(nlp, tmp_path, monkeypatch):
    (tmp_path / "a.jsonl").write_text('{"text": ""}')
    with (tmp_path / "a.jsonl").open() as stdin, pytest.raises(InputError, match="also an input"):
        monkeypatch.setattr("sys.stdin", stdin)
        annotate("-", tmp_path / "a.jsonl", model=nlp)


def test_the_exit_status_tells_of_skipped_documents(model, tmp_path):
    result = cli("--model", model, "-o", tmp_path / "out.jsonl", stdin=b'{"text": "a"}\nbad\n{"text": "b"}\n')
    assert result.exit_code == 3 and "Skipped standard input, line 2" in result.stderr
    assert [record["text"] for record in records(tmp_path / "out.jsonl")] == ["a", "b"]
    result = cli("--model", model, "-o", tmp_path / "out.jsonl", "--from", "jsonl", stdin=b"bad\nworse\n")
    assert result.exit_code == 1 and len(records(tmp_path / "out.jsonl")) == 2


def test_an_id_that_tbf_cannot_hold_costs_only_its_document(model, tmp_path):
    lines = "".join(json.dumps({"id": name, "text": RAID}) + "\n" for name in ("a", "a", "b\tc", "d"))
    result = cli("--model", model, "-o", tmp_path / "out.tbf", stdin=lines)
    assert result.exit_code == 3 and "line 2" in result.stderr and "line 3" in result.stderr
    assert (tmp_path / "out.tbf").read_text().count("#BeginOfDocument") == 2


@Language.component("test_chokes_on_calm")
def choke(doc):
    if doc.text == CALM:
        raise RuntimeError("too calm")
    return doc


def test_a_document_that_the_model_fails_on_costs_no_others(model):
    nlp = spacy.load(model)
    nlp.add_pipe("test_chokes_on_calm")
    errors = []
    documents = list(annotate_texts([RAID, CALM, None, MURDER], model=nlp, on_bad_document=errors.append))
    assert [len(document.nuggets) for document in documents] == [2, 2]
    assert [error.place for error in errors] == ["text 2", "text 3"] and "too calm" in errors[0].cause
    with pytest.raises(InputError, match="too calm"):
        list(annotate_texts([CALM], model=nlp))


def test_the_vocabulary_stops_growing_and_the_results_stay(model, monkeypatch):
    texts = [json.loads(line)["text"] for line in collection(3)]
    unbounded, bounded = spacy.load(model), spacy.load(model)
    size = len(bounded.vocab.strings)
    expected = list(annotate_texts(texts, model=unbounded))
    monkeypatch.setattr(annotator, "LASTING_STRINGS", 100)
    assert list(annotate_texts(texts, model=bounded)) == expected
    assert len(bounded.vocab.strings) - size < (len(unbounded.vocab.strings) - size) / 2
    assert [nugget.label_ for nugget in bounded(RAID)._.nuggets] == ["Die", "Crime.Attack"]


def test_the_input_is_read_only_a_little_ahead(nlp):
    texts = iter([CALM] * 10_000)
    next(annotate_texts(texts, model=nlp))
    assert len(list(texts)) > 9_000


def test_a_terminal_gets_a_progress_bar(model, tmp_path):
    pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")
    (tmp_path / "a.txt").write_text(RAID)
    arguments = [tmp_path / "a.txt", "-o", tmp_path / "out.csv", "--model", model]
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    shown = b""
    with process("spacy_event_nugget", "annotate", *arguments, stdin=subprocess.DEVNULL, stderr=theirs):
        os.close(theirs)
        with suppress(OSError):
            while chunk := os.read(ours, 1024):
                shown += chunk
    os.close(ours)
    assert b"%|" in shown and b"Nuggets: 2." in shown
    assert "%|" not in cli(*arguments).stderr
