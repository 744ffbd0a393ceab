"""Reading targets and outputs as classes."""

from typing import NamedTuple

import numpy as np

from app.engine.compiled import Array, Integers
from app.experiment.one_hot import columns_of
from app.measures.snapshot import Patterns, Snapshot
from app.worksheet.numbers import rounded


class Classes(NamedTuple):
    """One output is read by which target it is nearer to; several, by which is the largest."""

    names: list[str]
    low: float  # the two values that targets take
    high: float

    @property
    def middle(self) -> float:
        return self.low / 2 + self.high / 2

    def of(self, rows: Array) -> Integers:
        chosen: Integers = rows.argmax(axis=1) if rows.shape[1] > 1 else (rows[:, 0] > self.middle).astype(np.int64)
        return chosen


def classes_of(snapshot: Snapshot) -> Classes | None:
    """None unless the targets take just two values, with the higher once in each pattern if it has several."""
    targets = snapshot.training.targets
    low, high = float(targets.min()), float(targets.max())
    if low == high or not ((targets == low) | (targets == high)).all():
        return None
    if targets.shape[1] == 1:
        return Classes([rounded(snapshot.target_scales[0].undo(end)) for end in (low, high)], low, high)
    if ((targets == high).sum(axis=1) != 1).any():
        return None
    column, *others = columns_of(snapshot.target_names, (targets == high).astype(np.float64))
    return Classes(snapshot.target_names if others else column.labels, low, high)


class Confusion(NamedTuple):
    counts: Integers  # [true class][class answered]
    patterns: Patterns

    @property
    def right(self) -> int:
        return int(self.counts.trace())

    @property
    def total(self) -> int:
        return len(self.patterns.inputs)

    @property
    def accuracy(self) -> str:
        return percentage(self.right, self.total)


def percentage(right: int, total: int) -> str:
    """Never rounded up to 100%, which means every one."""
    return f"{min(round(100 * right / total, 1), 100 if right == total else 99.9):g}%"


def confusion_of(snapshot: Snapshot, classes: Classes, patterns: Patterns) -> Confusion:
    patterns = patterns.at_most(snapshot.affordable)
    outputs = snapshot.outputs(patterns.inputs)
    counts = np.zeros((len(classes.names),) * 2, dtype=np.int64)
    np.add.at(counts, (classes.of(patterns.targets), classes.of(outputs)), 1)
    return Confusion(counts, patterns)
