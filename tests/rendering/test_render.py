import html
import re

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from spacy_event_nugget.cli import app
from spacy_event_nugget.errors import InputError
from spacy_event_nugget.formats.registry import write_documents
from spacy_event_nugget.formats.spacy_docs import to_doc
from spacy_event_nugget.records import Document, Nugget
from spacy_event_nugget.rendering import render

from .samples import NEWS


def cli(*arguments):
    return CliRunner().invoke(app, ["render", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.parametrize("name", ["news.jsonl", "news.spacy"])
def test_files_docs_and_documents_give_one_page(tmp_path, name):
    write_documents(NEWS, tmp_path / name)
    assert cli(tmp_path / name, "-o", tmp_path / "page.html").exit_code == 0
    docs = (to_doc(document, spacy.blank("en")) for document in NEWS)
    assert (tmp_path / "page.html").read_text("utf-8") == render(NEWS) == render(docs)


def test_a_tbf_file_is_drawn_on_the_gold_text(tmp_path):
    write_documents(NEWS, tmp_path / "gold.jsonl")
    write_documents(NEWS[:1], tmp_path / "system.tbf")
    result = cli(tmp_path / "system.tbf", "--gold", tmp_path / "gold.jsonl", "-o", tmp_path / "page.html")
    outcomes = re.findall(r'<span [^>]*data-outcome="(.*?)"', (tmp_path / "page.html").read_text("utf-8"))
    assert outcomes == ["correct"] * 6 + ["missed"] * 2
    assert "missing from the system's output" in result.stderr


@pytest.mark.parametrize("name", ["news.jsonl", "gold.jsonl"])
def test_an_input_is_never_overwritten(tmp_path, name):
    for file in ("news.jsonl", "gold.jsonl"):
        write_documents(NEWS, tmp_path / file)
    before = (tmp_path / name).read_bytes()
    result = cli(tmp_path / "news.jsonl", "--gold", tmp_path / "gold.jsonl", "-o", tmp_path / name)
    assert result.exit_code == 1 and "also an input" in result.stderr
    assert (tmp_path / name).read_bytes() == before


def test_what_cannot_be_drawn_is_an_error():
    with pytest.raises(InputError, match="not the text in gold"):
        render(Document("first", "Something else."), gold=NEWS)
    with pytest.raises(InputError, match="not a CSS colour"):
        render(NEWS, colors={"Life": "red}</style>"})
    with pytest.raises(InputError, match="not a str"):
        render(["plain text"])


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.text("ab <&>\n𝄞", min_size=2, max_size=30), st.data())
def test_any_overlap_keeps_the_text_and_every_nugget(text, data):
    spans = data.draw(st.lists(st.sets(st.integers(0, len(text)), min_size=2, max_size=2), max_size=6))
    page = render(Document("d", text, [Nugget(*sorted(span), "T") for span in spans]))
    body, labels = re.subn("<button.*?</button>", "", page[page.index("</h2>") : page.index("</article>")])
    assert labels == len(spans)
    assert html.unescape(re.sub("<[^>]*>", "", body)).split() == text.split()
