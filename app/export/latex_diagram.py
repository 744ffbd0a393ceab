"""The diagram as a TikZ picture, in black and grey, from the geometry that the page uses."""

import base64
import io
from collections.abc import Iterator

import numpy as np
from PIL import Image

from app.drawing.diagram import Diagram
from app.drawing.heat_map import NEGATIVE
from app.drawing.network_parts import Label, Neuron, Picture
from app.drawing.shapes import Box
from app.export.latex_text import text


def tikz(diagram: Diagram) -> str:
    """A unit is 0.7 pt, at which the page's 13-unit type is LaTeX's \\small."""
    width, height = diagram.canvas
    return "\n".join(
        [
            r"\begin{tikzpicture}[x=0.7pt, y=-0.7pt, inner sep=0, font=\small, anchor=base]",
            rf"\useasboundingbox (0,0) rectangle ({width},{height});",
            *(_words(x, y, words) for (x, y), words in diagram.titles),
            *(_words(x, 18, words, "font=\\bfseries" * of_layer) for x, words, of_layer in diagram.headings),
            *(
                rf"\draw[black!45, line width={edge.width * 0.6:.1f}pt{', dashed' * edge.negative}] "
                f"({edge.start.x},{edge.start.y}) -- ({edge.end.x},{edge.end.y});"
                for edge in diagram.edges
            ),
            *(command for picture in diagram.pictures for command in _heat_map(picture)),
            *(command for neuron in diagram.neurons for command in _neuron(neuron, diagram)),
            *(command for label in diagram.labels for command in _label(label)),
            r"\end{tikzpicture}",
        ]
    )


def _neuron(neuron: Neuron, diagram: Diagram) -> Iterator[str]:
    box, (x, y) = neuron.box, neuron.box.centre
    if neuron.rows:
        yield _rectangle(box, "draw, fill=white, rounded corners=6pt")
        yield _words(x, box.y + 18, neuron.title, r"font=\small\bfseries")
        for baseline, (name, value, _) in neuron.on_baselines():
            yield from _named_value(box, 9, baseline, name, value)
        return
    shade = round(neuron.level * (20 if neuron.text else 70))
    yield rf"\draw[fill=black!{shade}{', dashed' * neuron.bias}] ({x},{y}) circle ({box.width / 2});"
    if neuron.text:
        yield _words(x, y + 4, neuron.text, r"font=\footnotesize")
    if neuron.bias and diagram.detail == "all":
        yield _words(x, box.bottom + 13, neuron.title)


def _label(label: Label) -> Iterator[str]:
    yield _rectangle(label.box, "draw=black!30, fill=white, rounded corners=3pt")
    for baseline, (name, value, _) in label.on_baselines():
        yield from _named_value(label.box, 5, baseline, name, value)


def _named_value(box: Box, margin: float, baseline: float, name: str, value: str) -> Iterator[str]:
    yield _words(box.x + margin, baseline, name, r"anchor=base west, black!70, font=\footnotesize")
    if value:
        yield _words(box.right - margin, baseline, value.replace("-", "−"), "anchor=base east")


def _heat_map(picture: Picture) -> Iterator[str]:
    with Image.open(io.BytesIO(base64.b64decode(picture.url.partition(",")[2]))) as image:
        pixels = np.asarray(image.convert("RGBA"))
    box, width, height = picture.box, picture.box.width / pixels.shape[1], picture.box.height / pixels.shape[0]
    for row, column in np.ndindex(pixels.shape[:2]):
        *colour, opacity = pixels[row, column].tolist()
        cell = Box(box.x + column * width, box.y + row * height, width, height)
        yield _rectangle(cell, f"fill={'orange' if tuple(colour) == NEGATIVE else 'violet'}!{opacity * 100 // 255}")
    yield _rectangle(box, "draw=black!30")


def _rectangle(box: Box, style: str) -> str:
    return rf"\path[{style}] ({box.x:.1f},{box.y:.1f}) rectangle ({box.right},{box.bottom});"


def _words(x: float, y: float, words: str, style: str = "") -> str:
    return rf"\node[{style}] at ({x:.1f},{y:.1f}) {{{text(words)}}};"
