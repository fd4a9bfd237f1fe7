"""Turn training documents into the instances that the nearest-neighbour models search."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..records import Nugget
from ..scoring.matching import find_overlaps
from .parse import Annotated, Mention, Parse
from .phrases import PhraseFinder
from .thesauri import Senses, read_cilin, read_wordnet, wordnet_entry
from .views import VIEWS, Features, lexical_model


@dataclass
class Instances:
    """Instances are grouped by key. Feature sets repeat, so each is stored once and named by its number."""

    models: list[str]
    types: list[str]
    senses: Senses
    feature_sets: list[list[str]] = field(default_factory=list)
    # For each instance of a key, its feature set in each model.
    features: dict[str, list[list[int]]] = field(default_factory=dict)
    # For each instance of a key that overlaps a trigger: the instance, the type, and the overlap from 0 to 1.
    labels: dict[str, list[tuple[int, int, float]]] = field(default_factory=dict)
    # For each training word, by part of speech, its feature set in the lexical model.
    words: dict[str, dict[str, int]] = field(default_factory=dict)


def collect_instances(
    data: Sequence[Annotated], models: list[str], wordnet: Path | None, cilin: Path | None
) -> Instances:
    """A word that is never a trigger can only answer "none", so its contexts are not kept."""
    finder = PhraseFinder(parse.mention(n.start, n.end).key for parse, nuggets in data for n in nuggets)
    found = [(parse, list(finder.find(parse))) for parse, _ in data]
    senses = {} if cilin is None else read_cilin(cilin)
    if "wordnet" in models:
        senses |= _wordnet_senses(wordnet, found)
    instances = Instances(models, sorted({nugget.type for _, nuggets in data for nugget in nuggets}), senses)
    numbers: dict[Features, int] = {}

    def describe(model: str, parse: Parse, mention: Mention) -> int:
        return numbers.setdefault(VIEWS[model].describe(parse, mention, senses), len(numbers))

    for (parse, mentions), (_, nuggets) in zip(found, data, strict=True):
        rows = []
        for mention in mentions:
            same_key = instances.features.setdefault(mention.key, [])
            rows.append(len(same_key))
            same_key.append([describe(model, parse, mention) for model in models])
        # Calling "attack" in the trigger "phishing attack" a non-event would cost 4 points of type F1 on CASIE.
        for match in find_overlaps(nuggets, [Nugget(mention.start, mention.end, "") for mention in mentions]):
            label = (rows[match.system], instances.types.index(nuggets[match.gold].type), match.overlap)
            instances.labels.setdefault(mentions[match.system].key, []).append(label)
        if lexical := lexical_model(models):
            for word in parse.single_words():
                uses = instances.words.setdefault(word.key, {})
                if parse.pos[word.head] not in uses:
                    uses[parse.pos[word.head]] = describe(lexical, parse, word)
    instances.feature_sets = [sorted(features) for features in numbers]
    return instances


def _wordnet_senses(folder: Path | None, found: Sequence[tuple[Parse, list[Mention]]]) -> Senses:
    triggers = {wordnet_entry(parse.lemmas[m.head], parse.pos[m.head]) for parse, mentions in found for m in mentions}
    others = {wordnet_entry(*word) for parse, _ in found for word in zip(parse.lemmas, parse.pos, strict=True)}
    return read_wordnet(folder, triggers, others)
