"""Fetch public corpora into assets/downloads/ and verify them.

python -m scripts.fetch casie ecbplus

With EVENT_NUGGET_MIRROR set, files come from that folder, laid out like assets/downloads/, and not from their URLs.
"""

import csv
import hashlib
import os
import shutil
import urllib.request
import zipfile
from http.client import HTTPException
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from spacy_event_nugget.cli.running import run
from spacy_event_nugget.errors import InputError
from spacy_event_nugget.formats.output import atomic_output

SOURCES = Path(__file__).parent.parent / "assets" / "sources.tsv"
DOWNLOADS = Path("assets/downloads")


class Source(NamedTuple):
    file: str
    sha256: str
    # GitHub does not promise stable bytes for an archive, so the checksum then covers this folder's files.
    folder_in_archive: str
    url: str

    @property
    def corpus(self) -> str:
        return self.file.partition("/")[0]


def main(corpora: list[str], downloads: Path = DOWNLOADS, sources: Path = SOURCES) -> None:
    """Fetch each corpus. Files that are already there and right are left alone."""
    with sources.open(encoding="utf-8", newline="") as lines:
        table = [Source(**row) for row in csv.DictReader(lines, delimiter="\t")]
    known = sorted({source.corpus for source in table})
    for corpus in corpora:
        if corpus not in known:
            raise InputError(corpus, f"no such corpus. Choose from {', '.join(known)}.")
    for corpus in corpora:
        wanted = [source for source in table if source.corpus == corpus]
        for source in wanted:
            target = downloads / source.file
            if not target.exists() or checksum(target, source.folder_in_archive) != source.sha256:
                _fetch(source, target)
        print(f"Verified {corpus} in {downloads / corpus}")


def checksum(file: Path, folder_in_archive: str) -> str:
    if not folder_in_archive:
        return hashlib.sha256(file.read_bytes()).hexdigest()
    try:
        members = _members(file, folder_in_archive)
    except zipfile.BadZipFile:
        return "that of a broken archive"
    listing = "".join(f"{hashlib.sha256(data).hexdigest()}  {name}\n" for name, data in members.items())
    return hashlib.sha256(listing.encode()).hexdigest()


def _fetch(source: Source, target: Path) -> None:
    mirror = os.environ.get("EVENT_NUGGET_MIRROR")
    origin = str(Path(mirror, source.file)) if mirror else source.url
    with atomic_output(target) as partial:
        try:
            if mirror:
                shutil.copyfile(origin, partial)
            else:
                with urllib.request.urlopen(origin, timeout=60) as response, partial.open("wb") as file:
                    shutil.copyfileobj(response, file)
        except (OSError, HTTPException) as error:
            advice = "Check EVENT_NUGGET_MIRROR." if mirror else "Set EVENT_NUGGET_MIRROR to use a local copy."
            raise InputError(origin, f"it cannot be fetched ({error}). {advice}") from None
        found = checksum(partial, source.folder_in_archive)
        if found != source.sha256:
            raise InputError(origin, f"its checksum is {found}, not {source.sha256}.")
        if source.folder_in_archive:
            _keep_only(partial, source.folder_in_archive)


def _members(file: Path, folder: str) -> dict[str, bytes]:
    with zipfile.ZipFile(file) as archive:
        names = [name for name in archive.namelist() if name.partition("/")[2].startswith(f"{folder}/")]
        return {name: archive.read(name) for name in sorted(names) if not name.endswith("/")}


def _keep_only(file: Path, folder: str) -> None:
    """Leave nothing unverified in the archive."""
    trimmed = BytesIO()
    with zipfile.ZipFile(trimmed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in _members(file, folder).items():
            archive.writestr(name, data)
    file.write_bytes(trimmed.getvalue())


if __name__ == "__main__":
    run(main)
