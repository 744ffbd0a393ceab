"""Judging an answer to one line, by its significant digits."""

from dataclasses import dataclass
from typing import Literal
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from app.drawing.scene import FORWARD_KINDS, WIDEST
from app.engine.pencil import KINK, NOISE
from app.experiment.errors import InputError
from app.experiment.model import Position
from app.practice.answers import ENOUGH_DIGITS, Answer, read_answer
from app.practice.calculating import calculate_roughly
from app.practice.habits import MISTAKES
from app.practice.mistakes import Slip, habits_at, slips_along
from app.practice.trail import Working, trail
from app.worksheet.backprop import BackpropSheet
from app.worksheet.expression import Term, terms
from app.worksheet.numbers import within
from app.worksheet.sheet import Worksheet
from app.worksheet.workbook import Workbook

PLENTY_OF_DIGITS = 6  # nobody is asked for more
LENIENCE = 2e-4  # a wrong value comes from the learner's own figures, which are rounded
CLOSE = 0.01

Outcome = Literal["right", "wrong", "more_digits", "no_number"]


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    feedback: str  # never holds the result
    slips: tuple[Slip, ...] = ()  # one for each mistake that fits, the likeliest first
    value: float | None = None  # the answer as it was read

    @property
    def correct(self) -> bool:
        return self.outcome == "right"

    @property
    def mistake(self) -> str | None:
        return self.slips[0].mistake if self.slips else None

    @property
    def also(self) -> list[str]:
        return [slip.mistake for slip in self.slips[1:]]


class Key:
    """All that it takes to judge answers to one line. It is worked out once, however many there are."""

    def __init__(self, workbook: Workbook, position: Position) -> None:
        sheet = workbook.sheet(position)
        self.quantity = quantity = sheet.outline.quantity(position.line)
        stretches = trail(sheet, quantity)
        self.result, self.pencil = sheet.value(quantity), sheet.experiment.arithmetic is not None
        self.uncut, slack = calculate_roughly(stretches[-1][0].expression, lambda term: _rounding(sheet, term))
        # A result may be copied from a source that rounds it as the worksheet does.
        self.slack = slack + abs(self.result) * 1e-14 + (0 if self.pencil else min(5e-10, 5e-6 * abs(self.result)))
        self.exact = exact_numbers(sheet) | {abs(term.value) for term in terms(stretches[-1][0].expression)}
        self.noisy_zero = abs(self.result) < KINK and any(
            _cancels(sheet, line) for lines in stretches for line in lines
        )
        self.chain_rule = sheet.chain_rule_figure(quantity) if isinstance(sheet, BackpropSheet) else None
        self.slips = [
            slip
            for slip in slips_along(stretches, sheet, habits_at(workbook, position), {})
            if abs(slip.value - self.result) > self.slack
        ]

    def judge(self, text: str) -> Verdict:
        try:
            answer = read_answer(text, self.exact)
        except InputError as unreadable:
            return Verdict("no_number", unreadable.cause)
        outcome, feedback, slips = self.weigh(answer)
        return Verdict(outcome, feedback, tuple(slips), answer.value)

    def weigh(self, answer: Answer) -> tuple[Outcome, str, list[Slip]]:
        rights = (self.result, self.uncut) if self.pencil else (self.result,)
        if any(abs(answer.value - right) <= self.slack for right in rights) or (self.noisy_zero and not answer.value):
            return "right", "Right.", []
        agrees = any(answer.fits(right, self.slack) for right in rights)
        fitting = [slip for slip in self.slips if answer_shows(answer, slip, self.result, self.slack)]

        if answer.digits < ENOUGH_DIGITS:
            exactly = [slip for slip in fitting if abs(answer.value - slip.value) <= self.slack]
            if answer.value == 0:  # many a slip far back ends in 0, so that is no evidence of one
                exactly = [slip for slip in exactly if slip.origin == self.quantity or not agrees]
            if exactly and not (agrees and answer.value):
                return "wrong", *named(exactly)
            if agrees or fitting:
                return "more_digits", "Give more digits: at least three significant ones, in each term you round.", []
        elif agrees:
            if answer.digits < PLENTY_OF_DIGITS and any(map(self._casts_doubt, fitting)):
                return "more_digits", "Give more digits: so far, a common mistake gives the same ones. Six will do.", []
            return "right", "Right.", []
        elif fitting:
            return "wrong", *named(fitting)
        return "wrong", self._unexplained(answer), []

    def _casts_doubt(self, slip: Slip) -> bool:
        """Some slip in the forward pass lands near almost any later result, so those are no reason to doubt one."""
        return slip.origin.kind not in FORWARD_KINDS or slip.origin == self.quantity

    def _unexplained(self, answer: Answer) -> str:
        if self.chain_rule is not None and answer.digits >= ENOUGH_DIGITS and answer.fits(self.chain_rule, self.slack):
            return "That is what plain backpropagation gives, but this run passes the error back by another rule."
        if abs(answer.value - self.result) < CLOSE * abs(self.result):
            return "Close, but not right, and no known mistake gives this number. Did you round a term too early?"
        return "Not right, and no known mistake gives this number. Check each term, then the arithmetic."


def answer_shows(answer: Answer, slip: Slip, right: float, slack: float) -> bool:
    """Whether an answer is a slip's value, as the pencil keeps it or in full."""
    slack += LENIENCE * min(abs(slip.value), abs(slip.value - right))
    return answer.fits(slip.value, slack) or answer.fits(slip.uncut, slack)


def named(fitting: list[Slip]) -> tuple[str, list[Slip]]:
    """The feedback on slips that all fit an answer, and the likeliest slip of each mistake."""
    likeliest: dict[str, Slip] = {}
    for slip in fitting:
        likeliest.setdefault(slip.mistake, slip)
    first, *others = likeliest.values()
    also = "; ".join(MISTAKES[slip.mistake].lower() for slip in others)
    return first.words + (f" The same number also comes from: {also}." if others else ""), [first, *others]


def exact_numbers(sheet: Worksheet) -> set[float]:
    """Given numbers, which are not rounded when they appear in an answer's arithmetic."""
    experiment = sheet.experiment
    pattern = experiment.patterns[sheet.record.order[sheet.place]]
    return set(map(abs, (0.5, experiment.learning_rate, experiment.momentum, *pattern.inputs, *pattern.targets)))


def _cancels(sheet: Worksheet, line: Working) -> bool:
    """Whether a sum is 0 on paper, and only binary noise at full precision."""
    size = max((abs(term.value) for term in terms(line.expression)), default=0)
    return line.quantity.kind in ("net_input", "output_error") and 0 < abs(sheet.value(line.quantity)) <= NOISE * size


def _rounding(sheet: Worksheet, term: Term) -> float:
    """How far a term is from what the worksheet or the diagram shows for it."""
    shown = sheet.number(term.value)
    if len(shown) > WIDEST and not sheet.experiment.arithmetic:
        shown = within(term.value, WIDEST)
    return abs(float(shown) - term.value)


_keys: WeakKeyDictionary[Worksheet, LRUCache[int, Key]] = WeakKeyDictionary()


def judge(workbook: Workbook, position: Position, answer: str) -> Verdict:
    """The verdict on an answer to the line at `position`."""
    return key_to(workbook, position).judge(answer)


def key_to(workbook: Workbook, position: Position) -> Key:
    keys = _keys.setdefault(workbook.sheet(position), LRUCache(2))
    if position.line not in keys:
        keys[position.line] = Key(workbook, position)
    return keys[position.line]


def next_line(workbook: Workbook, position: Position) -> Position:
    """The line after a position, which may be the first of the next pattern."""
    arrival = workbook.step(position)
    if arrival.position.line == 0 and not arrival.stopped:
        arrival = workbook.step(arrival.position)
    if arrival.stopped == "diverged":
        raise InputError("", "The next result is too large to calculate, so there is nothing to ask.")
    if arrival.stopped or arrival.position == position:
        raise InputError("", "This run has no next line.")
    return arrival.position
