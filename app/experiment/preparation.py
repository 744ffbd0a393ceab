"""From a table to patterns: pick columns, make labels one-hot, scale, and set a test split aside."""

import re
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from app.experiment import limits
from app.experiment.data_set import Array, DataSet, hold_out
from app.experiment.errors import InputError
from app.experiment.model import ActivationName, Model
from app.experiment.numerals import quote
from app.experiment.one_hot import name_of
from app.experiment.scaling import Column, Scaling, scales_of, side_by_side
from app.experiment.tables import Table
from app.experiment.tables.cells import Cell, as_text

VALUES = limits.FILE_BYTES // 2  # As many as the largest file can hold; one-hot columns must not multiply that.

_TARGET_NAME = re.compile(r"(class|label|target|output)[ _]?\d*", re.IGNORECASE)
_SHORT_TARGET_NAME = re.compile(r"[yt][ _]?\d+", re.IGNORECASE)
_COUNTER_NAME = re.compile(r"id|index|no\.?|nr\.?|#|row|pattern|column 1", re.IGNORECASE)
_OUTPUT_RANGES: dict[ActivationName, tuple[float, float]] = {
    "linear": (-np.inf, np.inf),
    "leaky_relu": (-np.inf, np.inf),
    "relu": (0, np.inf),
    "tanh": (-1, 1),
}


class Choices(Model):
    """What a person picks in the preview. Columns count from 0; `as_labels` are number columns that name classes."""

    inputs: list[int]
    targets: list[int]
    as_labels: list[int] = Field([])
    input_scaling: Scaling = "none"
    target_scaling: Scaling = "none"
    test_share: float = Field(0, ge=0, lt=1)
    seed: int = Field(0, ge=0, lt=2**63)


class Encoded(NamedTuple):
    """A row for each row of the table."""

    inputs: Array
    targets: Array
    held_out: NDArray[np.bool_]
    descriptions: dict[str, Any]  # the columns' names and scales, under an experiment's keys


def prepare(table: Table, choices: Choices) -> DataSet:
    inputs, targets, held_out, descriptions = encode(table, choices)
    return DataSet.of(inputs, targets, held_out, **descriptions)


def encode(table: Table, choices: Choices) -> Encoded:
    _check_columns(table, choices)
    labels = {
        column: sorted(set(table.column(column)))
        for column in choices.inputs + choices.targets
        if table.holds_labels(column) or column in choices.as_labels
    }
    input_names = _names(table, choices.inputs, labels, "inputs", limits.INPUTS)
    target_names = _names(table, choices.targets, labels, "targets", limits.NEURONS)
    if len(table.rows) * (len(input_names) + len(target_names)) > VALUES:
        raise InputError("inputs", f"The limit is {VALUES:,} values in all. Leave out a column with many labels.")
    held_out = hold_out(len(table.rows), choices.test_share, choices.seed)

    def encoded(column: int, scaling: Scaling) -> list[Column]:
        if column in labels:
            return list(map(Column, _one_hot(table.column(column), labels[column]).T))
        return [Column(np.array(table.column(column), float)).scaled(scaling, ~held_out)]

    inputs = [each for column in choices.inputs for each in encoded(column, choices.input_scaling)]
    targets = [each for column in choices.targets for each in encoded(column, choices.target_scaling)]
    descriptions = {
        "input_names": input_names,
        "target_names": target_names,
        "input_scales": scales_of(inputs),
        "target_scales": scales_of(targets),
    }
    return Encoded(side_by_side(inputs), side_by_side(targets), held_out, descriptions)


def default_choices(table: Table) -> Choices:
    """A first guess for the preview."""
    columns = range(len(table.columns))
    targets = _likely_targets(table.columns)
    others = [column for column in columns if column not in targets]
    choices = Choices(
        inputs=[column for column in others if not _names_the_rows(table, column)] or others,
        targets=targets,
        as_labels=targets if len(targets) == 1 and _counts_classes(table, targets[0]) else [],
        test_share=0.2 if len(table.rows) >= 50 else 0,
    )
    return choices.changed(
        input_scaling="standardise" if inputs_to_scale(table, choices) else "none",
        target_scaling="zero_to_one" if targets_out_of_range(table, choices, "sigmoid") else "none",
    )


def inputs_to_scale(table: Table, choices: Choices) -> list[int]:
    """The input columns so large that they would saturate a neuron, or so small that it would hardly notice them."""
    return [
        column
        for column, (low, high) in _ranges(table, choices.inputs, choices).items()
        if max(-low, high) > 5 or 0 < high - low < 0.05
    ]


def targets_out_of_range(table: Table, choices: Choices, activation: ActivationName) -> list[int]:
    """The target columns with values, before scaling, that an output with this activation can never give."""
    lowest, highest = _OUTPUT_RANGES.get(activation, (0, 1))
    ranges = _ranges(table, choices.targets, choices)
    return [column for column, (low, high) in ranges.items() if low < lowest or high > highest]


def _ranges(table: Table, columns: list[int], choices: Choices) -> dict[int, tuple[float, float]]:
    return {
        column: (float(min(table.column(column))), float(max(table.column(column))))
        for column in columns
        if column in range(len(table.columns)) and not table.holds_labels(column) and column not in choices.as_labels
    }


def _likely_targets(names: list[str]) -> list[int]:
    """Columns named as targets; else the y1, y2, … that end the table; else the last."""
    named = [column for column, name in enumerate(names) if _TARGET_NAME.fullmatch(name)]
    ending = len(list(takewhile(_SHORT_TARGET_NAME.fullmatch, reversed(names))))
    targets = named or list(range(len(names) - ending, len(names)))
    return targets if 0 < len(targets) < len(names) else [len(names) - 1]


def _names_the_rows(table: Table, column: int) -> bool:
    """A name or serial number for each row, which teaches a network nothing."""
    cells = table.column(column)
    if table.holds_labels(column):
        return len(cells) == len(set(cells)) > 3
    serial = any(cells == list(range(start, start + len(cells))) for start in (0, 1))
    return serial and len(cells) > 2 and bool(_COUNTER_NAME.fullmatch(table.columns[column]))


def _counts_classes(table: Table, column: int) -> bool:
    """A few whole numbers in a run, each used again and again, such as the digits 0 to 9."""
    classes = set(table.column(column))
    in_a_run = any(classes == set(range(start, start + len(classes))) for start in (0, 1))
    return in_a_run and classes != {0, 1} and 2 <= len(classes) <= min(30, len(table.rows) / 3)


def _check_columns(table: Table, choices: Choices) -> None:
    seen: set[int] = set()
    for field, columns in (("inputs", choices.inputs), ("targets", choices.targets)):
        if not columns:
            raise InputError(field, f"Pick at least one column for the {field}.")
        for column in columns:
            if column not in range(len(table.columns)):
                raise InputError(field, f"This table has no column {column + 1}.")
            if column in seen:
                raise InputError(field, f"{quote(table.columns[column])} is picked twice. Give each column one role.")
            seen.add(column)


def _names(table: Table, columns: list[int], labels: dict[int, list[Cell]], field: str, limit: int) -> list[str]:
    count = sum(len(labels[column]) if column in labels else 1 for column in columns)
    if count > limit:
        raise InputError(field, f"The limit is {limit:,} {field}, and these columns make {count:,}: one a label.")
    names = []
    for column in columns:
        name = table.columns[column][:100]
        names += [name_of(name, as_text(label)) for label in labels[column]] if column in labels else [name]
    return names


def _one_hot(cells: list[Cell], labels: list[Cell]) -> Array:
    place = {label: index for index, label in enumerate(labels)}
    return np.eye(len(labels))[[place[cell] for cell in cells]]
