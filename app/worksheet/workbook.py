"""All the worksheets of an experiment, and the ways to move among them. A move takes a position and gives one."""

import sys
import time
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from cachetools import LRUCache

from app.engine.checkpoint import BACKPROP, Checkpoint, Moment
from app.engine.pretraining import RbmRecord
from app.engine.record import BackpropRecord, Record
from app.engine.stage import Stage
from app.engine.timeline import Stopped, Timeline
from app.experiment import limits
from app.experiment.errors import InputError
from app.experiment.model import Experiment, Position
from app.worksheet.backprop import BackpropSheet
from app.worksheet.outline import Outline, backprop_sections, batch_of
from app.worksheet.quantity import Quantity
from app.worksheet.rbm import RbmSheet
from app.worksheet.rbm_outline import rbm_sections
from app.worksheet.sheet import Worksheet

MOST_SECONDS = 30.0  # of computing for one move
SHEETS_BYTES = 600_000  # two worksheets, and what the pages and the judge remember about them
SMALL_BYTES, QUICK_SECONDS = 8 * 2**20, 0.001  # a workbook, and one of its batches, that can hold nobody up
SHEETS: dict[type[Record], Callable[..., Worksheet]] = {BackpropRecord: BackpropSheet, RbmRecord: RbmSheet}
LAST_CHANGED_BY = {"weight": "new_weight", "visible_bias": "new_visible_bias"}


class Arrival(NamedTuple):
    position: Position
    stopped: Stopped | None = None  # after training, or if a move fell short


class Page(NamedTuple):
    """One pattern of one epoch. Pages sort in the order of time."""

    stage: int
    epoch: int
    place: int

    @staticmethod
    def of(position: Position) -> "Page":
        return Page(position.layer or BACKPROP, position.epoch, position.pattern - 1)

    def at(self, line: int) -> Position:
        layer = None if self.stage == BACKPROP else self.stage
        return Position(epoch=self.epoch, pattern=self.place + 1, line=line, layer=layer)


def in_time(position: Position) -> tuple[Page, int]:
    """The key by which positions sort."""
    return Page.of(position), position.line


class Workbook:
    """Not safe for two threads at once."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.timeline = Timeline(experiment)
        self._last_place = len(experiment.patterns) - 1
        self._first_page = self._page_at(self.timeline.history.origin.moment)
        self.start = self._first_page.at(0)
        self._records: LRUCache[Moment, Record] = LRUCache(2)
        self._sheets: LRUCache[Page, Worksheet] = LRUCache(2)

    @property
    def size(self) -> int:
        """Roughly the bytes that it holds."""
        return self._fixed_size + self.timeline.history.size

    @cached_property
    def _fixed_size(self) -> int:
        experiment, working = self.experiment, sum(stage.size for stage in self.timeline.stages.values())
        # A number is held as a Python float and in an array.
        inputs, *_, outputs = experiment.sizes
        a_pattern = 700 + 40 * (inputs + outputs)
        patterns = a_pattern * (len(experiment.patterns) + len(experiment.test_patterns))
        notes = sum(1_000 + sys.getsizeof(note.text) for note in experiment.lesson.notes) if experiment.lesson else 0
        return SHEETS_BYTES + patterns + notes + 5 * working

    def reworded(self, experiment: Experiment) -> "Workbook":
        """For an experiment that differs from this one in no number, so that nothing is trained again."""
        workbook = Workbook(experiment)
        workbook.timeline.history = self.timeline.history
        return workbook

    def sheet(self, position: Position) -> Worksheet:
        """The worksheet of a position that a move has given."""
        page = Page.of(position)
        if page not in self._sheets:
            record = self._record(self.moment(position))
            self._sheets[page] = SHEETS[type(record)](record, page.place, self._outline(page))
        return self._sheets[page]

    def moment(self, position: Position) -> Moment:
        stage, epoch, place = Page.of(position)
        return Moment(stage, epoch, place // self.timeline.stages[stage].batch_size)

    # Moves

    def step(self, position: Position) -> Arrival:
        page = Page.of(position)
        if position.line < self._outline(page).last_line:
            return self._arrive(page.at(position.line + 1))
        return self._arrive(following.at(0) if (following := self._after(page)) else position)

    def steps_at_once(self, position: Position) -> bool:
        """Whether a step from here is brief: to a line that is worked out, or to one more pattern of a small run."""
        if self._fixed_size > SMALL_BYTES or not (sheet := self._sheets.get(Page.of(position))):
            return False
        record, stage = sheet.record, sheet.record.stage
        if stage.seconds_a_batch > QUICK_SECONDS or record.before.moment not in self._records or not record.finite:
            return False
        if position.line < sheet.outline.last_line:
            return True
        ahead = record.after.moment
        has_checkpoint = self.timeline.history.nearest(ahead).moment == ahead
        return has_checkpoint and stage.batch_size == 1 and ahead.epoch <= stage.epochs

    def back(self, position: Position) -> Arrival:
        page = Page.of(position)
        if position.line > 0:
            return self._arrive(page.at(position.line - 1))
        return self._arrive(self._end_of(earlier) if (earlier := self._before(page)) else position)

    def forward(self, position: Position) -> Arrival:
        return self._on_to(position, "forward_end")

    def backprop(self, position: Position) -> Arrival:
        return self._on_to(position, "pattern_end")

    def finish_epoch(self, position: Position) -> Arrival:
        page = Page.of(position)
        if self._outline(page).ends_epoch(position.line):
            page = self._after(page) or page
        return self._arrive(self._end_of(page._replace(place=self._last_place)))

    def seek(self, position: Position, seconds: float = MOST_SECONDS) -> Arrival:
        self._check(position)
        return self._arrive(position, seconds)

    def train(
        self, position: Position, epochs: int, until_error: float | None = None, seconds: float = MOST_SECONDS
    ) -> Arrival:
        """Finish any pre-training, then `epochs` epochs, of which an unfinished one is the first."""
        page, deadline = Page.of(position), time.monotonic() + seconds
        first = 1 if position.layer else page.epoch + self._outline(page).ends_epoch(position.line)
        goal = Moment(BACKPROP, min(first + epochs, limits.EPOCHS + 1), 0)
        if until_error is None:
            reached, stopped = self.timeline.reach(goal, deadline)
        else:
            last_batch = Moment(BACKPROP, first, self.timeline.backpropagation.batches - 1)
            reached, stopped = self.timeline.reach(min(last_batch, goal), deadline)
            if stopped == "epochs":  # a bound of 0 is met by a net error of 0
                reached, stopped = self.timeline.reach(goal, deadline, start=reached, bound=max(until_error, 5e-324))
        return self._stop_at(reached, stopped, position)

    def origin(self, position: Position, quantity: Quantity) -> Position | None:
        """The line that produced a term of the worksheet at `position`. None for a number that was given."""
        page = Page.of(position)
        if quantity.kind in LAST_CHANGED_BY:  # the last change before this batch
            first = batch_of(page.place, self._stage(page).batch_size, self._last_place + 1).start
            earlier = self._before(page._replace(place=first))
            if earlier is None or earlier.stage != page.stage:
                return None
            page, quantity = earlier, quantity._replace(kind=LAST_CHANGED_BY[quantity.kind], place=earlier.place)
        if line := self._outline(page).line_of(quantity):
            return page.at(line)
        page = page._replace(place=quantity.place)  # it may be another pattern's
        line = self._outline(page).line_of(quantity) if page >= self._first_page else None
        return page.at(line) if line else None

    def end_of_epoch(self, epoch: int, layer: int | None = None) -> Position:
        """An epoch's net error line."""
        return self._end_of(Page(layer or BACKPROP, epoch, self._last_place))

    def has_pattern(self, position: Position) -> bool:
        try:
            self._check(position.changed(line=0))
        except InputError:
            return False
        return True

    def outline(self, position: Position) -> Outline:
        return self._outline(Page.of(position))

    # Getting there

    def _arrive(self, position: Position, seconds: float = MOST_SECONDS) -> Arrival:
        """Compute as far as a position, and stop short of it if time runs out or a number becomes infinite."""
        moment = self.moment(position)
        if moment not in self._records:
            reached, stopped = self.timeline.reach(moment, time.monotonic() + seconds)
            if reached.moment < moment:
                return self._stop_at(reached, stopped, self.start)
        if not (record := self._record(moment)).finite:
            last = self._last_sound(record)
            if in_time(position) > in_time(last):
                return Arrival(last, "diverged")
        return Arrival(position)

    def _stop_at(self, reached: Checkpoint, stopped: Stopped, origin: Position) -> Arrival:
        """Training leaves a run on the net error of the last epoch that it finished, if it finished one."""
        if stopped == "diverged":
            return Arrival(self._last_sound(self._record(reached.moment)), stopped)
        page = self._page_at(reached.moment)
        finished = self._before(page._replace(place=0))
        if finished and finished >= Page.of(origin):
            arrival = self._arrive(self._end_of(finished))
        else:
            arrival = self._arrive(page.at(0) if page > Page.of(origin) else origin)
        return Arrival(arrival.position, arrival.stopped or stopped)

    def _last_sound(self, record: Record) -> Position:
        """The line before the first whose result is not finite."""
        stage, epoch, _ = record.before.moment
        for place in record.places:
            page = Page(stage, epoch, place)
            if blown := self.sheet(page.at(0)).blown_line:
                return page.at(blown - 1)
        return page.at(self._outline(page).pattern_end)  # only the epoch's running total overflowed

    def _on_to(self, position: Position, stop: str) -> Arrival:
        """The next place at which an outline has this stop."""
        page = Page.of(position)
        if position.line >= getattr(self._outline(page), stop):
            if not (following := self._after(page)):
                return Arrival(position)
            page = following
        return self._arrive(page.at(getattr(self._outline(page), stop)))

    def _record(self, moment: Moment) -> Record:
        if moment not in self._records:
            # A move has been here before, so this takes no time unless the stored history was lost.
            reached, stopped = self.timeline.reach(moment, time.monotonic() + MOST_SECONDS)
            if stopped == "time_limit":
                raise InputError(
                    "",
                    f"This run is being trained again, and is at epoch {reached.moment.epoch:,}. Reload to go on.",
                )
            self._records[moment] = self.timeline.record(moment)
        return self._records[moment]

    def _check(self, position: Position) -> None:
        page = Page.of(position)
        if page.stage not in self.timeline.stages or position.layer == BACKPROP:
            raise InputError("layer", f"This run does not pre-train a layer {position.layer}.")
        if page.epoch > (epochs := self._stage(page).epochs):
            raise InputError(
                "epoch", f"Pre-training has {epochs:,} epochs a layer, so there is no epoch {page.epoch:,}."
            )
        if page.place > self._last_place:
            count = self._last_place + 1
            raise InputError("pattern", f"An epoch has {count:,} patterns, so there is no pattern {page.place + 1:,}.")
        if page < self._first_page:
            raise InputError(
                "epoch" if page.epoch < self.start.epoch else "pattern",
                f"This experiment begins where it was edited, at epoch {self.start.epoch:,}, "
                f"pattern {self.start.pattern:,}. Undo the edit to go further back.",
            )
        if position.line > (last := self._outline(page).last_line):
            raise InputError("line", f"This pattern has lines 0 to {last:,}, so there is no line {position.line:,}.")

    # Pages

    def _stage(self, page: Page) -> Stage:
        return self.timeline.stages[page.stage]

    def _outline(self, page: Page) -> Outline:
        if page in self._sheets:
            return self._sheets[page].outline
        if page.stage != BACKPROP:
            return Outline(rbm_sections(self.experiment, page.stage, page.place))
        return Outline(backprop_sections(self.experiment, page.place))

    def _page_at(self, moment: Moment) -> Page:
        return Page(moment.stage, moment.epoch, moment.batch * self.timeline.stages[moment.stage].batch_size)

    def _end_of(self, page: Page) -> Position:
        return page.at(self._outline(page).last_line)

    def _after(self, page: Page) -> Page | None:
        if page.place < self._last_place:
            return page._replace(place=page.place + 1)
        if page.epoch < self._stage(page).epochs:
            return Page(page.stage, page.epoch + 1, 0)
        following = self.timeline.following(page.stage)
        return Page(following, 1, 0) if following else None

    def _before(self, page: Page) -> Page | None:
        if page <= self._first_page:
            return None
        if page.place > 0:
            return page._replace(place=page.place - 1)
        if page.epoch > 1:
            return Page(page.stage, page.epoch - 1, self._last_place)
        stage = max(number for number in self.timeline.stages if number < page.stage)
        return Page(stage, self.timeline.stages[stage].epochs, self._last_place)
