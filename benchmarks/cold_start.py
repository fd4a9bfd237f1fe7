"""Print the seconds from spaCy's import to a first result, and the peak megabytes after the benchmark's text."""

import sys
import time

import srsly

from .measuring import SENTENCE, drain, load, peak_megabytes


def main(name: str, texts_file: str) -> None:
    start = time.perf_counter()
    if name == "roberta":
        from .roberta import Roberta

        roberta = Roberta()
        roberta([SENTENCE])
        first_result = time.perf_counter() - start
        roberta(srsly.read_json(texts_file)[:10])  # type: ignore[index]
    else:
        nlp = load(name)
        nlp(SENTENCE)
        first_result = time.perf_counter() - start
        drain(nlp.pipe(srsly.read_json(texts_file), batch_size=64))  # type: ignore[arg-type]
    print(first_result, peak_megabytes())


if __name__ == "__main__":
    main(*sys.argv[1:])
