"""The worksheet of one pattern under pre-training."""

from functools import cached_property

import numpy as np

from app.engine.compiled import Array
from app.engine.pretraining import RbmRecord
from app.worksheet.expression import Expression
from app.worksheet.outline import Outline
from app.worksheet.quantity import Quantity
from app.worksheet.rbm_formulas import formula
from app.worksheet.rbm_outline import RbmNames
from app.worksheet.rbm_reasons import reason, start
from app.worksheet.sheet import NeuronValues, WeightValues, Worksheet


class RbmSheet(Worksheet):
    """`visible` and `hidden` are the numbers of the machine's two layers."""

    record: RbmRecord

    def __init__(self, record: RbmRecord, place: int, outline: Outline) -> None:
        super().__init__(record, place, outline)
        self.visible, self.hidden = record.stage.number - 1, record.stage.number
        self.names = RbmNames(self.experiment, self.hidden)
        self.row = place - record.places.start

    def results(self, kind: str, layer: int, place: int) -> Array:
        record, row = self.record, place - self.record.places.start
        match kind:
            case "weight":
                return record.old_weights[layer - 1]
            case "positive_product" | "negative_product" | "share":
                return (self._tables if row == self.row else self._tabulate(row))[kind]
            case "visible_share":
                return record.bias_shares(record.down, row)
            case "reconstruction_error":
                return record.errors[place, :]
            case "net_error":
                return np.array([record.net_error])
        of_the_batch = {
            "weight_change": record.up.changes,
            "new_weight": record.up.weights,
            "visible_bias": record.before.carried,
            "visible_change": record.down.changes[-1],
            "new_visible_bias": record.down.weights[-1],
        }
        by_pattern = {
            "input": record.up.inputs,
            "net_input": record.up.net_inputs,
            "output": record.up.outputs,
            "sample": record.down.inputs,
            "visible_input": record.down.net_inputs,
            "reconstruction": record.down.outputs,
            "second_input": record.again.net_inputs,
            "second_output": record.again.outputs,
        }
        return of_the_batch[kind] if kind in of_the_batch else by_pattern[kind][row, :]

    @cached_property
    def _tables(self) -> dict[str, Array]:
        return self._tabulate(self.row)

    def _tabulate(self, row: int) -> dict[str, Array]:
        positive, negative, shares = self.record.tables(row)
        shares = np.vstack([shares, self.record.bias_shares(self.record.up, row)])
        return {"positive_product": positive, "negative_product": negative, "share": shares}

    def expression(self, quantity: Quantity) -> Expression:
        return formula(self, quantity)

    def why(self, line: int) -> str:
        return reason(self, self.outline.quantity(line)) if line else start(self)

    @property
    def error_line(self) -> int:
        return self.outline.lines_of("reconstruction_error", self.visible, self.place).start

    def weights_at(self, layer: int, line: int) -> WeightValues:
        if layer == self.hidden:
            return super().weights_at(layer, line)
        unknown = np.full_like(self.record.old_weights[layer - 1], np.nan)
        return WeightValues(self.record.old_weights[layer - 1], unknown, unknown)

    def neurons_at(self, layer: int, line: int) -> NeuronValues:
        unknown = np.full(self.sizes[layer], np.nan)
        if layer == self.hidden:
            return NeuronValues(self.revealed("net_input", layer, line), self.revealed("output", layer, line), unknown)
        outputs = self.results("input", layer, self.place) if layer == self.visible else unknown
        return NeuronValues(unknown, outputs, unknown)

    def machine_at(self, line: int) -> dict[str, Array]:
        """What a machine has beyond a layer's values, as far as it is known at a line."""
        changed = self.outline.lines_of("new_visible_bias", self.visible, self.place)
        biases = self.revealed("new_visible_bias", self.visible, line, self.record.before.carried)
        return {
            "data": self.results("input", self.visible, self.place),
            "states": self.revealed("sample", self.hidden, line),
            "reconstruction": self.revealed("reconstruction", self.visible, line),
            "second_outputs": self.revealed("second_output", self.hidden, line),
            # A shared bias's one line stands for them all.
            "visible_biases": self.record.after.carried if changed and line >= changed[-1] else biases,
        }
