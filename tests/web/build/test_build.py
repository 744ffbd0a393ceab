import json
import random

import numpy as np
import pytest
from bs4 import BeautifulSoup

from app.experiment.built_in import DATA_SETS
from app.experiment.draft.draft import new_network
from app.experiment.draft.settings import OF_THE_EXPERIMENT
from app.experiment.lessons import lesson
from app.experiment.model import Experiment
from app.web.build import memos
from tests.experiments import any_experiment

FLOWERS = "Garden survey\nid;height;colour;kind\n" + "".join(
    f"{row};{10 * row},5;{('red', 'white')[row % 2]};{'abc'[row % 3]}\n" for row in range(1, 61)
)


class Builder:
    """Somebody at a run's Build page. `send` posts some fields, as the script does; `submit` posts the whole form."""

    def __init__(self, client, body=None):
        self.client = client
        self.id = client.post("/api/runs", json=body or {"lesson": "walkthrough"}).json()["id"]
        self.address = f"/runs/{self.id}/build"
        self.reload()

    def _read(self, answer):
        assert answer.status_code in (200, 422), answer.text
        self.answer, self.page = answer, BeautifulSoup(answer.text, "html.parser")
        return self

    def reload(self):
        return self._read(self.client.get(self.address))

    def send(self, do="", files=None, **fields):
        data = {name.replace("__", "-"): str(text) for name, text in fields.items()} | {"do": do}
        return self._read(self.client.post(self.address, data=data, files=files, headers={"HX-Request": "true"}))

    def submit(self, do="", **fields):
        data = {field["name"]: self[field["name"]] for field in self.page.select("#build [name]:not(button, #file)")}
        data |= {name.replace("__", "-"): text for name, text in fields.items()} | {"do": do}
        return self._read(self.client.post(self.address, data=data, files={"file": ("", b"")}))

    def upload(self, text, name="flowers.csv"):
        return self.send(files={"file": (name, text.encode())})

    def __getitem__(self, name):
        field = self.page.find(attrs={"name": name})
        if field.name == "select":
            return (field.select_one("[selected]") or field.option)["value"]
        return field.get("value", field.text.removeprefix("\n"))

    @property
    def mistakes(self):
        return {each["id"].removeprefix("mistake-"): each.text.strip() for each in self.page.select("[id^=mistake-]")}

    def mend(self):
        return self.send(self.page.find(id="remedy")["value"])

    def start(self):
        assert "HX-Redirect" in self.send("start").answer.headers, self.mistakes
        return experiment_at(self.client, self.answer.headers["HX-Redirect"])


def experiment_at(client, path):
    return Experiment.read(client.get(f"/api{path}/experiment").content)


@pytest.fixture
def builder(client):
    return Builder(client)


@pytest.mark.parametrize("seed", range(8))
def test_an_untouched_draft_gives_its_experiment_back(client, seed):
    experiment = any_experiment(seed)
    assert Builder(client, json.loads(experiment.model_dump_json())).submit().start() == experiment


def test_starting_leaves_the_lesson_and_its_place_alone(client, builder):
    client.post(f"/api/runs/{builder.id}/step")
    built = builder.send(weight__1__0__0="0,5").start()
    assert built.layers[0].weights == [[0.5, 0.42], [0.55, -0.17]]
    assert built.lesson is None
    assert experiment_at(client, f"/runs/{builder.id}") == lesson("walkthrough")
    assert client.get(f"/api/runs/{builder.id}").json()["position"]["line"] == 1
    assert builder.reload()["weight-1-0-0"] == "0.62"


def test_a_run_edited_midway_is_rebuilt_from_epoch_1_with_the_weights_asked_for(client, builder):
    client.post(f"/api/runs/{builder.id}/seek", json={"epoch": 3})
    trained = client.get(f"/api/runs/{builder.id}").json()["layers"][1]["weights"]
    built = builder.send("restart trained").start()
    assert built.layers[1].weights == trained != lesson("walkthrough").layers[1].weights
    assert built.start.epoch == 1


def test_a_new_network_uses_the_chain_rule_at_full_precision_and_leaves_no_blank_run(client):
    address = client.post("/build").url.path
    run = client.post(address, data={"size-0": "3", "do": "start"}).url.path
    built = experiment_at(client, run)
    assert (built.shape, built.hidden_error, built.arithmetic) == ("3-2-1", "chain_rule", None)
    assert address == f"{run}/build"


def test_looking_stores_nothing_and_strangers_see_nothing(client, stranger, store):
    address = client.get("/").url.path + "/build"
    assert client.get(address).status_code == 200
    with store.transaction() as database:
        assert database.execute("SELECT count(*) FROM runs").fetchone() == (0,)
    assert stranger.post(address, data={"do": "new"}).status_code == 404
    assert 'value="7"' in client.post(address, data={"learning_rate": "7"}).text


def test_neurons_and_layers_come_and_go_and_the_weights_stay(builder):
    builder.send(size__0=1, size__1=1).send(size__0=3).send("resize 1 1").send("add_layer").send("remove_layer 2")
    built = builder.start()
    assert built.layers[0].weights[:2] == [[0.62, 0.42], [0.55, -0.17]]
    assert built.layers[1].weights == [[0.35], [0.81]]
    assert [pattern.inputs for pattern in built.patterns] == [[0, 1, 0], [1, 1, 0]]


def test_the_whole_form_works_without_a_script(builder):
    builder.submit("resize 1 1", weight__2__1__0="9").submit("remove_pattern 0", targets__1__0="0.75")
    built = builder.submit(size__2="2", weight__2__0__0="8").start()
    assert [row[0] for row in built.layers[1].weights[:2]] == [8, 9]
    assert [dict(pattern) for pattern in built.patterns] == [{"inputs": [1, 1], "targets": [0.75, 0]}]


def test_the_largest_form_is_within_the_limit_on_fields(builder):
    builder.send(size__0=10, size__1=8, size__2=4, biased__2="yes")
    for _ in range(11):
        builder.send("add_layer")
    builder.send(**{f"biased-{layer}": "yes" for layer in range(1, 13)})
    assert len(builder.submit().start().layers) == 12


def test_every_setting_reaches_the_experiment(builder):
    settings = {
        "title": "<b>Mine</b>",
        "learning_rate": "0,125",
        "loss": "squared",
        "hidden_error": "updated_weights",
        "bias_as_threshold": "yes",
        "bias_update": "shared",
        "batch_size": "2",
        "batch_reduction": "sum",
        "momentum": "0.9",
        "l2": "1e-3",
        "l1": "0.002",
        "shuffle": "yes",
        "seed": str(2**62 + 1),
        "arithmetic_mode": "round",
        "arithmetic_decimals": "3",
        "pretraining": "yes",
        "pretraining_epochs": "4",
        "pretraining_learning_rate": "0.3",
        "pretraining_batch_size": "2",
    }
    assert settings.keys() == OF_THE_EXPERIMENT.keys()
    builder.send(biased__1="yes", **settings).send(bias__1__0="0.4").reload()
    assert {name: builder[name] for name in settings} == settings
    built = builder.start()
    assert built.layers[0].biases == [0.4, 0.4]
    assert built.model_dump(exclude_defaults=True, exclude={"layers", "patterns", "credit"}) == {
        "title": "<b>Mine</b>",
        "learning_rate": 0.125,
        "loss": "squared",
        "hidden_error": "updated_weights",
        "bias_as_threshold": True,
        "bias_update": "shared",
        "batch_size": 2,
        "batch_reduction": "sum",
        "momentum": 0.9,
        "l2": 0.001,
        "l1": 0.002,
        "shuffle": True,
        "seed": 2**62 + 1,
        "arithmetic": {"mode": "round", "decimals": 3},
        "pretraining": {"epochs": 4, "learning_rate": 0.3, "batch_size": 2},
    }


def test_mistakes_stand_at_their_fields_and_all_that_was_typed_survives_a_reload(builder):
    typed = {"weight-1-0-1": "o.4", "inputs-1-0": "", "size-1": "2.5", "learning_rate": '"><i>', "weight-2-0-0": "7"}
    builder.send("start", **typed)
    assert builder.answer.status_code == 422
    memos._parts.clear()
    builder.reload()
    assert {name: builder[name] for name in typed} == typed
    assert builder.mistakes.keys() == typed.keys() - {"weight-2-0-0"}
    assert {field["name"] for field in builder.page.select("[aria-invalid]")} == builder.mistakes.keys()
    assert not builder.page.i


def test_a_slip_stays_with_its_pattern_and_goes_with_its_neuron(builder):
    builder.send(inputs__1__0="one", weight__1__0__1="x").send("remove_pattern 0").send("resize 1 -1")
    assert builder["inputs-0-0"] == "one"
    assert builder.mistakes.keys() == {"inputs-0-0"}


@pytest.mark.parametrize(
    ("fields", "at", "words"),
    [
        ({"size-0": "1025"}, "size-0", "1,024 inputs"),
        ({"size-1": "257"}, "size-1", "256 neurons"),
        ({"size-1": "1e300"}, "size-1", "256 neurons"),
        ({"size-2": "0"}, "size-2", "at least one neuron"),
        ({"size-0": "1000", "size-1": "250"}, "size-1", "200,000 weights"),
        ({"momentum": "2"}, "momentum", "less than or equal to 1"),
        ({"arithmetic_decimals": "10"}, "arithmetic_decimals", "less than or equal to 9"),
        ({"pretraining": "yes", "pretraining_epochs": "0"}, "pretraining_epochs", "greater than or equal to 1"),
    ],
)
def test_a_limit_is_named_at_its_field(builder, fields, at, words):
    assert words in builder.send(**fields).mistakes[at]
    assert builder[at] == fields[at]


def test_a_size_that_was_too_large_is_taken_once_it_fits(builder):
    assert builder.send(size__0=1000, size__1=250).send(size__0=10).start().shape == "10-250-1"
    assert builder.reload().submit(size__1="250").submit(size__0="1000", size__1="5")["first-rows-1"] == "1"
    assert not builder.mistakes


def test_the_thirteenth_layer_is_refused(builder):
    for _ in range(11):
        builder.send("add_layer")
    assert "12 layers" in builder.mistakes["layers"]
    assert len(builder.start().layers) == 12


def test_a_state_with_no_meaning_is_explained_and_can_be_passed_through(builder):
    assert "one neuron" in builder.send("new").send(activation__2="softmax").mistakes["activation-2"]
    assert builder.page.select("svg.diagram")
    assert not builder.send(size__2=2, loss="cross_entropy").mistakes
    assert "add up to 1" in builder.send("add_pattern").mistakes["targets-1"]
    assert builder.send(targets__1__1=1).start().layers[1].activation == "softmax"


def test_pre_training_is_made_possible_with_a_click_for_each_obstacle(builder):
    builder.send("example iris").send(pretraining="yes")
    assert "sigmoid" in builder.mistakes["activation-1"]
    assert "Scale the inputs" in builder.mend().page.find(id="remedy").text
    built = builder.mend().start()
    inputs = np.array([pattern.inputs for pattern in built.patterns])
    assert (inputs.min(axis=0).tolist(), inputs.max(axis=0).tolist()) == ([0] * 4, [1] * 4)
    assert built.pretraining


def test_scales_lead_back_to_the_table_through_later_changes(builder):
    builder.upload(FLOWERS).send("use_table suggested", test_share="0").send(pretraining="yes")
    built = builder.mend().mend().send(size__0=4).start()
    height, *others = built.input_scales
    assert [height.undo(pattern.inputs[0]) for pattern in built.patterns] == pytest.approx(np.arange(10.5, 601, 10))
    assert (built.patterns[0].inputs[0], others, built.target_scales) == (0, [None] * 3, [])


def test_a_threshold_neuron_offers_the_perceptron_rule(builder):
    assert builder.send("remove_layer 1").send(activation__1="threshold").mend().start().loss == "perceptron"


@pytest.mark.parametrize(
    ("text", "rows", "weights", "biases"),
    [
        ("1\t2\n3\t4", "out", [[1, 2], [3, 4]], None),
        ("[[1, 2], [3, 4]]", "into", [[1, 3], [2, 4]], None),
        ("1 2\n3 4\n5 6", "out", [[1, 2], [3, 4]], [5, 6]),
        ("1,2\n3,4\n5,6", "out", [[1, 2], [3, 4]], [5, 6]),
        ("1 2 3\n4 5 6", "into", [[1, 4], [2, 5]], [3, 6]),
    ],
)
def test_a_pasted_matrix(builder, text, rows, weights, biases):
    layer = builder.send("paste_weights", pasted_weights=text, paste_rows=rows).start().layers[0]
    assert (layer.weights, layer.biases) == (weights, biases)


def test_a_matrix_that_does_not_fit_stays_in_its_field(builder):
    builder.send("paste_weights", paste_matrix=2, pasted_weights="1 2")
    assert "1 × 2, and matrix 2 is 2 × 1" in builder.mistakes["pasted_weights"]
    assert builder.reload()["pasted_weights"] == "1 2"


def test_a_matrix_of_more_than_a_megabyte(builder):
    weights = np.random.default_rng(0).normal(size=(784, 80)).tolist()
    builder.send(size__0=784, size__1=80).submit("paste_weights", pasted_weights=json.dumps(weights))
    assert len(builder.answer.text) < 400_000
    assert builder.start().layers[0].weights == weights


def test_a_huge_field_in_url_encoding_is_refused_unread(builder):
    answer = builder.client.post(builder.address, data={"pasted_weights": "," * 400_000})
    assert (answer.status_code, "maximum size" in answer.text) == (400, True)


def test_drawing_is_seeded_and_can_be_undone(builder):
    first = builder.send("draw", draw_low=3, draw_high=4)["weight-1-0-0"]
    assert 3 <= float(first) <= 4
    assert builder.send("draw")["weight-1-0-0"] == first != builder.send("draw_again")["weight-1-0-0"]
    assert builder.send("undo")["weight-1-0-0"] == first
    assert "draw_high" in builder.send("draw", draw_high=2).mistakes
    assert builder.send("draw", draw_scheme="equal").start().layers[1].weights == [[0.5], [0.5]]


def test_loading_a_set_can_be_undone_with_the_patterns_that_were_typed(builder):
    builder.send(targets__0__0="0.3").send("example digits").send("turn_to patterns 9").submit("undo")
    assert (builder["size-0"], builder["targets-0-0"]) == ("2", "0.3")


@pytest.mark.parametrize("key", DATA_SETS)
def test_a_built_in_set_comes_with_its_network(builder, key):
    assert builder.send(f"example {key}").start() == DATA_SETS[key].experiment()


def test_derived_inputs_follow_their_points_and_keep_their_weights(builder):
    builder.send("built_in_patterns xor").send("derive product").send(weight__1__2__0=7).send("derive x1_squared")
    built = builder.send(inputs__3__0=3).start()
    assert built.derived_inputs == ["x1_squared", "product"]
    assert built.patterns[3].inputs == [3, 1, 9, 3]
    assert (built.layers[0].weights[0][0], built.layers[0].weights[3][0]) == (0.62, 7)


def test_a_derived_input_that_would_overflow_is_a_mistake(builder):
    assert "too large" in builder.send("derive x1_squared", inputs__0__0="1e200").mistakes["patterns"]
    builder.send("derive x1_squared", inputs__0__0="2").send(inputs__0__0="1e200")
    assert "too large" in builder.mistakes["inputs-0-0"]


def test_a_large_set_is_paged_and_a_slip_off_the_page_can_be_found(builder):
    builder.send("example digits").send(first__patterns=1000, first__inputs=61).send(inputs__1001__63="?")
    assert not builder.send("turn_to patterns 1").page.find(id="inputs-1001-63")
    builder.send(builder.page.find(id="do-show")["value"])
    assert builder.page.select_one("[autofocus]")["value"] == "?"
    assert builder.send(inputs__1001__63="0.5").start().patterns[1001].inputs[63] == 0.5


def test_an_upload_is_previewed_and_prepared(builder):
    builder.upload(FLOWERS)
    memos._parts.clear()
    assert "Garden survey" in builder.reload().page.select_one(".notes").text
    assert [builder[f"role-{column}"] for column in range(4)] == ["unused", "input", "input", "target"]
    assert (builder["input_scaling"], builder["test_share"]) == ("standardise", "20")
    built = builder.submit("use_table suggested", input_scaling="none", test_share="10").start()
    assert (built.title, built.shape, built.layers[-1].activation) == ("flowers", "3-8-3", "softmax")
    assert built.input_names == ["height", "colour: red", "colour: white"]
    assert (len(built.patterns), len(built.test_patterns)) == (54, 6)
    rows = sorted((pattern.inputs, pattern.targets) for pattern in built.patterns + built.test_patterns)
    assert rows[0] == ([10.5, 0, 1], [0, 1, 0])


def test_mistakes_in_a_preview_keep_the_table(builder):
    assert "at least one column" in builder.upload(FLOWERS).send(role__3="unused").mistakes["targets"]
    assert "test_share" in builder.send(role__3="target", test_share="100").mistakes
    assert builder.send("close_table")["size-0"] == "2"
    assert builder.send("reopen_table").send("use_table", test_share="0").start().shape == "3-2-3"


def test_pasted_homework_is_split_to_fit_the_network_and_not_scaled(builder):
    builder.send("new").send(size__0=3, size__2=2).send("read_table", pasted_table="10\t20\t30\t0.1\t0.9")
    assert dict(builder.send("use_table").start().patterns[0]) == {"inputs": [10, 20, 30], "targets": [0.1, 0.9]}


def test_a_table_that_cannot_be_read_says_where(builder):
    text = "a\tb\n1\t2\n3\t\n4\t5"
    assert "Row 3, column 2" in builder.send("read_table", pasted_table=text).mistakes["pasted_table"]
    assert builder["pasted_table"] == text
    assert "Row 3, column 2" in builder.upload(text).mistakes["file"]


def test_column_names_stay_text(builder):
    builder.upload("<i>a</i>,<i>b</i>\n1,<i>c</i>\n20,<i>d</i>", name="<i>.csv")
    assert "<i>a</i>" in builder.page.text
    assert not builder.page.i
    assert not builder.send("use_table").page.i


@pytest.mark.parametrize("seed", range(2))
def test_any_pressing_and_typing_gets_a_page_and_every_mistake_a_place(builder, seed):
    chance = random.Random(seed)
    texts = ["", "0", "1", "2", "3", "-1", "0.5", "x", "1e308", "1,234", "²", "9" * 40, "a b\n1 2\n3 4", "1 2\n3 4"]
    stale = ["new"]
    for _ in range(30):
        fields = builder.page.select("[name]:not(button, meta, #file)")
        typed = {
            field["name"]: chance.choice([option["value"] for option in field.select("option")] or texts)
            for field in chance.sample(fields, 3)
        }
        buttons = [each["value"] for each in builder.page.select("[name=do]") if "digits" not in each["value"]]
        stale.append(chance.choice([value for value in buttons if value != "start"]))
        builder.send(chance.choice(stale[-3:]), **typed)
        assert builder.page.select_one("[hx-target='#build']"), builder.answer.text
        if show := builder.page.find(id="do-show"):
            assert show["value"].removeprefix("show ") in builder.mistakes


def test_a_new_network_cannot_be_undone_into_a_blank(client):
    builder = Builder(client, new_network().model_dump())
    builder.send(size__0=3).start()
    assert "no edit to undo" in client.post(f"/runs/{builder.id}/undo").text
    assert len(client.get(f"/api/runs/{builder.id}").json()["layers"][0]["weights"]) == 3


def test_other_pages_say_when_a_draft_is_waiting(builder):
    def said():
        return "changes in Build" in builder.client.get(f"/runs/{builder.id}/check-my-work").text

    assert [said(), builder.send(size__0=3) and said(), builder.send("restart") and said()] == [False, True, False]
    builder.send(size__0=3).start()
    assert not said()


def test_a_small_table_of_large_numbers_is_scaled_and_says_so(builder):
    builder.upload("area,price\n50,190000\n100,300000\n150,790000").send(input_scaling="zero_to_one")
    words = "These values are scaled. They stand for (area − 50) / 100, (price − 190000) / 600000."
    assert " ".join(builder.send("use_table suggested").page.select_one(".scaled").text.split()) == words
    run = builder.client.post("/api/runs", content=builder.start().model_dump_json()).json()["id"]
    assert "(area − 50) / 100" in builder.client.get(f"/runs/{run}/patterns/1").text
