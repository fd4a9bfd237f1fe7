"""What each nearest-neighbour model sees of an instance: a set of features."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from .parse import Mention, Parse
from .thesauri import Senses, wordnet_entry

Features = frozenset[str]

NO_SENSES = frozenset(["none"])


def _roles(tokens: dict[str, int | None], describe: Callable[[int], str]) -> Features:
    # An empty role is a feature too: two verbs without an object are alike.
    return frozenset(f"{role}={'' if token is None else describe(token)}" for role, token in tokens.items())


def _arguments(parse: Parse, mention: Mention) -> dict[str, int | None]:
    return {"subject": parse.subject(mention.head), "object": parse.object(mention.head)}


def _entities(parse: Parse, mention: Mention) -> dict[str, int | None]:
    return {"syntax": parse.entity_by_syntax.get(mention.head), "text": parse.entity_by_text(mention.head)}


def argument_words(parse: Parse, mention: Mention, senses: Senses) -> Features:
    return _roles(_arguments(parse, mention), parse.lemmas.__getitem__)


def argument_types(parse: Parse, mention: Mention, senses: Senses) -> Features:
    """spaCy's entities are names, so the part of speech stands in for the type of "men" or "they"."""
    return _roles(_arguments(parse, mention), lambda token: parse.entity_types[token] or parse.pos[token])


def wordnet(parse: Parse, mention: Mention, senses: Senses) -> Features:
    return frozenset(senses.get(wordnet_entry(parse.lemmas[mention.head], parse.pos[mention.head]), NO_SENSES))


def unigrams(parse: Parse, mention: Mention, senses: Senses) -> Features:
    return parse.unigrams(mention.head)


def entity_words(parse: Parse, mention: Mention, senses: Senses) -> Features:
    return _roles(_entities(parse, mention), parse.lemmas.__getitem__)


def entity_types(parse: Parse, mention: Mention, senses: Senses) -> Features:
    return _roles(_entities(parse, mention), parse.entity_types.__getitem__)


def characters(parse: Parse, mention: Mention, senses: Senses) -> Features:
    """Of the whole words that the mention touches, so that 电 alone differs from 电 in 电话."""
    words = "".join(parse.words[mention.first : mention.last + 1])
    return frozenset([*words, *senses.get(words, ())])


class View(NamedTuple):
    describe: Callable[[Parse, Mention, Senses], Features]
    needs_entities: bool = False


VIEWS = {
    "argument_words": View(argument_words),
    "argument_types": View(argument_types, needs_entities=True),
    "wordnet": View(wordnet),
    "unigrams": View(unigrams),
    "entity_words": View(entity_words, needs_entities=True),
    "characters": View(characters),
    "entity_types": View(entity_types, needs_entities=True),
}


def lexical_model(models: Iterable[str]) -> str | None:
    """The model that describes the word itself, and so can relate an unseen word to the training words."""
    return next((model for model in models if model in ("wordnet", "characters")), None)


def published_models(lang: str | None) -> list[str]:
    """In the paper's order. Other languages get the English ones that need no WordNet."""
    own: dict[str | None, list[str]] = {
        "en": ["wordnet", "unigrams"],
        "zh": ["entity_words", "characters", "entity_types"],
    }
    return ["argument_words", "argument_types", *own.get(lang, ["unigrams"])]
