"""The readers of public corpora, on invented files in their layouts."""

import json
import zipfile

import pytest
from spacy.tokens import DocBin

from scripts import convert_casie, convert_chinese
from spacy_event_nugget.errors import InputError

from .samples import clusters, read, save, save_jsonl, summary

ARTICLE = "They were hacked. The breach may recur."


def casie_event(trigger, realis="Actual", shift=0):
    start = ARTICLE.find(trigger) + shift
    nugget = {"startOffset": start, "endOffset": start + len(trigger), "text": trigger}
    return {"nugget": nugget, "type": "Attack", "subtype": "Databreach", "realis": realis}


def casie_article(*hoppers):
    return json.dumps({"content": ARTICLE, "cyberevent": {"hopper": hoppers}})


def save_zip(path, members):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_casie_repairs_offsets_and_realis(tmp_path):
    same = {"relation": "Same", "events": [casie_event("The breach", shift=1), casie_event("were hacked")]}
    article = casie_article({"events": [casie_event("recur", "General")]}, same, {"events": [casie_event("lost")]})
    members = {"c/data/annotation/7.json": article, "c/code/other.json": "{}", "__MACOSX/annotation/._7.json": ""}
    [document], report = read(save_zip(tmp_path / "casie.zip", members).parent, "casie")
    assert summary(document) == [
        ("were hacked", "Attack.Databreach", "Actual"),
        ("The breach", "Attack.Databreach", "Actual"),
        ("recur", "Attack.Databreach", "Generic"),
    ]
    assert (document.id, clusters(document)) == ("7", [0, 0, 2])
    assert (report.nuggets, report.repaired.total, report.dropped.total) == (4, 2, 1)


def test_casie_events_corefer_only_under_the_relation_same(tmp_path):
    article = casie_article({"relation": "Related", "events": [casie_event("hacked"), casie_event("breach")]})
    assert clusters(read(save(tmp_path / "1.json", article), "casie")[0][0]) == [0, 1]


def test_casie_script_follows_the_split_lists(tmp_path, capsys):
    article = casie_article({"events": [casie_event("hack")]})
    save_zip(tmp_path / "casie" / "casie.zip", {f"annotation/{number}.json": article for number in range(4)})
    for part, names in {"train": "2.txt\n0.txt\n", "dev": "1.txt", "test": "3.txt"}.items():
        save(tmp_path / "casie" / "split2" / f"{part}.txt", names)
    convert_casie.main([2], tmp_path, tmp_path / "corpus")
    train, _ = read(tmp_path / "corpus" / "casie" / "split2" / "train.spacy")
    assert [(d.id, summary(d)[0][0]) for d in train] == [("2", "hack"), ("0", "hack")]
    assert "4 read, 0 repaired, 0 dropped" in capsys.readouterr().out


def test_maven_official_layout(tmp_path):
    content = [
        {"sentence": 'The "raid" began.', "tokens": ["The", "``", "raid", "''", "began", "."]},
        {"sentence": "It's a night attack.", "tokens": ["It", "'s", "a", "night", "attack", "."]},
    ]
    mentions = [
        {"trigger_word": "raid", "sent_id": 0, "offset": [2, 3]},
        {"trigger_word": "night attack", "sent_id": 1, "offset": [3, 5]},
    ]
    began = {"type": "Process_start", "mention": [{"trigger_word": "began", "sent_id": 0, "offset": [4, 5]}]}
    record = {"id": "m", "title": "T", "content": content, "events": [{"type": "Attack", "mention": mentions}, began]}
    [document], _ = read(save_jsonl(tmp_path / "train.jsonl", record), "maven")
    assert document.text == 'The "raid" began. It\'s a night attack.'
    assert [row[:2] for row in summary(document)] == [
        ("raid", "Attack"),
        ("began", "Process_start"),
        ("night attack", "Attack"),
    ]
    assert clusters(document) == [0, 1, 0]
    mentions[0]["offset"] = [2, 9]
    with pytest.raises(InputError, match="line 1: a trigger covers tokens 2 to 9"):
        read(save_jsonl(tmp_path / "train.jsonl", record), "maven")


def test_maven_sentence_lists_overlap(tmp_path):
    event = {"start": 2, "end": 3, "event_type": "Attack"}
    shared, other = ["Yes", ",", "war"], ["No", ",", "war"]
    first = [{"sentence": "Yes, war", "tokens": shared, "events": [event | {"trigger": "war"}]}]
    save(tmp_path / "a.json", json.dumps(first, indent=2))
    save(tmp_path / "b.json", json.dumps([{"tokens": t, "events": [event | {"text": "war"}]} for t in (shared, other)]))
    documents, report = read(tmp_path, "maven")
    assert [(d.text, d.nuggets[0][:2]) for d in documents] == [("Yes, war", (5, 8)), ("No , war", (5, 8))]
    assert report.notes.total == 1


def cec_article(place="山区"):
    return f"""<Body>\n\t<Title>地震</Title>\n\t<Content>\n\t\t<Paragraph>\n\t\t\t<Sentence><Event>
    <Location>{place}</Location>发生\n\t\t\t\t<Denoter type="emergency">地震</Denoter>，
    </Event></Sentence></Paragraph>\n\t\t<Paragraph><Event>3 人
    <Denoter type="stateChange">受伤</Denoter><Denoter type="action"/></Event>。</Paragraph></Content></Body>"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_cec_loses_its_indentation_but_not_its_offsets(tmp_path, line_end):
    [document], report = read(save(tmp_path / "地震.xml", cec_article().replace("\n", line_end)), "cec")
    assert document.text == "山区发生地震，\n3 人受伤。"
    assert summary(document) == [("地震", "emergency", None), ("受伤", "stateChange", None)]
    assert report.dropped.counts == {"empty trigger": 1}


def fewfc_sentence(number, *types):
    parts = [{"word": "甲", "span": [0, 1], "role": "sub"}, {"word": "收购", "span": [1, 3], "role": "trigger"}]
    return {
        "id": f"s{number}",
        "content": f"甲收购乙{number}",
        "events": [{"type": t, "mentions": parts} for t in types],
    }


def test_fewfc_keeps_every_event(tmp_path):
    [document], _ = read(save_jsonl(tmp_path / "a.json", fewfc_sentence(1, "投资", "投资", "转让")), "fewfc")
    assert summary(document) == [("收购", "投资", None), ("收购", "投资", None), ("收购", "转让", None)]


def test_chinese_script_splits_without_leaks_or_repeats(tmp_path):
    sentences = [fewfc_sentence(number, "投资", "投资", "转让") for number in range(22)]
    save_jsonl(tmp_path / "fewfc" / "train_base.json", *sentences[:21])
    save_jsonl(tmp_path / "fewfc" / "test_base.json", *sentences[20:])
    save_zip(tmp_path / "cec" / "cec.zip", {f"CEC/{number}.xml": cec_article(number) for number in range(10)})
    convert_chinese.main(None, tmp_path, tmp_path / "corpus")
    for name, sizes in {"fewfc": [18, 2, 2], "cec": [7, 1, 2]}.items():
        parts = [read(tmp_path / "corpus" / name / f"{part}.spacy")[0] for part in ("train", "dev", "test")]
        assert [len(part) for part in parts] == sizes
        assert len({document.text for part in parts for document in part}) == sum(sizes)
        assert {len(document.nuggets) for part in parts for document in part} == {2}


def test_broken_archives_and_spacy_files(tmp_path, english):
    with pytest.raises(InputError, match="a.zip: this is not a zip archive"):
        read(save(tmp_path / "a.zip", "PK"), "casie")
    with pytest.raises(InputError, match="a.spacy: this is not a .spacy file"):
        read(save(tmp_path / "a.spacy", "{}"))
    doc = english.make_doc("war")
    doc.spans["sc"] = [doc[:1]]
    with pytest.raises(InputError, match=r"document 1: its spans are under \['sc'\]"):
        read(save(tmp_path / "a.spacy", DocBin(docs=[doc]).to_bytes()))
