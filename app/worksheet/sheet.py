"""A worksheet: one pattern's lines. It arranges what the engine recorded, and computes no result of its own."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np

from app.engine.checkpoint import BACKPROP
from app.engine.compiled import Array
from app.engine.record import Record
from app.experiment.model import Position
from app.worksheet import numbers
from app.worksheet.expression import Expression, Term, apply, total
from app.worksheet.memory import Memory
from app.worksheet.names import Names
from app.worksheet.notation import NumberFormat, spoken, spoken_number
from app.worksheet.outline import Outline
from app.worksheet.quantity import Quantity

LONGEST_SUM = 1_000  # terms; the rest of a net error is given as a subtotal


class Line(NamedTuple):
    number: int
    quantity: Quantity
    label: str
    expression: Expression
    result: float
    about: str = ""  # which weight, or which pattern
    remark: str = ""


class WeightValues(NamedTuple):
    """A layer's weights as of some line, with a last row for the biases. What is not yet revealed is NaN."""

    weights: Array
    changes: Array
    shares: Array


class NeuronValues(NamedTuple):
    """Its neurons, likewise."""

    net_inputs: Array
    outputs: Array
    errors: Array  # δ or, under a rule without δ lines, the raw error


class Worksheet(ABC):
    def __init__(self, record: Record, place: int, outline: Outline) -> None:
        self.record = record
        self.place = place
        self.outline = outline
        self.experiment = record.experiment
        self.names = Names(self.experiment)
        self.sizes = self.names.sizes
        # With a pencil every line is true as printed, so nothing may be rounded for the eye.
        self.number: NumberFormat = numbers.exactly if self.experiment.arithmetic else numbers.rounded
        self.has_signals = bool(outline.lines_of("loss", self.names.last, place))  # δ lines come with a loss
        self.memory = Memory()

    @abstractmethod
    def results(self, kind: str, layer: int, place: int) -> Array:
        """The values of one kind for one layer and pattern: a vector for neurons, a matrix for weights."""

    @abstractmethod
    def expression(self, quantity: Quantity) -> Expression: ...

    @abstractmethod
    def why(self, line: int) -> str:
        """One plain sentence on why this line is done."""

    @abstractmethod
    def neurons_at(self, layer: int, line: int) -> NeuronValues: ...

    def weights_at(self, layer: int, line: int) -> WeightValues:
        changes = self.revealed("weight_change", layer, line)
        return WeightValues(
            weights=self.revealed("new_weight", layer, line, self.record.old_weights[layer - 1]),
            changes=changes,
            shares=self.revealed("share", layer, line) if self.record.rule.batched else changes,
        )

    def layers_at(self, line: int) -> list[tuple[WeightValues, NeuronValues]]:
        return [(self.weights_at(layer, line), self.neurons_at(layer, line)) for layer in range(1, len(self.sizes))]

    def position(self, line: int) -> Position:
        stage, epoch, _ = self.record.before.moment
        return Position(epoch=epoch, pattern=self.place + 1, line=line, layer=None if stage == BACKPROP else stage)

    def value(self, quantity: Quantity) -> float:
        values = self.results(quantity.kind, quantity.layer, quantity.place)
        return float(values[quantity.source, quantity.neuron] if quantity.of_weight else values[quantity.neuron])

    def term(self, name: str, quantity: Quantity) -> Term:
        return Term(self.value(quantity), name, quantity)

    def line(self, number: int) -> Line:
        quantity = self.outline.quantity(number)
        result = self.value(quantity)
        about = [self.names.route(quantity)] if quantity.of_weight else []
        if quantity.place != self.place:
            about.append(f"pattern {quantity.place + 1}")
        unchanged = quantity.kind == "new_weight" and result == self.value(quantity.as_a("weight"))
        label, remark = self.names.label(quantity), "(not changed)" if unchanged else ""
        return Line(number, quantity, label, self.expression(quantity), result, ", ".join(about), remark)

    def spoken(self, line: Line) -> str:
        arithmetic = spoken(self.number).write(line.expression)
        return f"{line.label}: {arithmetic} equals {spoken_number(self.number(line.result))}. {line.remark}".strip()

    def revealed(self, kind: str, layer: int, line: int, otherwise: Array | float = np.nan) -> Array:
        """This pattern's `results`, as far as they are known at a line."""
        lines = self.outline.lines_of(kind, layer, self.place)
        results = self.results(kind, layer, self.place)
        count = min(max(line - lines.start + 1, 0), len(lines))
        if count == results.size:
            return results
        if lines and count == len(lines) and results.ndim == 2:
            count += -count % results.shape[1]  # a shared bias's one line stands for its whole row
        known = np.empty(results.shape)
        known[...] = otherwise
        if count:
            known.ravel()[:count] = results.ravel()[:count]
        return known

    @property
    def error_line(self) -> int:
        """The line at which this pattern's error is known."""
        return self.outline.lines_of("output_error", self.names.last, self.place)[-1]

    def net_error_at(self, line: int) -> float | None:
        """That of the last finished epoch."""
        return self.record.net_error if self.outline.ends_epoch(line) else self.record.earlier_net_error

    def sum_of_squares(self, errors: Array) -> Expression:
        """The net error's arithmetic. `errors` has a row a pattern."""

        def square(index: int) -> Expression:
            if index == LONGEST_SUM - 1 < errors.size - 1:
                rest = errors.ravel()[index:]
                return Term(float(rest @ rest), f"the other {len(rest):,} squares", symbol="rest")
            place, neuron = divmod(index, errors.shape[1])
            quantity = Quantity("output_error", place, self.names.last, neuron)
            return apply("square", Term(float(errors[place, neuron]), f"error, pattern {place + 1}", quantity))

        return total(min(errors.size, LONGEST_SUM), square)

    @cached_property
    def blown_line(self) -> int | None:
        """The first line whose result is too large for a float64."""
        if self.record.finite:
            return None
        for lines, section in self.outline:
            for row, place in enumerate(section.places):
                blown = ~np.isfinite(self.results(section.kind, section.layer, place).ravel()[: section.cells])
                if blown.any():
                    return lines[row * section.cells + int(blown.argmax())]
        return None
