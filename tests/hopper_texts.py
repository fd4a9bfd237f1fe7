"""Documents for the linker's tests."""

import re

from spacy_event_nugget.records import Nugget
from spacy_event_nugget.storage import has_nuggets, read_nuggets, write_nuggets


def annotate(nlp, marked):
    """Tokenize a text whose nuggets are marked as [trigger|type|realis|hopper]. The last two may be left out."""
    text, *parts = re.split(r"\[(.*?)\]", marked)
    nuggets = []
    for mark, rest in zip(parts[::2], parts[1::2], strict=True):
        trigger, label, *others = mark.split("|")
        nuggets.append(Nugget(len(text), len(text + trigger), label, *(value or None for value in others)))
        text += trigger + rest
    doc = nlp.make_doc(text)
    write_nuggets(doc, nuggets)
    return doc


def unlinked(doc):
    copy = doc.copy()
    if has_nuggets(doc):
        write_nuggets(copy, [nugget._replace(hopper=None) for nugget in read_nuggets(doc)])
    return copy


def clusters(doc):
    return [[span.text for span in hopper] for hopper in doc._.hoppers]
