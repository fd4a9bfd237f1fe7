"""MAVEN's sentences as further text, and those of its labels that are ours under another name."""

from pathlib import Path

from spacy_event_nugget.formats import maven
from spacy_event_nugget.formats.reading import Reading
from spacy_event_nugget.records import Document, Nugget

# The other types are wider than ours: storms "travel" and teams have "hostile encounters".
SAME_TYPES = {
    "Arrest": "Justice.Arrest-Jail",
    "Attack": "Conflict.Attack",
    "Besieging": "Conflict.Attack",
    "Bodily_harm": "Life.Injure",
    "Commerce_buy": "Transaction.Transfer-Ownership",
    "Commerce_pay": "Transaction.Transfer-Money",
    "Commerce_sell": "Transaction.Transfer-Ownership",
    "Death": "Life.Die",
    "Extradition": "Justice.Extradite",
    "Killing": "Life.Die",
    "Protest": "Conflict.Demonstrate",
    "Terrorism": "Conflict.Attack",
    "Use_firearm": "Conflict.Attack",
    "Violence": "Conflict.Attack",
}


def read_maven(downloads: Path) -> dict[str, Document]:
    return {f"maven/{sentence.id}": sentence for sentence in maven.read(downloads / "maven", Reading())}


def add_maven_labels(taught: list[Nugget], sentence: Document) -> list[Nugget]:
    """Make certain what MAVEN marks. What it does not mark is unknown, so there the teacher's label stands."""
    nuggets = list(taught)
    for marked in sentence.nuggets:
        if label := SAME_TYPES.get(marked.type):
            same = [
                i for i, n in enumerate(nuggets) if n.type == label and n.start < marked.end and marked.start < n.end
            ]
            for index in same:
                nuggets[index] = nuggets[index]._replace(score=1.0)
            if not same:
                nuggets.append(Nugget(marked.start, marked.end, label))
    return nuggets
