"""The neurons and weights of the diagram, with their values. Which of them are lit makes no difference here."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from app.drawing.heat_map import OUTPUT, heat_map
from app.drawing.layout import CARD_ROW, CARD_WIDTH, LABEL_HEIGHT, Canvas, Weight, layout_of
from app.drawing.scene import Row, Scene
from app.drawing.shapes import CHARACTER, Box, Point
from app.worksheet.numbers import within

MOST_DOTS = 64
LABEL_FONT = 13


# Edges, labels and neurons compare by identity, which makes it quick to look up their SVG.
@dataclass(frozen=True, eq=False)
class Edge:
    spot: str
    start: Point
    end: Point
    width: float
    negative: bool


@dataclass(frozen=True, eq=False)
class Label:
    spot: str
    box: Box
    rows: tuple[Row, ...]

    def on_baselines(self) -> Iterator[tuple[float, Row]]:
        return ((self.box.y + (15.5 if row.name else 13.5) + 16 * place, row) for place, row in enumerate(self.rows))


@dataclass(frozen=True, eq=False)
class Neuron:
    """A card if it has rows, otherwise a circle with `text` in it."""

    spot: str
    box: Box
    title: str
    rows: tuple[Row, ...]
    text: str = ""
    level: float = 0.0  # how strongly it is shaded
    bias: bool = False

    def on_baselines(self) -> Iterator[tuple[float, Row]]:
        return ((self.box.y + CARD_ROW * place, row) for place, row in enumerate(self.rows, 2))


class Picture(NamedTuple):
    box: Box
    url: str


class Heading(NamedTuple):
    x: float
    text: str
    of_layer: bool


def parts_at(scene: Scene, canvas: Canvas) -> "Parts":
    """A line reveals one value, so after a step only one neuron or weight is drawn again."""
    # They are out of the memory while they change, so that a failure cannot leave them between two lines.
    parts: Parts | None = scene.sheet.memory.pop((Parts, canvas), None)
    if not (parts and parts.step_to(scene)):
        parts = Parts(scene, canvas)
    scene.sheet.memory[Parts, canvas] = parts
    return parts


class Parts:
    def __init__(self, scene: Scene, canvas: Canvas) -> None:
        self.line, self.phase = scene.line, scene.phase
        self.layout = layout = layout_of(scene.shape, canvas)
        self.headings = tuple(self._headings(scene))
        self.neurons: dict[tuple[int, int], Neuron] = {}
        self.edges: dict[Weight, Edge] = {}
        self.labels: dict[Weight, Label] = {}
        self.pictures: dict[Box, Picture] = {}
        for layer, size in enumerate(scene.sizes):
            for neuron in range(size if self.has_dots(scene, layer) else len(layout.neurons[layer])):
                self._draw_neuron(scene, layer, neuron)
            if layer and layout.detail == "dots":
                self._draw_heat_map(scene, layer)
        for weight in layout.edges:
            self._draw_weight(scene, weight)

    def step_to(self, scene: Scene) -> bool:
        """False if more has changed than a neuron or a weight."""
        news = scene.phase == self.phase and scene.news_since(self.line)
        if not news:
            return False
        layer, neuron = news.layer - scene.shown.start, news.neuron
        if not news.of_weight or scene.reveals_an_error(news):
            self._draw_neuron(scene, layer, neuron)
        if self.layout.detail == "dots" and news.kind == "new_weight":
            self._draw_heat_map(scene, layer)
        if self.layout.detail != "dots" and news.of_weight:
            self._draw_weight(scene, (layer, news.source, neuron))
        self.line = scene.line
        return True

    def has_dots(self, scene: Scene, layer: int) -> bool:
        """A layer with too many neurons even for dots is a stripe."""
        height = self.layout.neurons[layer][0].height
        return self.layout.detail == "dots" and scene.sizes[layer] <= min(MOST_DOTS, height / 5)

    def matrix_box(self, layer: int) -> Box:
        (before,), (after,) = self.layout.neurons[layer - 1 : layer + 1]
        gap = (after.x - before.right) / 12
        return Box(round(before.right + gap, 1), before.y, round(10 * gap, 1), before.height)

    def _headings(self, scene: Scene) -> Iterator[Heading]:
        columns = [column[0] for column in self.layout.neurons]
        spacing = self.layout.canvas.width / len(columns)
        for layer, box in enumerate(columns):
            name = scene.layer_name(layer).capitalize()
            yield Heading(box.centre.x, name if spacing > 70 else name.replace("idden ", "").replace("put", ""), True)
        for layer, (before, after) in enumerate(pairwise(columns), 1):
            gap = after.centre.x - before.centre.x
            if gap > 135:
                yield Heading(round((before.right + after.x) / 2), scene.matrix_name(layer, gap <= 200), False)

    def _draw_neuron(self, scene: Scene, layer: int, neuron: int) -> None:
        column = self.layout.neurons[layer]
        if self.layout.detail != "dots":
            self.neurons[layer, neuron] = _neuron(scene, layer, neuron, column[neuron], self.layout.detail == "all")
        elif self.has_dots(scene, layer):
            self.neurons[layer, neuron] = _dot(scene, layer, neuron, column[0])
        else:
            self.pictures[column[0]] = Picture(column[0], heat_map(scene.outputs(layer)[:, np.newaxis], OUTPUT, 1.0))

    def _draw_weight(self, scene: Scene, weight: Weight) -> None:
        spot, value = scene.weight_spot(*weight), scene.weight(*weight)
        stroke = round(0.8 + 4 * math.tanh(abs(value) / 2), 1)
        self.edges[weight] = Edge(spot, *self.layout.edges[weight], stroke, value < 0)
        if centre := self.layout.labels.get(weight):
            rows = tuple(scene.weight_rows(*weight))
            width = 38 + max(len(row.text) for row in rows) * CHARACTER * LABEL_FONT
            self.labels[weight] = Label(spot, Box.around(centre, width, LABEL_HEIGHT if len(rows) > 1 else 22), rows)

    def _draw_heat_map(self, scene: Scene, layer: int) -> None:
        """A row for each source, level with its dot, and a column for each neuron."""
        box = self.matrix_box(layer)
        self.pictures[box] = Picture(box, heat_map(scene.matrix(layer).weights[:-1]))


def _neuron(scene: Scene, layer: int, neuron: int, box: Box, in_full: bool) -> Neuron:
    spot, title = scene.neuron_spot(layer, neuron), scene.names.neuron(scene.shown[layer], neuron).partition(" in ")[0]
    if in_full and box.width == CARD_WIDTH:
        return Neuron(spot, box, title.capitalize(), tuple(scene.rows(layer, neuron)))
    bias = neuron == scene.sizes[layer]
    value = scene.bias_input if bias else float(scene.outputs(layer)[neuron])
    text = "" if math.isnan(value) or box.width < 30 else within(value, 5 if box.width > 43 else 4)
    return Neuron(spot, box, title, (), text, 0.0 if bias or in_full else _level(value), bias)


def _dot(scene: Scene, layer: int, neuron: int, column: Box) -> Neuron:
    pitch = column.height / scene.sizes[layer]
    diameter = min(column.width, pitch * 0.9)
    box = Box.around(Point(column.centre.x, column.y + (neuron + 0.5) * pitch), diameter, diameter)
    return Neuron(scene.neuron_spot(layer, neuron), box, "", (), level=_level(float(scene.outputs(layer)[neuron])))


def _level(output: float) -> float:
    return 0.0 if math.isnan(output) else round(min(abs(output), 1), 2)
