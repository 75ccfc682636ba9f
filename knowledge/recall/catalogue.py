"""The synced issues in SQLite: a full-text index, and each tracker's sync position."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from load_doctor.knowledge.recall.entry import Recallable
from load_doctor.knowledge.recall.vectors import StoreError
from load_doctor.tools.home import home

FORMAT = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS entries (
    row INTEGER PRIMARY KEY, id TEXT UNIQUE, code TEXT, entry TEXT, embedded_in TEXT DEFAULT '');
CREATE INDEX IF NOT EXISTS entries_by_code ON entries (code);
CREATE INDEX IF NOT EXISTS entries_by_store ON entries (embedded_in);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (text, tokenize = "unicode61 tokenchars '_'");
CREATE TABLE IF NOT EXISTS seen (id TEXT PRIMARY KEY, updated TEXT);
CREATE TABLE IF NOT EXISTS cursors (tracker TEXT PRIMARY KEY, updated TEXT);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
# A term in more entries than this is uninformative, and slow to rank by.
_COMMON = 2000


class Catalogue:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def _entries(self, clause: str, *values: object) -> list[Recallable]:
        rows = self._db.execute(f"SELECT entry FROM entries {clause}", values)
        return [Recallable.model_validate_json(entry) for (entry,) in rows]

    def _value(self, query: str, *values: object) -> str | None:
        row = self._db.execute(query, values).fetchone()
        return str(row[0]) if row else None

    def with_code(self, code: str, limit: int) -> list[Recallable]:
        return self._entries("WHERE code = ? ORDER BY row DESC LIMIT ?", code, limit)

    def with_terms(self, terms: Sequence[str], limit: int) -> list[Recallable]:
        if not terms:
            return []
        quoted = [f'"{term}"' for term in terms]
        too_many = f"SELECT 1 FROM words WHERE words MATCH ? LIMIT 1 OFFSET {_COMMON}"
        rare = [term for term in quoted if not self._value(too_many, term)]
        within = "WHERE row IN (SELECT rowid FROM words WHERE words MATCH ? {} LIMIT ?)"
        found = self._entries(within.format(""), " AND ".join(quoted), limit)
        if rare:
            found += self._entries(within.format("ORDER BY rank"), " OR ".join(rare), limit)
        return found

    def put(self, entry: Recallable) -> None:
        self.remove(entry.id)
        row = self._db.execute(
            "INSERT INTO entries (id, code, entry) VALUES (?, ?, ?)",
            (entry.id, entry.code, entry.model_dump_json()),
        ).lastrowid
        self._db.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (row, entry.text))

    def remove(self, id: str) -> None:
        self._db.execute(
            "DELETE FROM words WHERE rowid = (SELECT row FROM entries WHERE id = ?)", (id,)
        )
        self._db.execute("DELETE FROM entries WHERE id = ?", (id,))

    def contains(self, id: str) -> bool:
        return bool(self._value("SELECT 1 FROM entries WHERE id = ?", id))

    def not_embedded_in(self, store: str, limit: int) -> list[Recallable]:
        return self._entries(
            "WHERE embedded_in < ? OR embedded_in > ? LIMIT ?", store, store, limit
        )

    def mark_embedded(self, entries: Sequence[Recallable], store: str) -> None:
        rows = [(store, entry.id) for entry in entries]
        self._db.executemany("UPDATE entries SET embedded_in = ? WHERE id = ?", rows)

    def seen(self, id: str) -> str | None:
        """The issue's `updated_at` when it was last synced."""
        return self._value("SELECT updated FROM seen WHERE id = ?", id)

    def cursor(self, tracker: str) -> str | None:
        return self._value("SELECT updated FROM cursors WHERE tracker = ?", tracker)

    def advance(self, tracker: str, id: str, updated: str) -> None:
        self._db.execute("REPLACE INTO seen VALUES (?, ?)", (id, updated))
        self._db.execute("REPLACE INTO cursors VALUES (?, ?)", (tracker, updated))

    def commit(self) -> None:
        self._db.commit()


def path() -> Path:
    return home() / "kb" / "issues.sqlite"


@contextmanager
def opened() -> Iterator[Catalogue]:
    """Uncommitted changes are discarded on exit."""
    try:
        path().parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path(), timeout=30, isolation_level="IMMEDIATE")) as db:
            (found,) = db.execute("PRAGMA user_version").fetchone()
            if found > FORMAT:
                raise StoreError(f"{path()} has format {found}; upgrade load-doctor to read it")
            if not found:
                db.executescript(_SCHEMA)
            yield Catalogue(db)
    except sqlite3.Error as error:
        raise StoreError(f"{path()} cannot be used ({error})") from error
