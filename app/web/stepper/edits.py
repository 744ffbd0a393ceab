"""Changing a run from the stepper: a setting, a weight, a pattern or the position; and undoing it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from fastapi import APIRouter, Request, Response

from app.experiment.errors import InputError
from app.experiment.model import Pattern
from app.experiment.numerals import read_number
from app.runs.editing import find_weight, set_pattern, set_setting, set_weight
from app.runs.run import Run
from app.web.pages import Fields, open_run, page
from app.web.positions import position_from, whole_number
from app.web.stepper.routes import after_action, stepper_page
from app.worksheet.numbers import exactly

router = APIRouter(prefix="/runs/{run_id}")


@router.post("/settings")
def change_setting(request: Request, run_id: str, fields: Fields) -> Response:
    setting, value = next(iter(fields.items()), ("", ""))
    with open_run(request, run_id) as run:
        try:
            run.edit(
                f"Changed the {setting.replace('_', ' ')}", lambda experiment: set_setting(experiment, setting, value)
            )
        except InputError as mistake:
            return stepper_page(request, run, 422, edited=True, mistake=mistake, typed=fields)
        return after_action(request, run, edited=True)


@router.post("/undo")
def undo(request: Request, run_id: str, fields: Fields) -> Response:
    with open_run(request, run_id) as run:
        if "redo" in fields:
            run.redo()
        else:
            run.undo()
        return after_action(request, run, edited=True)


def _dialog(
    request: Request, run: Run, name: str, typed: Fields, mistake: InputError | None = None, **values: Any
) -> Response:
    return page(
        request, f"stepper/{name}.html", 422 if mistake else 200, run=run, typed=typed, mistake=mistake, **values
    )


def _submit(request: Request, run: Run, name: str, typed: Fields, act: Callable[[], None], **values: Any) -> Response:
    """Act on a dialog's form. A mistake is shown in the dialog, with all that was typed."""
    try:
        act()
    except InputError as mistake:
        return _dialog(request, run, name, typed, mistake, **values)
    return after_action(request, run, edited=True)


class WeightNow(NamedTuple):
    matrix: int
    number: int
    value: float


def _weight_now(run: Run, typed: Mapping[str, str]) -> WeightNow | None:
    """The weight that the dialog's fields name, if there is one."""
    with suppress(InputError):
        matrix, number = (whole_number(typed.get(name, ""), name) for name in ("matrix", "number"))
        source, neuron = find_weight(run.experiment, matrix, number)
        return WeightNow(matrix, number, float(run.sheet.record.old_weights[matrix - 1][source, neuron]))
    return None


@router.get("/weight")
def weight_dialog(request: Request, run_id: str, matrix: int = 1, source: int = 0, neuron: int = 0) -> Response:
    with open_run(request, run_id) as run:
        neurons = dict(enumerate(run.experiment.sizes)).get(matrix, 0)
        typed = {"matrix": str(matrix), "number": str(source * neurons + neuron + 1)}
        if not (0 <= neuron < neurons and (now := _weight_now(run, typed))):
            raise InputError("weight", "This network has no such weight.")
        return _dialog(request, run, "weight", typed, now=now)


@router.get("/weight/now")
def weight_now(request: Request, run_id: str) -> Response:
    with open_run(request, run_id) as run:
        return page(request, "stepper/weight_now.html", now=_weight_now(run, request.query_params))


@router.post("/weight")
def change_weight(request: Request, run_id: str, fields: Fields) -> Response:
    def act() -> None:
        matrix, number = (whole_number(fields.get(name, ""), name) for name in ("matrix", "number"))
        value = read_number(fields.get("value", ""), "value")
        words = f"Changed weight {number} of matrix {matrix}"
        run.edit(words, lambda experiment: set_weight(experiment, matrix, number, value))

    with open_run(request, run_id) as run:
        return _submit(request, run, "weight", fields, act, now=_weight_now(run, fields))


def _pattern(run: Run, number: int) -> Pattern:
    if not 1 <= number <= len(run.experiment.patterns):
        raise InputError("pattern", f"The patterns are 1 to {len(run.experiment.patterns):,}.")
    return run.experiment.patterns[number - 1]


@router.get("/patterns/{number}")
def pattern_dialog(request: Request, run_id: str, number: int) -> Response:
    with open_run(request, run_id) as run:
        typed = {name: " ".join(map(exactly, values)) for name, values in _pattern(run, number)}
        return _dialog(request, run, "pattern", typed, number=number)


@router.post("/patterns/{number}")
def change_pattern(request: Request, run_id: str, number: int, fields: Fields) -> Response:
    def numbers(name: str, count: int) -> list[float]:
        words = [word.rstrip(",;") for word in fields.get(name, "").split()]
        if len(words) != count:
            raise InputError(name, f"Type {count}, with spaces between them. This has {len(words)}.")
        return [read_number(word, name) for word in words]

    def act() -> None:
        pattern = Pattern.read({name: numbers(name, len(values)) for name, values in _pattern(run, number)})
        run.edit(f"Changed pattern {number}", lambda experiment: set_pattern(experiment, number - 1, pattern))

    with open_run(request, run_id) as run:
        return _submit(request, run, "pattern", fields, act, number=number)


@router.get("/position")
def position_dialog(request: Request, run_id: str) -> Response:
    with open_run(request, run_id) as run:
        return _dialog(
            request, run, "position", {part: str(value) for part, value in run.position.model_dump().items()}
        )


@router.post("/position")
def go_to(request: Request, run_id: str, fields: Fields) -> Response:
    with open_run(request, run_id) as run:
        return _submit(request, run, "position", fields, lambda: run.seek(position_from(fields)))
