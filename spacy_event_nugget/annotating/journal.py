"""Keep each finished batch beside the output, so that an interrupted run can resume.

A batch is filed under a hash of the model and its texts. A later run reads the input again and takes from here only
what it would compute anyway, so a changed model or input cannot bring in stale results.
"""

import hashlib
import json
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from ..errors import InputError
from ..records import Nugget
from .annotator import Found

SUFFIX = ".resume"
_APPLICATION_ID = 0x45764E67
_SCHEMA = f"""
    BEGIN EXCLUSIVE;
    PRAGMA application_id = {_APPLICATION_ID};
    CREATE TABLE IF NOT EXISTS batches (key BLOB PRIMARY KEY, nuggets TEXT NOT NULL, run INTEGER NOT NULL);
    CREATE TABLE IF NOT EXISTS runs (run INTEGER PRIMARY KEY, partial TEXT NOT NULL);
    COMMIT;
"""


class Journal:
    def __init__(self, database: sqlite3.Connection, fingerprint: bytes, partial: Path) -> None:
        self._database = database
        self._fingerprint = fingerprint
        # A run that was killed could not remove its half-written output.
        for (name,) in database.execute("SELECT partial FROM runs WHERE partial GLOB '.*.partial'").fetchall():
            stale = partial.with_name(Path(name).name)
            shutil.rmtree(stale) if stale.is_dir() else stale.unlink(missing_ok=True)
        self._run = database.execute("INSERT INTO runs (partial) VALUES (?)", (partial.name,)).lastrowid

    def key(self, texts: Sequence[str]) -> bytes:
        digest = hashlib.sha256(self._fingerprint)
        for text in texts:
            digest.update(f"{len(text)} {text}".encode())
        return digest.digest()

    def get(self, key: bytes) -> Found | None:
        """What an earlier run found."""
        row = self._database.execute(
            "SELECT nuggets FROM batches WHERE key = ? AND run < ?", (key, self._run)
        ).fetchone()
        return row and [[Nugget(*fields) for fields in nuggets] for nuggets in json.loads(row[0])]

    def put(self, key: bytes, found: Found) -> None:
        """A batch with a failure is left to be tried again: the cause may pass, as a lack of memory does."""
        if not any(isinstance(nuggets, str) for nuggets in found):
            stored = json.dumps([[nugget[:-1] for nugget in nuggets] for nuggets in found])
            self._database.execute("INSERT OR IGNORE INTO batches VALUES (?, ?, ?)", (key, stored, self._run))


def journal_path(output: Path) -> Path:
    return Path(f"{output.resolve()}{SUFFIX}")


@contextmanager
def open_journal(output: Path, *, resume: bool) -> Iterator[sqlite3.Connection]:
    """The file stays only if the block fails after some batch was kept. Its lock keeps out a second run."""
    path = journal_path(output)
    path.parent.mkdir(parents=True, exist_ok=True)
    keep = True
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
            # Holding the lock throughout also lets the log work without shared memory, as on a network drive.
            database.execute("PRAGMA locking_mode = EXCLUSIVE")
            if path.stat().st_size and database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
                raise InputError(path, "annotate keeps its progress under this name, and this is another file.")
            database.executescript(f"{_SCHEMA} PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
            if not resume:
                database.execute("DELETE FROM batches")
            try:
                yield database
                keep = False
            finally:
                keep = keep and database.execute("SELECT 1 FROM batches").fetchone() is not None
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise InputError(output, "another run is writing it.") from None
        raise InputError(path, f"the run's progress cannot be kept in this file: {error}.") from None
    finally:
        if not keep:
            path.unlink(missing_ok=True)
