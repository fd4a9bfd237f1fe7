"""Write sheets of the sentences on which the bundled model and the teacher disagree most, to be read and labelled.

python -m scripts.english.pick_unsure sheets/unsure 8
"""

from collections import Counter
from pathlib import Path

import spacy

from spacy_event_nugget.cli.running import run
from spacy_event_nugget.storage import read_nuggets

from ..fetch import DOWNLOADS
from .labels import read_taught, read_training
from .maven import read_maven
from .sheets import SENTENCE, Passage, write_sheet
from .texts import load_texts

SENTENCES_A_SHEET = 200
LONGEST_SENTENCE = 300


def main(prefix: Path, sheets: int, downloads: Path = DOWNLOADS) -> None:
    texts = load_texts(downloads / "text")
    sentences = {name: sentence.text for name, sentence in read_maven(downloads).items()}
    taught = [document for document in read_taught("train", texts | sentences) if document.id in texts]
    labelled = {document.text for document in read_training(texts)}
    nlp = spacy.blank("en")
    nlp.add_pipe("event_nugget", config={"threshold": 0.1})
    disagreement: Counter[Passage] = Counter()
    for document, doc in zip(taught, nlp.pipe((d.text for d in taught), batch_size=32), strict=True):
        gaps = Counter({(n.start, n.type, n.realis): n.score or 0 for n in document.nuggets})
        gaps.subtract({(n.start, n.type, n.realis): n.score or 0 for n in read_nuggets(doc)})
        for sentence in SENTENCE.finditer(document.text):
            start, end = sentence.span()
            if end - start <= LONGEST_SENTENCE and sentence.group() not in labelled:
                disagreement[str(document.id), start, end] = sum(
                    abs(g) for (at, *_), g in gaps.items() if start <= at < end
                )
    chosen = [passage for passage, _ in disagreement.most_common(sheets * SENTENCES_A_SHEET)]
    for number in range(sheets):
        write_sheet(prefix.with_name(f"{prefix.name}-{number + 1:02}.txt"), chosen[number::sheets], texts)


if __name__ == "__main__":
    run(main)
