"""Runs on disk, in SQLite. Whatever a method writes is written whole or not at all, before it returns."""

import shutil
import sqlite3
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from app.experiment.errors import InputError
from app.experiment.model import Experiment

# Entry n takes a database from schema version n to n + 1. Never change one that has been released.
MIGRATIONS = [
    """
    CREATE TABLE runs (
        id TEXT PRIMARY KEY, owner TEXT NOT NULL, title TEXT NOT NULL, shape TEXT NOT NULL, used_at REAL NOT NULL
    );
    CREATE INDEX runs_of_owner ON runs (owner);
    -- A run's present experiment is its highest version; the others are there to undo edits.
    -- A version that was undone has its number negated, until it is redone or another edit is made.
    CREATE TABLE versions (
        run TEXT REFERENCES runs ON DELETE CASCADE, version INTEGER, id TEXT NOT NULL UNIQUE,
        edit TEXT NOT NULL, position TEXT NOT NULL, bytes INTEGER NOT NULL, PRIMARY KEY (run, version)
    );
    CREATE TABLE experiments (id TEXT PRIMARY KEY REFERENCES versions (id) ON DELETE CASCADE, json TEXT NOT NULL);
    -- A cache: without it a run trains again to the same figures.
    CREATE TABLE histories (id TEXT PRIMARY KEY REFERENCES versions (id) ON DELETE CASCADE, history BLOB NOT NULL);
    -- What a page remembers about a run, as JSON under a name of its own.
    CREATE TABLE memos (
        run TEXT REFERENCES runs ON DELETE CASCADE, name TEXT, bytes INTEGER NOT NULL, json TEXT NOT NULL,
        PRIMARY KEY (run, name)
    );
    -- The classroom's. Their queries are in app/classroom.
    CREATE TABLE rooms (
        code TEXT PRIMARY KEY, run TEXT NOT NULL UNIQUE REFERENCES runs ON DELETE CASCADE, expires_at REAL NOT NULL
    );
    CREATE TABLE copies (
        run TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
        room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE, of_version TEXT NOT NULL
    );
    CREATE TABLE polls (
        id TEXT PRIMARY KEY, run TEXT NOT NULL REFERENCES runs ON DELETE CASCADE, version TEXT NOT NULL,
        position TEXT NOT NULL, label TEXT NOT NULL, state TEXT NOT NULL
    );
    CREATE INDEX polls_of_run ON polls (run);
    CREATE TABLE answers (
        poll TEXT REFERENCES polls ON DELETE CASCADE, follower TEXT, typed TEXT NOT NULL, kind TEXT NOT NULL,
        feedback TEXT NOT NULL, PRIMARY KEY (poll, follower)
    );
    -- Experiments too large to travel inside a share link.
    CREATE TABLE shares (
        id TEXT PRIMARY KEY, owner TEXT NOT NULL, title TEXT NOT NULL, bytes INTEGER NOT NULL, json TEXT NOT NULL
    );
    CREATE INDEX shares_of_owner ON shares (owner);
    """,
]

UNDO_DEPTH = 30
RUNS_AN_OWNER = 1_000
BYTES_AN_OWNER = 500 * 2**20
BYTES_IN_ALL = 4 * 2**30
BYTES_LEFT_FREE = 200 * 2**20  # on the disk, however small it is
# When there is no room for new work, small things may take a little more, so that runs and lectures go on.
TRIFLE = 4_096
BYTES_FOR_TRIFLES = 100 * 2**20

# Raise it whenever `History.dump` or what a checkpoint holds changes: older histories are then passed over.
HISTORY_LAYOUT = 1


class StoreError(Exception):
    """The database cannot be read or written. The message is for the user."""

    @classmethod
    def because(cls, cause: object) -> "StoreError":
        return cls(
            f"Chalkprop cannot use its database ({cause}). Nothing stored has been changed. If the disk is full, "
            "free some space. If the file is damaged, restore a copy or start with another --data-dir."
        )


class _Explained:
    """Turns a failure of the database or the disk into a `StoreError`."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if isinstance(error, sqlite3.DatabaseError | OSError):
            raise StoreError.because(error) from error


class Version(NamedTuple):
    id: str
    edit: str  # what made it of the version before, in words; empty for the first
    position: str


class Summary(NamedTuple):
    id: str
    title: str
    shape: str
    used_at: float
    position: str


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lock = threading.RLock()
        with _Explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            try:
                self._prepare()
            except BaseException:
                self.close()
                raise

    def _prepare(self) -> None:
        (version,) = self._database.execute("PRAGMA user_version").fetchone()
        if version > len(MIGRATIONS):
            raise StoreError(f"{self.path} was written by a later Chalkprop. Upgrade, or pick another --data-dir.")
        # In WAL mode NORMAL loses nothing when the process dies; a power cut may lose the last few steps.
        self._database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA foreign_keys=ON")
        self._database.execute(f"PRAGMA journal_size_limit={2**23}")  # or the log stays as large as it ever was
        for number, migration in enumerate(MIGRATIONS[version:], version + 1):
            self._database.executescript(f"BEGIN; {migration}; PRAGMA user_version={number}; COMMIT")

    def close(self) -> None:
        with self.lock:
            self._database.close()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Everything inside is stored together, the work of other methods included."""
        with self.lock, _Explained():
            if self._database.in_transaction:
                yield self._database
                return
            self._database.execute("BEGIN")
            with self._database:
                yield self._database

    def rows(self, query: str, *values: object) -> list[Any]:
        """One query sees one state of the database, so it needs no transaction around it."""
        with self.lock, _Explained():
            return self._database.execute(query, values).fetchall()

    # Runs

    def add_run(self, run: str, owner: str, title: str, shape: str) -> None:
        with self.transaction() as database:
            (count,) = database.execute("SELECT count(*) FROM runs WHERE owner = ?", [owner]).fetchone()
            if count >= RUNS_AN_OWNER:
                raise InputError("runs", f"The limit is {RUNS_AN_OWNER:,} runs. Delete some under My runs.")
            database.execute("INSERT INTO runs VALUES (?, ?, ?, ?, ?)", [run, owner, title, shape, time.time()])

    def describe_run(self, run: str, title: str, shape: str) -> None:
        with self.transaction() as database:
            database.execute("UPDATE runs SET title = ?, shape = ? WHERE id = ?", [title, shape, run])

    def delete_run(self, run: str) -> None:
        with self.transaction() as database:
            database.execute("DELETE FROM runs WHERE id = ?", [run])

    def runs_of(self, owner: str) -> list[Summary]:
        """The one last used comes first."""
        query = """SELECT runs.id, title, shape, used_at, position, max(version) FROM runs
                   JOIN versions ON run = runs.id WHERE owner = ? GROUP BY runs.id ORDER BY used_at DESC"""
        return [Summary(*row[:-1]) for row in self.rows(query, owner)]

    def move(self, run: str, version: str, position: str) -> None:
        with self.transaction() as database:
            database.execute("UPDATE versions SET position = ? WHERE id = ?", [position, version])
            database.execute("UPDATE runs SET used_at = ? WHERE id = ?", [time.time(), run])

    # Versions of a run's experiment

    def present_version(self, run: str, owner: str) -> Version | None:
        query = """SELECT versions.id, edit, position FROM versions JOIN runs ON run = runs.id
                   WHERE run = ? AND owner = ? ORDER BY version DESC LIMIT 1"""
        rows = self.rows(query, run, owner)
        return Version(*rows[0]) if rows else None

    def add_version(self, run: str, owner: str, version: Version, experiment: str) -> None:
        with self.transaction() as database:
            # A new edit ends redoing, and a version that is no edit is a new beginning.
            database.execute("DELETE FROM versions WHERE run = ? AND (version < 0 OR ?)", [run, not version.edit])
            self.check_room(owner, len(experiment))
            (last,) = database.execute("SELECT coalesce(max(version), 0) FROM versions WHERE run = ?", [run]).fetchone()
            database.execute(
                "INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?)", [run, last + 1, *version, len(experiment)]
            )
            database.execute("INSERT INTO experiments VALUES (?, ?)", [version.id, experiment])
            # The first version always stays, so that undoing can end where the run began.
            database.execute("DELETE FROM versions WHERE run = ? AND version BETWEEN 2 AND ?", [run, last - UNDO_DEPTH])

    def toggle_undone(self, version: str) -> None:
        with self.transaction() as database:
            database.execute("UPDATE versions SET version = -version WHERE id = ?", [version])

    def last_undone(self, run: str) -> Version | None:
        query = "SELECT id, edit, position FROM versions WHERE run = ? AND version < 0 ORDER BY version DESC LIMIT 1"
        rows = self.rows(query, run)
        return Version(*rows[0]) if rows else None

    def check_room(self, owner: str, more: int) -> None:
        """Refuse new work rather than fill the disk or push out old work."""
        query = """SELECT total(bytes) + total(length(history)) + (SELECT total(bytes) FROM shares WHERE owner = :owner)
                     + (SELECT total(bytes) FROM runs JOIN memos ON run = id WHERE owner = :owner)
                   FROM runs JOIN versions ON run = runs.id
                   LEFT JOIN histories ON histories.id = versions.id WHERE owner = :owner"""
        with self.transaction() as database:
            if database.execute(query, {"owner": owner}).fetchone()[0] + more > BYTES_AN_OWNER:
                raise InputError("runs", f"The limit is {BYTES_AN_OWNER >> 20} MB of runs. Delete some under My runs.")
            self._check_disk(more)

    def check_room_for_a_trifle(self) -> None:
        self._check_disk(TRIFLE - BYTES_FOR_TRIFLES)

    def _check_room_unless_a_trifle(self, owner: str, more: int) -> None:
        if more > TRIFLE:
            self.check_room(owner, more)
        else:
            self.check_room_for_a_trifle()

    def _check_disk(self, more: int) -> None:
        """This holds for all visitors together, since one who drops their cookie is a new owner."""
        query = """SELECT page_count * page_size, freelist_count * page_size
                   FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
        with self.transaction() as database:
            size, reusable = database.execute(query).fetchone()
            if size - reusable + more > BYTES_IN_ALL:
                raise InputError(
                    "runs", f"This server holds its limit of {BYTES_IN_ALL >> 30} GB of runs. Delete some."
                )
            if shutil.disk_usage(self.path.parent).free + reusable - more < BYTES_LEFT_FREE:
                raise InputError("runs", "This server's disk is nearly full. Free some space, or delete some runs.")

    def experiment(self, version: str) -> Experiment:
        rows = self.rows("SELECT json FROM experiments WHERE id = ?", version)
        try:
            return Experiment.read(rows[0][0] if rows else "")
        except InputError as error:
            raise StoreError.because("this run's experiment is damaged") from error

    def rewrite_experiment(self, version: str, owner: str, experiment: str) -> None:
        with self.transaction() as database:
            (before,) = database.execute("SELECT bytes FROM versions WHERE id = ?", [version]).fetchone()
            if len(experiment) > before:
                self.check_room(owner, len(experiment) - before)
            database.execute("UPDATE experiments SET json = ? WHERE id = ?", [experiment, version])
            database.execute("UPDATE versions SET bytes = ? WHERE id = ?", [len(experiment), version])

    def history(self, version: str) -> bytes | None:
        """None if there is none, or if it is damaged or of another layout."""
        with suppress(StoreError):
            for (sealed,) in self.rows("SELECT CAST(history AS BLOB) FROM histories WHERE id = ?", version):
                if sealed and sealed == _sealed(history := bytes(sealed[:-4])):
                    return history
        return None

    def set_history(self, version: str, owner: str, history: bytes) -> None:
        """It is only a cache, so it is left out when there is no room for it."""
        with self.transaction() as database, suppress(InputError):
            self._check_room_unless_a_trifle(owner, len(history))
            database.execute("REPLACE INTO histories VALUES (?, ?)", [version, _sealed(history)])

    # Memos

    def memo(self, run: str, name: str) -> str | None:
        rows = self.rows("SELECT json FROM memos WHERE run = ? AND name = ?", run, name)
        return str(rows[0][0]) if rows else None

    def set_memo(self, run: str, owner: str, name: str, json: str) -> None:
        with self.transaction() as database:
            self.delete_memo(run, name)
            self._check_room_unless_a_trifle(owner, len(json))
            database.execute("INSERT INTO memos VALUES (?, ?, ?, ?)", [run, name, len(json), json])

    def delete_memo(self, run: str, name: str) -> None:
        with self.transaction() as database:
            database.execute("DELETE FROM memos WHERE run = ? AND name = ?", [run, name])


def _sealed(history: bytes) -> bytes:
    """SQLite has no checksums, and a wrong bit in a history would give wrong figures without a word."""
    return history + zlib.crc32(history, HISTORY_LAYOUT).to_bytes(4)
