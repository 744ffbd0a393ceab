"""The timeline under the stepper: this epoch, with the current pattern opened out into its lines."""

from collections.abc import Iterator
from typing import NamedTuple

from app.experiment.model import Position
from app.web.positions import position_text
from app.worksheet.outline import NET_ERROR, Heading
from app.worksheet.sheet import Worksheet
from app.worksheet.workbook import Workbook

MOST_CELLS = 44
MOST_PARTS = 7


class Cell(NamedTuple):
    """It fills as the run goes from its first line to its last."""

    first: int
    last: int
    to: str
    title: str
    role: str = "plain"


class Part(NamedTuple):
    label: str
    cells: tuple[Cell, ...]
    bars: bool = False  # its cells stand for many lines each

    def nearest(self, line: int) -> int:
        """A part looks the same from all lines before it, and from all lines after it."""
        return min(max(line, self.cells[0].first - 1), self.cells[-1].last + 1)


def timeline_parts(workbook: Workbook, position: Position) -> list[Part]:
    """They are the same at every line of a pattern."""
    sheet, start = workbook.sheet(position), workbook.start
    first = start.pattern if (position.epoch, position.layer) == (start.epoch, start.layer) else 1
    # What is not of this pattern stands at a line before or after all of its own, and so is always or never filled.
    before, after, net_error_line = -1, sheet.outline.last_line + 1, sheet.outline.pattern_end + 1
    end = position_text(workbook.end_of_epoch(position.epoch, position.layer))
    total = "Total" if position.layer else NET_ERROR.brief
    return [
        *_other_patterns(position, range(first, position.pattern), before),
        *_this_pattern(sheet, position),
        *_other_patterns(position, range(position.pattern + 1, len(workbook.experiment.patterns) + 1), after),
        Part(total, (Cell(net_error_line, net_error_line, end, total, "error"),)),
    ]


def _other_patterns(position: Position, numbers: range, line: int) -> Iterator[Part]:
    if numbers:
        spread = numbers[:: -(-len(numbers) // 4)]
        starts = (position.model_copy(update={"pattern": number, "line": 0}) for number in spread)
        cells = tuple(Cell(line, line, position_text(start), f"Pattern {start.pattern:,}") for start in starts)
        label = f"Pattern {numbers[0]:,}" if len(numbers) == 1 else f"{numbers[0]:,} to {numbers[-1]:,}"
        yield Part(label, cells, bars=True)


def _this_pattern(sheet: Worksheet, position: Position) -> Iterator[Part]:
    """A cell for each line or, in a long pattern, for each run of like lines."""
    outline = sheet.outline
    parts = [part for part in outline.parts() if part[0] != NET_ERROR]
    if len(parts) > MOST_PARTS:
        rest = range(outline.forward_end + 1, outline.pattern_end + 1)
        parts = [*(part for part in parts if part[1].start < rest.start), (Heading("Backprop", "Backprop"), rest)]

    def cell(lines: range) -> Cell:
        quantity = outline.quantity(lines.start)
        title = f"Line {lines.start:,}: {sheet.names.label(quantity)}"
        role = "output" if lines.start in parts[0][1] else quantity.role
        return Cell(lines[0], lines[-1], position_text(position, lines.start), title, role)

    for heading, lines in parts:
        if outline.pattern_end > MOST_CELLS:
            yield Part(heading.brief, tuple(cell(like) for like, _ in outline if like.start in lines), bars=True)
        else:
            yield Part(heading.brief, tuple(cell(range(number, number + 1)) for number in lines))
