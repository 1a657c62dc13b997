"""Finished batches, kept beside the output until it is whole, so that a killed run can resume."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import srsly

from ..reading.parts import Part


class Journal:
    """A batch is known by its content and the settings, so a stale result is never used."""

    def __init__(self, database: sqlite3.Connection, fingerprint: str) -> None:
        self._database = database
        self._fingerprint = fingerprint

    def key(self, batch: list[Part]) -> bytes:
        parts = [[p.doc_id, p.opens, list(p.prose), p.stored] for p in batch]
        return hashlib.sha256(srsly.msgpack_dumps([self._fingerprint, parts])).digest()

    def __contains__(self, key: bytes) -> bool:
        return bool(self._database.execute("SELECT 1 FROM batches WHERE key = ?", [key]).fetchone())

    def __getitem__(self, key: bytes) -> bytes:
        query = "SELECT result FROM batches WHERE key = ?"
        return self._database.execute(query, [key]).fetchone()[0]

    def __setitem__(self, key: bytes, result: bytes) -> None:
        self._database.execute("REPLACE INTO batches VALUES (?, ?)", [key, result])


@contextmanager
def open_journal(output: Path, fingerprint: str) -> Iterator[Journal]:
    """Removed on success, and after a failure that finished no batch."""
    path = output.with_name(f".{output.name}.resume")
    path.touch(mode=0o600)
    is_needed = True
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
            database.executescript(
                """
                PRAGMA locking_mode = EXCLUSIVE;
                BEGIN EXCLUSIVE;
                CREATE TABLE IF NOT EXISTS batches (key BLOB PRIMARY KEY, result BLOB);
                COMMIT;
                """
            )
            try:
                yield Journal(database, fingerprint)
            except BaseException:
                is_needed = bool(database.execute("SELECT 1 FROM batches").fetchone())
                raise
            is_needed = False
    except sqlite3.Error as error:
        if error.sqlite_errorname == "SQLITE_BUSY":
            raise OSError(f"Another run is writing {output}.") from error
        raise OSError(f"Cannot use {path} ({error}). Delete it to start afresh.") from error
    finally:
        if not is_needed:
            path.unlink()
