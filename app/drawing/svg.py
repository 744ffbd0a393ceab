"""The network's diagram as SVG. It holds numbers and the worksheet's own names, never a user's text.

A step leaves nearly every part as it was, so each part's markup is remembered.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from markupsafe import Markup

from app.drawing.diagram import Diagram
from app.drawing.machine import Strip
from app.drawing.network_parts import Edge, Heading, Label, Neuron
from app.drawing.shapes import Box

KEPT = 1_024  # of each kind of part


def svg(diagram: Diagram, size: str = "wide") -> Markup:
    """`size` names the screen that it is for, so that the style sheet can pick one of several."""
    scene, lit, (width, height) = diagram.scene, diagram.scene.lit, diagram.canvas
    above = diagram.strip.height if diagram.strip else 0
    classes = f"diagram {size} {diagram.detail}" + " backward" * scene.backward + " crowded" * diagram.crowded
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" class="{classes}" viewBox="0 {-above} {width} {height + above}" '
        f'role="img" aria-label="{scene.description} Its values also stand on this page as text.">',
        *(_strip(diagram.strip) if diagram.strip else ()),
        *[_text("heading", x, y, words) for (x, y), words in diagram.titles],
        _headings(diagram.headings),
        *[_glow(edge) for edge in diagram.edges if edge.spot in lit],
        *[_edge(edge, edge.spot in lit) for edge in diagram.edges],
        *[_picture(box, url) for box, url in diagram.pictures],
        *[f'<rect class="mark" {_place(box)}/>' for box in diagram.marks],
    ]
    if diagram.detail == "dots":
        subject = scene.subject and scene.subject.spot
        parts += [_dot(neuron, neuron.spot == subject) for neuron in diagram.neurons]
    else:
        parts += [_neuron(neuron, neuron.spot in lit, diagram.detail == "all") for neuron in diagram.neurons]
    parts += [_label(label, label.spot in lit) for label in diagram.labels]
    if diagram.detail != "all":
        parts += _caption(diagram, size)
    return Markup("\n".join([*parts, "</svg>"]))


def _text(classes: str, x: float, y: float, words: str) -> str:
    return f'<text class="{classes}" x="{x:g}" y="{y:g}">{words}</text>'


def _place(box: Box) -> str:
    return f'x="{box.x:g}" y="{box.y:g}" width="{box.width:g}" height="{box.height:g}"'


def _disc(box: Box) -> str:
    return f'cx="{box.centre.x:g}" cy="{box.centre.y:g}" r="{box.width / 2:g}"'


def _path(edge: Edge) -> str:
    return f'd="M{edge.start.x:g} {edge.start.y:g}L{edge.end.x:g} {edge.end.y:g}"'


def _group(classes: str, spot: str, inside: Iterable[str]) -> str:
    return "\n".join([f'<g class="{classes}" data-spot="{spot}">', *inside, "</g>"])


@lru_cache(KEPT)
def _headings(headings: tuple[Heading, ...]) -> str:
    return "\n".join(_text("heading" + " layer" * of_layer, x, 18, words) for x, words, of_layer in headings)


@lru_cache(KEPT)
def _glow(edge: Edge) -> str:
    return f'<path class="glow" pathLength="1" {_path(edge)}/>'


@lru_cache(KEPT)
def _edge(edge: Edge, lit: bool) -> str:
    classes = "edge" + " negative" * edge.negative + " lit" * lit
    return f'<path class="{classes}" data-spot="{edge.spot}" {_path(edge)} stroke-width="{edge.width:g}"/>'


def _picture(box: Box, url: str) -> str:
    return f'<image {_place(box)} preserveAspectRatio="none" href="{url}"/><rect class="frame" {_place(box)}/>'


@lru_cache(KEPT)
def _dot(dot: Neuron, lit: bool) -> str:
    return f'<circle class="dot{" lit" * lit}" data-spot="{dot.spot}" {_disc(dot.box)} fill-opacity="{dot.level:g}"/>'


@lru_cache(KEPT)
def _neuron(neuron: Neuron, lit: bool, named: bool) -> str:
    inside = _card(neuron) if neuron.rows else _circle(neuron, named)
    return _group("neuron" + " lit" * lit + " bias" * neuron.bias, neuron.spot, inside)


def _card(neuron: Neuron) -> Iterator[str]:
    x, y, width, _ = neuron.box
    yield f'<rect {_place(neuron.box)} rx="11"/>'
    yield _text("title", x + width / 2, y + 18, neuron.title)
    for baseline, (name, value, role) in neuron.on_baselines():
        yield _text("name", x + 9, baseline, name)
        if value:
            yield _text(f"value {role}", x + width - 9, baseline, value)


def _circle(neuron: Neuron, named: bool) -> Iterator[str]:
    box, words = neuron.box, neuron.text
    yield f"<circle {_disc(box)}/>"
    if neuron.level:
        yield f'<circle class="level" {_disc(box)} fill-opacity="{neuron.level * (0.3 if words else 0.9):g}"/>'
    if words:
        yield _text("inside" + " short" * (len(words) < 3), *box.centre, words)
    if neuron.bias and named:
        yield _text("name under", box.centre.x, box.bottom + 13, neuron.title)


@lru_cache(KEPT)
def _label(label: Label, lit: bool) -> str:
    x, _, width, _ = label.box
    inside = [f'<rect {_place(label.box)} rx="5"/>']
    for baseline, (name, value, role) in label.on_baselines():
        if name:
            inside.append(_text("name", x + 5, baseline, name))
        inside.append(_text(f"value {role}", x + width - 4, baseline, value))
    return _group("label" + " lit" * lit, label.spot, inside)


def _strip(strip: Strip) -> Iterator[str]:
    yield f'<rect class="machine" {_place(strip.frame)} rx="9"/>'
    yield _text("title", strip.frame.centre.x, strip.frame.y + 19, strip.arrow)
    for box, words, of_machine in strip.tiles:
        yield f'<rect class="tile" {_place(box)} rx="6"/>'
        yield _text("title" if of_machine else "heading", box.centre.x, box.y + 15.5, words)


def _caption(diagram: Diagram, size: str) -> Iterator[str]:
    (about, rows), (width, height) = diagram.scene.caption, diagram.canvas
    values = [
        f'<tspan class="name" dx="{10 if place else 0}">{name}</tspan> <tspan class="figure {role}">{value}</tspan>'
        for place, (name, value, role) in enumerate(rows if size == "wide" else rows[-2:])
    ]
    if not about and diagram.detail == "dots":
        values.append('<tspan class="name">Purple weights are positive, ochre ones negative.</tspan>')
    yield _text("caption title", width / 2, height - 25, about.capitalize())
    yield _text("caption", width / 2, height - 7, " ".join(values))
