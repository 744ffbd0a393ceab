"""The patterns table: the patterns around the current one, each with the error that it met in this epoch."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from app.drawing.heat_map import OUTPUT, heat_map
from app.worksheet.numbers import within
from app.worksheet.sheet import Worksheet

ROWS = 4


class PatternRow(NamedTuple):
    number: int  # in the experiment, whatever the order worked
    current: bool
    inputs: str
    image: str  # of the inputs, if they are pixels
    targets: str
    error: str


def pattern_rows(sheet: Worksheet, error_is_known: bool) -> Iterator[PatternRow]:
    experiment, record = sheet.experiment, sheet.record
    first = max(min(sheet.place - 2, len(experiment.patterns) - ROWS), 0)
    known = sheet.place + error_is_known
    for place, index in enumerate(record.order[first : first + ROWS].tolist(), first):
        pattern, width = experiment.patterns[index], experiment.image_width
        image = heat_map(np.reshape(pattern.inputs, (-1, width)), OUTPUT) if width else ""
        error = _error(sheet, record.errors[place].tolist()) if place < known else ""
        targets = _class(sheet, pattern.targets) or _listed(pattern.targets)
        yield PatternRow(index + 1, place == sheet.place, _listed(pattern.inputs), image, targets, error)


def _listed(values: list[float]) -> str:
    shown = values if len(values) <= 4 else values[:3]
    return " ".join(within(value, 6 if len(values) < 3 else 4) for value in shown) + " …" * (len(shown) < len(values))


def _class(sheet: Worksheet, targets: list[float]) -> str:
    names = sheet.experiment.target_names
    return (
        names[targets.index(1)] if names and len(targets) > 2 and set(targets) == {0, 1} and sum(targets) == 1 else ""
    )


def _error(sheet: Worksheet, errors: list[float]) -> str:
    """One or two errors as they are; of more, the sum of their squares."""
    if len(errors) > 2:
        return "Σe² " + within(sum(error * error for error in errors), 6)
    return " ".join(within(error, 12 if len(errors) == 1 else 6) for error in errors)
