"""Read and batch training data."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

from spacy.language import Language
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.training.corpus import FILE_TYPE, walk_corpus
from spacy.util import registry

from .base_pipeline import UNUSED_COMPONENTS, load_base


@registry.readers("event_nugget.Corpus.v1")
def make_corpus(
    path: Path | None,
    base: str | None,
    exclude: Sequence[str] = UNUSED_COMPONENTS,
    cache: Path | None = None,
    repeats: Mapping[str, int] | None = None,
) -> Callable[[Language], Iterable[Example]]:
    """Examples from a .spacy file or folder, with the text tokenized and parsed once by the `base` pipeline.

    `repeats` says, by file name without the suffix, how often an epoch shows a file's examples.
    """
    if path is None:
        raise ValueError("No data was named. Pass --paths.train TRAIN.spacy --paths.dev DEV.spacy.")
    examples: list[Example] = []

    def read(nlp: Language) -> list[Example]:
        if not examples:
            for file, times in _list_files(Path(path), repeats or {}).items():
                examples.extend(times * list(_read_examples(nlp, file, base, tuple(exclude), cache and Path(cache))))
        if not examples:
            raise ValueError(f"{path} holds no documents.")
        return list(examples)

    return read


def _list_files(path: Path, repeats: Mapping[str, int]) -> dict[Path, int]:
    if not path.exists() or not (path.is_dir() or path.suffix == FILE_TYPE):
        raise ValueError(f"{path} is not a {FILE_TYPE} file or a folder. `event-nugget convert` makes such files.")
    files = walk_corpus(path, FILE_TYPE)
    if absent := sorted(set(repeats) - {file.stem for file in files}):
        raise ValueError(f"`repeats` names {absent}, but {path} has no such {FILE_TYPE} files.")
    return {file: repeats.get(file.stem, 1) for file in files}


def _read_examples(
    nlp: Language, file: Path, base: str | None, exclude: tuple[str, ...], cache: Path | None
) -> Iterable[Example]:
    gold = list(DocBin().from_disk(file).get_docs(nlp.vocab))
    texts = [doc.text for doc in gold]
    if base is None:
        return map(Example, map(nlp.make_doc, texts), gold)
    pipeline = load_base(base, exclude)
    if pipeline.nlp.lang != nlp.lang:
        raise ValueError(f"The base pipeline {base!r} is for {pipeline.nlp.lang!r}, but nlp.lang is {nlp.lang!r}.")
    return map(Example, pipeline.parse(texts, cache), gold)


@registry.batchers("event_nugget.batch_by_share.v1")
def make_share_batcher(steps_per_epoch: int) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches grow with the data, so that one step count and one schedule suit a corpus of any size."""
    return partial(_batch_by_share, steps_per_epoch)


def _batch_by_share(steps: int, stream: Iterable[Example]) -> Iterator[list[Example]]:
    examples = list(stream)
    for start, end in pairwise(len(examples) * step // steps for step in range(steps + 1)):
        if start < end:
            yield examples[start:end]
