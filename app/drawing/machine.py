"""What the diagram shows during pre-training: the two layers of the RBM, under a strip of the whole network."""

from typing import NamedTuple

from app.drawing.layout import Shape
from app.drawing.scene import Row, Scene, value_row
from app.drawing.shapes import Box
from app.engine.compiled import Array
from app.worksheet.outline import Heading
from app.worksheet.rbm import RbmSheet
from app.worksheet.rbm_outline import AGAIN, DOWN, UP
from app.worksheet.sheet import Line, Worksheet

STRIP_HEIGHT = 36
FLOWS = {UP: "data → hidden", DOWN: "reconstruction ← states", AGAIN: "reconstruction → hidden"}


class Tile(NamedTuple):
    box: Box
    text: str
    of_machine: bool


class Strip(NamedTuple):
    """Every layer of the network, above the drawing. The frame holds the machine's pair, with an arrow between."""

    tiles: list[Tile]
    frame: Box
    arrow: str
    height: int = STRIP_HEIGHT


class MachineScene(Scene):
    """Its layer 0 is the visible layer, and its layer 1 the hidden one."""

    sheet: RbmSheet

    def __init__(self, sheet: RbmSheet, line: int, lit_line: Line | None = None) -> None:
        super().__init__(sheet, line, lit_line, range(sheet.visible, sheet.hidden + 1))
        self.machine = sheet.machine_at(line)
        number = lit_line.number if lit_line else line
        self.part: Heading = sheet.outline.heading_at(number) if number else UP

    @property
    def phase(self) -> object:
        return self.part, self.sampling

    @property
    def sampling(self) -> bool:
        return self.subject is not None and self.subject.kind == "sample"

    @property
    def shape(self) -> Shape:
        return super().shape._replace(input_rows=len(self.rows(0, 0)), inset=bool(self.images))

    @property
    def backward(self) -> bool:
        return self.part == DOWN

    @property
    def description(self) -> str:
        visible, hidden = (self.names.layer(layer) for layer in self.shown)
        return f"{super().description} The {visible} and {hidden} layers are the RBM: {self.flow}."

    @property
    def flow(self) -> str:
        return FLOWS.get(self.part, "data against reconstruction")

    @property
    def images(self) -> dict[str, Array]:
        width = self.sheet.experiment.image_width
        if not width or self.sheet.visible:
            return {}
        return {name: self.machine[name].reshape(-1, width) for name in ("data", "reconstruction")}

    def layer_name(self, layer: int) -> str:
        return "hidden" if layer else "visible"

    def matrix_name(self, layer: int, brief: bool) -> str:
        return self.flow

    def outputs(self, layer: int) -> Array:
        """The values that this trip starts from and arrives at."""
        if layer == 0:
            return self.machine["reconstruction" if self.part in (DOWN, AGAIN) else "data"]
        if self.part == DOWN or self.sampling:
            return self.machine["states"]
        return self.machine["second_outputs"] if self.part == AGAIN else self.neurons(1).outputs

    def rows(self, layer: int, neuron: int) -> list[Row]:
        def known(kind: str) -> float:
            return float(self.sheet.revealed(kind, self.shown[layer], self.line)[neuron])

        if layer:
            kinds = {"in": "net_input", "p": "output", "state": "sample", "in′": "second_input", "p′": "second_output"}
            return [value_row(name, known(kind), "plain" if "in" in name else "output") for name, kind in kinds.items()]
        bias_name = "θ" if self.bias_input < 0 else "bias"
        return [
            value_row("data", self.machine["data"][neuron], "output"),
            *([value_row(bias_name, self.machine["visible_biases"][neuron], "weight")] if self.biased[0] else []),
            value_row("in", known("visible_input"), "plain"),
            value_row("rebuilt", known("reconstruction"), "output"),
        ]

    def strip(self, width: float) -> Strip:
        count, gap = len(self.names.sizes), 24.0 if width > 60 * len(self.names.sizes) else 10.0
        tile = min((width - 16 + gap) / count - gap, 84)
        left = (width - count * (tile + gap) + gap) / 2
        tiles = []
        for layer in range(count):
            name = self.names.layer(layer).capitalize()
            name = name if tile > 62 else name.replace("idden ", "").replace("put", "") if tile > 26 else name[0]
            box = Box(round(left + layer * (tile + gap), 1), 6 - STRIP_HEIGHT, round(tile, 1), 22)
            tiles.append(Tile(box, name, layer in self.shown))
        visible, hidden = (tiles[layer].box for layer in self.shown)
        frame = Box(visible.x - 4, visible.y - 4, round(hidden.right - visible.x + 8, 1), 30)
        return Strip(tiles, frame, "←" if self.backward else "→" if self.part in FLOWS else "↔")


def scene_of(sheet: Worksheet, line: int, lit_line: Line | None = None) -> Scene:
    return MachineScene(sheet, line, lit_line) if isinstance(sheet, RbmSheet) else Scene(sheet, line, lit_line)
