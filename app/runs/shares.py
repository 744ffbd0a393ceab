"""What a share link leads to: the experiment inside it or, for a large one, a stored copy. Never the run itself."""

import hashlib
import re
from typing import NamedTuple

from app.experiment.errors import InputError
from app.experiment.model import Experiment
from app.export.link import experiment_in
from app.store import Store

STORED_TOKEN = re.compile("[0-9a-f]{32}")


class Share(NamedTuple):
    token: str
    title: str
    size: int  # in bytes


class Shares:
    def __init__(self, store: Store) -> None:
        self.store = store

    def find(self, owner: str, experiment: Experiment) -> str | None:
        """The token of this experiment, if its owner has stored it."""
        token = _token(owner, experiment.model_dump_json())
        return token if any(share.token == token for share in self.of(owner)) else None

    def add(self, owner: str, experiment: Experiment) -> str:
        """The same experiment is stored once, however many of its lines are shared."""
        json = experiment.model_dump_json()
        token = _token(owner, json)
        with self.store.transaction() as database:
            known = database.execute("SELECT 1 FROM shares WHERE id = ?", [token]).fetchone()
            if not known:
                self.store.check_room(owner, len(json))
                row = [token, owner, experiment.title, len(json), json]
                database.execute("INSERT INTO shares VALUES (?, ?, ?, ?, ?)", row)
        return token

    def of(self, owner: str) -> list[Share]:
        """The newest comes first."""
        query = "SELECT id, title, bytes FROM shares WHERE owner = ? ORDER BY rowid DESC"
        return [Share(*row) for row in self.store.rows(query, owner)]

    def delete(self, owner: str, token: str) -> None:
        with self.store.transaction() as database:
            database.execute("DELETE FROM shares WHERE id = ? AND owner = ?", [token, owner])

    def title(self, token: str) -> str:
        """Cheap, even for a large experiment."""
        return (
            self._stored("SELECT title FROM shares WHERE id = ?", token)
            if is_stored(token)
            else experiment_in(token).title
        )

    def experiment(self, token: str) -> Experiment:
        if is_stored(token):
            return Experiment.read(self._stored("SELECT json FROM shares WHERE id = ?", token))
        return experiment_in(token)

    def _stored(self, query: str, token: str) -> str:
        if not (rows := self.store.rows(query, token)):
            raise InputError(
                "link", "This experiment is stored on another Chalkprop, or was deleted. Ask for its file instead."
            )
        return str(rows[0][0])


def is_stored(token: str) -> bool:
    return bool(STORED_TOKEN.fullmatch(token))


def _token(owner: str, json: str) -> str:
    """Nobody can guess it, since nobody knows another's `owner`."""
    return hashlib.sha256(f"{owner}{json}".encode()).hexdigest()[:32]
