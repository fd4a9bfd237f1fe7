"""Describe each nugget by its trigger, its participants and the words around it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy
from spacy.symbols import ADJ, NOUN, PRON, PROPN, VERB
from spacy.tokens import Doc

from ..records import Nugget
from .hopper_tokens import ARCS, NONE, WORDS, Array, TokenTable, changes, first_of
from .vectors import WordVectors, dequantise

TRIGGER_WORDS = 6
WINDOW = 6
STEM_LENGTH = 4
BAG_BITS = 256
CONTEXT_WIDTH = 48  # vectors are ordered by principal direction, and the first ones will do for context
NEIGHBOUR_WIDTH = 16
POS_TAGS = numpy.array([VERB, NOUN, PROPN, ADJ, PRON], numpy.uint64)


class Mentions(NamedTuple):
    """A row for each nugget of a batch, in order."""

    doc: Array
    place: Array  # equal for the nuggets on one span
    token: Array  # the trigger's head, counted through the batch
    sentence: Array
    stem: Array
    keys: Array  # (nuggets, roles): the word in each role, the trigger first; 0 for none
    ties: Array  # (nuggets, roles): the token in each role
    bags: dict[str, Array]  # sets of words, as BAG_BITS bits each
    trigger: Array  # (nuggets, 3, width): unit vectors of the head word, of its lemma and of the whole trigger
    context: Array  # (nuggets, kinds, width): unit vectors
    words: Array  # the vectors of the trigger, its neighbours and its subject
    flags: Array
    anaphoric: Array  # whether its subject is a pronoun


def describe_mentions(
    docs: Sequence[Doc], nuggets: Sequence[Sequence[Nugget]], vectors: WordVectors, annotations: Sequence[str]
) -> Mentions:
    """`nuggets` holds each document's, in document order. Their labels are not read."""
    tokens = TokenTable(docs, annotations)
    doc = numpy.repeat(numpy.arange(len(docs)), [len(group) for group in nuggets])
    offsets = numpy.array([nugget[:2] for group in nuggets for nugget in group]).reshape(-1, 2)
    token_places = (tokens.doc << 32) + tokens.offset
    first = token_places.searchsorted((doc << 32) + offsets[:, 0], "right") - 1
    last = numpy.maximum(token_places.searchsorted((doc << 32) + offsets[:, 1]) - 1, first)
    inside = numpy.minimum(first[:, None] + numpy.arange(TRIGGER_WORDS), last[:, None])
    head = _head(tokens, inside)
    before, after = tokens.window(first, -WINDOW, -1), tokens.window(last, 1, WINDOW)

    roles = _surface_roles(tokens, first, last, before, after)
    if tokens.parsed:
        roles |= _parsed_roles(tokens, head)
    ties = numpy.array([head, *roles.values()]).T
    near = numpy.hstack([before, after])
    bags = _bags(tokens, head, inside, near, roles)

    trigger, context, words = _embed(tokens, vectors, head, inside, near, roles)
    flags = [
        *_flags(tokens, head, last - first, ties, before, after),
        _one_hot(tokens.word_class[roles["subject"]], len(WORDS)),
        _one_hot(tokens.word_class[roles["determiner"]], len(WORDS)),
    ]
    new_span = changes(doc) | changes(offsets[:, 0]) | changes(offsets[:, 1])
    return Mentions(
        doc=doc,
        place=new_span.cumsum(),
        token=head,
        sentence=tokens.sentence[head],
        stem=_stems(docs, doc, tokens.key[head]),
        keys=numpy.where(tokens.is_content[ties] | (ties == head[:, None]), tokens.key[ties], 0),
        ties=ties,
        bags=bags,
        trigger=trigger,
        context=context,
        words=words,
        flags=numpy.concatenate(flags, axis=1, dtype=numpy.float32),
        anaphoric=tokens.is_pronoun[roles["subject"]],
    )


def _head(tokens: TokenTable, inside: Array) -> Array:
    """The trigger's first content word; with a parse, its first that hangs on a word outside it, if any."""
    merit = tokens.is_content[inside].astype(numpy.int8)
    if tokens.parsed:
        heads = tokens.head[inside]
        merit = 2 * merit + ((heads < inside[:, :1]) | (heads > inside[:, -1:]) | (heads == inside))
    return inside[numpy.arange(len(inside)), merit.argmax(axis=1)]


def _embed(
    tokens: TokenTable, vectors: WordVectors, head: Array, inside: Array, near: Array, roles: dict[str, Array]
) -> tuple[Array, Array, Array]:
    """The `trigger`, `context` and `words` of `Mentions`. Each token's row is looked up once."""
    wanted = numpy.zeros(len(tokens.index), bool)
    for group in (inside, near, roles["subject"], roles["object"]):
        wanted[group] = True
    rows = numpy.zeros(len(wanted), numpy.intp)
    rows[wanted] = vectors.rows(tokens.lower[wanted])
    table = vectors.table
    lemmas = vectors.rows(tokens.key[head])

    trigger = dequantise(table[numpy.array([rows[head], numpy.where(lemmas > 0, lemmas, rows[head]), rows[head]]).T])
    longer = inside[:, 1] > inside[:, 0]
    distinct = inside[longer] == inside[longer, :1] + numpy.arange(TRIGGER_WORDS)
    trigger[longer, 2] = dequantise(table[rows[inside[longer]] * distinct]).sum(axis=1)

    context = dequantise(table[rows[numpy.array([head, roles["subject"], roles["object"]]).T], :CONTEXT_WIDTH])
    context[:, 0] = dequantise(table[rows[near] * tokens.is_content[near], :CONTEXT_WIDTH].sum(axis=1, dtype="int16"))

    neighbours = numpy.array([near[:, WINDOW - 1], near[:, WINDOW], roles["subject"]]).T
    around = dequantise(table[rows[neighbours], :NEIGHBOUR_WIDTH]).reshape(len(head), -1)
    return _unit(trigger), _unit(context), numpy.concatenate([trigger[:, 0], around], axis=1)


def _surface_roles(tokens: TokenTable, first: Array, last: Array, before: Array, after: Array) -> dict[str, Array]:
    """Participants guessed from word order."""
    sentence = tokens.sentence
    left = tokens.previous(tokens.is_content | tokens.is_pronoun, first, sentence)
    right = tokens.next(tokens.is_content, last, sentence)
    # In `"...," said Ms Lee`, the subject follows.
    inverted = WORDS.among(tokens.word_class[before[:, -1]], "quote comma")
    determiner = tokens.previous(WORDS.among(tokens.word_class, "definite indefinite other"), first, sentence)
    return {
        "subject": numpy.where(inverted, right, left),
        "object": right,
        "determiner": numpy.where(first - determiner <= 3, determiner, NONE),
        "left": left,
        "right": right,
        "name before": tokens.previous(tokens.is_name, first, sentence),
        "name after": tokens.next(tokens.is_name, last, sentence),
    }


def _parsed_roles(tokens: TokenTable, head: Array) -> dict[str, Array]:
    noun, subjects = tokens.child("noun"), tokens.child("subject")
    passives = tokens.child("passive")

    def subject_of(verb: Array) -> Array:
        own = first_of(subjects[verb], passives[verb])
        modified = numpy.where(ARCS.among(tokens.arc[verb], "clause"), tokens.head[verb], NONE)
        return first_of(numpy.where(WORDS.among(tokens.word_class[own], "relative"), NONE, own), modified)

    governor = numpy.where(tokens.head[head] == head, NONE, tokens.head[head])
    governor = numpy.where(ARCS.among(tokens.arc[governor], "preposition agent"), tokens.head[governor], governor)
    shares_subject = ARCS.among(tokens.arc[head], "conjunct control object")
    oblique = first_of(noun[tokens.child("preposition")[head]], tokens.child("oblique")[head])
    subject = first_of(
        noun[tokens.child("agent")[head]],
        subject_of(head),
        tokens.child("owner")[head],
        subject_of(governor * shares_subject),
        oblique * ARCS.among(tokens.arc[head], "preposition"),  # "according to"
    )
    modifier = tokens.child("modifier")[head]
    return {
        "subject": subject,
        "object": first_of(tokens.child("object")[head], passives[head], oblique, modifier),
        "determiner": tokens.child("determiner")[head],
        "oblique": oblique,
        "modifier": modifier,
        "governor": governor,
    }


def _bags(tokens: TokenTable, head: Array, inside: Array, near: Array, roles: dict[str, Array]) -> dict[str, Array]:
    bit = (tokens.key % BAG_BITS).astype(numpy.intp)

    def fill(size: int, owners: Array, members: Array) -> Array:
        bits = numpy.zeros((size, BAG_BITS), bool)
        bits[owners, bit[members]] = True
        return numpy.packbits(bits).view(numpy.uint64).reshape(size, -1)

    def of_sentence(wanted: Array) -> Array:
        members = wanted.nonzero()[0]
        return fill(tokens.sentence[-1] + 1, tokens.sentence[members], members)[tokens.sentence[head]]

    def of_words(words: Array, wanted: Array) -> Array:
        owners, columns = wanted[words].nonzero()
        return fill(len(words), owners, words[owners, columns])

    def of_phrase(noun: Array) -> Array:
        """The noun with its modifiers and appositions; with no parse, with the names next to it."""
        words = tokens.window(noun, -5, 5) if tokens.parsed else tokens.window(noun, -2, 2)
        belongs = words == noun[:, None]
        if tokens.parsed:
            above = tokens.head[words]
            attached = (above == noun[:, None]) | (tokens.head[above] == noun[:, None])
            belongs |= attached | (words == (tokens.head[noun] * ARCS.among(tokens.arc[noun], "apposition"))[:, None])
        else:
            belongs |= tokens.is_name[words]
        return of_words(words * belongs, tokens.is_content)

    # A pronoun most often stands for the last subject, or the last name, before it.
    subject = roles["subject"]
    nameable = tokens.is_content & ARCS.among(tokens.arc, "subject passive") if tokens.parsed else tokens.is_name
    referent = numpy.where(tokens.is_pronoun[subject], tokens.previous(nameable, subject, tokens.doc), subject)
    return {
        "trigger": of_words(inside, tokens.is_content),
        "subject": of_phrase(subject),
        "referent": of_phrase(referent),
        "object": of_phrase(roles["object"]),
        "near words": of_words(near, tokens.is_content),
        "near names": of_words(near, tokens.is_name),
        "near numbers": of_words(near, tokens.is_number | tokens.is_date),
        "words": of_sentence(tokens.is_content),
        "names": of_sentence(tokens.is_name),
        "numbers": of_sentence(tokens.is_number),
        "dates": of_sentence(tokens.is_date),
    }


def _flags(tokens: TokenTable, head: Array, extent: Array, ties: Array, before: Array, after: Array) -> list[Array]:
    doc_start = tokens.doc_starts[tokens.doc[head]]
    sentence_number = tokens.sentence[head] - tokens.sentence[doc_start]
    is_quote = WORDS.among(tokens.word_class, "quote")
    is_other = WORDS.among(tokens.word_class, "other")
    columns = [
        sentence_number == 0,
        sentence_number == 1,
        numpy.log1p(numpy.minimum(sentence_number, 15)) / 2,
        extent > 0,
        tokens.is_name[head],
        tokens.previous(is_quote, head, tokens.sentence) > NONE,
        tokens.next(is_quote, head, tokens.sentence) > NONE,
        is_other[before].any(axis=1),
        is_other[after].any(axis=1),
        tokens.is_pronoun[before].any(axis=1),
    ]
    return [
        numpy.array(columns).T,
        ties[:, 1:] > NONE,
        tokens.is_name[ties[:, 1:3]],
        tokens.is_number[ties[:, 1:3]],
        _one_hot(tokens.arc[head], len(ARCS)),
        tokens.pos[head, None] == POS_TAGS,
    ]


def _stems(docs: Sequence[Doc], doc: Array, keys: Array) -> Array:
    """Numbers that are equal for words that begin alike, such as "arrested" and "arrests"."""
    unique, example, inverse = numpy.unique(keys, return_index=True, return_inverse=True)
    words = (docs[d].vocab.strings[key] for key, d in zip(unique.tolist(), doc[example].tolist(), strict=True))
    numbers: dict[str, int] = {}
    return numpy.array([numbers.setdefault(word[:STEM_LENGTH].lower(), len(numbers)) for word in words])[inverse]


def _one_hot(numbers: Array, size: int) -> Array:
    return numbers[:, None] == numpy.arange(1, size)


def _unit(vectors: Array) -> Array:
    return vectors / numpy.sqrt(numpy.einsum("...i,...i", vectors, vectors) + 1e-8)[..., None]
