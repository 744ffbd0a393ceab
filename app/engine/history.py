"""What a run remembers so that it need not train again: checkpoints and error curves, in bounded memory."""

import io
from collections import deque

import numpy as np

from app.engine.checkpoint import Checkpoint, Moment
from app.engine.curve import Curve

KEPT_BYTES = 8 * 2**20
STORED_BYTES = 2**20


def roundness(checkpoint: Checkpoint) -> tuple[bool, int]:
    """Dropping the least round checkpoints first leaves the others evenly spread."""
    _, epoch, batch = checkpoint.moment
    count = batch or epoch - 1 or 2**62
    return batch == 0, count & -count


class History:
    def __init__(self, origin: Checkpoint) -> None:
        self.origin = origin
        self.curves: dict[int, Curve] = {}
        self._kept: dict[Moment, Checkpoint] = {}
        self._kept_bytes = 0
        self._recent: deque[Checkpoint] = deque(maxlen=4)
        self._recent_bytes = 0

    @property
    def size(self) -> int:
        curves = sum(2 * curve.lows.nbytes for curve in self.curves.values())
        return self._kept_bytes + curves + self._recent_bytes

    def curve(self, stage: int) -> Curve:
        start = self.origin.moment
        return self.curves.setdefault(stage, Curve(start.epoch if stage == start.stage else 1))

    def nearest(self, moment: Moment) -> Checkpoint:
        """The last checkpoint that is not after this moment."""
        known = self._kept | {checkpoint.moment: checkpoint for checkpoint in (self.origin, *self._recent)}
        return known.get(moment) or known[max(filter(moment.__ge__, known))]

    def note(self, checkpoint: Checkpoint) -> None:
        """Remember a checkpoint for the next few steps."""
        if all(checkpoint.moment != recent.moment for recent in self._recent):
            self._recent.append(checkpoint)
            self._recent_bytes = sum(recent.size for recent in self._recent)

    def keep(self, checkpoint: Checkpoint) -> None:
        """Remember a checkpoint for as long as there is room."""
        if checkpoint.moment not in self._kept:
            self._kept[checkpoint.moment] = checkpoint
            self._kept_bytes += checkpoint.size
        if self._kept_bytes > KEPT_BYTES:
            self._kept = {kept.moment: kept for kept in self._roundest(KEPT_BYTES * 3 // 4)}
            self._kept_bytes = sum(kept.size for kept in self._kept.values())

    def _roundest(self, room: int) -> list[Checkpoint]:
        ranked = sorted(self._kept.values(), key=roundness, reverse=True)
        return ranked[: np.cumsum([checkpoint.size for checkpoint in ranked]).searchsorted(room)]

    def dump(self, near: Moment) -> bytes:
        """The curves, the checkpoint nearest to a moment, and a spread of others."""
        checkpoints = [*self._roundest(STORED_BYTES), self.nearest(near)]
        arrays = [array for checkpoint in checkpoints for array in checkpoint.arrays]
        file = io.BytesIO()
        np.save(file, [checkpoint.moment for checkpoint in checkpoints])
        np.save(file, np.cumsum([len(array) for array in arrays]))
        np.save(file, np.concatenate(arrays))
        np.save(file, [(stage, curve.last_epoch) for stage, curve in self.curves.items()])
        for curve in self.curves.values():
            np.save(file, (curve.lows, curve.highs))
        return file.getvalue()

    def load(self, dumped: bytes) -> None:
        """Add to what is known. A curve never gets shorter, or training from a later checkpoint would leave a gap."""
        file = io.BytesIO(dumped)
        moments, ends, values, curves = (np.load(file) for _ in range(4))
        arrays = (array.copy() for array in np.split(values, ends))
        for moment in moments.tolist():
            checkpoint = Checkpoint(Moment(*moment), next(arrays), next(arrays), next(arrays), next(arrays))
            self.keep(checkpoint)
        self.note(checkpoint)
        for stage, last_epoch in curves.tolist():
            curve, (lows, highs) = self.curve(stage), np.load(file)
            if last_epoch > curve.last_epoch:
                curve.last_epoch, curve.lows, curve.highs = last_epoch, lows, highs
