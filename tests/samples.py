"""A small corpus for training in tests."""

import re

from spacy.tokens import DocBin
from spacy.training import Example

from spacy_event_nugget.records import Nugget
from spacy_event_nugget.storage import write_nuggets

# [trigger|Type/Realis/hopper,...]
MARKED = [
    "Thieves [broke into|Crime.Burglary/Actual/a] the shop. Police called the [burglary|Crime.Burglary/Actual/a] bold.",
    "The gang [murdered|Crime.Attack/Actual/a,Die/Actual/b] a guard on Monday.",
    "The gang tried to [murder|Crime.Attack/Actual/a,Die/Other/b] a driver.",
    "Thieves often [break into|Crime.Burglary/Generic/a] empty houses.",
    "Nobody [died|Die/Other/a] in the [raid|Crime.Attack/Actual/b].",
    "The weather was mild and the shop stayed open.",
]


def unmark(marked, *, realis=True):
    text, *parts = re.split(r"\[(.+?)\|(.+?)\]", marked)
    nuggets = []
    for trigger, labels, rest in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        for label, value, hopper in (entry.split("/") for entry in labels.split(",")):
            nuggets.append(Nugget(len(text), len(text + trigger), label, value if realis else None, hopper))
        text += trigger + rest
    return text, nuggets


def gold_docs(nlp, *, realis=True):
    docs = []
    for text, nuggets in (unmark(marked, realis=realis) for marked in MARKED):
        docs.append(nlp.make_doc(text))
        write_nuggets(docs[-1], nuggets)
    return docs


def make_examples(nlp, *, realis=True):
    """Call this before adding our components, so that only the upstream ones annotate."""
    return [Example(nlp(doc.text), doc) for doc in gold_docs(nlp, realis=realis)]


def save_corpus(nlp, path):
    DocBin(docs=gold_docs(nlp)).to_disk(path)
    return path


def found(doc):
    return [(n.text, n.label_, n._.realis) for n in doc._.nuggets]
