"""A run's state, as the API gives it."""

from typing import Any

import pydantic_core
from fastapi import Response

from app.runs.run import Run
from app.worksheet.notation import PYTHON
from app.worksheet.rbm import RbmSheet
from app.worksheet.sheet import Line, Worksheet

MOST_LINES = 200


def state_of(run: Run) -> Response:
    sheet, line = run.sheet, run.position.line
    state = {
        "id": run.id,
        "position": run.position,
        "net_error": None if run.position.layer else sheet.net_error_at(line),
        "layers": [
            {
                "weights": matrix.weights[:-1].tolist(),
                "biases": layer.biases and matrix.weights[-1].tolist(),
                "net_inputs": neurons.net_inputs.tolist(),
                "outputs": neurons.outputs.tolist(),
                "errors": neurons.errors.tolist(),
                "weight_changes": matrix.changes[:-1].tolist(),
                "bias_changes": layer.biases and matrix.changes[-1].tolist(),
            }
            for layer, (matrix, neurons) in zip(run.experiment.layers, sheet.layers_at(line), strict=True)
        ],
        "lines": _lines(sheet, line),
    }
    if isinstance(sheet, RbmSheet):
        state["rbm"] = {name: values.tolist() for name, values in sheet.machine_at(line).items()}
    if run.stopped:
        state["stopped"] = run.stopped
    # NaN marks what is not yet revealed.
    return Response(pydantic_core.to_json(state, inf_nan_mode="null"), media_type="application/json")


def _lines(sheet: Worksheet, last: int) -> list[dict[str, Any]]:
    numbers = range(max(last - MOST_LINES, 0) + 1, last + 1)
    return sheet.memory.window("lines", lambda number: _line(sheet.line(number)), numbers)


def _line(line: Line) -> dict[str, Any]:
    written = {"kind": line.quantity.kind, "label": line.label, "expression": PYTHON.write(line.expression)}
    return written | {"result": line.result + 0.0} | ({"remark": line.remark} if line.remark else {})
