"""The stepper: the page on which a run goes a line at a time."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from app.runs.run import Run
from app.web.classroom.stage import stages_of
from app.web.guard import COOKIE_SECONDS
from app.web.pages import Fields, by_htmx, open_run, page, read_fields, redirect, root_of, runs_of
from app.web.positions import read_position
from app.web.stepper.line_view import PREFERENCES, LineView

A_STEP = b"move=step"  # what the Next button sends

router = APIRouter()


def view_of(request: Request, run: Run) -> LineView:
    preferences = {**request.cookies, "screen": request.headers.get("screen", "")}
    return LineView(run.workbook, run.position, preferences, run.stopped)


def stepper_page(request: Request, run: Run, status: int = 200, **values: Any) -> Response:
    """The whole page or, for htmx, the parts that a move changes."""
    template = "stepper/moved.html" if by_htmx(request) else "stepper/page.html"
    values = {"edited": False, "mistake": None, "typed": {}} | values
    return page(request, template, status, run=run, view=view_of(request, run), **values)


def after_action(request: Request, run: Run, **values: Any) -> Response:
    return stepper_page(request, run, **values) if by_htmx(request) else redirect(request, f"/runs/{run.id}")


def apply_move(run: Run, fields: Fields) -> None:
    """A form's `move` names a move; its `to` gives a position."""
    if "to" in fields:
        run.seek(read_position(fields["to"]))
    elif "move" in fields:
        run.move(fields["move"])


@router.get("/runs/{run_id}")
def show(request: Request, run_id: str) -> Response:
    with open_run(request, run_id) as run:
        return stepper_page(request, run)


@router.get("/runs/{run_id}/terms")
def all_terms(request: Request, run_id: str) -> Response:
    with open_run(request, run_id) as run:
        return page(request, "stepper/terms.html", run=run, view=view_of(request, run))


async def move(request: Request) -> Response:
    """A plain Starlette route, since FastAPI's parameters would add a sixth to a step's cost.

    So would a thread. A step goes without one if it cannot hold the server up: nothing to wait for, train or broadcast.
    """
    run_id = request.path_params["run_id"]
    if await request.body() == A_STEP and run_id not in stages_of(request).watched:
        with runs_of(request).open_at_once(request.state.owner, run_id) as run:
            if run and run.workbook.steps_at_once(run.position):
                run.move("step")
                return after_action(request, run)
    return await run_in_threadpool(_move, request, run_id, await read_fields(request))


def _move(request: Request, run_id: str, fields: Mapping[str, str]) -> Response:
    chosen = {name: fields[name] for name, choices in PREFERENCES.items() if fields.get(name) in choices}
    request.cookies.update(chosen)
    with open_run(request, run_id) as run:
        apply_move(run, fields)
        response = after_action(request, run)
    for name, choice in chosen.items():
        response.set_cookie(name, choice, max_age=COOKIE_SECONDS, path=root_of(request) or "/")
    return response
