"""Check that documents carry what a model was trained with. Running on without it costs 20 points, silently."""

from collections.abc import Iterable, Sequence

from spacy.language import Language
from spacy.tokens import Doc

PROVIDERS = {
    "TAG": "a 'tagger'",
    "DEP": "a 'parser'",
    "POS": "an 'attribute_ruler' (or a 'morphologizer')",
    "LEMMA": "a 'lemmatizer'",
    "ENT_IOB": "an 'ner'",
}


def missing_components(nlp: Language, doc: Doc, annotations: Sequence[str]) -> list[str]:
    missing = [PROVIDERS[name] for name in annotations if not doc.has_annotation(name)]
    # Without the 'tok2vec' that they listen to, the tagger and parser give garbage and no error.
    if annotations and not missing and len(doc) and not doc.tensor.size and _has_deaf_listener(nlp):
        missing.append("the 'tok2vec' that the tagger and parser listen to")
    return missing


def require_annotations(nlp: Language, name: str, docs: Iterable[Doc], annotations: Sequence[str]) -> None:
    for doc in docs:
        if missing := missing_components(nlp, doc, annotations):
            raise ValueError(
                f"The component {name!r} needs {' and '.join(missing)} before it in the pipeline, because its model "
                "reads their annotations. Add or enable them, or train a model with the config for blank pipelines."
            )


def annotate_upstream(nlp: Language, name: str, doc: Doc, annotations: Sequence[str], skip: type | None = None) -> Doc:
    """If the reader left annotations out, run the components before `name` on a copy, except those of class `skip`."""
    if missing_components(nlp, doc, annotations):
        doc = doc.copy()
        # Frozen components are disabled during initialization, so they are not in `nlp.pipeline`.
        for _, component in nlp.components[: nlp.component_names.index(name)]:
            doc = doc if skip and isinstance(component, skip) else component(doc)
    return doc


def _has_deaf_listener(nlp: Language) -> bool:
    pipes = dict(nlp.pipeline)
    heard = {name for pipe in pipes.values() for name in getattr(pipe, "listening_components", ())}
    return any(
        node.name == "tok2vec-listener"
        for name, pipe in pipes.items()
        if name not in heard and hasattr(pipe, "model") and nlp.get_pipe_meta(name).factory in ("tagger", "parser")
        for node in pipe.model.walk()
    )
