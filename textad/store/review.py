"""What people said of a data set, as a log of actions in SQLite.

An action gives new values to some keys of one field: rows their marks, or a document its note. Entries are only
ever added, and a key's value is that of its last entry. Undoing an action adds entries that give its keys the
values which they would have had without it.

| field | key | value |
| mark | a row's number from 0, or a document's key | "real problem" or "fine"; for a document, "follow up" or "fine" |
| label "COLUMN", theme | a row's number | the accepted label; the name that a person gave its theme |
| tag | a tag's number; 0 is "Real problem" | JSON: its name, description and the rows that it started from |
| tag N, guess N, sample N | a row's number | "yes" or "no"; "yes" where guessed; "drawn" or "marked before" |
| note, true borders | a document's key: a digest of its name and file | text; a JSON list, or null if removed |
| name | a run's id, or empty for the data set | text |
"""

import json
import sqlite3
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textad.errors import StorageError
from textad.store.lock import changing

MARK, NOTE, TRUTH, NAME, THEME, TAG = "mark", "note", "true borders", "name", "theme", "tag"
Key = Any  # a row's number from 0, a document's key, or a run's id
Values = Mapping[Key, str]
Changes = Mapping[Key, str | None]  # None takes a value off

FORMAT = 1
REMEMBERED_LOGS = 8
_SCHEMA = f"""
BEGIN;
CREATE TABLE actions (
    id INTEGER PRIMARY KEY, time REAL NOT NULL, field TEXT NOT NULL, size INTEGER NOT NULL,
    details TEXT NOT NULL, undone INTEGER NOT NULL DEFAULT 0, origin TEXT UNIQUE
);
CREATE TABLE entries (
    id INTEGER PRIMARY KEY, action INTEGER NOT NULL, field TEXT NOT NULL, key NOT NULL, value TEXT,
    restores INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX by_action ON entries (action);
CREATE INDEX by_key ON entries (field, key);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_RESTORE = """
INSERT INTO entries (action, field, key, restores, value)
SELECT own.action, own.field, own.key, 1, (
    SELECT other.value FROM entries AS other JOIN actions ON actions.id = other.action
    WHERE other.field = own.field AND other.key = own.key AND NOT other.restores AND NOT actions.undone
    ORDER BY other.id DESC LIMIT 1
) FROM entries AS own WHERE own.action = ? AND NOT own.restores
"""
_ACTIONS = "SELECT id, time, field, size, details, undone FROM actions"


def label_field(column: str) -> str:
    """The field of the labels accepted for a column."""
    return f"label {json.dumps(column)}"


def label_column(field: str) -> str | None:
    return json.loads(field.removeprefix("label ")) if field.startswith("label ") else None


@dataclass(frozen=True)
class Action:
    id: int
    time: float
    field: str
    size: int  # how many keys it changed
    details: dict[str, Any]  # what is needed to put it in words
    undone: bool


@dataclass(frozen=True)
class _Snapshot:
    entry: int  # the last that it includes
    time: float | None  # of that entry's action, which tells this log from a later one in its place
    fields: dict[str, dict[Key, str]]


_snapshots: dict[Path, _Snapshot] = {}


def _time_of(database: sqlite3.Connection, entry: int) -> float | None:
    query = "SELECT time FROM actions JOIN entries ON actions.id = action WHERE entries.id = ?"
    return next(database.execute(query, (entry,)), [None])[0]


def _add(
    database: sqlite3.Connection,
    field: str,
    changes: Changes,
    details: Mapping[str, Any],
    at: float,
    origin: str | None = None,
) -> int:
    (action,) = database.execute(
        "INSERT INTO actions (time, field, size, details, origin) VALUES (?, ?, ?, ?, ?) RETURNING id",
        (at, field, len(changes), json.dumps(details), origin),
    ).fetchone()
    database.executemany(
        "INSERT INTO entries (action, field, key, value) VALUES (?, ?, ?, ?)",
        ((action, field, key, value) for key, value in changes.items()),
    )
    return action


def _set_undone(database: sqlite3.Connection, action: int, undone: bool) -> None:
    query = "UPDATE actions SET undone = :undone WHERE id = :id AND undone != :undone"
    if database.execute(query, {"id": action, "undone": undone}).rowcount:
        database.execute(_RESTORE, (action,))


@dataclass(frozen=True)
class ReviewLog:
    path: Path

    @contextmanager
    def _open(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """Yield one transaction. A log that has not been written yet reads as empty."""
        if writing and not self.path.parent.is_dir():
            raise StorageError("This data set has been deleted, so the change was not saved.")
        try:
            with closing(self._connect(writing)) as database, database:
                database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                yield database
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_FULL:
                message = "The disk is full, so the change was not saved. Free some space and try again."
            else:
                message = f"The review can't be used ({error}), and is left as it is. Restore or remove {self.path}."
            raise StorageError(message) from error

    def _connect(self, writing: bool) -> sqlite3.Connection:
        database = sqlite3.connect(self.path if writing or self.path.exists() else ":memory:", timeout=30)
        try:
            (format,) = database.execute("PRAGMA user_version").fetchone()
            if format > FORMAT:
                raise StorageError("This review was saved by a newer textad. Upgrade textad to open it.")
            if not format:
                if not writing:
                    database.close()
                    database = sqlite3.connect(":memory:")
                database.executescript(_SCHEMA)
        except BaseException:
            database.close()
            raise
        return database

    def _fields(self, database: sqlite3.Connection) -> dict[str, dict[Key, str]]:
        """Reads only the entries added since this process last looked."""
        known = _snapshots.pop(self.path, None)
        if known is None or _time_of(database, known.entry) != known.time:
            known = _Snapshot(0, None, {})
        last, fields, copied = known.entry, dict(known.fields), set()
        query = "SELECT id, field, key, value FROM entries WHERE id > ? ORDER BY id"
        for last, field, key, value in database.execute(query, (known.entry,)):  # noqa: B007 (kept below)
            if field not in copied:  # a page may be reading the old one
                fields[field] = dict(fields.get(field, {}))
                copied.add(field)
            fields[field].pop(key, None)
            if value is not None:
                fields[field][key] = value
        _snapshots[self.path] = _Snapshot(last, _time_of(database, last), fields)
        for path in list(_snapshots)[:-REMEMBERED_LOGS]:
            _snapshots.pop(path, None)
        return fields

    def fields(self) -> Mapping[str, Values]:
        """Every field's present values, oldest first."""
        with self._open() as database:
            return self._fields(database)

    def values(self, field: str) -> Values:
        return self.fields().get(field, {})

    def record(self, field: str, changes: Changes | Callable[[Values], Changes], **details: Any) -> None:
        """Add an action, unless it changes nothing. A function is given the values as they are by then."""
        with changing(self.path), self._open(writing=True) as database:
            now = self._fields(database).get(field, {})
            wanted = changes(now) if callable(changes) else changes
            if changed := {key: value for key, value in wanted.items() if now.get(key) != value}:
                _add(database, field, changed, details, time.time())

    def narrow(self, action: int, key: Key) -> None:
        """Replace an action by one that does the same to `key` alone."""
        query = "SELECT field, value FROM entries WHERE action = ? AND key = ? AND NOT restores"
        with changing(self.path), self._open(writing=True) as database:
            standing = database.execute("SELECT 1 FROM actions WHERE id = ? AND NOT undone", (action,))
            for field, value in database.execute(query, (action, key)).fetchall() * bool(standing.fetchone()):
                _set_undone(database, action, True)
                _add(database, field, {key: value}, {"value": value, "row": key}, time.time())

    def set_undone(self, action: int, undone: bool = True) -> None:
        """Undo an action, or do it again. What a later action changed stays as that left it."""
        with changing(self.path), self._open(writing=True) as database:
            _set_undone(database, action, undone)

    def take_over(
        self, origin: str, at: float, field: str, changes: Changes, undone: bool = False, **details: Any
    ) -> None:
        """Add an action that was taken elsewhere, once, however often its `origin` is given."""
        with changing(self.path), self._open(writing=True) as database:
            if (
                changes
                and not database.execute("SELECT 1 FROM actions WHERE origin = ?", (origin,)).fetchone()
            ):
                _set_undone(database, _add(database, field, changes, details, at, origin), undone)

    def actions(self, most: int = -1, standing: bool = False) -> list[Action]:
        """Newest first."""
        return self._actions(f"{'WHERE NOT undone' * standing} ORDER BY id DESC LIMIT ?", most)

    def last_touched(self) -> Action | None:
        """The action that was last done, undone or done again."""
        latest = "WHERE id = (SELECT action FROM entries ORDER BY id DESC LIMIT 1)"
        return next(iter(self._actions(latest)), None)

    def _actions(self, condition: str, *parameters: int) -> list[Action]:
        with self._open() as database:
            return [
                Action(action, at, field, size, json.loads(details), bool(undone))
                for action, at, field, size, details, undone in database.execute(
                    f"{_ACTIONS} {condition}", parameters
                )
            ]

    def changes_of(self, action: int) -> Changes:
        with self._open() as database:
            query = "SELECT key, value FROM entries WHERE action = ? AND NOT restores ORDER BY id"
            return dict(database.execute(query, (action,)))
