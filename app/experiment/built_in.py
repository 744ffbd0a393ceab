"""The built-in data sets, each with a network that learns it. To add one, write a function under `@built_in`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import product

import numpy as np

from app.experiment.chance import generator
from app.experiment.data_set import Array, DataSet, hold_out
from app.experiment.model import ActivationName, Experiment, LossName
from app.experiment.one_hot import name_of
from app.experiment.preparation import Choices, prepare
from app.experiment.starting_weights import Draw, draw_weights
from app.experiment.tables import read_pasted_table


@dataclass(frozen=True)
class Suggestion:
    """A network and its settings, and about how many epochs it needs."""

    hidden_sizes: tuple[int, ...]
    learning_rate: float
    epochs: int
    hidden_activation: ActivationName = "tanh"
    output_activation: ActivationName = "sigmoid"
    loss: LossName = "cross_entropy"
    batch_size: int = 1
    shuffle: bool = False

    def experiment(self, data: DataSet, title: str = "", seed: int = 0) -> Experiment:
        """This network on that data, with Glorot weights short enough to copy by hand."""
        first = data.patterns[0]
        drawn = draw_weights([len(first.inputs), *self.hidden_sizes, len(first.targets)], Draw(seed=seed, decimals=2))
        activations = [self.hidden_activation] * len(self.hidden_sizes) + [self.output_activation]
        layers = [
            {"weights": weights, "biases": biases, "activation": activation}
            for (weights, biases), activation in zip(drawn, activations, strict=True)
        ]
        settings = {key: getattr(self, key) for key in ("learning_rate", "loss", "batch_size", "shuffle")}
        return Experiment.read({**dict(data), **settings, "layers": layers, "title": title, "seed": seed})


@dataclass(frozen=True)
class BuiltIn:
    title: str
    summary: str
    suggestion: Suggestion
    load: Callable[[], DataSet]

    def experiment(self, seed: int = 0) -> Experiment:
        return self.suggestion.experiment(self.load(), self.title, seed)


DATA_SETS: dict[str, BuiltIn] = {}


def built_in(key: str, title: str, summary: str, suggestion: Suggestion) -> Callable[[Callable[[], DataSet]], None]:
    def register(load: Callable[[], DataSet]) -> None:
        DATA_SETS[key] = BuiltIn(title, summary, suggestion, cache(load))

    return register


@built_in("and", "AND", "1 when both inputs are 1.", Suggestion((), 0.5, 100))
def _and() -> DataSet:
    return _truth_table(2, all)


@built_in("or", "OR", "1 when either input is 1.", Suggestion((), 0.5, 100))
def _or() -> DataSet:
    return _truth_table(2, any)


@built_in("xor", "XOR", "1 when the inputs differ. No straight line separates them.", Suggestion((4,), 0.3, 500))
def _xor() -> DataSet:
    return _truth_table(2, lambda bits: bits[0] != bits[1])


@built_in("parity", "Parity", "1 when an odd number of three inputs are 1.", Suggestion((8,), 0.1, 1000))
def _parity() -> DataSet:
    return _truth_table(3, lambda bits: sum(bits) % 2 == 1)


@built_in(
    "encoder",
    "4-2-4 encoder",
    "Copy one of four inputs to the output through two hidden neurons.",
    Suggestion((2,), 0.5, 500, hidden_activation="sigmoid"),
)
def _encoder() -> DataSet:
    return DataSet.of(np.eye(4), np.eye(4), input_names=_numbered("x", 4), target_names=_numbered("y", 4))


@built_in("circle", "Circle", "A disc inside a ring.", Suggestion((4,), 0.3, 100, batch_size=10, shuffle=True))
def _circle() -> DataSet:
    turn = np.linspace(0, 2 * np.pi, 100, endpoint=False)
    disc = _polar(np.sqrt(generator(1).uniform(0, 1, 100)), turn)
    return _two_classes(_polar(np.full(100, 2.0), turn), disc, noise=0.15)


@built_in("clusters", "Clusters", "Two clouds of points.", Suggestion((), 0.3, 20, batch_size=10, shuffle=True))
def _clusters() -> DataSet:
    return _two_classes(np.full((100, 2), -1.0), np.full((100, 2), 1.0), noise=0.45)


@built_in("moons", "Moons", "Two hooked half-circles.", Suggestion((6,), 0.3, 200, batch_size=10, shuffle=True))
def _moons() -> DataSet:
    moon = _polar(np.full(100, 1.6), np.linspace(0, np.pi, 100)) - [0.8, 0.4]
    return _two_classes(moon, -moon, noise=0.15)


@built_in(
    "spiral", "Spiral", "Two arms wound round each other.", Suggestion((12, 12), 0.1, 1000, batch_size=10, shuffle=True)
)
def _spiral() -> DataSet:
    along = np.linspace(0.1, 1, 100)
    arm = _polar(2.8 * along, 3 * np.pi * along)
    return _two_classes(arm, -arm, noise=0.05)


@built_in(
    "sine",
    "Sine curve",
    "Follow y = sin x through one full wave.",
    Suggestion((6,), 0.02, 500, output_activation="linear", loss="half_squared"),
)
def _sine() -> DataSet:
    x = np.arange(-31, 32).reshape(-1, 1) / 10
    return DataSet.of(x, np.sin(x).round(3), hold_out(len(x), 0.2, 0), input_names=["x"], target_names=["sin x"])


@built_in(
    "iris",
    "Iris",
    "Tell three species apart by four measurements in centimetres.",
    Suggestion((8,), 0.01, 500, output_activation="softmax", batch_size=10, shuffle=True),
)
def _iris() -> DataSet:
    return _classes_from("iris.csv").changed(
        credit="Iris: R. A. Fisher, “The use of multiple measurements in taxonomic problems” (1936). "
        "Figures from scikit-learn's copy."
    )


@built_in(
    "digits",
    "8×8 digits",
    "Read a handwritten digit from its 64 pixels.",
    Suggestion((32,), 0.2, 30, output_activation="softmax", batch_size=10, shuffle=True),
)
def _digits() -> DataSet:
    return _classes_from("digits.csv", inputs_over=16).changed(
        image_width=8,
        credit="Optical Recognition of Handwritten Digits: E. Alpaydin and C. Kaynak (1998), "
        "UCI Machine Learning Repository, CC BY 4.0. Figures from scikit-learn's copy, divided by 16.",
    )


def _numbered(letter: str, count: int) -> list[str]:
    return [letter + subscript for subscript in "₁₂₃₄"[:count]]


def _truth_table(width: int, rule: Callable[[tuple[int, ...]], bool]) -> DataSet:
    rows = list(product((0, 1), repeat=width))
    targets = np.array([[rule(bits)] for bits in rows], float)
    return DataSet.of(np.array(rows, float), targets, input_names=_numbered("x", width), target_names=["y"])


def _polar(radius: Array, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _two_classes(zeros: Array, ones: Array, noise: float) -> DataSet:
    """Points of class 0 and class 1 in turn, jittered and kept to two decimals."""
    points = np.stack([zeros, ones], axis=1).reshape(-1, 2)
    points = (points + generator(0).normal(0, noise, points.shape)).round(2) + 0.0
    classes = np.tile([[0.0], [1.0]], (len(zeros), 1))
    held_out = hold_out(len(points), 0.2, 0)
    return DataSet.of(points, classes, held_out, input_names=_numbered("x", 2), target_names=["class"])


def _classes_from(name: str, inputs_over: float = 1) -> DataSet:
    """A shipped table whose last column is the class. Each output is named after its class alone."""
    table = read_pasted_table(files("app.experiment").joinpath("data", name).read_text("utf-8"))
    *inputs, target = range(len(table.columns))
    for row in table.rows:
        row[:target] = [float(cell) / inputs_over for cell in row[:target]]
    data = prepare(table, Choices(inputs=inputs, targets=[target], as_labels=[target], test_share=0.2))
    prefix = name_of(table.columns[target], "")
    return data.changed(target_names=[name.removeprefix(prefix) for name in data.target_names])
