"""Asking the room for the next line's result."""

import hashlib
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from app.classroom.rooms import room_of
from app.experiment.errors import InputError
from app.experiment.model import Position
from app.practice.judge import judge, next_line
from app.runs.run import Run, new_id
from app.store import Store
from app.worksheet.notation import TEXT_FORMS, Notation

# A poll is dropped if the presenter goes anywhere but on through its line.
State = Literal["open", "closed", "revealed", "dropped"]

MOST_POLLS = 1_000  # on one run
MOST_ANSWERS = 5_000  # to one poll


class Poll(NamedTuple):
    id: str
    version: str
    position: Position  # of the line that is asked for
    label: str
    state: State

    @property
    def hides_result(self) -> bool:
        return self.state in ("open", "closed")

    @property
    def stamp(self) -> str:
        """Changes whenever a follower's own part of the page should."""
        return f"{self.id} {self.state}"


class Answer(NamedTuple):
    typed: str
    kind: str  # its group in the totals
    feedback: str


_asking: WeakKeyDictionary[Store, set[str]] = WeakKeyDictionary()


def runs_that_ask(store: Store) -> set[str]:
    """The runs that may have a poll hiding its result, so that others need not look. `ask` and `settle` keep it."""
    if store not in _asking:
        rows = store.rows("SELECT run FROM polls WHERE state IN ('open', 'closed')")
        _asking.setdefault(store, {run for (run,) in rows})
    return _asking[store]


def polls_of(store: Store, run_id: str, most: int = MOST_POLLS) -> list[Poll]:
    """The latest first."""
    query = "SELECT id, version, position, label, state FROM polls WHERE run = ? ORDER BY rowid DESC LIMIT ?"
    rows = store.rows(query, run_id, most)
    return [Poll(id, version, Position.read(position), label, state) for id, version, position, label, state in rows]


def latest_poll(store: Store, run_id: str) -> Poll | None:
    return next(iter(polls_of(store, run_id, 1)), None)


def ask(run: Run) -> None:
    """Ask for the next line. A poll on it that was closed or dropped, and never revealed, keeps its answers."""
    if not room_of(run.store, run.id):
        raise InputError("", "There is nobody to ask. Open a room first.")
    coming = next_line(run.workbook, run.position)
    run.seek(coming.changed(line=coming.line - 1))  # a move only at the end of a pattern
    runs_that_ask(run.store).add(run.id)
    earlier = polls_of(run.store, run.id)
    last = earlier[0] if earlier else None
    if last and last.state != "revealed" and (last.version, last.position) == (run.version.id, coming):
        return _set_state(run.store, last, "open")
    if len(earlier) >= MOST_POLLS:
        raise InputError("", f"The limit is {MOST_POLLS:,} polls a run. Save the lesson and open it as a new run.")
    label = run.workbook.sheet(coming).line(coming.line).label
    with run.store.transaction() as database:
        run.store.check_room_for_a_trifle()
        values = [new_id(), run.id, run.version.id, coming.model_dump_json(), label]
        database.execute("INSERT INTO polls VALUES (?, ?, ?, ?, ?, 'open')", values)
    return None


def end_poll(run: Run, state: Literal["closed", "dropped"]) -> None:
    if (poll := latest_poll(run.store, run.id)) and poll.hides_result:
        _set_state(run.store, poll, state)


def settle(run: Run) -> None:
    """After a move, by whatever page or script: a poll lasts only while the run stands just before its line."""
    asking = runs_that_ask(run.store)
    poll = latest_poll(run.store, run.id) if run.id in asking else None
    if not (poll and poll.hides_result):
        asking.discard(run.id)
        return
    same_pattern = poll.version == run.version.id and poll.position == run.position.changed(line=poll.position.line)
    if same_pattern and run.position.line >= poll.position.line:
        _set_state(run.store, poll, "revealed")
    elif not same_pattern or run.position.line != poll.position.line - 1:
        _set_state(run.store, poll, "dropped")


def _set_state(store: Store, poll: Poll, state: State) -> None:
    with store.transaction() as database:
        database.execute("UPDATE polls SET state = ? WHERE id = ?", [state, poll.id])


# Answers


def answer(run: Run, poll_id: str, follower: str, typed: str) -> None:
    """Judge an answer and count it, in place of this follower's earlier one. The verdict waits for the reveal."""
    poll = latest_poll(run.store, run.id)
    if not poll or (poll.id, poll.state) != (poll_id, "open"):
        raise InputError("poll", "That poll had closed, so this answer was not counted.")
    verdict = judge(run.workbook, poll.position, typed)
    if verdict.outcome == "no_number":
        raise InputError("answer", verdict.feedback)
    feedback, number = verdict.feedback, run.sheet.number
    for slip in verdict.slips[:1]:
        feedback += f"\nYour line: {Notation(TEXT_FORMS, number, most=4).write(slip.expression)} = {number(slip.value)}"
    _record(run.store, poll, follower, Answer(typed.strip(), verdict.mistake or verdict.outcome, feedback))


def _record(store: Store, poll: Poll, follower: str, answer: Answer) -> None:
    ballot = _ballot(poll, follower)
    with store.transaction() as database:
        query = "SELECT count(*) FROM answers WHERE poll = ? AND follower != ?"
        if database.execute(query, [poll.id, ballot]).fetchone()[0] >= MOST_ANSWERS:
            raise InputError("answer", f"This poll has its limit of {MOST_ANSWERS:,} answers.")
        store.check_room_for_a_trifle()
        database.execute("REPLACE INTO answers VALUES (?, ?, ?, ?, ?)", [poll.id, ballot, *answer])


def answer_of(store: Store, poll: Poll, follower: str) -> Answer | None:
    query = "SELECT typed, kind, feedback FROM answers WHERE poll = ? AND follower = ?"
    rows = store.rows(query, poll.id, _ballot(poll, follower))
    return Answer(*rows[0]) if rows else None


def count_answers(store: Store, poll: Poll) -> dict[str, int]:
    """How many there are of each kind, the commonest first."""
    query = "SELECT kind, count(*) FROM answers WHERE poll = ? GROUP BY kind ORDER BY 2 DESC, kind"
    return dict(store.rows(query, poll.id))


def _ballot(poll: Poll, follower: str) -> str:
    """A follower goes by another name in every poll."""
    return hashlib.sha256(f"{poll.id}{follower}".encode()).hexdigest()[:32]
