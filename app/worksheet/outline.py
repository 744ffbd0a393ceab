"""The order of a pattern's lines. It depends on the experiment alone, so any line is found from its number."""

import bisect
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from app.experiment.model import Experiment
from app.worksheet.quantity import KINDS, Quantity


class Heading(NamedTuple):
    title: str
    brief: str


FORWARD = Heading("Forward pass", "Forward")
ERROR = Heading("Error", "Error")
SIGNALS = Heading("Error signals", "δ")
NET_ERROR = Heading("End of the epoch", "Net error")
NO_LINES = range(0)


class Section(NamedTuple):
    """A run of like lines: `cells` of them for each of the patterns at `places`."""

    heading: Heading
    kind: str
    layer: int
    places: range
    cells: int
    neurons: int = 1

    @property
    def length(self) -> int:
        return len(self.places) * self.cells

    def cell(self, quantity: Quantity) -> int:
        """Weights go row by row. The cells of a shared bias all fall on its one line."""
        return min(quantity.source * self.neurons + quantity.neuron, self.cells - 1)

    def quantity(self, index: int) -> Quantity:
        row, cell = divmod(index, self.cells)
        source, neuron = divmod(cell, self.neurons) if KINDS[self.kind].of_weight else (0, cell)
        return Quantity(self.kind, self.places[row], self.layer, neuron, source)


class Outline:
    """Lines count from 1."""

    def __init__(self, sections: Iterable[Section]) -> None:
        self._sections: list[tuple[range, Section]] = []
        self.last_line = 0
        for section in sections:
            self._sections.append((range(self.last_line + 1, self.last_line + 1 + section.length), section))
            self.last_line += section.length
        self.forward_end = max(lines[-1] for lines, section in self if section.heading in (FORWARD, ERROR))
        self._firsts = [lines.start for lines, _ in self]
        self._by_kind = {(section.kind, section.layer): (lines, section) for lines, section in self}
        self.pattern_end = self.last_line - (self.heading_at(self.last_line) == NET_ERROR)

    def __iter__(self) -> Iterator[tuple[range, Section]]:
        return iter(self._sections)

    def section_at(self, line: int) -> tuple[range, Section]:
        return self._sections[bisect.bisect(self._firsts, line) - 1]

    def ends_epoch(self, line: int) -> bool:
        """Whether this is the net error's line."""
        return line > self.pattern_end

    def heading_at(self, line: int) -> Heading:
        return self.section_at(line)[1].heading

    def quantity(self, line: int) -> Quantity:
        lines, section = self.section_at(line)
        return section.quantity(line - lines.start)

    def lines_of(self, kind: str, layer: int, place: int) -> range:
        """The lines that compute one kind of quantity for one layer and pattern. There may be none."""
        lines, section = self._by_kind.get((kind, layer), (NO_LINES, None))
        if section is None or place not in section.places:
            return NO_LINES
        if len(section.places) == 1:
            return lines
        row = place - section.places.start
        return lines[row * section.cells : (row + 1) * section.cells]

    def line_of(self, quantity: Quantity) -> int | None:
        lines = self.lines_of(quantity.kind, quantity.layer, quantity.place)
        if not lines:
            return None
        section = self._by_kind[quantity.kind, quantity.layer][1]
        frozen_bias = quantity.source * section.neurons >= section.cells
        return None if frozen_bias else lines[section.cell(quantity)]

    def parts(self) -> list[tuple[Heading, range]]:
        """The lines under each heading."""
        parts: list[tuple[Heading, range]] = []
        for lines, section in self:
            if parts and parts[-1][0] == section.heading:
                lines = range(parts.pop()[1].start, lines.stop)
            parts.append((section.heading, lines))
        return parts


def batch_of(place: int, batch_size: int, patterns: int) -> range:
    first = place - place % batch_size
    return range(first, min(first + batch_size, patterns))


def bias_lines(experiment: Experiment, layer: int, neurons: int) -> int:
    """How many lines it takes to change the biases of some neurons, by the conventions of a layer."""
    lines = {"trained": neurons, "shared": 1, "frozen": 0}[experiment.bias_update]
    return lines if experiment.layers[layer - 1].biases else 0


def backprop_sections(experiment: Experiment, place: int) -> Iterator[Section]:
    sizes, last, count = experiment.sizes, len(experiment.layers), len(experiment.patterns)
    this, batch = range(place, place + 1), batch_of(place, experiment.batch_size, count)
    batched, ends_batch = min(experiment.batch_size, count) > 1, place == batch[-1]
    has_signals = experiment.hidden_error != "shortcut" and experiment.loss != "perceptron"

    def neurons(heading: Heading, kind: str, layer: int, places: range = this) -> Section:
        return Section(heading, kind, layer, places, sizes[layer])

    def weights(kind: str, layer: int, places: range = this) -> Section:
        cells = sizes[layer - 1] * sizes[layer] + bias_lines(experiment, layer, sizes[layer])
        heading = Heading(f"Weight matrix {layer}", f"Matrix {layer}")
        if kind == "share":
            heading = Heading(f"Shares in weight matrix {layer}", f"Shares {layer}")
        return Section(heading, kind, layer, places, cells, sizes[layer])

    for layer in range(1, last + 1):
        yield neurons(FORWARD, "net_input", layer)
        yield neurons(FORWARD, "output", layer)
    yield neurons(ERROR, "output_error", last)
    if has_signals:
        yield Section(ERROR, "loss", last, this, 1)

    # Under updated_weights a hidden δ has to wait for the changes behind it, and so for the end of its batch.
    backward = range(last, 0, -1)
    at_once = backward[:1] if experiment.hidden_error == "updated_weights" else backward
    if has_signals:
        yield from (neurons(SIGNALS, "error_signal", layer) for layer in at_once)
    if batched:
        yield from (weights("share", layer) for layer in at_once)
    for layer in backward if ends_batch else ():
        if layer not in at_once:
            yield neurons(SIGNALS, "error_signal", layer, batch)
            if batched:
                yield weights("share", layer, batch)
        yield weights("weight_change", layer)
        yield weights("new_weight", layer)

    if place == count - 1:
        yield Section(NET_ERROR, "net_error", last, this, 1)
