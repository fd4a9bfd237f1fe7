import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_event_nugget.formats.registry import write_documents
from spacy_event_nugget.records import Document, Nugget

from .samples import clusters, read

LETTERS = "abZé中文😀\u0301.,'\"<>&;#@-\\\ufeff"
SPACES = " \n\r\t\x85\u2028\xa0"
TYPES = ["Life.Be-Born", "Conflict.Attack", "Attack.Databreach", "Sign_agreement", "质押", "a:b"]


@st.composite
def documents(draw, name, pieces):
    text = draw(st.text(LETTERS + SPACES, max_size=40))
    letters = [index for index, character in enumerate(text) if not character.isspace()]
    nuggets = []
    for _ in range(draw(st.integers(0, 5)) if letters else 0):
        first, *inner, last = sorted(draw(st.lists(st.sampled_from(letters), min_size=4, max_size=4)))
        has_gap = pieces and draw(st.booleans()) and text[inner[0] + 1 : inner[1]].strip()
        nugget = Nugget(
            first,
            last + 1,
            draw(st.sampled_from(TYPES)),
            draw(st.sampled_from([None, "Actual", "Generic", "Other", "Negated"])),
            draw(st.sampled_from([None, "1", "IS_TITLE", "事件"])),
            pieces=((first, inner[0] + 1), (inner[1], last + 1)) if has_gap else (),
        )
        nuggets.append(nugget)
    return Document(name, text, sorted(nuggets, key=lambda nugget: nugget[:2]))


def covered(document, nugget):
    spans = nugget.pieces or [nugget[:2]]
    return [index for start, end in spans for index in range(start, end) if not document.text[index].isspace()]


@pytest.mark.parametrize("format", ["jsonl", "spacy", "tbf", "brat"])
@settings(max_examples=20, deadline=None, derandomize=True)
@given(data=st.data())
def test_round_trip_keeps_offsets_types_realis_and_hoppers(format, data):
    names = ["../é/.100%25", "d 1", "文.cmp"] + [f"n{number}" for number in range(3)]
    originals = [data.draw(documents(name, pieces=format != "spacy")) for name in names]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if format == "tbf":  # its ids name the files of its texts
            originals = originals[3:]
            write_documents([Document(d.id, d.text) for d in originals], folder / "texts", "brat")
        write_documents(originals, folder / "out", format)
        copies, report = read(folder / "out", format, source=folder / "texts" if format == "tbf" else None)
    assert report.repaired.total == report.dropped.total == 0
    by_id = {copy.id: copy for copy in copies}
    assert len(copies) == len(originals)
    for original in originals:
        copy = by_id[original.id]
        assert copy.text == original.text
        assert [nugget[:4] for nugget in copy.nuggets] == [nugget[:4] for nugget in original.nuggets]
        assert [covered(copy, n) for n in copy.nuggets] == [covered(original, n) for n in original.nuggets]
        assert clusters(copy) == clusters(original)


@pytest.mark.parametrize("name", ["out.jsonl", "out.spacy"])
def test_our_own_formats_keep_everything(tmp_path, name):
    nuggets = [Nugget(0, 6, "Life.Die", "Actual", "h7", 0.25), Nugget(0, 6, "Conflict.Attack", None, None, 1.0)]
    originals = [Document("d", "murdered", nuggets, {"tags": ["a", {"b": 10**30}]}), Document(None, "")]
    write_documents(originals, tmp_path / name)
    assert read(tmp_path / name)[0] == originals
