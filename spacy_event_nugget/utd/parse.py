"""A parsed document as plain lists, which Python reads much faster than Token attributes."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy
from spacy.tokens import Doc

from ..records import Nugget

# Arc labels of spaCy's English and Chinese pipelines, and of Universal Dependencies.
SUBJECTS = frozenset(["nsubj", "csubj", "nsubj:xsubj"])
OBJECTS = frozenset(["dobj", "obj", "nsubjpass", "nsubj:pass"])
OWNERS = frozenset(["poss", "nmod:poss", "nmod:assmod", "obl:agent"])
MODIFIERS = frozenset(["compound", "compound:nn", "nmod"])
CLAUSES = frozenset(["acl", "relcl", "acl:relcl", "amod"])
SHARING_A_SUBJECT = frozenset(["conj", "xcomp", "advcl"])
MAX_CLIMB = 4


def has_lemmas(lang: str | None) -> bool:
    """Chinese has none, and its triggers often lie inside a segmented word, so it is matched by character."""
    return lang != "zh"


class Mention(NamedTuple):
    """A trigger, or a candidate for one."""

    start: int  # characters
    end: int
    key: str  # its lemmas, or in Chinese its characters
    first: int  # the tokens that it touches
    last: int
    head: int


class Parse:
    def __init__(self, doc: Doc) -> None:
        self._doc = doc
        self.by_character = not has_lemmas(doc.lang_)
        self.words = self._strings("LOWER")
        self.lemmas = self.words if self.by_character else [lemma.lower() for lemma in self._strings("LEMMA")]
        self.pos, self.tags, self.deps = self._strings("POS"), self._strings("TAG"), self._strings("DEP")
        starts, lengths, heads, opens = doc.to_array(["IDX", "LENGTH", "HEAD", "SENT_START"]).view(numpy.int64).T
        self.starts: list[int] = starts.tolist()
        self.ends: list[int] = (starts + lengths).tolist()
        self.heads: list[int] = (heads + numpy.arange(len(doc))).tolist()
        self.sentences: list[int] = list(accumulate((opens == 1).tolist(), initial=0))[1:]

    def _strings(self, attribute: str) -> list[str]:
        ids = self._doc.to_array(attribute).tolist()
        strings = {key: self._doc.vocab.strings[key] for key in set(ids)}
        return [strings[key] for key in ids]

    @cached_property
    def text(self) -> str:
        return self._doc.text

    @cached_property
    def atoms(self) -> tuple[list[str], list[int], list[int]]:
        """What keys are made of, with start and end offsets. White space is left out."""
        if self.by_character:
            places = [place for place, character in enumerate(self.text) if not character.isspace()]
            return [self.text[place].lower() for place in places], places, [place + 1 for place in places]
        kept = [token for token, word in enumerate(self.words) if not word.isspace()]
        return [f"{self.lemmas[t]} " for t in kept], [self.starts[t] for t in kept], [self.ends[t] for t in kept]

    def atoms_within(self, start: int, end: int) -> range:
        _, starts, ends = self.atoms
        return range(bisect_right(ends, start), bisect_left(starts, end))

    def mention(self, start: int, end: int) -> Mention:
        key = "".join(map(self.atoms[0].__getitem__, self.atoms_within(start, end))).rstrip()
        first = min(bisect_right(self.ends, start), len(self.ends) - 1)
        last = max(bisect_left(self.starts, end) - 1, first)
        return Mention(start, end, key, first, last, first if first == last else self._head(first, last))

    def single_words(self) -> Iterator[Mention]:
        for token, word in enumerate(self.words):
            if not word.isspace():
                yield Mention(self.starts[token], self.ends[token], self.lemmas[token], token, token, token)

    def _head(self, first: int, last: int) -> int:
        """A word that hangs on none of the others; a verb or noun if there is a choice, and then the last."""
        inside = range(first, last + 1)
        tops = [token for token in inside if self.heads[token] == token or self.heads[token] not in inside]
        return max(tops or inside, key=lambda token: (self.pos[token] in ("VERB", "NOUN"), token))

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.heads]
        for token, head in enumerate(self.heads):
            if head != token:
                children[head].append(token)
        return children

    @cached_property
    def _sentence_words(self) -> dict[int, frozenset[str]]:
        words: dict[int, set[str]] = {}
        for sentence, word in zip(self.sentences, self.words, strict=True):
            words.setdefault(sentence, set()).add(word)
        return {sentence: frozenset(found) for sentence, found in words.items()}

    def unigrams(self, token: int) -> frozenset[str]:
        """The words of the token's sentence."""
        return self._sentence_words[self.sentences[token]]

    def subject(self, token: int) -> int | None:
        """The doer: a verb's subject, which may be shared with its governor, a by-phrase, or a noun's owner."""
        for _ in range(MAX_CLIMB):
            found = self._child(token, SUBJECTS) + self._after(token, "by") + self._child(token, OWNERS)
            if found:
                return found[0]
            if self.deps[token] not in SHARING_A_SUBJECT:
                break
            token = self.heads[token]
        return None

    def object(self, token: int) -> int | None:
        """What is acted on: an object, a passive subject, an of-phrase, a modifying noun or the noun modified."""
        found = self._child(token, OBJECTS) + self._after(token, "of") + self._child(token, MODIFIERS)[::-1]
        if not found and self.deps[token] in CLAUSES:
            return self.heads[token]
        return found[0] if found else None

    def _child(self, token: int, labels: Collection[str]) -> list[int]:
        return [child for child in self.children[token] if self.deps[child] in labels]

    def _after(self, token: int, preposition: str) -> list[int]:
        links = [child for child in self.children[token] if self.words[child] == preposition]
        return [noun for link in links for noun in self._child(link, ("pobj",))]

    @cached_property
    def entity_types(self) -> list[str]:
        return self._strings("ENT_TYPE")

    @cached_property
    def _entity_heads(self) -> list[int]:
        return [self._head(entity.start, entity.end - 1) for entity in self._doc.ents]

    @cached_property
    def entity_by_syntax(self) -> dict[int, int]:
        """For each token, the head of the entity that is fewest arcs away, if its sentence has one."""
        found = {head: head for head in self._entity_heads}
        queue = deque(found)
        while queue:
            token = queue.popleft()
            for neighbour in (self.heads[token], *self.children[token]):
                if neighbour not in found:
                    found[neighbour] = found[token]
                    queue.append(neighbour)
        return found

    def entity_by_text(self, token: int) -> int | None:
        """The head of the entity that is fewest tokens away in the sentence."""
        place = bisect_left(self._entity_heads, token)
        around = self._entity_heads[max(place - 1, 0) : place + 1]
        around = [head for head in around if self.sentences[head] == self.sentences[token]]
        return min(around, key=lambda head: abs(head - token), default=None)


# A training document with its gold nuggets.
Annotated = tuple[Parse, Sequence[Nugget]]
