"""All that one batch's pass left behind, for the worksheet to read."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from app.engine import update
from app.engine.checkpoint import Checkpoint
from app.engine.compiled import Array, Integers
from app.engine.network import NET_ERROR, Layer, matrices_of
from app.engine.rule import Rule
from app.experiment.model import Experiment

if TYPE_CHECKING:
    from app.engine.stage import Stage


@dataclass(frozen=True)
class Record:
    """What every stage records. Places count an epoch's patterns from 0, in the order worked."""

    stage: "Stage"
    before: Checkpoint
    after: Checkpoint
    order: Integers  # the index in the experiment of the pattern at each place
    errors: Array  # a row for each place, up to the end of this batch
    rule: Rule

    @property
    def experiment(self) -> Experiment:
        return self.stage.experiment

    @cached_property
    def places(self) -> range:
        return range(self.before.moment.batch * self.stage.batch_size, len(self.errors))

    @cached_property
    def old_weights(self) -> list[Array]:
        return matrices_of(self.experiment, self.before.weights)

    @property
    def net_error(self) -> float:
        """This epoch's, if this batch ends it."""
        return float(self.after.totals[NET_ERROR])

    @property
    def earlier_net_error(self) -> float | None:
        net_error = float(self.before.totals[NET_ERROR])
        return net_error if net_error >= 0 else None

    @cached_property
    def finite(self) -> bool:
        return self.after.finite


@dataclass(frozen=True)
class BackpropRecord(Record):
    """A row is a pattern of this batch. The layers hold the new weights."""

    layers: list[Layer]
    targets: Array
    losses: Array

    @cached_property
    def old_changes(self) -> list[Array]:
        """Only under momentum."""
        return matrices_of(self.experiment, self.before.carried)

    @cached_property
    def finite(self) -> bool:
        return self.after.finite and all(np.isfinite(layer.net_inputs).all() for layer in self.layers)

    def shares(self, layer: int, row: int) -> Array:
        shares = np.empty_like(self.layers[layer].weights)
        update.all_shares(self.layers[layer], row, self.rule, shares)
        return shares

    def total_share(self, layer: int, source: int, neuron: int) -> float:
        """The batch's shares of one change, added up."""
        values = self.layers[layer]
        rate = 1 if self.rule.pencil.scale else update.rate_per_pattern(values, self.rule)
        return rate * float(values.sums[source, neuron])

    @np.errstate(all="ignore")
    def share(self, layer: int, row: int, source: int, neuron: int) -> float:
        return float(update.share(self.layers[layer], row, source, neuron, self.rule))

    @np.errstate(all="ignore")
    def gradient(self, layer: int, source: int, neuron: int) -> float:
        """∂loss/∂weight, as this run's rule has it: over the batch, and with weight decay."""
        values, rule = self.layers[layer], self.rule
        rows = range(len(self.places))
        gradient = -sum(update.downhill(values, row, source, neuron, rule) for row in rows)
        if rule.mean:
            gradient /= len(rows)
        if source < values.inputs.shape[1]:
            gradient += update.decay(self.old_weights[layer][source, neuron], rule)
        return float(gradient) + 0.0
