"""Score the bundled event_nugget, with a parser and without, beside its teacher.

python -m scripts.english.evaluate dev|test
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import spacy
from spacy.language import Language

from spacy_event_nugget.cli.running import run
from spacy_event_nugget.formats import meantime
from spacy_event_nugget.formats.reading import Reading
from spacy_event_nugget.records import Document, Nugget
from spacy_event_nugget.scoring.hoppers import average_f1, score_hoppers
from spacy_event_nugget.scoring.matching import align, find_overlaps
from spacy_event_nugget.scoring.nuggets import NuggetScores, score_nuggets
from spacy_event_nugget.storage import read_nuggets

from ..fetch import DOWNLOADS
from .labels import ASSETS, read_inline, read_labelled, read_taught
from .texts import load_texts

TEACHER_THRESHOLD = 0.5


def predict(nlp: Language, documents: Sequence[Document]) -> list[list[Nugget]]:
    return [read_nuggets(doc) for doc in nlp.pipe((document.text for document in documents), batch_size=32)]


def report(title: str, gold: Sequence[Document], found: Sequence[Sequence[Nugget]]) -> NuggetScores:
    pairs = [(document.nuggets, nuggets) for document, nuggets in zip(gold, found, strict=True)]
    scores = score_nuggets(pairs)
    figures = {"exact": scores.exact.f1} | {name: prf.f1 for name, prf in scores.micro.items()}
    if any(nugget.hopper for nuggets in found for nugget in nuggets):
        figures["hoppers"] = average_f1(score_hoppers(pairs))
    print(f"{title}:", ", ".join(f"{name} {100 * (f1 or 0):.1f}" for name, f1 in figures.items()))
    return scores


def report_plain_sentences(title: str, nlp: Language) -> None:
    """A sentence is right if it has all its nuggets, with their types and realis, and no others."""
    sentences = list(read_inline(ASSETS / "plain-sentences.txt"))
    right = 0
    for sentence, found in zip(sentences, predict(nlp, sentences), strict=True):
        gold = sentence.nuggets
        right += (
            len(align(gold, found, find_overlaps(gold, found), "mention_type+realis_status")) == len(gold) == len(found)
        )
    print(f"{title}: {right} of {len(sentences)} plain sentences are right ({right / len(sentences):.1%})")


def report_meantime_realis(title: str, nlp: Language, documents: Sequence[Document]) -> None:
    """MEANTIME has no Generic and other event types, so this is Actual or not, on the triggers that both mark."""
    outcomes: Counter[tuple[bool, bool]] = Counter()
    for document, found in zip(documents, predict(nlp, documents), strict=True):
        gold = [nugget for nugget in document.nuggets if nugget.realis]
        matches = align(gold, found, find_overlaps(gold, found), "plain")
        outcomes.update((gold[m.gold].realis == "Actual", found[m.system].realis == "Actual") for m in matches)
    total, both_other = outcomes.total(), outcomes[False, False]
    wrong = outcomes[True, False] + outcomes[False, True]
    print(
        f"{title}: MEANTIME realis on {total} triggers: accuracy {1 - wrong / total:.1%} "
        f"(always Actual: {(outcomes[True, True] + outcomes[True, False]) / total:.1%}), "
        f"F1 of not Actual {200 * both_other / (2 * both_other + wrong):.1f}"
    )


def main(part: str, downloads: Path = DOWNLOADS) -> None:
    """With "test", also the agreement of its two labellings, the plain sentences and MEANTIME."""
    texts = load_texts(downloads / "text")
    gold = read_labelled(part, texts)
    taught = [[n for n in d.nuggets if (n.score or 0) >= TEACHER_THRESHOLD] for d in read_taught(part, texts)]
    report("teacher", gold, taught)
    if part == "test":
        second = [document.nuggets for document in read_labelled("test-second", texts)]
        report("agreement", read_labelled("test-first", texts), second)
    per_type = []
    for base in ("en_core_web_sm", "blank:en"):
        nlp = spacy.load(base, exclude=["ner"])
        nlp.add_pipe("event_nugget")
        nlp.add_pipe("event_hopper")
        per_type.append(report(base, gold, predict(nlp, gold)).per_type)
        if part == "test":
            report_plain_sentences(base, nlp)
            report_meantime_realis(base, nlp, list(meantime.read(downloads / "meantime/meantime.zip", Reading())))
    print("\n| Subtype | Nuggets | F1, parser | F1, blank |\n|---|--:|--:|--:|")
    for label, counts in per_type[0].items():
        if counts.gold:
            print(f"| {label} | {counts.gold} |", *(f"{100 * (t[label].prf.f1 or 0):.0f} |" for t in per_type))


if __name__ == "__main__":
    run(main)
