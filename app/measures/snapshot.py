"""A network as it stands at one position, ready to be asked."""

import time
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from app.engine.checkpoint import BACKPROP
from app.engine.compiled import Array
from app.engine.network import weight_count
from app.engine.response import outputs_of_layer
from app.engine.stage import arrays_of
from app.experiment.model import UNSCALED, Position, Scale
from app.worksheet.workbook import Workbook

WORK = 200_000_000  # multiplications that one picture may cost
CATCH_UP_SECONDS = 0.15


class Patterns(NamedTuple):
    """A row a pattern. `out_of` is how many there were before any were left out."""

    inputs: Array
    targets: Array
    out_of: int

    def at_most(self, count: int) -> "Patterns":
        if count >= len(self.inputs):
            return self
        rows = np.sort(np.random.default_rng(0).permutation(len(self.inputs))[:count])
        return Patterns(self.inputs[rows], self.targets[rows], self.out_of)

    def counted(self, kind: str) -> str:
        count = len(self.inputs)
        some = f"{count:,} of the " if count < self.out_of else "the "
        return f"{some}{self.out_of:,} {kind} patterns" if self.out_of > 1 else f"the one {kind} pattern"


_tests: WeakKeyDictionary[Workbook, Patterns] = WeakKeyDictionary()


class Snapshot:
    """What needs training again stops after `seconds`, and sets `unfinished`. Another snapshot goes on from there."""

    def __init__(self, workbook: Workbook, position: Position, seconds: float = CATCH_UP_SECONDS) -> None:
        self.workbook, self.position, self.experiment = workbook, position, workbook.experiment
        self.sheet = workbook.sheet(position)
        self.curve = workbook.timeline.history.curve(BACKPROP)
        self.at_epoch_end = self.sheet.outline.ends_epoch(position.line)
        self.seconds, self.unfinished = seconds, False

    @property
    def deadline(self) -> float:
        """For a piece of catching up that begins now."""
        return time.monotonic() + self.seconds

    @property
    def epoch(self) -> int:
        """The last finished epoch of backpropagation."""
        return 0 if self.position.layer else self.position.epoch - 1 + self.at_epoch_end

    @property
    def net_error(self) -> float | None:
        return None if self.position.layer else self.sheet.net_error_at(self.position.line)

    @cached_property
    def weights(self) -> Array:
        """Flat, with the changes that are revealed so far."""
        return np.concatenate([matrix.weights.ravel() for matrix, _ in self.sheet.layers_at(self.position.line)])

    @cached_property
    def training(self) -> Patterns:
        stage = self.workbook.timeline.backpropagation
        return Patterns(stage.inputs, stage.targets, len(stage.inputs))

    @cached_property
    def test(self) -> Patterns | None:
        if (patterns := self.experiment.test_patterns) and self.workbook not in _tests:
            _tests[self.workbook] = Patterns(*arrays_of(patterns), len(patterns))
        return _tests.get(self.workbook)

    @property
    def sets(self) -> dict[str, Patterns]:
        return {"training": self.training} | ({"test": self.test} if self.test else {})

    @property
    def affordable(self) -> int:
        """How many patterns one picture may send forward."""
        experiment = self.experiment
        a_pattern = weight_count(experiment) * (15 if experiment.arithmetic else 1) + 50 * sum(experiment.sizes[1:])
        return max(WORK // a_pattern, 64)

    @property
    def input_names(self) -> list[str]:
        return self.experiment.input_names or _numbered("input", self.experiment.sizes[0])

    @property
    def target_names(self) -> list[str]:
        return self.experiment.target_names or _numbered("output", self.experiment.sizes[-1])

    @property
    def input_scales(self) -> list[Scale]:
        return _every_scale(self.experiment.input_scales, self.experiment.sizes[0])

    @property
    def target_scales(self) -> list[Scale]:
        return _every_scale(self.experiment.target_scales, self.experiment.sizes[-1])

    @property
    def free_inputs(self) -> int:
        """The inputs that are not derived from others."""
        return self.experiment.sizes[0] - len(self.experiment.derived_inputs)

    def outputs(self, inputs: Array, layer: int | None = None) -> Array:
        """A row for each row of inputs: the outputs of a layer, by default the last."""
        return outputs_of_layer(self.experiment, self.weights, inputs, layer or len(self.experiment.layers))


def _numbered(name: str, count: int) -> list[str]:
    return [f"{name} {number + 1}" for number in range(count)] if count > 1 else [name]


def _every_scale(given: list[Scale | None], count: int) -> list[Scale]:
    return [scale or UNSCALED for scale in given] or [UNSCALED] * count
