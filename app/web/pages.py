"""Rendering templates, and what every page's routes need."""

import hashlib
from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from app.drawing.svg import svg
from app.experiment.lessons import covers
from app.experiment.scaling import named_scales
from app.runs.registry import Runs
from app.runs.run import Run
from app.web.rendering import Templates
from app.worksheet import numbers

_PACKAGE = Path(__file__).parent.parent
FILES = _PACKAGE if (_PACKAGE / "templates").exists() else _PACKAGE.parent  # in a wheel, or in a checkout


@cache
def _versioned(name: str) -> str:
    return f"/static/{name}?v={hashlib.sha256((FILES / 'static' / name).read_bytes()).hexdigest()[:8]}"


templates = Templates(FILES / "templates")
templates.globals |= {"static": _versioned, "lessons": covers, "named_scales": named_scales}
templates.filters |= {
    "exactly": numbers.exactly,
    "rounded": numbers.rounded,
    "within": numbers.within,
    "as_title": lambda title: title or "Untitled run",
    "svg": svg,
    "grouped": "{:,}".format,
}


def root_of(request: Request) -> str:
    """The sub-path that a proxy serves the app under. Every address on a page begins with it."""
    return str(request.scope["root_path"])


def by_htmx(request: Request) -> bool:
    return "hx-request" in request.headers


def page(request: Request, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    theme = request.cookies.get("theme")
    context = {"root": root_of(request), "htmx": by_htmx(request), "theme": theme, "run": None, **values}
    return HTMLResponse(templates.get_template(template).render(context), status)


def redirect(request: Request, path: str) -> Response:
    """Send the browser to another page, whether or not htmx asked."""
    address = root_of(request) + path
    return Response(headers={"HX-Redirect": address}) if by_htmx(request) else RedirectResponse(address, 303)


def runs_of(request: Request) -> Runs:
    runs: Runs = request.app.state.runs
    return runs


def open_run(request: Request, run_id: str) -> AbstractContextManager[Run]:
    """This visitor's run, locked. It may wait or compute, so use it in routes that are not async."""
    return runs_of(request).open(request.state.owner, run_id)


async def read_fields(request: Request) -> Mapping[str, str]:
    async with request.form() as form:
        return {name: value for name, value in form.items() if isinstance(value, str)}


Fields = Annotated[Mapping[str, str], Depends(read_fields)]
"""A form's text fields."""
