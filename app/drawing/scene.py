"""What the diagram has to show at one line, whatever its size."""

import math
from typing import NamedTuple

from app.drawing.layout import Shape
from app.engine.compiled import Array
from app.worksheet.expression import terms
from app.worksheet.numbers import within
from app.worksheet.quantity import Quantity, Role, neuron_spot, weight_spot
from app.worksheet.sheet import Line, NeuronValues, WeightValues, Worksheet

WIDEST = 12  # characters of a value: a sign, a digit, the point and nine decimals
FORWARD_KINDS = ("net_input", "output")


class Row(NamedTuple):
    name: str
    text: str  # empty until the value is revealed
    role: Role


class Scene:
    """`line` lines are revealed. `lit_line` is the one whose terms are lit, by default the last of those.

    A scene counts its layers from the first one `shown`.
    """

    def __init__(self, sheet: Worksheet, line: int, lit_line: Line | None = None, shown: range | None = None) -> None:
        self.sheet, self.line, self.names = sheet, line, sheet.names
        self.shown = shown = shown or range(len(sheet.sizes))
        self.sizes = sheet.sizes[shown.start : shown.stop]
        self._neurons: dict[int, NeuronValues] = {}
        self._weights: dict[int, WeightValues] = {}
        self.biased = tuple(bool(layer.biases) for layer in sheet.experiment.layers[shown.start : shown[-1]])
        self.bias_input = -1 if sheet.experiment.bias_as_threshold else 1
        self.subject: Quantity | None = None
        if current := lit_line or (sheet.line(line) if line else None):
            self.subject = subject = current.quantity
            self.lit = {term.quantity.spot for term in terms(current.expression, 20) if term.quantity} | {subject.spot}
            if not subject.spot:
                self.subject, self.lit = None, self._whole_layer(subject.layer)
        else:
            self.lit = self._whole_layer(shown.start)

    @property
    def phase(self) -> object:
        """When it changes, any part may look different."""
        return None

    def news_since(self, line: int) -> Quantity | None:
        """What a step from that line has revealed or hidden. None if there is more to it than that."""
        if abs(self.line - line) != 1:
            return None
        outline, number = self.sheet.outline, max(self.line, line)
        # The last of like lines may be a shared bias's, which stands for a whole layer's.
        if self.sheet.experiment.bias_update == "shared" and number == outline.section_at(number)[0][-1]:
            return None
        return outline.quantity(number)

    def reveals_an_error(self, weight: Quantity) -> bool:
        """Without δ lines, a hidden neuron's error shows once the first weight into it uses it."""
        return weight.source == 0 and not self.sheet.has_signals

    def _whole_layer(self, layer: int) -> set[str]:
        return {neuron_spot(layer, neuron) for neuron in range(self.sheet.sizes[layer])}

    @property
    def shape(self) -> Shape:
        return Shape(tuple(self.sizes), self.biased, len(self.rows(len(self.sizes) - 1, 0)))

    @property
    def description(self) -> str:
        return f"A {self.sheet.experiment.shape} network."

    def neuron_spot(self, layer: int, neuron: int) -> str:
        return neuron_spot(self.shown[layer], neuron)

    def weight_spot(self, layer: int, source: int, neuron: int) -> str:
        return weight_spot(self.shown[layer], source, neuron)

    def layer_name(self, layer: int) -> str:
        return self.names.layer(layer)

    def matrix_name(self, layer: int, brief: bool) -> str:
        return f"matrix {layer}" if brief else f"weight matrix {layer}"

    @property
    def backward(self) -> bool:
        return self.subject is not None and self.subject.kind not in FORWARD_KINDS

    def neurons(self, layer: int) -> NeuronValues:
        if layer not in self._neurons:
            self._neurons[layer] = self.sheet.neurons_at(self.shown[layer], self.line)
        return self._neurons[layer]

    def matrix(self, layer: int) -> WeightValues:
        if layer not in self._weights:
            self._weights[layer] = self.sheet.weights_at(self.shown[layer], self.line)
        return self._weights[layer]

    def outputs(self, layer: int) -> Array:
        return self.neurons(layer).outputs if layer else self.sheet.results("input", 0, self.sheet.place)

    def weight(self, layer: int, source: int, neuron: int) -> float:
        return float(self.matrix(layer).weights[source, neuron])

    def rows(self, layer: int, neuron: int) -> list[Row]:
        """A neuron's values."""
        sheet, values = self.sheet, self.neurons(layer)
        rows = [value_row("in", values.net_inputs[neuron], "plain"), value_row("out", values.outputs[neuron], "output")]
        if layer == self.names.last:
            rows.append(value_row("target", sheet.results("target", layer, sheet.place)[neuron], "plain"))
            if sheet.has_signals:
                rows.append(value_row("error", sheet.revealed("output_error", layer, self.line)[neuron], "error"))
        return [*rows, value_row("δ" if sheet.has_signals else "error", values.errors[neuron], "error")]

    def weight_rows(self, layer: int, source: int, neuron: int) -> list[Row]:
        """A weight and, once it is known, its change or else this pattern's share of it."""
        values = self.matrix(layer)
        shared = source == self.sizes[layer - 1] and self.sheet.experiment.bias_update == "shared"
        number = source * self.sizes[layer] + (0 if shared else neuron) + 1
        change = value_row("Δ", values.changes[source, neuron], "change")
        change = change if change.text else value_row("s", values.shares[source, neuron], "change")
        return [value_row(f"w{number}", values.weights[source, neuron], "weight"), *([change] if change.text else [])]

    @property
    def caption(self) -> tuple[str, list[Row]]:
        """The values of what this line is about, for a diagram with no room for them all."""
        subject = self.subject
        if subject is None or subject.place != self.sheet.place:
            return "", []
        layer = subject.layer - self.shown.start
        if subject.of_weight:
            return self.names.route(subject), self.weight_rows(layer, subject.source, subject.neuron)
        rows = [row for row in self.rows(layer, subject.neuron) if row.text]
        return self.names.neuron(subject.layer, subject.neuron), rows


def value_row(name: str, value: float, role: Role) -> Row:
    return Row(name, "" if math.isnan(value) else within(float(value), WIDEST), role)
