"""The worksheet of one pattern under backpropagation."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from app.engine.compiled import Array
from app.engine.record import BackpropRecord
from app.engine.response import respond
from app.engine.stage import Backpropagation
from app.worksheet.expression import Expression
from app.worksheet.formulas import FORMULAS
from app.worksheet.outline import Outline
from app.worksheet.quantity import Quantity
from app.worksheet.reasons import START, reason
from app.worksheet.sheet import NeuronValues, Worksheet

BY_PATTERN = {
    "input": "inputs",
    "net_input": "net_inputs",
    "output": "outputs",
    "output_error": "errors",
    "error_signal": "signals",
}


class Effect(NamedTuple):
    """What the changes did for this pattern: each pair is before and after."""

    outputs: tuple[Array, Array]
    losses: tuple[float, float]
    furthest_off: list[int]  # the two output neurons, at most, that are most worth a look


class BackpropSheet(Worksheet):
    record: BackpropRecord

    def __init__(self, record: BackpropRecord, place: int, outline: Outline) -> None:
        super().__init__(record, place, outline)
        self._shares: dict[tuple[int, int], Array] = {}

    def results(self, kind: str, layer: int, place: int) -> Array:
        record = self.record
        values, row = record.layers[max(layer - 1, 0)], place - record.places.start
        if kind in BY_PATTERN:
            by_pattern: Array = getattr(values, BY_PATTERN[kind])
            return by_pattern[row, :]
        match kind:
            case "weight":
                return record.old_weights[layer - 1]
            case "weight_change":
                return values.changes
            case "new_weight":
                return values.weights
            case "target":
                return record.targets[row, :]
            case "share":
                # A download reads this sheet while its run goes on, so the dictionary is replaced and never changed.
                if (shares := self._shares.get((layer, row))) is None:
                    shares = record.shares(layer - 1, row)
                    of_this_row = {key: known for key, known in self._shares.items() if key[1] == row}
                    self._shares = of_this_row | {(layer, row): shares}
                return shares
            case "loss":
                return record.losses[row : row + 1]
            case "net_error":
                return np.array([record.net_error])
        raise KeyError(kind)

    def expression(self, quantity: Quantity) -> Expression:
        return FORMULAS[quantity.kind](self, quantity)

    def why(self, line: int) -> str:
        return reason(self, self.outline.quantity(line)) if line else START

    def slope(self, of: Quantity) -> float:
        return float(self.record.layers[of.layer - 1].slopes[of.place - self.record.places.start, of.neuron])

    def gradient(self, of: Quantity) -> float | None:
        """∂loss/∂w of a value for changing, or None under a rule that does not follow one there."""
        if self.experiment.loss == "perceptron" or (self.record.rule.shortcut and of.layer < self.names.last):
            return None
        return self.record.gradient(of.layer - 1, of.source, of.neuron)

    def chain_rule_figure(self, of: Quantity) -> float | None:
        """What the chain rule gives from the same weights, if this run's rule gives something else."""
        if not (of.of_weight and self._under_chain_rule):
            return None
        figure, own = self._under_chain_rule.value(of), self.value(of)
        return figure if self.number(figure) != self.number(own) else None

    @cached_property
    def _under_chain_rule(self) -> "BackpropSheet | None":
        rule, stage = self.record.rule, self.record.stage
        if not (rule.shortcut or rule.updated_weights):
            return None
        assert isinstance(stage, Backpropagation)
        record = stage.record(self.record.before, rule._replace(shortcut=False, updated_weights=False))
        return BackpropSheet(record, self.place, self.outline)

    @cached_property
    def effect(self) -> Effect | None:
        """None if the weights wait for the rest of the batch."""
        record = self.record
        if self.place != record.places[-1]:
            return None
        after = respond(self.experiment, record.after.weights, record.layers[0].inputs[-1:], record.targets[-1:])
        last = record.layers[-1]
        furthest_off = sorted(np.argsort(-abs(last.errors[-1]))[:2].tolist())
        return Effect((last.outputs[-1], after.outputs[0]), (record.losses[-1], after.losses[0]), furthest_off)

    def neurons_at(self, layer: int, line: int) -> NeuronValues:
        return NeuronValues(
            net_inputs=self.revealed("net_input", layer, line),
            outputs=self.revealed("output", layer, line),
            errors=self._errors_at(layer, line),
        )

    def _errors_at(self, layer: int, line: int) -> Array:
        if self.has_signals:
            return self.revealed("error_signal", layer, line)
        if layer == self.names.last:
            return self.revealed("output_error", layer, line)
        # Under the shortcut a hidden neuron's error has no line: it shows once the first weight into it uses it.
        first_use = self.outline.lines_of("share" if self.record.rule.batched else "weight_change", layer, self.place)
        errors = self.results("output_error", layer, self.place)
        return np.where(np.arange(len(errors)) <= line - first_use.start, errors, np.nan)
