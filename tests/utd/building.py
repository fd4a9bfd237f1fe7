"""Documents with parses written by hand, so that a test controls all that a model sees."""

import spacy
from spacy.tokens import Doc
from spacy.training import Example

from spacy_event_nugget.records import Nugget
from spacy_event_nugget.storage import read_nuggets, write_nuggets


def parsed(nlp, *sentences):
    """Tokens read word/POS/arc/ENTITY and hang on the one marked with *. The lemma is the word, less a final s."""
    rows = []
    for sentence in sentences:
        tokens = sentence.split()
        root = len(rows) + next(index for index, token in enumerate(tokens) if token.startswith("*"))
        for token in tokens:
            word, pos, arc, entity = (token.lstrip("*") + "///").split("/")[:4]
            is_root = len(rows) == root
            pos, arc = pos or ("VERB" if is_root else "X"), "ROOT" if is_root else arc or "dep"
            rows.append((word, word.removesuffix("s"), pos, pos, arc, root, f"B-{entity}" if entity else "O"))
    names = ("words", "lemmas", "pos", "tags", "deps", "heads", "ents")
    columns = dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
    return Doc(nlp.vocab, spaces=[nlp.lang != "zh"] * len(rows), **columns)


def example(doc, nuggets):
    gold = doc.copy()
    write_nuggets(gold, nuggets)
    return Example(doc, gold)


def train_knn(lang, cases, config=None, **settings):
    """Each case is a sentence, then its trigger and that trigger's types, if it has one."""
    nlp = spacy.blank(lang)
    examples = []
    for sentence, *marks in cases:
        doc = parsed(nlp, sentence)
        start = doc.text.index(marks[0]) if marks else 0
        examples.append(example(doc, [Nugget(start, start + len(marks[0]), label) for label in marks[1:]]))
    nlp.add_pipe("event_nugget_knn", config=config or {}).initialize(lambda: examples, **settings)
    return nlp


def triggers(nlp, sentence):
    doc = nlp(parsed(nlp, sentence))
    return [(doc.text[nugget.start : nugget.end], nugget.type) for nugget in read_nuggets(doc)]
