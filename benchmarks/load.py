"""What a step costs the server, alone and in company, and what a long run costs."""

import random
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import httpx2

from app.experiment import limits
from app.experiment.built_in import DATA_SETS
from app.experiment.lessons import lesson
from benchmarks.measuring import Figure, milliseconds, p95, random_experiment, start_run, visitor
from scripts.server import Server

AS_THE_PAGE = {"HX-Request": "true", "Screen": "wide"}
OTHER_SIZES = (2, 3, 1), (6, 9, 4), (30, 40, 40, 6), (400, 100, 12), (700, 256, 10)  # none was tuned to
LEARNERS, TRAINERS, SECONDS = 200, 20, 6


def measure(server: Server) -> Iterator[Figure]:
    yield from _a_step(server)
    yield from _large_steps(server)
    yield Figure(f"A step at p95, {LEARNERS} learners each stepping once a second", _learners(server), "ms", "50")
    yield Figure(f"A step at p95 while {TRAINERS} others train", _beside_training(server), "ms", "100")
    yield from _a_long_run(server)


def _step(client: httpx2.Client, run: str) -> float:
    return milliseconds(lambda: client.post(f"/runs/{run}/move", data={"move": "step"}, headers=AS_THE_PAGE))


def _a_step(server: Server) -> Iterator[Figure]:
    """Processor time in the server, so that the client's own time does not flatter the ratio."""
    with visitor(server) as client:
        experiments = {"the walkthrough": lesson("walkthrough")}
        experiments |= {each.shape: each for each in (random_experiment(sizes, 20) for sizes in OTHER_SIZES)}
        runs = {name: start_run(client, experiment) for name, experiment in experiments.items()}
        requests: dict[str, Callable[[], object]] = {
            "through the API, the walkthrough": partial(client.post, f"/api/runs/{runs['the walkthrough']}/step"),
            **{f"on the page, {name}": partial(_step, client, run) for name, run in runs.items()},
        }
        empty, costs = 0.0, dict.fromkeys(requests, 0.0)
        for _ in range(10):  # in turns, since a machine's speed drifts
            for name, request in requests.items():
                empty += _seconds_each(server, partial(client.get, "/health")) / len(requests)
                costs[name] += _seconds_each(server, request)
    for name, cost in costs.items():
        yield Figure(f"Server time for a step {name}, in empty routes", cost / empty, "×", "10")


def _seconds_each(server: Server, request: Callable[[], object], count: int = 500) -> float:
    before = server.processor_seconds()
    for _ in range(count):
        request()
    return (server.processor_seconds() - before) / count


def _large_steps(server: Server) -> Iterator[Figure]:
    with visitor(server) as client:
        for sizes in ((64, 32, 10), (784, 64, 10)):
            experiment = random_experiment(sizes, 20)
            step = partial(client.post, f"/api/runs/{start_run(client, experiment)}/step")
            times = [milliseconds(step) for _ in range(200)]
            yield Figure(f"A step through the API at p95, {experiment.shape}", p95(times), "ms")


def _learners(server: Server) -> float:
    def learn(client: httpx2.Client, run: str) -> list[float]:
        with closing(client):
            times, offset = [], random.Random(run).random()
            for second in range(SECONDS):
                time.sleep(max(started + offset + second - time.monotonic(), 0))
                times.append(_step(client, run))
            return times

    clients = [visitor(server) for _ in range(LEARNERS)]
    runs = [start_run(client, lesson("walkthrough")) for client in clients]
    started = time.monotonic() + 0.5
    with ThreadPoolExecutor(LEARNERS) as pool:
        return p95([each for times in pool.map(learn, clients, runs) for each in times])


def _beside_training(server: Server) -> float:
    def train(client: httpx2.Client, run: str) -> None:
        with closing(client):
            while not done.is_set():
                client.post(f"/api/runs/{run}/train", json={"epochs": 100})

    done, digits = threading.Event(), DATA_SETS["digits"].experiment(0)
    clients = [visitor(server) for _ in range(TRAINERS)]
    runs = [start_run(client, digits) for client in clients]
    with visitor(server) as client, ThreadPoolExecutor(TRAINERS) as pool:
        run, times = start_run(client, lesson("walkthrough")), []
        training = pool.map(train, clients, runs)
        try:
            for _ in range(20 * SECONDS):
                time.sleep(0.05)
                times.append(_step(client, run))
        finally:
            done.set()
        list(training)
    return p95(times)


def _a_long_run(server: Server) -> Iterator[Figure]:
    with visitor(server) as client:
        address = f"/api/runs/{start_run(client, lesson('walkthrough'))}"
        client.post(f"{address}/train", json={"epochs": 1_000_000})
        epochs = random.Random(0).sample(range(1, 1_000_000), 100)
        seeks = [milliseconds(partial(client.post, f"{address}/seek", json={"epoch": epoch})) for epoch in epochs]
        yield Figure("Slowest of 100 seeks among a million epochs of the walkthrough", max(seeks), "ms", "50")
        yield Figure("  and the median", statistics.median(seeks), "ms")
        client.post(f"{address}/seek", json={"epoch": limits.EPOCHS})
        server.kill()
        server.start()
        yield Figure(
            "Reopening it at ten million epochs, after a restart", milliseconds(lambda: client.get(address)), "ms"
        )
