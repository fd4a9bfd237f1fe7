"""Read WordNet and Cilin into tables from a word to its senses.

The table is saved with the component, so a trained pipeline needs neither the files nor NLTK.
"""

import re
import warnings
from collections.abc import Collection
from io import StringIO
from pathlib import Path
from typing import Any

from ..errors import InputError, shown
from ..formats.reading import read_lines, require_utf8
from .extra import import_extra

Senses = dict[str, list[str]]

WORDNET_POS = {"NOUN": "n", "VERB": "v"}
SYSTEM_WORDNET = Path("/usr/share/wordnet")
MAX_SENSES = 2
LEXICOGRAPHER_FILES = 45
CILIN_LINE = re.compile(r"([A-Z][a-z]\d\d(?:[A-Z]\d\d|\d\d)?)[=#@]?[\s,;]+(.+)", re.IGNORECASE)


def wordnet_entry(lemma: str, pos: str) -> str:
    """The name of a word in the table. Only nouns and verbs are looked up."""
    return f"{lemma}/{WORDNET_POS.get(pos, '')}"


def read_wordnet(folder: Path | None, triggers: Collection[str], others: Collection[str]) -> Senses:
    """The synsets and hypernyms of the training words, and of all words that share one with a trigger.

    `triggers` and `others` hold entries. No word outside the table can be nearest to a trigger.
    """
    wordnet = _open_wordnet(folder)

    def synsets(entry: str) -> set[Any]:
        lemma, pos = entry.rsplit("/", 1)
        own = wordnet.synsets(lemma, pos)[:MAX_SENSES] if pos else []
        return {*own, *(hypernym for synset in own for hypernym in synset.hypernyms())}

    wanted = set().union(*map(synsets, triggers))
    family = wanted.union(*(synset.hyponyms() for synset in wanted))
    relatives = {f"{name.lower()}/{s.pos()}" for s in family for name in s.lemma_names() if "_" not in name}
    senses = {entry: synsets(entry) for entry in sorted(relatives.union(triggers, others))}
    return {entry: sorted(s.name() for s in found) for entry, found in senses.items() if found}


def _open_wordnet(folder: Path | None) -> Any:
    nltk = import_extra("nltk", "The 'wordnet' model")
    root = _find_wordnet(nltk) if folder is None else Path(folder).resolve()
    if isinstance(root, Path):
        if not (root / "data.noun").is_file():
            raise InputError(root, "this is not WordNet's database folder, which holds data.noun and index.noun.")
        root = str(root)
        # NLTK reads only the folders on its data path.
        if root not in nltk.data.path:
            nltk.data.path.append(root)

    class Reader(nltk.corpus.reader.WordNetCorpusReader):  # type: ignore[name-defined]
        """Does without two files that Debian's WordNet lacks and that synsets and hypernyms do not depend on."""

        def open(self, file: str) -> Any:
            if file == "lexnames":
                return StringIO("".join(f"{number} unnamed 0\n" for number in range(LEXICOGRAPHER_FILES)))
            return super().open(file)

        def map_wn(self, version: str = "wordnet") -> None:
            return None

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return Reader(root, None)


def _find_wordnet(nltk: Any) -> Any:
    for name in ("corpora/wordnet/", "corpora/wordnet.zip/wordnet/"):
        try:
            return nltk.data.find(name)
        except LookupError:
            continue
    if SYSTEM_WORDNET.is_dir():
        return SYSTEM_WORDNET
    raise InputError(
        "WordNet",
        "its data is not installed. Run `python -m nltk.downloader wordnet` or `apt install wordnet-base`, "
        "or name its database folder with --paths.wordnet.",
    )


def read_cilin(path: Path) -> Senses:
    """The entry numbers of each word, from lines such as `Aa01A01= 人 士 人物`."""
    senses: Senses = {}
    for place, line in read_lines(Path(path)):
        if (match := CILIN_LINE.fullmatch(require_utf8(line, place).strip())) is None:
            raise InputError(place, f"expected an entry number such as Aa01A01= and its words, not {shown(line)}.")
        for word in re.findall(r"[^\s,;]+", match[2].lower()):
            senses.setdefault(word, []).append(match[1].upper())
    if not senses:
        raise InputError(path, "it holds no entries.")
    return senses
