"""A follower's private copy of the presenter's run."""

from app.classroom.polls import latest_poll, runs_that_ask
from app.classroom.rooms import Room, room_of_copy
from app.experiment.errors import InputError
from app.runs.registry import Runs
from app.store import Store


class PollOpenError(InputError):
    def __init__(self, room: Room) -> None:
        super().__init__("", "The room has been asked a question. Exploring is back on once the line is revealed.")
        self.room = room


def explore(runs: Runs, room: Room, follower: str) -> str:
    """The id of the follower's own run, at the presenter's line. It has none of the presenter's notes."""
    with runs.open(room.owner, room.run) as run:
        _refuse_during_poll(runs.store, room)
        experiment, position, version = run.experiment, run.position, run.version.id
        history = run.workbook.timeline.history.dump(run.workbook.moment(position))
    copy_id = _unedited_copy(runs.store, room, follower, version)
    copy_id = copy_id or runs.create(follower, experiment.changed(lesson=None))
    with runs.open(follower, copy_id) as copy:
        copy.workbook.timeline.history.load(history)  # so that a hall of phones need not each train as far again
        copy.seek(position)
    with runs.store.transaction() as database:
        database.execute(
            "REPLACE INTO copies SELECT ?, code, ? FROM rooms WHERE code = ?", [copy_id, version, room.code]
        )
    return copy_id


def pause_during_poll(store: Store, run_id: str) -> None:
    """A copy that was made earlier would give the result away in one step."""
    if runs_that_ask(store) and (room := room_of_copy(store, run_id)):
        _refuse_during_poll(store, room)


def _refuse_during_poll(store: Store, room: Room) -> None:
    if (poll := latest_poll(store, room.run)) and poll.hides_result:
        raise PollOpenError(room)


def _unedited_copy(store: Store, room: Room, follower: str, version: str) -> str | None:
    """Leaving and rejoining all through a lecture should leave one run behind, not twenty."""
    query = """SELECT runs.id FROM runs JOIN copies ON copies.run = runs.id
               WHERE owner = ? AND room = ? AND of_version = ?
               AND (SELECT count(*) FROM versions WHERE versions.run = runs.id) = 1"""
    rows = store.rows(query, follower, room.code, version)
    return str(rows[0][0]) if rows else None
