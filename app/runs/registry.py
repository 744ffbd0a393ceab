"""Everybody's runs: making them, and opening them one request at a time."""

import hashlib
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from weakref import WeakValueDictionary

from cachetools import LRUCache

from app.experiment.errors import InputError
from app.experiment.lessons import FIRST, lesson
from app.experiment.model import Experiment, Position
from app.runs.run import Loaded, Run, new_id
from app.store import Store, StoreError, Version
from app.worksheet.workbook import Workbook

CACHE_BYTES = 512 * 2**20


class UnknownRunError(InputError):
    def __init__(self) -> None:
        super().__init__("id", "There is no such run. It may have been deleted, or belong to another browser.")


class Runs:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.watchers: list[Callable[[Run], None]] = []  # called with a run that has moved or changed, still locked
        self.gates: list[Callable[[str], None]] = []  # called with a run's id before it opens; one may refuse
        self._cache: LRUCache[str, Loaded] = LRUCache(CACHE_BYTES, lambda loaded: min(loaded.size, CACHE_BYTES))
        self._run_locks: WeakValueDictionary[str, threading.RLock] = WeakValueDictionary()
        self._lock = threading.Lock()

    def create(self, owner: str, experiment: Experiment, position: Position | None = None) -> str:
        workbook = Workbook(experiment)
        arrival = workbook.seek(position or workbook.start)
        run = self._unstored(new_id(), owner, Loaded(workbook))
        run.arrive(arrival)
        self._remember(run)
        return run.id

    def lesson_id(self, owner: str, name: str) -> str:
        """The id of a new run of a lesson. The id says all there is to say, so nothing is stored yet."""
        lesson(name)
        nonce = secrets.token_hex(4)
        return f"{name}-{nonce}{_seal(owner, nonce)}"

    def latest_id(self, owner: str) -> str:
        runs = self.store.runs_of(owner)
        return runs[0].id if runs else self.lesson_id(owner, FIRST)

    @contextmanager
    def open(self, owner: str, run_id: str) -> Iterator[Run]:
        """Others who want the same run wait, so no step is lost or made twice."""
        with self._lock_of(run_id):
            yield from self._lend(owner, run_id, self.store.present_version(run_id, owner))

    @contextmanager
    def open_at_once(self, owner: str, run_id: str) -> Iterator[Run | None]:
        """None if it would mean waiting for another request, or reading the experiment from the disk."""
        locks = self._lock_of(run_id), self.store.lock
        held = [lock for lock in locks if lock.acquire(blocking=False)]
        try:
            version = self.store.present_version(run_id, owner) if len(held) == len(locks) else None
            if version and version.id in self._cache:
                yield from self._lend(owner, run_id, version)
            else:
                yield None
        finally:
            for lock in held:
                lock.release()

    def _lock_of(self, run_id: str) -> "threading.RLock":
        with self._lock:
            return self._run_locks.setdefault(run_id, threading.RLock())

    def _lend(self, owner: str, run_id: str, version: Version | None) -> Iterator[Run]:
        if version:
            for gate in self.gates:
                gate(run_id)
            run = Run(self.store, self._load, run_id, owner, version, self._load(version.id))
        else:
            run = self._unstored(run_id, owner, Loaded(Workbook(_lesson_of(owner, run_id))))
        try:
            yield run
        except StoreError:  # the memory may be ahead of the disk now
            with self._lock:
                self._cache.pop(run.version.id, None)
            raise
        except InputError:  # training is worth keeping, even if the request is refused
            self._remember(run)
            raise
        self._remember(run)
        if run.changed:
            for watcher in self.watchers:
                watcher(run)

    def _unstored(self, run_id: str, owner: str, loaded: Loaded) -> Run:
        version = Version(new_id(), "", loaded.workbook.start.model_dump_json())
        return Run(self.store, self._load, run_id, owner, version, loaded, stored=False)

    def _load(self, version: str) -> Loaded:
        with self._lock:
            if loaded := self._cache.get(version):
                return loaded
        workbook = Workbook(self.store.experiment(version))
        if history := self.store.history(version):
            workbook.timeline.history.load(history)
        return Loaded(workbook)

    def _remember(self, run: Run) -> None:
        if run.stored:
            with self._lock:
                self._cache[run.version.id] = run.loaded  # anew each time, since training makes it grow


def _seal(owner: str, nonce: str) -> str:
    """Ties an unstored run to its owner."""
    return hashlib.sha256(f"{owner}{nonce}".encode()).hexdigest()[:8]


def _lesson_of(owner: str, run_id: str) -> Experiment:
    name, _, token = run_id.rpartition("-")
    if token[8:] == _seal(owner, token[:8]):
        with suppress(InputError):
            return lesson(name)
    raise UnknownRunError
