"""A run's state, as the API gives it."""

from typing import Any

import numpy as np
import orjson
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
        "position": run.position.model_dump(),
        "net_error": None if run.position.layer else sheet.net_error_at(line),
        "layers": [
            {
                "weights": matrix.weights[:-1],
                "biases": layer.biases and matrix.weights[-1],
                "net_inputs": neurons.net_inputs,
                "outputs": neurons.outputs,
                "errors": neurons.errors,
                "weight_changes": matrix.changes[:-1],
                "bias_changes": layer.biases and matrix.changes[-1],
            }
            for layer, (matrix, neurons) in zip(run.experiment.layers, sheet.layers_at(line), strict=True)
        ],
        "lines": _lines(sheet, line),
    }
    if isinstance(sheet, RbmSheet):
        state["rbm"] = sheet.machine_at(line)
    if run.stopped:
        state["stopped"] = run.stopped
    # NaN marks what is not yet revealed, and is written as null. The default is for an array that is not contiguous.
    return Response(orjson.dumps(state, np.ndarray.tolist, orjson.OPT_SERIALIZE_NUMPY), media_type="application/json")


def _lines(sheet: Worksheet, last: int) -> list[dict[str, Any]]:
    numbers = range(max(last - MOST_LINES, 0) + 1, last + 1)
    return sheet.memory.window("lines", lambda number: _line(sheet.line(number)), numbers)


def _line(line: Line) -> dict[str, Any]:
    written = {"kind": line.quantity.kind, "label": line.label, "expression": PYTHON.write(line.expression)}
    return written | {"result": line.result + 0.0} | ({"remark": line.remark} if line.remark else {})
