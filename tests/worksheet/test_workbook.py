import itertools

import numpy as np
import pytest

from app.experiment.lessons import lesson
from app.experiment.model import Experiment, Position
from app.worksheet.workbook import Workbook
from tests.experiments import any_experiment, network


def values_at(workbook, position):
    layers = workbook.sheet(position).layers_at(position.line)
    return [array.tobytes() for matrix, neurons in layers for array in (*matrix, *neurons)]


def kinds(data, pattern):
    outline = Workbook(Experiment.read(data)).outline(Position(pattern=pattern))
    return " ".join(f"{section.kind}{section.layer}" for _, section in outline)


@pytest.mark.parametrize("seed", range(30))
def test_back_undoes_step_and_seeking_gives_the_same_values(seed):
    experiment = any_experiment(seed, sizes=[2, 2, 2], patterns=3)
    stepping, seeking = Workbook(experiment), Workbook(experiment)
    position, seen = stepping.start, []
    while position.epoch < 3:
        seen.append((position, values_at(stepping, position)))
        position = stepping.step(position).position
    for earlier, values in reversed(seen):
        position = stepping.back(position).position
        assert position == earlier
        assert values_at(stepping, position) == values == values_at(seeking, seeking.seek(position).position)
    assert stepping.back(position).position == position


@pytest.mark.parametrize("seed", range(30))
def test_a_value_shows_from_its_own_line_and_not_before(seed):
    workbook = Workbook(any_experiment(seed, patterns=1))
    sheet = workbook.sheet(workbook.start)
    shown_in = {"net_input": "net_inputs", "output": "outputs", "error_signal": "errors", "weight_change": "changes"}
    for line in map(sheet.line, range(1, sheet.outline.last_line + 1)):
        if (of := line.quantity).kind in shown_in:
            cell = (of.source, of.neuron) if of.of_weight else of.neuron
            values = sheet.weights_at if of.of_weight else sheet.neurons_at
            before, after = (values(of.layer, line.number - back) for back in (1, 0))
            assert np.isnan(getattr(before, shown_in[of.kind])[cell])
            assert getattr(after, shown_in[of.kind])[cell] == line.result
    final = np.concatenate([matrix.weights.ravel() for matrix, _ in sheet.layers_at(sheet.outline.last_line)])
    assert (final == sheet.record.after.weights).all()


def test_the_order_of_lines():
    forward = "net_input1 output1 net_input2 output2 output_error2"
    second, first = "weight_change2 new_weight2", "weight_change1 new_weight1"
    signals = "loss2 error_signal2 error_signal1"
    assert kinds(network([2, 2, 1]), 1) == f"{forward} {signals} {second} {first}"
    assert kinds(network([2, 2, 1], hidden_error="shortcut"), 4) == f"{forward} {second} {first} net_error2"
    updated = network([2, 2, 1], hidden_error="updated_weights")
    assert kinds(updated, 1) == f"{forward} loss2 error_signal2 {second} error_signal1 {first}"
    assert kinds(network([2, 2, 1], batch_size=3), 1) == f"{forward} {signals} share2 share1"
    assert kinds(network([2, 2, 1], batch_size=3), 3) == f"{forward} {signals} share2 share1 {second} {first}"


@pytest.mark.parametrize(
    ("move", "stops"),
    [
        (Workbook.forward, [(1, 1, 7), (1, 2, 7), (2, 1, 7)]),
        (Workbook.backprop, [(1, 1, 19), (1, 2, 19), (2, 1, 19)]),
        (Workbook.finish_epoch, [(1, 2, 20), (2, 2, 20), (3, 2, 20)]),
    ],
)
def test_each_jump_goes_on_to_its_next_stop(move, stops):
    workbook = Workbook(lesson("walkthrough"))
    visited = itertools.accumulate(stops, lambda position, _: move(workbook, position).position, initial=workbook.start)
    assert [(at.epoch, at.pattern, at.line) for at in visited][1:] == stops


def test_the_shortcut_stalls_where_the_chain_rule_learns():
    shortcut = Workbook(lesson("walkthrough"))
    position, stopped = shortcut.train(shortcut.start, 1_000_000, 0.01)
    assert stopped == "stalled"
    assert 100_000 < position.epoch < 200_000
    position, stopped = shortcut.train(shortcut.start, 200_000)
    assert (stopped, round(shortcut.sheet(position).net_error_at(position.line), 4)) == ("epochs", 0.2502)
    twin = Workbook(lesson("walkthrough").changed(hidden_error="chain_rule"))
    assert twin.train(twin.start, 1_000_000, 0.01) == (twin.end_of_epoch(1353), "error_reached")


def test_the_long_plateau_of_xor_is_no_stall():
    layers = [
        {"weights": [[0.5, 0.9], [0.4, 1.0]], "biases": [0.8, -0.1]},
        {"weights": [[-1.2], [1.1]], "biases": [0.3]},
    ]
    patterns = [{"inputs": [a, b], "targets": [a ^ b]} for a in (1, 0) for b in (1, 0)]
    data = {"layers": layers, "patterns": patterns, "learning_rate": 0.1, "bias_as_threshold": True}
    workbook = Workbook(Experiment.read(data))
    position, stopped = workbook.train(workbook.start, 1_000_000, 0.001)
    assert stopped == "error_reached"
    assert 50_000 < position.epoch < 62_000


def test_out_of_time_it_keeps_what_it_reached():
    workbook = Workbook(lesson("walkthrough"))
    first, stopped = workbook.train(workbook.start, 10_000_000, seconds=0)
    assert (stopped, first) == ("time_limit", workbook.end_of_epoch(first.epoch))
    second, stopped = workbook.seek(Position(epoch=10_000_000), seconds=0)
    assert stopped == "time_limit"
    assert second.epoch > first.epoch


@pytest.mark.parametrize("seed", range(40))
def test_a_diverging_run_stops_on_its_last_finite_line(seed):
    fixed = {"hidden": "linear", "output": "linear", "learning_rate": 50, "biases": True, "bias_update": "trained"}
    experiment = any_experiment(seed, **fixed, arithmetic={"decimals": 3, "mode": "cut"} if seed % 4 == 0 else None)
    workbook = Workbook(experiment)
    position, stopped = workbook.train(workbook.start, 100_000)
    sheet = workbook.sheet(position)
    assert stopped == "diverged"
    assert np.isfinite([sheet.line(line).result for line in range(1, position.line + 1)]).all()
    assert workbook.step(position) == (position, "diverged")
    assert Workbook(experiment).seek(Position(epoch=200_000)) == (position, "diverged")
    if sheet.blown_line:
        assert not np.isfinite(sheet.line(position.line + 1).result)


def test_an_epoch_longer_than_the_time_limit_still_ends():
    workbook = Workbook(Experiment.read(network([64, 256, 10], 8_000)))
    position, outcomes = workbook.start, []
    while "error_reached" not in outcomes and len(outcomes) < 50:
        position, stopped = workbook.train(position, 5, until_error=1e9, seconds=0)
        outcomes.append(stopped)
    assert (outcomes[0], position) == ("time_limit", workbook.end_of_epoch(1))
