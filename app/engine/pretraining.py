"""The stage that pre-trains one hidden layer: the loop over its batches, and what a batch leaves behind."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from app.engine import rbm, update
from app.engine.activations import SIGMOID
from app.engine.chance import shuffle, stream
from app.engine.checkpoint import Checkpoint
from app.engine.compiled import Array, compiled, inlined
from app.engine.network import (
    INPUTS,
    NET_ERROR,
    WEIGHTS,
    Layer,
    Network,
    blank_memory,
    blank_network,
    layer_of,
    layers_of,
    matrices_of,
)
from app.engine.record import Record
from app.engine.response import outputs_of_layer
from app.engine.rule import Rule, is_plain, plain, rule_of
from app.engine.stage import NO_BOUND, Stage
from app.engine.training import Course, Stretch
from app.experiment.model import Experiment

UP, DOWN, AGAIN = range(3)


def new_machine(visible: int, hidden: int, has_biases: bool, capacity: int) -> Network:
    """An RBM's three trips as a network. The way down starts from the sampled states, which need room of their own."""
    memory, plan, _ = blank_network([visible, hidden] * 2, [(SIGMOID, has_biases)] * 3, capacity)
    plan[AGAIN, WEIGHTS], plan[DOWN, INPUTS] = plan[UP, WEIGHTS], len(memory)
    return Network(blank_memory(len(memory) + capacity * hidden), plan, capacity)


@compiled
def pretrain(machine: Network, course: Course, rule: Rule, stretch: Stretch, stage: int, draws: Array) -> None:
    """Both calls are the same code; the first compiles without the branches that it never takes."""
    if is_plain(rule):
        _pretrain(machine, course, plain(rule, True), stretch, stage, draws)
    else:
        _pretrain(machine, course, rule, stretch, stage, draws)


@inlined
def _pretrain(machine: Network, course: Course, rule: Rule, stretch: Stretch, stage: int, draws: Array) -> None:
    count, first, ended = len(course.order), stretch.first, 0
    for batch in range(stretch.batches):
        epoch, patterns = stretch.epoch + ended, min(machine.capacity, count - first)
        if course.shuffled and (first == 0 or batch == 0):
            shuffle(course.order, stream(course.seed, 0, epoch))
        up, down = layer_of(machine, UP, patterns), layer_of(machine, DOWN, patterns)
        for pattern in range(patterns):
            chosen = course.order[first + pattern]
            for source in range(up.inputs.shape[1]):
                up.inputs[pattern, source] = course.inputs[chosen, source]
        rbm.draw(draws, stream(course.seed, stage, epoch), first * up.outputs.shape[1], rule.pencil)
        rbm.contrast(up, down, layer_of(machine, AGAIN, patterns), draws, rule)
        for pattern in range(patterns):
            course.errors[first + pattern, 0] = rbm.reconstruction_error(down, pattern, rule.pencil)
        first += patterns
        if first == count:
            total = 0.0
            for place in range(count):
                total = rbm.add(total, course.errors[place, 0], rule.pencil)
            stretch.curve[ended, 0], stretch.curve[ended, 1] = total, total / count
            first, ended = 0, ended + 1


@dataclass(frozen=True)
class RbmRecord(Record):
    """A row is a pattern of this batch. `up` holds the new weights, and `down` the new visible biases."""

    up: Layer
    down: Layer
    again: Layer
    draws: Array

    @cached_property
    def finite(self) -> bool:
        trips = self.up, self.down, self.again
        return self.after.finite and all(np.isfinite(trip.net_inputs).all() for trip in trips)

    def tables(self, row: int) -> Array:
        """A pattern's positive products, its negative products, and its shares in the weights' changes."""
        tables = np.empty((3, *self.up.weights[:-1].shape))
        rbm.tabulate(self.up, self.again, row, self.rule, tables)
        return tables

    @np.errstate(all="ignore")
    def share(self, trip: Layer, row: int, source: int, neuron: int) -> float:
        if source == trip.inputs.shape[1]:
            return float(update.share(trip, row, source, neuron, self.rule))
        return float(rbm.share(self.up, self.again, row, source, neuron, self.rule))

    def bias_shares(self, trip: Layer, row: int) -> Array:
        shares = np.empty_like(trip.weights)
        update.all_shares(trip, row, self.rule, shares)
        last_row: Array = shares[-1]
        return last_row


class LayerPretraining(Stage):
    """Its number is that of its hidden layer. Its curve holds each epoch's reconstruction error, and that a pattern."""

    carries = "visible_biases"

    def __init__(self, experiment: Experiment, layer: int, inputs: Array) -> None:
        settings = experiment.pretraining
        assert settings
        super().__init__(experiment, layer, settings.epochs, settings.batch_size)
        self.visible, self.hidden = experiment.sizes[layer - 1 : layer + 1]
        self.size = 8 * len(inputs) * self.visible
        self._inputs = inputs
        self._data: Array | None = inputs if layer == 1 else None
        self.rule = rule_of(experiment)._replace(
            learning_rate=float(settings.learning_rate),
            batched=self.batch_size > 1,
            mean=True,
            shortcut=False,
            updated_weights=False,
            momentum=0.0,
            l2=0.0,
            l1=0.0,
        )

    @property
    def weights_at_work(self) -> int:
        return 2 * (self.visible + 1) * self.hidden

    def data(self, weights: Array) -> Array:
        """The outputs of the layer before. The weights that make them stand still throughout this stage."""
        if self._data is None:
            self._data = outputs_of_layer(self.experiment, weights, self._inputs, self.number - 1)
        return self._data

    def carried_at_first(self) -> Array:
        start = self.experiment.start
        resumed = start.visible_biases if self.number == (start.layer or 1) else []
        return np.array(resumed or np.zeros(self.visible), dtype=np.float64)

    def advance(self, checkpoint: Checkpoint, batches: int, bound: float = NO_BOUND) -> tuple[Checkpoint, Array]:
        after, curve, *_ = self._work(self._new_machine(), self.rule, checkpoint, batches)
        return after, curve

    def record(self, checkpoint: Checkpoint) -> RbmRecord:
        machine, rule = self._new_machine(), self.rule._replace(recorded=True)
        after, _, course, draws = self._work(machine, rule, checkpoint, 1)
        first = checkpoint.moment.batch * self.batch_size
        last = min(first + self.batch_size, len(course.order))
        up, down, again = layers_of(machine, last - first)
        return RbmRecord(self, checkpoint, after, course.order, course.errors[:last], rule, up, down, again, draws)

    def _new_machine(self) -> Network:
        has_biases = self.experiment.layers[self.number - 1].biases is not None
        return new_machine(self.visible, self.hidden, has_biases, self.batch_size)

    def _work(
        self, machine: Network, rule: Rule, checkpoint: Checkpoint, batches: int
    ) -> tuple[Checkpoint, Array, Course, Array]:
        experiment, moment, data = self.experiment, checkpoint.moment, self.data(checkpoint.weights)
        course = Course.over(data, np.empty((len(data), 1)), experiment.shuffle, experiment.seed)
        course.errors[: len(checkpoint.errors), 0] = checkpoint.errors
        weights, totals = checkpoint.weights.copy(), checkpoint.totals.copy()
        matrix = matrices_of(experiment, weights)[self.number - 1]
        up, down, _ = layers_of(machine)
        up.weights[:], down.weights[-1] = matrix, checkpoint.carried

        reached = self.later(moment, batches)
        curve, draws = np.empty((reached.epoch - moment.epoch, 2)), np.empty((self.batch_size, self.hidden))
        stretch = Stretch(moment.epoch, moment.batch * self.batch_size, batches, NO_BOUND, curve)
        pretrain(machine, course, rule, stretch, self.number, draws.reshape(-1))

        matrix[:] = up.weights
        if len(curve):
            totals[NET_ERROR] = curve[-1, 0]
        errors = course.errors[: reached.batch * self.batch_size].flatten()
        return Checkpoint(reached, totals, weights, down.weights[-1].copy(), errors), curve, course, draws
