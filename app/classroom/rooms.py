"""A room lets anybody who has its code watch one run."""

import secrets
import time
from typing import NamedTuple

from app.experiment.errors import InputError
from app.runs.run import Run
from app.store import Store

# No two of these look alike on a projector. With 31⁸ codes, two hours of 10,000 guesses a second find a given room
# less than once in 10,000 lectures. That needs no limit by address, which a whole hall may share.
ALPHABET = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
CODE_LENGTH = 8
HOURS = 12


class UnknownRoomError(InputError):
    def __init__(self) -> None:
        super().__init__("code", "No room has this code. Check it, or ask whether the room has closed.")


class Room(NamedTuple):
    code: str
    run: str
    owner: str
    expires_at: float

    @property
    def spaced_code(self) -> str:
        return f"{self.code[:4]} {self.code[4:]}"


def open_room(run: Run) -> str:
    """The code of this run's room. If one is open already, its time starts again."""
    code = "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))
    query = "INSERT INTO rooms VALUES (?, ?, ?) ON CONFLICT (run) DO UPDATE SET expires_at = excluded.expires_at"
    with run.store.transaction() as database:
        run.keep()
        database.execute("DELETE FROM rooms WHERE expires_at <= ?", [time.time()])
        run.store.check_room_for_a_trifle()
        database.execute(query, [code, run.id, time.time() + HOURS * 3600])
        room = room_of(run.store, run.id)
    assert room
    return room.code


def close_room(run: Run) -> None:
    with run.store.transaction() as database:
        database.execute("DELETE FROM rooms WHERE run = ?", [run.id])


def find_room(store: Store, typed: str) -> Room:
    """A code may be typed in either case, with spaces or hyphens."""
    if room := _room(store, "code = ?", "".join(typed.upper().replace("-", " ").split())):
        return room
    raise UnknownRoomError


def room_of(store: Store, run_id: str) -> Room | None:
    return _room(store, "run = ?", run_id)


def room_of_copy(store: Store, run_id: str) -> Room | None:
    """The room that a follower left to explore this run."""
    return _room(store, "code = (SELECT room FROM copies WHERE copies.run = ?)", run_id)


def _room(store: Store, condition: str, value: str) -> Room | None:
    query = f"""SELECT code, run, owner, expires_at FROM rooms JOIN runs ON run = runs.id
                WHERE {condition} AND expires_at > ?"""
    rows = store.rows(query, value, time.time())
    return Room(*rows[0]) if rows else None
