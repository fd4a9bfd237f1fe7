"""Write corpus/english/{train/,dev.spacy,test.spacy} from the committed labels. Needs no torch."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import spacy
from spacy.tokens import DocBin

from spacy_event_nugget.cli.running import run
from spacy_event_nugget.formats.spacy_docs import to_doc
from spacy_event_nugget.records import Document

from ..fetch import DOWNLOADS
from .labels import read_labelled, read_taught, read_training, read_written
from .maven import add_maven_labels, read_maven
from .texts import load_texts


def overrule(taught: Document, passages: Iterable[Document]) -> Document:
    """Where a sentence of the document was read and labelled, those labels replace the teacher's."""
    nuggets = taught.nuggets
    for passage in passages:
        start = passage.extra["start"]
        nuggets = [n for n in nuggets if not start <= n.start < start + len(passage.text)]
        nuggets += [n._replace(start=start + n.start, end=start + n.end) for n in passage.nuggets]
    return replace(taught, nuggets=nuggets)


def main(downloads: Path = DOWNLOADS, output: Path = Path("corpus/english")) -> None:
    nlp = spacy.blank("en")
    sentences = read_maven(downloads)
    texts = load_texts(downloads / "text") | {name: sentence.text for name, sentence in sentences.items()}
    labelled = read_training(texts)
    passages: dict[str | None, list[Document]] = {}
    for passage in labelled:
        passages.setdefault(passage.id, []).append(passage)
    taught = [
        replace(document, nuggets=add_maven_labels(document.nuggets, sentences[document.id]))
        if document.id in sentences
        else overrule(document, passages.get(document.id, ()))
        for document in read_taught("train", texts)
    ]
    parts = {
        "dev": read_labelled("dev", texts),
        "test": read_labelled("test", texts),
        "train/labelled": labelled,
        "train/written": read_written(),
        "train/taught": taught,
    }
    (output / "train").mkdir(parents=True, exist_ok=True)
    for name, documents in parts.items():
        docs = [to_doc(document, nlp) for document in documents]
        DocBin(attrs=["ORTH"], docs=docs).to_disk(output / f"{name}.spacy")
        print(f"{name}: {sum(map(len, docs)):,} tokens, {sum(len(d.nuggets) for d in documents):,} nuggets")


if __name__ == "__main__":
    run(main)
