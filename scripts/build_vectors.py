"""Build the packaged table of English word vectors. Needs en_core_web_lg and wordfreq.

The vectors of en_core_web_md are too pruned for triggers: "died", "arrested" and "shot" share a row.
"""

from itertools import islice

import numpy
import spacy
from wordfreq import iter_wordlist

from spacy_event_nugget.features.vectors import ENGLISH_TABLE, compress_vectors

WORDS = 90_000
WIDTH = 128


def main() -> None:
    vocab = spacy.load("en_core_web_lg").vocab
    # The frequency list has no punctuation and no split-off clitics.
    marks = [*".,;:!?\"'()[]-–—$%&/“”‘’", "'s", "’s", "n't", "n’t", "'ll", "'d", "'re", "'ve", "'m"]
    words = (word for word in [*marks, *iter_wordlist("en", "large")] if vocab.has_vector(word))
    vectors = compress_vectors(vocab, islice(words, WORDS), WIDTH)
    numpy.savez(ENGLISH_TABLE, keys=vectors.keys, table=vectors.table)


if __name__ == "__main__":
    main()
