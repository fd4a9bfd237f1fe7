"""Score a linker beside three rules, on gold nuggets and, if the pipeline has a detector, on its nuggets.

python -m scripts.evaluate_hoppers corpus/ecbplus/test.spacy --model training/ecbplus/model-best
"""

from collections.abc import Callable, Hashable, Sequence
from pathlib import Path

import spacy
import srsly
from spacy.tokens import Doc, Span

from spacy_event_nugget.cli.running import run
from spacy_event_nugget.formats import spacy_docs
from spacy_event_nugget.formats.reading import Reading
from spacy_event_nugget.records import Document, Nugget
from spacy_event_nugget.scoring.hoppers import average_f1, score_hoppers
from spacy_event_nugget.storage import nugget_spans, read_nuggets, write_hoppers, write_nuggets
from spacy_event_nugget.training.base_pipeline import load_base

# Each rule gives a nugget a key, and links the nuggets with equal keys.
RULES: dict[str, Callable[[Span, int], Hashable]] = {
    "same lemma": lambda span, _: span.root.lemma_.lower(),
    "same type": lambda span, _: span.label_,
    "same type and not Generic": lambda span, index: index if span._.realis == "Generic" else span.label_,
}


def main(
    data: Path,
    model: Path | None = None,
    base: str = "en_core_web_sm",
    parse: bool = True,
    cache: Path | None = None,
    output: Path | None = None,
) -> None:
    """Without --model, score the bundled linker. With --no-parse, only the rules see the base pipeline's parse."""
    nlp = spacy.load(model) if model else spacy.blank("en")
    linker = nlp.get_pipe("event_hopper") if model else nlp.add_pipe("event_hopper")
    documents = list(spacy_docs.read(data, Reading()))
    parsed = load_base(base, ("ner", "senter")).parse([document.text for document in documents], cache)
    inputs = parsed if parse else [nlp.make_doc(document.text) for document in documents]
    sources = {"gold": [[n._replace(hopper=None) for n in document.nuggets] for document in documents]}
    if nlp.has_pipe("event_nugget"):
        sources["predicted"] = [read_nuggets(nlp.get_pipe("event_nugget")(doc.copy())) for doc in inputs]

    scores = {}
    for source, nuggets in sources.items():
        scores[f"{source}: event_hopper"] = _score(documents, [linker(doc) for doc in _annotate(inputs, nuggets)])
        docs = _annotate(parsed, nuggets)
        for name, rule in RULES.items():
            for doc in docs:
                write_hoppers(doc, [rule(span, index) for index, span in enumerate(nugget_spans(doc))])
            scores[f"{source}: {name}"] = _score(documents, docs)
    print(f"{'nuggets: linker':<38}", *(f"{metric:>8}" for metric in scores["gold: event_hopper"]))
    for name, row in scores.items():
        print(f"{name:<38}", *(f"{value:8.1f}" for value in row.values()))
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        srsly.write_json(output, scores)


def _annotate(docs: Sequence[Doc], nuggets: Sequence[Sequence[Nugget]]) -> list[Doc]:
    copies = [doc.copy() for doc in docs]
    for doc, group in zip(copies, nuggets, strict=True):
        write_nuggets(doc, group)
    return copies


def _score(gold: Sequence[Document], docs: Sequence[Doc]) -> dict[str, float]:
    metrics = score_hoppers((document.nuggets, read_nuggets(doc)) for document, doc in zip(gold, docs, strict=True))
    return {name: 100 * metric.f1 for name, metric in metrics.items()} | {"average": 100 * average_f1(metrics)}


if __name__ == "__main__":
    run(main)
