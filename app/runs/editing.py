"""Editing a run midway: a new experiment that takes up where the pattern on screen began."""

from collections.abc import Callable
from typing import Any

from app.engine.checkpoint import BACKPROP
from app.engine.compiled import Array
from app.engine.network import matrices_of
from app.experiment.errors import InputError
from app.experiment.lessons import is_own
from app.experiment.model import Experiment, Layer, Note, Pattern, Position, Start
from app.experiment.numerals import read_number
from app.worksheet.sheet import Worksheet
from app.worksheet.workbook import Workbook


def with_weights(experiment: Experiment, weights: Array) -> list[Layer]:
    """The experiment's layers, holding the engine's flat weights."""
    return [
        layer.changed(weights=matrix[:-1].tolist(), biases=layer.biases and matrix[-1].tolist())
        for layer, matrix in zip(experiment.layers, matrices_of(experiment, weights), strict=True)
    ]


def resumed(sheet: Worksheet) -> Experiment:
    """The experiment that begins with this worksheet's batch and goes on just as this one does."""
    experiment, record = sheet.experiment, sheet.record
    stage, epoch, _ = record.before.moment
    start = Start(
        epoch=epoch,
        pattern=record.places.start + 1,
        layer=None if stage == BACKPROP else stage,
        errors=record.errors[: record.places.start].tolist(),
        net_error=record.earlier_net_error,
    ).changed(**{record.stage.carries: record.before.carried.tolist()})
    return experiment.changed(
        layers=with_weights(experiment, record.before.weights),
        start=start,
        pretraining=None if stage == BACKPROP else experiment.pretraining,
        lesson=experiment.lesson and experiment.lesson.changed(notes=[]),
    )


def counterpart(old: Workbook, position: Position, new: Workbook) -> Position:
    """The line of another workbook that computes the same quantity, or the last one before it that both have."""
    before, after = old.outline(position), new.outline(position)
    lines = (after.line_of(before.quantity(line)) for line in range(min(position.line, before.last_line), 0, -1))
    return position.changed(line=next(filter(None, lines), 0))


def own_notes(old: Workbook, new: Workbook) -> list[Note]:
    """A person's notes on the lines still to come, at their counterparts. The gallery's notes quote old figures."""
    notes = old.experiment.lesson.notes if old.experiment.lesson else []
    return [
        note.changed(at=counterpart(old, note.at, new)) for note in notes if is_own(note) and new.has_pattern(note.at)
    ]


def find_weight(experiment: Experiment, matrix: int, number: int) -> tuple[int, int]:
    """Its source and neuron. Matrices and weights count from 1, as the worksheet does."""
    if not 1 <= matrix <= len(experiment.layers):
        raise InputError("matrix", f"The matrices are 1 to {len(experiment.layers)}.")
    sources, neurons = experiment.sizes[matrix - 1 : matrix + 1]
    count = (sources + bool(experiment.layers[matrix - 1].biases)) * neurons
    if not 1 <= number <= count:
        raise InputError("number", f"This matrix has weights 1 to {count:,}.")
    return divmod(number - 1, neurons)


def set_weight(experiment: Experiment, matrix: int, number: int, value: float) -> Experiment:
    source, neuron = find_weight(experiment, matrix, number)
    layer = experiment.layers[matrix - 1]
    rows = [list(row) for row in (*layer.weights, layer.biases) if row]
    rows[source][neuron] = value
    if source == len(layer.weights) and experiment.bias_update == "shared":
        rows[source] = [value] * len(rows[0])
    layers = list(experiment.layers)
    layers[matrix - 1] = layer.changed(weights=rows[: len(layer.weights)], biases=layer.biases and rows[-1])
    return experiment.changed(layers=layers)


def set_pattern(experiment: Experiment, index: int, pattern: Pattern) -> Experiment:
    return experiment.changed(patterns=[*experiment.patterns[:index], pattern, *experiment.patterns[index + 1 :]])


def set_setting(experiment: Experiment, setting: str, value: str) -> Experiment:
    """One of the settings on the stepper, as its form gives it."""
    if setting not in SETTINGS:
        raise InputError("setting", f"There is no such setting. The settings are: {', '.join(SETTINGS)}.")
    return experiment.changed(**SETTINGS[setting](experiment, value))


def _arithmetic(_: Experiment, value: str) -> dict[str, Any]:
    mode, _space, decimals = value.partition(" ")
    return {"arithmetic": None if mode == "full" else {"mode": mode, "decimals": _whole(decimals)}}


def _whole(text: str) -> int:
    return int(read_number(text, "arithmetic"))


def _bias(experiment: Experiment, value: str) -> dict[str, Any]:
    """New biases start at 0. A threshold is a bias with the other sign, so switching changes no output."""
    if value not in ("none", "bias", "threshold"):
        raise InputError("bias", "Pick none, bias or threshold.")
    sign = -1 if (value == "threshold") != experiment.bias_as_threshold else 1

    def biases(layer: Layer) -> list[float] | None:
        return None if value == "none" else [sign * bias + 0.0 for bias in layer.biases or [0] * len(layer.weights[0])]

    changes = list(experiment.start.changes)
    end = 0
    for layer in experiment.layers if changes else ():  # momentum's last changes follow their biases
        neurons = len(layer.weights[0])
        end += (len(layer.weights) + 1) * neurons
        changes[end - neurons : end] = [sign * change * (value != "none") for change in changes[end - neurons : end]]
    visible = [] if value == "none" else [sign * bias + 0.0 for bias in experiment.start.visible_biases]
    return {
        "layers": [layer.changed(biases=biases(layer)) for layer in experiment.layers],
        "bias_as_threshold": value == "threshold",
        "start": experiment.start.changed(changes=changes, visible_biases=visible),
    }


def _hidden_activation(experiment: Experiment, value: str) -> dict[str, Any]:
    *hidden, output = experiment.layers
    return {"layers": [*(layer.changed(activation=value) for layer in hidden), output]}


def _pretraining_rate(experiment: Experiment, value: str) -> dict[str, Any]:
    if experiment.pretraining is None:
        raise InputError("pretraining_rate", "No layer is being pre-trained here. Go to a line of pre-training first.")
    return {"pretraining": experiment.pretraining.changed(learning_rate=read_number(value, "pretraining_rate"))}


SETTINGS: dict[str, Callable[[Experiment, str], dict[str, Any]]] = {
    "learning_rate": lambda _, value: {"learning_rate": read_number(value, "learning_rate")},
    "pretraining_rate": _pretraining_rate,
    "hidden_error": lambda _, value: {"hidden_error": value},
    "arithmetic": _arithmetic,
    "bias": _bias,
    "hidden_activation": _hidden_activation,
}
