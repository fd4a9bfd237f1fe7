from spacy_event_nugget.records import Document

from ..samples import unmark


def document(name, marked):
    return Document(name, *unmark(marked))


NEWS = [
    document(
        "first",
        "Police [arrested|Justice.Arrest-Jail/Actual/a] a man who "
        "[murdered|Conflict.Attack/Actual/b,Life.Die/Actual/c] a guard.\n\n"
        "The [arrest|Justice.Arrest-Jail/Actual/a] and the [death|Life.Die/Actual/c] may lead to a "
        "[trial|Justice.Trial-Hearing/Other/d].",
    ),
    document(
        "second", "Armies [attack|Conflict.Attack/Generic/a] at dawn, and such [raids|Conflict.Attack/Generic/a] fail."
    ),
]
