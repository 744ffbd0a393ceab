"""One position, arranged for the templates. It needs no run, so a follower's page or an export can show it too."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from markupsafe import Markup

from app.drawing.activation_curve import ActivationCurve, activation_curve
from app.drawing.diagram import Diagram, draw
from app.drawing.layout import NARROW, WIDE
from app.drawing.machine import scene_of
from app.drawing.scene import Scene
from app.engine.timeline import Stopped
from app.experiment.model import Note, Position
from app.web.positions import position_text
from app.web.stepper.pattern_rows import PatternRow, pattern_rows
from app.web.stepper.timeline_parts import Part, timeline_parts
from app.worksheet import mathml
from app.worksheet.backprop import BackpropSheet, Effect
from app.worksheet.expression import Term, longest_sum
from app.worksheet.matrices import Piece, equation
from app.worksheet.notation import TEXT_FORMS, Notation
from app.worksheet.rbm import RbmSheet
from app.worksheet.rbm_matrices import rbm_equation
from app.worksheet.sheet import Line
from app.worksheet.workbook import Workbook, in_time

PREFERENCES = {"notation": ("words", "symbols"), "layout": ("line", "matrix")}  # the default first
CANVASES = {"wide": WIDE, "narrow": NARROW}
EARLIER_LINES = 24
LONGEST_SUM = 6  # summands on the current line; the rest are a click away
LONG_STRETCH = 6  # of like lines, worth a button to skip them

# A summand stays on one row, and so do brackets with what they hold, unless that is wider than the row.
HTML_FORMS = TEXT_FORMS | {"above": "(1 if {} &gt; {}, else 0)", "summand": '<span class="summand">{}</span>'}
HTML_FORMS |= {name: f'<span class="group">{TEXT_FORMS[name]}</span>' for name in ("brackets", "log", "tanh")}
AS_A_SYMBOL = Markup('<math aria-label="{}">{}</math>')


class Row(NamedTuple):
    """An earlier line."""

    heading: str  # if it is the first under one
    to: str
    spot: str
    label: str
    arithmetic: str
    result: str
    role: str
    remark: str
    chain_rule: str


class LineView:
    def __init__(
        self, workbook: Workbook, position: Position, preferences: Mapping[str, str], stopped: Stopped | None = None
    ) -> None:
        self.workbook, self.position, self.stopped = workbook, position, stopped
        self.experiment = workbook.experiment
        self.sheet = workbook.sheet(position)
        self.number = self.sheet.number
        self.line = self.sheet.line(position.line) if position.line else None
        self.symbols = preferences.get("notation") == "symbols"
        self.as_matrices = preferences.get("layout") == "matrix"
        self._screen = preferences.get("screen", "")
        self._backprop = self.sheet if isinstance(self.sheet, BackpropSheet) else None

    def to(self, line: int) -> str:
        return position_text(self.position, line)

    # The diagram and what stands around it

    @cached_property
    def scene(self) -> Scene:
        return scene_of(self.sheet, self.position.line, self.line)

    @property
    def diagrams(self) -> dict[str, Diagram]:
        """For both sizes of screen, unless the browser has said which it has."""
        sizes = [self._screen] if self._screen in CANVASES else CANVASES
        return {size: draw(self.scene, CANVASES[size]) for size in sizes}

    @property
    def patterns(self) -> tuple[PatternRow, ...]:
        known = self.position.line >= self.sheet.error_line
        return self.sheet.memory.once(("patterns", known), lambda: tuple(pattern_rows(self.sheet, known)))

    @property
    def epoch_ended(self) -> bool:
        return self.sheet.outline.ends_epoch(self.position.line)

    @property
    def net_error(self) -> float | None:
        return self.sheet.net_error_at(self.position.line)

    @property
    def timeline(self) -> list[tuple[Part, int]]:
        """Each part, with the line that it is drawn at."""
        parts = self.sheet.memory.once("timeline", lambda: timeline_parts(self.workbook, self.position))
        return [(part, part.nearest(self.position.line)) for part in parts]

    # Earlier lines

    @property
    def first_row(self) -> int:
        return max(self.position.line - EARLIER_LINES, 1)

    @property
    def rows(self) -> list[Row]:
        """The current line is at hand, so its row is made now, for the next step."""
        lines = range(self.first_row, self.position.line + 1)
        rows = self.sheet.memory.window(("rows", self.symbols), self._row, lines)[:-1]
        if rows and not rows[0].heading:
            rows[0] = rows[0]._replace(heading=self.sheet.outline.heading_at(lines[0]).title)
        return rows

    def _row(self, number: int) -> Row:
        line = self.line if self.line and self.line.number == number else self.sheet.line(number)
        figure = self.chain_rule_figure(line) if line.quantity.layer < self.sheet.names.last else None
        heading = self.sheet.outline.heading_at(number)
        return Row(
            heading="" if number > 1 and heading == self.sheet.outline.heading_at(number - 1) else heading.title,
            to=self.to(number),
            spot=line.quantity.spot,
            label=AS_A_SYMBOL.format(line.label, self.symbol(line)) if self.symbols else line.label,
            arithmetic=Markup(Notation(HTML_FORMS, self.number, most=4).write(line.expression)),
            result=self.number(line.result),
            role=line.quantity.role,
            remark=line.remark,
            chain_rule="" if figure is None else self.number(figure),
        )

    # The current line. Only numbers and the worksheet's own names go into this markup.

    def named_terms(self, line: Line, most: int | None = LONGEST_SUM) -> Markup:
        return Markup(Notation(HTML_FORMS, self.number, self._named_term, most=most).write(line.expression))

    def leaves_terms_out(self, line: Line) -> bool:
        return longest_sum(line.expression) > LONGEST_SUM

    def _named_term(self, term: Term, digits: str) -> str:
        inside = f"<b>{digits}</b><small>{term.name}</small>"
        attributes = f'class="term {term.role}" data-spot="{term.quantity.spot if term.quantity else ""}"'
        if term.quantity and (origin := self.workbook.origin(self.position, term.quantity)):
            return f'<button {attributes} form="moves" name="to" value="{position_text(origin)}">{inside}</button>'
        return f"<span {attributes}>{inside}</span>"

    def symbol(self, line: Line) -> Markup:
        return Markup(mathml.symbol(self.sheet.names.symbol(line.quantity), line.quantity.role))

    def in_symbols(self, line: Line) -> Markup:
        formula = mathml.in_symbols(self.sheet.names).write(line.expression)
        return Markup(mathml.wrappable(f"{self.symbol(line)}<mo>=</mo>{formula}"))

    def in_numbers(self, line: Line) -> Markup:
        return Markup(mathml.wrappable(mathml.in_numbers(self.number).write(line.expression)))

    @cached_property
    def equation(self) -> list[Piece]:
        if not (self.as_matrices and self.line):
            return []
        if isinstance(self.sheet, RbmSheet):
            return rbm_equation(self.sheet, self.line.number)
        return equation(self._backprop, self.line.number) if self._backprop else []

    @property
    def spoken(self) -> str:
        if self.line:
            return self.sheet.spoken(self.line)
        return f"Epoch {self.position.epoch}, pattern {self.position.pattern}. {self.sheet.why(0)}"

    # What stands beside it

    def chain_rule_figure(self, line: Line) -> float | None:
        return self._backprop.chain_rule_figure(line.quantity) if self._backprop else None

    @property
    def gradient(self) -> float | None:
        if self._backprop and self.line and self.line.quantity.kind == "weight_change":
            return self._backprop.gradient(self.line.quantity)
        return None

    @property
    def gradient_name(self) -> str:
        experiment, of = self.experiment, self.line and self.line.quantity
        if of and experiment.hidden_error == "updated_weights" and of.layer < self.sheet.names.last:
            return "in place of the gradient"
        decays = of and (experiment.l1 or experiment.l2) and not self.sheet.names.is_bias(of)
        return "gradient ∂loss/∂w + decay" if decays else "gradient ∂loss/∂w"

    @property
    def curve(self) -> ActivationCurve | None:
        return activation_curve(self._backprop, self.line.quantity) if self._backprop and self.line else None

    @property
    def effect(self) -> Effect | None:
        return (
            self._backprop.effect if self._backprop and self.position.line == self.sheet.outline.pattern_end else None
        )

    @property
    def notes(self) -> list[Note]:
        notes, here = self.experiment.lesson.notes if self.experiment.lesson else [], self.position
        return [note for note in notes if note.at.line == here.line and note.at == here and note.text]

    @property
    def next_note(self) -> str | None:
        """Its position, as a form carries it."""
        places = (note.at for note in self.experiment.lesson.notes if note.text) if self.experiment.lesson else ()
        later = [place for place in places if in_time(place) > in_time(self.position)]
        return position_text(min(later, key=in_time)) if later else None

    @property
    def like_lines(self) -> range:
        """The rest of a long stretch of like lines."""
        if not self.line:
            return range(0)
        rest = range(self.line.number + 1, self.sheet.outline.section_at(self.line.number)[0].stop)
        return rest if len(rest) >= LONG_STRETCH else range(0)

    @property
    def blown(self) -> Line | None:
        """The next line, if its result is too large to calculate."""
        number = self.sheet.blown_line
        return self.sheet.line(number) if number == self.position.line + 1 and number else None

    def plain(self, line: Line) -> str:
        return Notation(TEXT_FORMS, self.number, most=4).write(line.expression)
