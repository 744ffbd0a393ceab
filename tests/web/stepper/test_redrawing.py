"""A step draws only what it has changed. The page must still be what drawing everything afresh would give."""

import gc
import random
import weakref

import pytest

from app.experiment.lessons import lesson
from app.experiment.model import Experiment
from app.web.pages import templates
from app.web.rendering import remembered
from app.web.stepper.line_view import LineView
from app.worksheet.workbook import Workbook
from tests.experiments import any_experiment, network, pretrained_experiment

REGIONS = ("diagram", "earlier", "patterns", "timeline")
PRETRAINED = {"epochs": 1, "learning_rate": 0.5, "batch_size": 1}


def shown(workbook, position, **preferences):
    view = LineView(workbook, position, preferences)
    return [templates.get_template(f"stepper/{name}.html").render(view=view, run=None, root="") for name in REGIONS]


def check_a_walk(experiment, moves):
    workbook, chance = Workbook(experiment), random.Random(0)
    position, seen = workbook.start, []
    for move in moves:
        position = move(workbook, position).position
        preferences = {"notation": "symbols"} if chance.random() < 0.1 else {}
        seen.append((position, preferences, shown(workbook, position, **preferences)))
    for position, preferences, stepped in seen:
        workbook.sheet(position).memory.clear()
        remembered.cache_clear()
        assert shown(workbook, position, **preferences) == stepped, position


def on_and_back(steps):
    return [Workbook.step] * steps + [Workbook.back] * (steps // 2)


@pytest.mark.parametrize("seed", range(24))
def test_under_any_conventions(seed):
    check_a_walk(any_experiment(seed, sizes=[[2, 2, 2], [2, 1, 2, 1], [3, 4, 2]][seed % 3]), on_and_back(70))


@pytest.mark.parametrize("seed", range(8))
def test_in_pretraining(seed):
    check_a_walk(
        pretrained_experiment(seed, sizes=[2, 2, 2, 1], pretraining=PRETRAINED | {"epochs": 2}), on_and_back(90)
    )


@pytest.mark.parametrize(
    "settings",
    [{}, {"hidden_error": "shortcut"}, {"bias_update": "shared"}, {"pretraining": PRETRAINED, "image_width": 7}],
)
def test_with_dots_stripes_and_heat_maps(settings):
    def to_the_next_sections_end(workbook, position):
        outline = workbook.outline(position)
        lines, _ = outline.section_at(min(position.line + 1, outline.last_line))
        return workbook.seek(position.changed(line=max(lines[-1] - 2, position.line)))

    experiment = Experiment.read(network([70, 20, 2], patterns=1, **settings))
    check_a_walk(experiment, [to_the_next_sections_end, *on_and_back(4), Workbook.step, Workbook.step] * 14)


def test_a_worksheet_that_was_shown_is_freed_without_a_garbage_collection():
    workbook = Workbook(lesson("walkthrough"))
    gc.disable()
    try:
        shown(workbook, workbook.start.changed(line=12))
        sheet = weakref.ref(workbook.sheet(workbook.start))
        for epoch in (2, 3):
            workbook.sheet(workbook.start.changed(epoch=epoch))
        assert sheet() is None
    finally:
        gc.enable()
