import hashlib
import zipfile

import pytest

from scripts import fetch
from spacy_event_nugget.errors import InputError

from .samples import save
from .test_corpora import save_zip


@pytest.fixture
def origin(tmp_path, monkeypatch):
    """A folder that stands in for the public URLs, and a table of sources that points to it."""
    monkeypatch.delenv("EVENT_NUGGET_MIRROR", raising=False)
    folder = tmp_path / "origin"
    listing = save(folder / "toy" / "list.txt", "1.txt")
    archive = save_zip(folder / "toy" / "toy.zip", {"toy-1/data/a": "A"})
    rows = [
        fetch.Source._fields,
        ("toy/list.txt", hashlib.sha256(b"1.txt").hexdigest(), "", listing.as_uri()),
        ("toy/toy.zip", fetch.checksum(archive, "data"), "data", archive.as_uri()),
    ]
    save(tmp_path / "sources.tsv", "".join("\t".join(row) + "\n" for row in rows))
    return folder


def run(tmp_path, corpus="toy"):
    fetch.main([corpus], tmp_path / "downloads", tmp_path / "sources.tsv")
    return tmp_path / "downloads" / corpus


def test_an_archive_is_verified_by_its_data_folder_and_cut_down_to_it(origin, tmp_path):
    save_zip(origin / "toy" / "toy.zip", {"toy-1/README": "other", "toy-1/data/": "", "toy-1/data/a": "A"})
    assert zipfile.ZipFile(run(tmp_path) / "toy.zip").namelist() == ["toy-1/data/a"]


def test_good_files_are_kept_and_damaged_ones_fetched_again_from_the_mirror(origin, tmp_path, monkeypatch):
    save(run(tmp_path) / "list.txt", "damaged")
    monkeypatch.setenv("EVENT_NUGGET_MIRROR", str(origin.rename(tmp_path / "mirror")))
    (tmp_path / "mirror" / "toy" / "toy.zip").unlink()
    assert (run(tmp_path) / "list.txt").read_text() == "1.txt"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: save_zip(path, {"toy-1/data/a": "B"}), "its checksum is"),
        (lambda path: save(path, path.read_bytes()[:30]), "its checksum is"),
        (lambda path: path.unlink(), "cannot be fetched .* Set EVENT_NUGGET_MIRROR"),
    ],
    ids=["changed", "cut short", "missing"],
)
def test_a_bad_download_leaves_no_file(origin, tmp_path, damage, message):
    damage(origin / "toy" / "toy.zip")
    with pytest.raises(InputError, match=message):
        run(tmp_path)
    assert [path.name for path in (tmp_path / "downloads" / "toy").iterdir()] == ["list.txt"]


def test_an_unknown_corpus_lists_the_known_ones(tmp_path):
    with pytest.raises(InputError, match="Choose from casie, cec, ecbplus, fewfc, maven, meantime, text"):
        fetch.main(["ace"], tmp_path)
