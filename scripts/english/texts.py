"""The public text behind the English model, cleaned the same way on every run.

The stand-off labels count characters in these strings, so any change here breaks their checksums.
"""

import csv
import html
import json
import re
from collections.abc import Iterator
from pathlib import Path

# These articles are also in MEANTIME, which is for evaluation only.
IN_MEANTIME = {"wikinews-tdg/30414", "wikinews-sel/109", "wikinews-sel/305"}

TREEBANK_REPAIRS = [
    (r"-LRB- ?", "("),
    (r" ?-RRB-", ")"),
    (r"-LSB- ?", "["),
    (r" ?-RSB-", "]"),
    (r"`` ?| ?''", '"'),
    (r"` ", "'"),
    (r" (n't|'s|'re|'ve|'ll|'d|'m)\b", r"\1"),
    (r" ([,.;:!?%'])(?=\s|$|[\")\]])", r"\1"),
    (r"\$ ", "$"),
]

Article = tuple[str, str, str]  # id, title, body


def load_texts(folder: Path) -> dict[str, str]:
    """Map each document id to its title and body. An article that two sources share is kept once."""
    news = [*_recent_news(folder), *_salience_news(folder), *_treebank_news(folder)]
    seen = {_title_key(title) for name, title, _ in news if name in IN_MEANTIME}
    articles = []
    for article in news:
        if _title_key(article[1]) not in seen:
            seen.add(_title_key(article[1]))
            articles.append(article)
    articles += [*_wikipedia(folder), *_talk_pages(folder)]
    return {name: _clean(f"{title}\n{body}") for name, title, body in articles}


def _title_key(title: str) -> str:
    return re.sub(r"\W", "", html.unescape(title).lower())


def _clean(text: str) -> str:
    text = re.sub(r"</?[a-zA-Z][^<>\n]*>|'{2,}", "", html.unescape(text))
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return "\n\n".join(line for line in lines if line)


def _recent_news(folder: Path) -> Iterator[Article]:
    for year in (2019, 2020):
        path = folder / f"wikinews_2019_2020/data/wikinews_{year}.csv"
        with path.open(encoding="utf-8", newline="") as file:
            for number, row in enumerate(csv.DictReader(file)):
                yield f"wikinews-{year}/{number}", row["title"], row["text"]


def _salience_news(folder: Path) -> Iterator[Article]:
    with (folder / "wikinews_sel/entity-saliency/saliency-dataset.json").open(encoding="utf-8") as file:
        for row in map(json.loads, file):
            body = "\n".join(part["value"] for part in row["document"] if part["name"].startswith("body"))
            yield f"wikinews-sel/{row['docId']}", row["title"], body


def _treebank_news(folder: Path) -> Iterator[Article]:
    article = re.compile(r'^filename:<doc id="(\d+)"[^\n]*? title="([^\n]*?)">[^\n]*\n(.*?)^EDGE_LIST', re.M | re.S)
    for part in ("train", "dev", "test"):
        content = (folder / f"wikinews_tdg/tdg_data/{part}.txt").read_text(encoding="utf-8")
        for number, title, sentences in article.findall(content):
            body = sentences.replace("\n", " ")
            body = re.sub(r"^\w+ \d+ , \d{4} ", "", body)  # the dateline
            for pattern, replacement in TREEBANK_REPAIRS:
                body = re.sub(pattern, replacement, body)
            yield f"wikinews-tdg/{number}", title, body


def _wikipedia(folder: Path) -> Iterator[Article]:
    article = re.compile(r'^<doc id="(\d+)"[^\n]*\n([^\n]*)\n(.*?)^</doc>', re.M | re.S)
    for path in sorted(folder.glob("wikipedia/data/*/wiki_*")):
        for number, title, body in article.findall(path.read_text(encoding="utf-8")):
            yield f"wikipedia/{number}", title, body


def _talk_pages(folder: Path) -> Iterator[Article]:
    threads = json.loads((folder / "wiki_talk/wikitactics.json").read_text(encoding="utf-8"))
    for number, thread in enumerate(threads):
        yield f"talk/{number}", "", "\n".join(post["text"] for post in thread["utterances"])
