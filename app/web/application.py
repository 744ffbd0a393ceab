"""Putting the web application together."""

from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

import anyio.to_thread
from fastapi import FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.staticfiles import StaticFiles
from fastapi.telemetry import TelemetryConfig
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from app.runs.registry import Runs
from app.store import Store
from app.web import failures, home, my_runs, readiness, sharing
from app.web.api import check
from app.web.api import routes as api
from app.web.api.bodies import describe_bodies
from app.web.build import routes as build
from app.web.classroom import follow, notes, polls, present, rooms
from app.web.deep import race, vanishing
from app.web.exports import handouts, standalone
from app.web.exports import routes as exports
from app.web.guard import LONGEST_BODY, Guard
from app.web.pages import FILES
from app.web.practise import check_my_work, problems
from app.web.practise import routes as practise
from app.web.stepper import edits
from app.web.stepper import routes as stepper
from app.web.train import routes as train

PAGES = [
    *(stepper, edits, home, vanishing, race, build, train, my_runs, sharing),
    *(practise, check_my_work, problems),
    *(present, notes, rooms, follow, polls),
    *(handouts, standalone, exports),
]
# Otherwise a variable in the environment could send visitors' addresses and share links to a collector.
NO_TELEMETRY: TelemetryConfig = {"tracing": False, "metrics": False, "logs": False, "auto_configure": False}


def create_app(store: Store, hosts: Iterable[str] = ()) -> FastAPI:
    """`hosts` are the names and addresses that it answers to, besides the machine's own loopback."""
    engine = readiness.Engine()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        # A request that trains holds a thread while it waits its turn, so there must be plenty left for steps.
        anyio.to_thread.current_default_thread_limiter().total_tokens = 500
        engine.start()
        yield

    app = FastAPI(title="Chalkprop", lifespan=lifespan, docs_url=None, redoc_url=None, telemetry=NO_TELEMETRY)
    app.state.runs = Runs(store)
    rooms.set_up_classroom(app)
    app.add_route("/runs/{run_id}/move", stepper.move, ["POST"])  # routes are tried in order, and this is the busiest
    for router in (api.router, check.api_router, rooms.api_router):
        app.include_router(router)
    for page in PAGES:
        app.include_router(page.router, include_in_schema=False)
    app.mount("/static", GZipMiddleware(StaticFiles(directory=FILES / "static")))
    app.add_middleware(readiness.WaitForEngine, engine=engine)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=LONGEST_BODY)  # for a body of unstated length
    app.add_middleware(Guard, hosts=hosts)
    failures.explain_failures(app)
    describe_bodies(app)
    return app
