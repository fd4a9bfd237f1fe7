"""Score a lemma lexicon, and the ceiling that a limit on trigger length sets.

python -m scripts.lexicon_baseline corpus/casie/split1 --max-length 1
"""

import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from spacy_event_nugget.cli.running import run
from spacy_event_nugget.records import Nugget
from spacy_event_nugget.storage import read_nuggets
from spacy_event_nugget.utd import parse as parsing
from spacy_event_nugget.utd.parse import Parse
from spacy_event_nugget.utd.phrases import PhraseFinder, without_overlaps

from .nugget_scores import best_threshold, nugget_f1, read_part
from .tables import report


class Lexicon:
    """Lemma sequences (character sequences in Chinese), with how often each is a trigger of each type."""

    def __init__(self, data: Sequence[parsing.Annotated], limit: int | None) -> None:
        self._types: dict[str, Counter[str]] = {}
        self._realis: dict[str, Counter[str | None]] = {}
        for parse, nuggets in data:
            for nugget in nuggets:
                key = parse.mention(*around_head(parse, nugget, limit)[:2]).key
                self._types.setdefault(key, Counter())[nugget.type] += 1
                self._realis.setdefault(key, Counter())[nugget.realis] += 1
        self._finder = PhraseFinder(self._types)
        self._uses = Counter(mention.key for parse, _ in data for mention in self._finder.find(parse))

    def find(self, parse: Parse, threshold: float) -> list[Nugget]:
        """The longest matches, with each type that has `threshold` of the key's uses, and its commonest realis."""
        types = {
            mention: [
                label for label, n in self._types[mention.key].items() if n >= threshold * self._uses[mention.key]
            ]
            for mention in self._finder.find(parse)
        }
        longest_first = sorted(filter(types.get, types), key=lambda mention: mention.start - mention.end)
        return [
            Nugget(mention.start, mention.end, label, self._realis[mention.key].most_common(1)[0][0])
            for mention in without_overlaps(longest_first)
            for label in types[mention]
        ]


def _windows(parse: Parse, nugget: Nugget, limit: int | None) -> list[Nugget]:
    """The longest parts of a trigger that a system can give."""
    _, starts, ends = parse.atoms
    if not (atoms := parse.atoms_within(nugget.start, nugget.end)):
        return [nugget]
    length = min(limit or len(atoms), len(atoms))
    return [nugget._replace(start=starts[a], end=ends[a + length - 1]) for a in atoms[: len(atoms) - length + 1]]


def around_head(parse: Parse, nugget: Nugget, limit: int | None) -> Nugget:
    head_start = parse.starts[parse.mention(nugget.start, nugget.end).head]
    return next((window for window in _windows(parse, nugget, limit) if window.end > head_start), nugget)


def longest_part(parse: Parse, nugget: Nugget, limit: int | None) -> Nugget:
    """Partial credit counts characters, so no other part earns more."""
    return max(_windows(parse, nugget, limit), key=lambda window: window.end - window.start)


def main(
    corpus: Annotated[Path, typer.Argument(help="a folder with train.spacy, dev.spacy and test.spacy")],
    max_length: Annotated[int | None, typer.Option(min=1, help="in tokens, or in characters for Chinese")] = None,
    base: str = "en_core_web_sm",
    cache: Path | None = None,
    output: Path | None = None,
) -> None:
    """Build the lexicon on train, choose its threshold on dev and score it on test."""
    examples = [read_part(corpus, part, base, cache) for part in ("train", "dev", "test")]
    train, dev, test = ([(Parse(eg.predicted), read_nuggets(eg.reference)) for eg in part] for part in examples)
    lexicon = Lexicon(train, max_length)
    threshold = best_threshold([gold for _, gold in dev], lambda value: [lexicon.find(p, value) for p, _ in dev])

    started = time.process_time()
    found = [lexicon.find(Parse(eg.predicted), threshold) for eg in examples[-1]]
    speed = sum(len(eg.predicted) for eg in examples[-1]) / (time.process_time() - started)
    gold = [nuggets for _, nuggets in test]
    rows = {"lexicon": nugget_f1(gold, found) | {"threshold %": 100 * threshold, "words/s": speed}}
    cuts = {"ceiling": longest_part} | ({"ceiling with head words": around_head} if max_length else {})
    for name, cut in cuts.items():
        rows[name] = nugget_f1(gold, [[cut(parse, n, max_length) for n in nuggets] for parse, nuggets in test])
    report({f"length limit: {max_length or 'none'}": rows}, output)


if __name__ == "__main__":
    run(main)
