import gc
import json
import math
import tracemalloc

import pytest

from app.experiment.model import Experiment
from app.measures.rivals import twin_of
from app.measures.snapshot import Snapshot
from app.measures.trail import trail_of
from app.runs.run import Loaded
from app.web.classroom.stage import PublicView
from app.worksheet.workbook import Workbook
from tests.experiments import network

HEAVY_IN = {
    "edges": network([7, 7, 7, 7, 7]),
    "weights": network([60, 60, 2]),
    "small patterns": network([1, 1], patterns=3_000),
    "test patterns": network([50, 1], test_patterns=network([50, 1], patterns=500)["patterns"]),
    "notes": network([1, 1], lesson={"notes": [{"at": {"line": 1}, "text": f"{n:δ>2000}"} for n in range(300)]}),
}


@pytest.mark.parametrize("part", HEAVY_IN)
def test_the_cache_knows_what_a_run_holds(part):
    text = json.dumps(HEAVY_IN[part])
    tracemalloc.start()
    try:
        workbook = Workbook(Experiment.read(text))
        trail_of(Snapshot(workbook, workbook.train(workbook.start, 60).position, seconds=30))
        for position in (workbook.end_of_epoch(59), workbook.end_of_epoch(60)):
            for notation in ("words", "symbols"):
                view = PublicView(workbook, position, {"notation": notation})
                assert all((view.diagrams, view.rows, view.timeline, view.patterns))
        gc.collect()
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert 0.8 < Loaded(workbook).size / held < 2


def test_the_cache_counts_the_runs_compared_with_a_run():
    loaded = Loaded(Workbook(Experiment.read(network([200, 200, 2], patterns=2, hidden_error="shortcut"))))
    alone = loaded.size
    tracemalloc.start()
    try:
        twin_of(loaded.workbook, math.inf)
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert loaded.size - alone > held > 1_000_000
