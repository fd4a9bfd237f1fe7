import pytest

# By part of speech: the words of each synset, and the number of its hypernym.
SYNSETS = {
    "verb": [("kill", None), ("murder slay", 0), ("assassinate", 0), ("fire", None), ("walk stroll", None)],
    "noun": [("fire blaze", None)],
    "adj": [],
    "adv": [],
}
LINE_BYTES = 120


@pytest.fixture(scope="session")
def wordnet(tmp_path_factory):
    """A tiny WordNet in the database format, where a synset's name is its byte offset."""
    folder = tmp_path_factory.mktemp("wordnet")
    for name, synsets in SYNSETS.items():
        pos, data, index = name[0], [], []
        for number, (text, hypernym) in enumerate(synsets):
            offset, words = f"{number * LINE_BYTES:08d}", text.split()
            links = [("~", n) for n, (_, above) in enumerate(synsets) if above == number]
            links += [] if hypernym is None else [("@", hypernym)]
            fields = [offset, "00", pos, f"{len(words):02x}", *(f"{word} 0" for word in words), f"{len(links):03d}"]
            fields += [f"{symbol} {target * LINE_BYTES:08d} {pos} 0000" for symbol, target in links]
            data.append(" ".join([*fields, "| a gloss"]).ljust(LINE_BYTES - 1) + "\n")
            index += [f"{word} {pos} 1 0 1 0 {offset}\n" for word in words]
        (folder / f"data.{name}").write_bytes("".join(data).encode())
        (folder / f"index.{name}").write_text("".join(index))
        (folder / f"{name}.exc").touch()
    return folder
