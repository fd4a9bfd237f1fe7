"""Documents as spaCy Docs, and `.spacy` files. The id and other keys travel in `doc.user_data`."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.util import get_lang_class
from spacy.vocab import Vocab

from ..errors import InputError, shown
from ..records import Document
from ..storage import SPANS_KEY, has_nuggets, read_nuggets, write_nuggets
from .output import Writing, name_of
from .reading import Reading, read_bytes


def to_doc(document: Document, nlp: Language) -> Doc:
    """Tokenize the text and store the nuggets. A token that a trigger covers in part is split."""
    doc = nlp.tokenizer(document.text)
    if doc.text != document.text:
        raise InputError(f"document {document.id}", f'the "{nlp.lang}" tokenizer changes the text, and so its offsets.')
    write_nuggets(doc, document.nuggets)
    if document.id is not None:
        doc.user_data["id"] = document.id
    if document.extra:
        # As a string, because a .spacy file would give lists back as tuples.
        doc.user_data["extra_json"] = json.dumps(document.extra)
    return doc


def from_doc(doc: Doc) -> Document:
    name = doc.user_data.get("id")
    extra = json.loads(doc.user_data.get("extra_json", "{}"))
    return Document(None if name is None else str(name), doc.text, read_nuggets(doc), extra)


def language_class(lang: str) -> type[Language]:
    try:
        return get_lang_class(lang)
    except ImportError:
        raise InputError("--lang", f"spaCy has no language {shown(lang)}. Give a code such as en or zh.") from None


def blank_pipeline(lang: str) -> Language:
    try:
        return language_class(lang).from_config()
    except ImportError as error:
        raise InputError("--lang", f"the tokenizer for {shown(lang)} needs another package. {error}") from None


def read(path: Path, reading: Reading) -> Iterator[Document]:
    for file in reading.find_files(path, ".spacy"):
        data = read_bytes(file)
        try:
            doc_bin = DocBin().from_bytes(data)
        except (ValueError, KeyError, TypeError):
            raise InputError(file, "this is not a .spacy file, or it is cut short.") from None
        for number, doc in enumerate(doc_bin.get_docs(Vocab()), 1):
            place = f"{file}, document {number}"
            if not has_nuggets(doc) and doc.spans:
                raise InputError(place, f'its spans are under {shown(list(doc.spans))}, not under "{SPANS_KEY}".')
            if not has_nuggets(doc):
                reading.report.notes.add(f'document with no "{SPANS_KEY}" spans, read as having no events', place)
            document = from_doc(doc)
            if not all(nugget.type for nugget in document.nuggets):
                raise InputError(place, "a nugget has no label.")
            reading.report.nuggets += len(document.nuggets)
            yield document


def write(documents: Iterable[Document], path: Path, writing: Writing) -> None:
    """The format is one compressed block, so the tokens are kept until the end."""
    nlp = blank_pipeline(writing.lang)
    doc_bin = DocBin(attrs=["ORTH", "NORM"], store_user_data=True)
    for position, document in enumerate(documents, 1):
        gaps = sum(bool(nugget.pieces) for nugget in document.nuggets)
        writing.report.notes.add("discontinuous trigger widened to one span", name_of(document, position), gaps)
        doc_bin.add(to_doc(document, nlp))
    path.write_bytes(doc_bin.to_bytes())
