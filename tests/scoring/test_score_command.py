import json

import pytest
import typer

from scripts import check_scorer_cases
from spacy_event_nugget.evaluation import score

from ..formats.samples import FORUM, cli, ere_file, ere_mention, save, save_jsonl, tbf_block

GOLD = tbf_block(
    "d1",
    "E1 0,4 w Conflict_Attack Actual",
    "E2 10,14 w Conflict_Attack Actual",
    "E3 20,24 w Life_Die Actual",
    "@Coreference R1 E1,E2",
) + tbf_block("d2")
SYSTEM = tbf_block(
    "d1",
    "E1 0,4 w conflict.attack Other",
    "E2 10,22 w Conflict_Attack Actual",
    "@Coreference R1 E1,E2",
) + tbf_block("d2", "E1 0,4 w Life_Die Actual")


@pytest.fixture
def files(tmp_path):
    return save(tmp_path / "gold.tbf", GOLD), save(tmp_path / "system.tbf", SYSTEM)


def scores(*arguments):
    result = cli("score", *arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_false_positives_in_empty_documents_count_unless_official(files):
    assert scores(*files)["micro"]["mention_type"] == {"p": 50, "r": 50, "f1": 50}
    official = scores(*files, "--official")
    assert official["micro"]["mention_type"] == {"p": 75, "r": 50, "f1": 60}
    assert official["exact"] == {"p": 50, "r": 33.33, "f1": 40}
    assert official["per_type"]["Life.Die"] == {"p": None, "r": 0, "f1": None, "gold": 1, "system": 0}


def test_coreference_options_and_truncation(files):
    assert scores(*files)["coref"]["muc"]["f1"] == 0
    loose = scores(*files, "--coref-threshold", 0.5)["coref"]
    assert (loose["muc"]["f1"], loose["bcub"]["f1"], loose["average"]) == (100, 66.66, {"f1": 66.66})
    assert scores(*files, "--coref-threshold", 0.5, "--coref-mapping", "realis_status")["coref"]["muc"]["f1"] == 0


def test_the_tables(files):
    rows = [line.split() for line in cli("score", *files, "--official").stdout.splitlines()]
    assert ["type", "75.00", "50.00", "60.00", "75.00", "50.00", "60.00"] in rows
    assert ["exact", "span", "+", "type", "50.00", "33.33", "40.00"] in rows
    assert ["MUC", "0.00", "0.00", "0.00"] in rows
    assert ["Life.Die", "-", "0.00", "-", "1", "0"] in rows


def test_types_narrow_both_files(files, tmp_path):
    types = save(tmp_path / "types.txt", "\ufeffCONFLICT.attack\r\n\r\nLife_Dye\r\n")
    result = cli("score", *files, "--types", types, "--json")
    assert json.loads(result.stdout)["micro"]["plain"] == {"p": 75, "r": 75, "f1": 75}
    assert "line 3, 'Life_Dye'" in result.stderr
    assert score(*files, types=["Conflict.Attack"]).scores == json.loads(result.stdout)
    assert "lists none of the types" in cli("score", *files, "--types", save(types, "Attack,Die")).stderr


def test_gold_decides_which_documents_exist(files):
    save(files[1], tbf_block("d2") + tbf_block("d3", "E1 0,4 w A Actual"))
    result = score(*files)
    assert result.scores["micro"]["plain"] == {"p": None, "r": 0, "f1": None}
    assert result.report.notes.total == 2


def test_token_ids_count_one_each(files):
    save(files[0], tbf_block("d", "E1 7,3 w A Actual"))
    save(files[1], tbf_block("d", "E1 10,3,11,7,12,13 w A Actual"))
    assert scores(*files, "--token-ids")["micro"]["plain"]["f1"] == 50


def test_formats_mix_and_ere_needs_no_source(tmp_path):
    gold = save(tmp_path / "f1.rich_ere.xml", ere_file(ere_mention("em-1", "fired", "personnel.endposition")))
    nugget = {"start": FORUM.index("fired"), "end": FORUM.index(" Zoë."), "type": "Personnel.End-Position"}
    system = save_jsonl(tmp_path / "system.jsonl", {"id": "f1", "text": FORUM, "nuggets": [nugget]})
    assert scores(gold, system)["exact"]["f1"] == 100
    assert scores(gold, system, "--source", save(tmp_path / "texts" / "f1.txt", FORUM).parent)["exact"]["f1"] == 100


def document(text, name=None):
    return {"id": name, "text": text, "nuggets": [{"start": 0, "end": len(text), "type": "A"}]}


def test_documents_without_ids_pair_by_position(tmp_path):
    gold = save_jsonl(tmp_path / "gold.jsonl", document("war"), document("raid"))
    system = save_jsonl(tmp_path / "system.jsonl", document("war", "z"), document("raid", "a"))
    assert scores(gold, system)["exact"]["f1"] == 100


@pytest.mark.parametrize(
    ("gold", "system", "options", "message"),
    [
        ([document("war", "a")], [document("war", "b")], [], "shares no document id"),
        ([document("war", "a")], [document("raid", "a")], [], "its text is not the text in"),
        ([document("war", "a")], [document("war", "a")] * 2, [], "an earlier document also has the id 'a'"),
        ([document("war")], [document("war")] * 2, [], "cannot be paired"),
        ([], [], [], "it has no documents"),
        ([], [], ["--token-ids"], "needs two TBF files"),
        ([], [], ["--coref-threshold", "50"], "between 0 and 1"),
        ([], [], ["--coref-mapping", "type"], "'type' is not one of"),
    ],
)
def test_files_that_cannot_be_compared_are_refused(tmp_path, gold, system, options, message):
    result = cli("score", save_jsonl(tmp_path / "g.jsonl", *gold), save_jsonl(tmp_path / "s.jsonl", *system), *options)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("name", "system", "f1", "status"),
    [("a", SYSTEM, 60.01, 0), ("a", SYSTEM, 60.02, 1), ("a", SYSTEM * 2, 60, 1), ("quirk_a", SYSTEM * 2, 60, 0)],
    ids=["matches", "differs", "refused", "refused quirk"],
)
def test_the_comparison_with_recorded_cases(tmp_path, name, system, f1, status):
    options = {"whitelist": None, "coref_threshold": 1.0, "coref_mapping": "mention_type"}
    expected = {"options": options, "micro": {"mention_type": {"f1": f1}}, "macro": {}, "coref": {}}
    for file, content in {"gold.tbf": GOLD, "system.tbf": system, "expected.json": json.dumps(expected)}.items():
        save(tmp_path / name / file, content)
    with pytest.raises(typer.Exit) as stopped:
        check_scorer_cases.main(tmp_path)
    assert stopped.value.exit_code == status
