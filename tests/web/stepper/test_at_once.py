"""A plain step is answered on the event loop. Nothing that could take long may be, or every visitor would wait."""

import asyncio
import operator
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.experiment.lessons import lesson
from app.runs.registry import Runs
from tests.experiments import network
from tests.lectures import HTMX
from tests.visits import owner_of, start

PENCIL = {"decimals": 4, "mode": "cut"}
PRETRAINED = {"epochs": 1, "learning_rate": 0.1}
LONG = {
    "large": (network([500, 256, 2]), "reset"),
    "a slow batch": (network([40, 40, 2], 900, arithmetic=PENCIL, batch_size=90), "reset"),
    "the next batch": (network([2, 2, 1], batch_size=2), "finish_epoch"),
    "the next stage": (network([2, 2, 1], pretraining=PRETRAINED), "finish_epoch"),
    "diverged": (
        network([2, 1], 40, output="linear", learning_rate=1e308, batch_size=40, batch_reduction="sum"),
        "reset",
    ),
}


def step(client, run, move="step"):
    return client.post(f"/runs/{run}/move", data={"move": move}, headers=HTMX)


@pytest.fixture
def on_the_loop(client):
    """For each move, whether it was made there."""
    moves = []
    client.app.state.runs.watchers.append(lambda _: moves.append(asyncio._get_running_loop() is not None))
    return moves


def test_steps_through_a_small_network_need_no_thread_and_are_stored(client, store, on_the_loop):
    run = start(client, lesson("walkthrough"))
    client.get(f"/runs/{run}")
    on_the_loop.clear()
    for _ in range(45):
        step(client, run)
    assert on_the_loop == [True] * 45
    assert store.rows("SELECT position FROM versions WHERE run = ?", run) == [('{"epoch":2,"pattern":1,"line":4}',)]


@pytest.mark.parametrize("cause", LONG)
def test_a_step_that_may_take_long_gets_a_thread(client, on_the_loop, cause):
    data, first_move = LONG[cause]
    run = client.post("/api/runs", json=data).json()["id"]
    step(client, run, first_move)
    assert step(client, run).status_code == 200
    assert on_the_loop[-2:] == [False, False]


def test_so_does_one_from_a_worksheet_that_is_not_worked_out(client, on_the_loop):
    run, runs = start(client, lesson("walkthrough")), client.app.state.runs
    runs._cache.clear()
    with runs.open(owner_of(client), run):
        pass
    step(client, run)
    assert on_the_loop[-1] is False


def test_and_one_that_a_room_must_be_shown(client, on_the_loop):
    run = start(client, lesson("walkthrough"))
    stage = client.portal.call(client.app.state.stages.watch, owner_of(client), run)
    step(client, run)
    assert on_the_loop[-1] is False
    assert "Input of hidden neuron 1" in stage.html


def test_a_run_that_is_only_on_the_disk_does_not_open_at_once(client, store):
    run = start(client, lesson("walkthrough"))
    with Runs(store).open_at_once(owner_of(client), run) as opened:
        assert opened is None


@pytest.mark.parametrize("busy", ["the run", "the database"])
def test_a_step_that_must_wait_keeps_nobody_else_waiting(client, store, monkeypatch, busy):
    run, runs, tried = start(client, lesson("walkthrough")), client.app.state.runs, threading.Event()
    step(client, run)
    open_at_once = runs.open_at_once
    monkeypatch.setattr(runs, "open_at_once", lambda *whose: tried.set() or open_at_once(*whose))
    with ThreadPoolExecutor() as pool:
        with runs.open(owner_of(client), run) if busy == "the run" else store.transaction():
            stepped = pool.submit(step, client, run)
            assert tried.wait(10)
            assert pool.submit(client.get, "/health").result(10).status_code == 200
            assert not stepped.done()
        assert "line 2 of 19" in stepped.result(10).text


def test_steps_with_and_without_a_thread_at_once_are_neither_lost_nor_doubled(client):
    run = start(client, lesson("walkthrough"))
    with ThreadPoolExecutor(8) as pool:
        steps = [lambda: step(client, run), lambda: client.post(f"/api/runs/{run}/step")] * 105
        assert {answer.status_code for answer in pool.map(operator.call, steps)} == {200}
    assert client.get(f"/api/runs/{run}").json()["position"] == {"epoch": 6, "pattern": 1, "line": 5}


def test_a_stranger_cannot_step_a_run_that_is_at_hand(client, stranger):
    run = start(client, lesson("walkthrough"))
    step(client, run)
    assert step(stranger, run).status_code == 404
    assert client.get(f"/api/runs/{run}").json()["position"]["line"] == 1
