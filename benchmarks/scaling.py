"""A million-character document on a blank pipeline, and two processes against one on a parsed one.

python -m benchmarks.scaling
"""

import time
from functools import partial

import spacy
from spacy.tokens import DocBin

from .measuring import count_words, drain, load, peak_megabytes, raw_text_seconds, seconds
from .train import SPLIT


def main() -> None:
    train, dev = (
        [doc.text for doc in DocBin().from_disk(SPLIT / f"{part}.spacy").get_docs(spacy.blank("en").vocab)]
        for part in ("train", "dev")
    )
    book = "\n\n".join(train)[:1_000_000]
    for name in ("training/casie-blank/model-best", "bundled+blank:en"):
        usual = count_words(articles := book.split("\n\n")) / raw_text_seconds(name, dev, articles)
        whole = count_words([book]) / raw_text_seconds(name, dev, [book])
        print(f"{name}: one document at {whole / usual:.0%} of the usual speed, peak {peak_megabytes():.0f} MB")
    for name, texts in (("training/casie/model-best", train), ("bundled+blank:en", train * 4)):
        nlp = load(name)
        drain(nlp.pipe(dev[:20]))
        one, two = (
            seconds(partial(drain, nlp.pipe(texts, n_process=n, batch_size=16)), time.perf_counter) for n in (1, 2)
        )
        print(f"{name}: n_process=2 gives {one / two:.2f} times the throughput")


if __name__ == "__main__":
    main()
