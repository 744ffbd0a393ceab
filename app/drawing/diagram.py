"""The network's diagram at one line: its parts, and the labels and marks that show what the line uses."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from app.drawing.heat_map import OUTPUT, heat_map
from app.drawing.layout import WIDE, Canvas, Detail, free_places
from app.drawing.machine import MachineScene, Strip
from app.drawing.network_parts import LABEL_FONT, Edge, Heading, Label, Neuron, Parts, Picture, parts_at
from app.drawing.scene import Row, Scene
from app.drawing.shapes import CHARACTER, Box, Point
from app.engine.compiled import Array
from app.worksheet.numbers import within


@dataclass
class Diagram:
    scene: Scene
    canvas: Canvas
    detail: Detail
    headings: tuple[Heading, ...]
    edges: list[Edge]
    labels: list[Label]
    neurons: list[Neuron]
    pictures: list[Picture]
    marks: list[Box] = field(default_factory=list)  # lit rows, columns and cells of the pictures
    titles: list[tuple[Point, str]] = field(default_factory=list)  # of the pictures that have one
    strip: Strip | None = None

    @property
    def crowded(self) -> bool:
        """Whether it needed a larger canvas than usual, so that its labels come out small."""
        return self.canvas.width > WIDE.width


def draw(scene: Scene, canvas: Canvas) -> Diagram:
    parts = parts_at(scene, canvas)
    layout = parts.layout
    diagram = Diagram(
        scene,
        layout.canvas,
        layout.detail,
        parts.headings,
        edges=list(parts.edges.values()),
        labels=list(_lit_labels(scene, parts) if layout.detail == "focus" else parts.labels.values()),
        neurons=list(parts.neurons.values()),
        pictures=list(parts.pictures.values()),
    )
    if layout.detail == "dots":
        diagram.marks = list(_marks(scene, parts))
    if isinstance(scene, MachineScene):
        diagram.strip = scene.strip(layout.canvas.width)
        if layout.detail == "dots":
            _add_images(diagram, layout.neurons[0][0], scene.images)
    return diagram


def _lit_labels(scene: Scene, parts: Parts) -> Iterator[Label]:
    lit = [weight for weight, edge in parts.edges.items() if edge.spot in scene.lit]
    taken = [neuron.box for neuron in parts.neurons.values()]
    for weight in lit:
        start, end = parts.layout.edges[weight]
        row = Row("", within(scene.weight(*weight), 6), "weight")
        size = Canvas(8 + len(row.text) * CHARACTER * LABEL_FONT, 18)
        # Edges that meet in one neuron are furthest apart at their other ends.
        middle = start.toward(end, 0.5)
        far_half = (start, middle) if lit[0][2] == lit[-1][2] else (middle, end)
        if box := next(chain(free_places(far_half, size, taken), free_places((start, end), size, taken)), None):
            taken.append(box)
            yield Label(scene.weight_spot(*weight), box, (row,))


def _marks(scene: Scene, parts: Parts) -> Iterator[Box]:
    """What the line is about, in the stripes and heat maps."""
    if not (subject := scene.subject) or subject.layer not in scene.shown:
        return
    layer, sizes, neuron = scene.shown.index(subject.layer), scene.sizes, subject.neuron
    if not parts.has_dots(scene, layer):
        yield _cell(parts.layout.neurons[layer][0], (sizes[layer], 1), neuron, 0)
    if layer and subject.of_weight and subject.source < sizes[layer - 1]:
        yield _cell(parts.matrix_box(layer), (sizes[layer - 1], sizes[layer]), subject.source, neuron)
    elif layer and scene.weight_spot(layer, 0, neuron) in scene.lit:
        yield _cell(parts.matrix_box(layer), (1, sizes[layer]), 0, neuron)
    if layer + 1 < len(sizes) and scene.weight_spot(layer + 1, neuron, 0) in scene.lit:
        yield _cell(parts.matrix_box(layer + 1), (sizes[layer], 1), neuron, 0)


def _add_images(diagram: Diagram, column: Box, images: dict[str, Array]) -> None:
    """Down the left of a column of dots, each under its name."""
    pitch = column.height / 2
    side = min(column.x - 24, pitch - 26)
    for index, (name, pixels) in enumerate(images.items()):
        centre = Point((column.x - 8) / 2, column.y + (index + 0.5) * pitch + 10)
        height, width = (side * length / max(pixels.shape) for length in pixels.shape)
        diagram.pictures.append(Picture(Box.around(centre, width, height), heat_map(pixels, OUTPUT, 1.0)))
        diagram.titles.append((Point(centre.x, round(centre.y - height / 2 - 6)), name))


def _cell(box: Box, shape: tuple[int, ...], row: int, column: int) -> Box:
    width, height = box.width / shape[1], box.height / shape[0]
    centre = Point(box.x + (column + 0.5) * width, box.y + (row + 0.5) * height)
    return Box.around(centre, max(width, 4), max(height, 4))
