"""The features of a mention that the realis SVM reads."""

from collections.abc import Iterator

from .parse import Mention, Parse

WINDOW = 3
MAX_ANCESTORS = 3
# Dependents that carry tense, mood, negation or definiteness, in English and Chinese parses.
MARKERS = frozenset(["aux", "auxpass", "aux:pass", "aux:modal", "aux:asp", "neg", "mark", "det", "advmod", "cop"])
# Bounds on the work for one mention, far above what real sentences need.
MAX_CHILDREN = 30
MAX_CONTEXT = 60


def realis_features(parse: Parse, mention: Mention, label: str) -> dict[str, float]:
    features = dict.fromkeys([*_of_mention(parse, mention, label), *_of_syntax(parse, mention.head)], 1.0)
    # There are many of these, and each says little.
    return features | dict.fromkeys(_of_sentence(parse, mention), 0.5)


def _of_mention(parse: Parse, mention: Mention, label: str) -> Iterator[str]:
    tag = parse.tags[mention.head]
    yield from (f"type={label}", f"trigger={mention.key}", f"word={parse.words[mention.head]}")
    yield from (f"tag={tag}", f"type+tag={label} {tag}")
    for token in range(mention.first, mention.last + 1):
        yield from (f"inside={parse.words[token]}", f"inside tag={parse.tags[token]}")
    for step in range(1, WINDOW + 1):
        for side, token in (("before", mention.first - step), ("after", mention.last + step)):
            if 0 <= token < len(parse.words) and parse.sentences[token] == parse.sentences[mention.head]:
                yield from (f"{side}={parse.words[token]}", f"{side} {step} tag={parse.tags[token]}")


def _of_syntax(parse: Parse, head: int) -> Iterator[str]:
    for role, argument in (("subject", parse.subject(head)), ("object", parse.object(head))):
        if argument is not None:
            yield from (f"{role}={parse.lemmas[argument]}", f"{role} tag={parse.tags[argument]}")
            yield from (f"{role} {marker}" for marker in _markers(parse, argument))
    yield from (f"child={parse.deps[child]}" for child in parse.children[head][:MAX_CHILDREN])
    yield from _markers(parse, head)
    yield f"arc+tag={parse.deps[head]} {parse.tags[head]}"
    token = head
    for height in range(1, MAX_ANCESTORS + 1):
        if parse.heads[token] == token:
            break
        yield f"arc {height}={parse.deps[token]}"
        token = parse.heads[token]
        yield from (f"above={parse.lemmas[token]}", f"above {height} tag={parse.tags[token]}")
        yield from (f"above {marker}" for marker in _markers(parse, token))


def _markers(parse: Parse, token: int) -> Iterator[str]:
    for child in parse.children[token][:MAX_CHILDREN]:
        if parse.deps[child] in MARKERS:
            yield f"{parse.deps[child]}={parse.words[child]}"


def _of_sentence(parse: Parse, mention: Mention) -> Iterator[str]:
    for token in range(max(mention.head - MAX_CONTEXT, 0), min(mention.head + MAX_CONTEXT, len(parse.words))):
        if parse.sentences[token] == parse.sentences[mention.head]:
            yield f"sentence={parse.words[token]}"
            if parse.pos[token] in ("VERB", "AUX"):
                yield f"sentence verb={parse.tags[token]}"
