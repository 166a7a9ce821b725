"""The user's sense labels: a log in SQLite, to which every change is added and none is lost."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

import polars as pl

from firth.corpus.checks import checksum_of
from firth.errors import SettingError, StoreError

LABELS = "labels.sqlite"
VERSION = 1
# What a label is attached to, then the text by which it is found again if that has moved.
KEY = ("document", "start", "end", "form")
ANCHOR = pl.Schema(
    (name, pl.Int64 if name in ("start", "end") else pl.String)
    for name in (*KEY, "left", "target", "right")
)

_WAIT_SECONDS = 30
_TABLES = (
    """CREATE TABLE actions (
        action INTEGER PRIMARY KEY, label_set TEXT NOT NULL, word TEXT NOT NULL,
        time TEXT NOT NULL, undone INTEGER NOT NULL DEFAULT 0)""",
    """CREATE TABLE labels (
        action INTEGER NOT NULL REFERENCES actions, document TEXT NOT NULL, start INTEGER NOT NULL,
        "end" INTEGER NOT NULL, form TEXT NOT NULL, "left" TEXT, target TEXT, "right" TEXT,
        label TEXT, checksum INTEGER NOT NULL)""",
    f"PRAGMA user_version = {VERSION}",
)
_ENTRIES = """SELECT document, start, "end", form, "left", target, "right", label, word, action,
    label_set, checksum FROM labels JOIN actions USING (action)"""
_EVENT = pl.Schema({**ANCHOR, "label": pl.String(), "word": pl.String(), "action": pl.Int64()})


class LabelLog:
    def __init__(self, corpus: Path) -> None:
        self._path = corpus / LABELS

    def add(self, label_set: str, word: str, labels: pl.DataFrame) -> int:
        """Record ANCHOR and `label`, null to take one off, as one action. Return its number."""
        with self._transaction() as database:
            action = database.execute(
                "INSERT INTO actions (label_set, word, time) VALUES (?, ?, ?)",
                (label_set, word, datetime.now(UTC).isoformat(timespec="seconds")),
            ).lastrowid
            rows = (
                (action, *row, checksum_of([*row, word, action, label_set]))
                for row in labels.select(*ANCHOR, "label").iter_rows()
            )
            database.executemany("INSERT INTO labels VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        return int(action or 0)

    def undo(self, label_set: str, word: str, action: int | None) -> None:
        """Take back an action: by default the last one that still stands for this word."""
        with self._transaction() as database:
            changed = database.execute(
                """UPDATE actions SET undone = 1 WHERE action = (
                    SELECT max(action) FROM actions WHERE NOT undone AND label_set = ?
                    AND word = ? AND action = coalesce(?, action))""",
                (label_set, word, action),
            )
            if not changed.rowcount:
                raise SettingError(f'There is nothing to undo for "{word}".')

    def latest(self, label_set: str, word: str, forms: Sequence[str]) -> pl.DataFrame:
        """Return the last entry for each token of a word or of its forms, oldest first."""
        rows = self._read(
            f"""{_ENTRIES} WHERE label_set = ? AND NOT undone
            AND (word = ? OR form IN (SELECT value FROM json_each(?))) ORDER BY labels.rowid""",
            (label_set, word, json.dumps(list(forms))),
        )
        return pl.DataFrame([row[:-2] for row in self._intact(rows)], _EVENT, orient="row").unique(
            KEY, keep="last", maintain_order=True
        )

    def check(self) -> None:
        self._intact(self._read(_ENTRIES))

    def _intact(self, rows: list[tuple[object, ...]]) -> list[tuple[object, ...]]:
        if any(bytes in map(type, row) or checksum_of(row[:-1]) != row[-1] for row in rows):
            raise _damaged(self._path)
        return rows

    def sets(self) -> pl.DataFrame:
        """Return each label_set and word that has been labelled."""
        rows = self._read(
            "SELECT DISTINCT label_set, word FROM actions WHERE NOT undone ORDER BY 1, 2"
        )
        return pl.DataFrame(rows, {"label_set": pl.String, "word": pl.String}, orient="row")

    def _read(self, query: str, values: Sequence[object] = ()) -> list[tuple[object, ...]]:
        if not self._path.exists():
            return []
        with self._opened("read") as database:
            return database.execute(query, values).fetchall() if self._is_set_up(database) else []

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._opened("write") as database:
            database.execute("BEGIN IMMEDIATE")
            if not self._is_set_up(database):
                for statement in _TABLES:
                    database.execute(statement)
            yield database
            database.execute("COMMIT")

    @contextmanager
    def _opened(self, purpose: str) -> Iterator[sqlite3.Connection]:
        try:
            with closing(
                sqlite3.connect(self._path, _WAIT_SECONDS, isolation_level=None)
            ) as opened:
                opened.execute("PRAGMA trusted_schema = OFF")  # the file may be someone else's
                yield opened
        except (sqlite3.Error, UnicodeDecodeError) as error:
            raise StoreError(
                f"Cannot {purpose} the labels in {self._path}: {error}. Nothing was changed."
            ) from error

    def _is_set_up(self, database: sqlite3.Connection) -> bool:
        if database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise _damaged(self._path)
        version = database.execute("PRAGMA user_version").fetchone()[0]
        if version > VERSION:
            raise StoreError(f"{self._path} was written by a newer Firth. Upgrade to open it.")
        return version == VERSION


def _damaged(path: Path) -> StoreError:
    return StoreError(f"{path} is damaged, and was left as it is. Restore it from a copy.")
