import pytest
from bs4 import BeautifulSoup

from app.web import readiness
from tests.experiments import any_experiment, network


def text_of(answer, selector="body"):
    return BeautifulSoup(answer.text, "html.parser").select_one(selector).get_text(" ", strip=True)


@pytest.mark.parametrize("seed", range(25))
def test_every_kind_of_line_shows_in_every_notation(client, seed):
    experiment = any_experiment(seed, patterns=2)
    run = client.post("/api/runs", content=experiment.model_dump_json()).json()["id"]
    end = client.post(f"/api/runs/{run}/train", json={"epochs": 1}).json()
    firsts = {(line["kind"], "hidden" in line["label"]): number for number, line in enumerate(end["lines"], 1)}
    for number in firsts.values():
        line = end["position"]["line"] - len(end["lines"]) + number
        for choice in ({"notation": "words", "layout": "line"}, {"notation": "symbols"}, {"layout": "matrix"}):
            moved = client.post(
                f"/runs/{run}/move", data={"to": f"1.2.{line}", **choice}, headers={"HX-Request": "true"}
            )
            assert f"<h2>{end['lines'][number - 1]['label']}" in moved.text
            assert ">nan" not in moved.text


def test_a_diverged_run_points_to_the_line_that_blew_up(client):
    run = client.post("/api/runs", json=network([2, 2, 1], hidden="linear", output="linear", learning_rate=99)).json()
    client.post(f"/api/runs/{run['id']}/train", json={"epochs": 1000})
    page = client.get(f"/runs/{run['id']}")
    assert "The run has diverged. The next line" in text_of(page, ".warning")
    assert not {"nan", "inf", "-inf"} & set(text_of(page).split())


def test_a_position_out_of_range_is_explained_on_the_page(client):
    address = str(client.get("/").url)
    answer = client.post(f"{address}/move", data={"to": "1.3.0"})
    assert answer.status_code == 422
    assert "pattern: An epoch has 2 patterns" in text_of(answer, "main")


def test_users_text_stays_text(client):
    evil = '<script>alert(1)</script>"'
    lesson = {"question": evil, "try_this": evil, "notes": [{"at": {}, "text": evil}]}
    data = network([1, 3], title=evil, credit=evil, input_names=["<i>x"], target_names=["<i>y"] * 3, lesson=lesson)
    page = client.get("/runs/" + client.post("/api/runs", json=data).json()["id"])
    assert "<script>alert" not in page.text
    assert "<i>" not in page.text
    assert evil in text_of(page, ".question")


def test_while_the_engine_compiles_a_page_shows_progress(client, monkeypatch):
    client.get("/")
    monkeypatch.setattr(readiness.Engine, "ready", property(lambda _: False), raising=False)
    monkeypatch.setattr(readiness, "PATIENCE", 0)
    assert client.get("/health").status_code == 503
    assert "<progress" in client.get("/", headers={"Accept": "text/html"}).text


@pytest.mark.parametrize(
    ("settings", "name"),
    [({}, "gradient ∂loss/∂w"), ({"l2": 0.1}, "gradient ∂loss/∂w + decay"),
     ({"hidden_error": "updated_weights"}, "in place of the gradient")],
)  # fmt: skip
def test_only_the_gradient_is_called_the_gradient(client, settings, name):
    run = client.post("/api/runs", json=network([1, 1, 1], biases=False, **settings)).json()["id"]
    client.post(f"/api/runs/{run}/backprop")
    client.post(f"/api/runs/{run}/back")
    assert text_of(client.get(f"/runs/{run}"), ".result + .quiet").rpartition(": ")[0] == name


def test_a_net_error_that_is_not_this_epochs_says_so(client):
    run = client.post("/api/runs", json={"lesson": "xor"}).json()["id"]
    client.post(f"/api/runs/{run}/train", json={"epochs": 855})
    assert text_of(client.get(f"/runs/{run}"), "#patterns header span") == "net error 0.009978218"
    client.post(f"/api/runs/{run}/back")
    assert text_of(client.get(f"/runs/{run}"), "#patterns header span") == "prior net error 0.010014059"


def test_go_to_begins_with_the_present_position(client):
    dialog = BeautifulSoup(client.get(f"{client.get('/').url}/position").text, "html.parser")
    assert [field["value"] for field in dialog.select("main input")] == ["1", "1", "0"]


def test_redo_brings_back_edits_and_their_notes_until_the_next_edit(client):
    run = str(client.get("/").url.path)

    def after(path, **fields):
        client.post(f"{run}/{path}", data=fields)
        experiment = client.get(f"/api{run}/experiment").json()
        return experiment["learning_rate"], "Mine" in str(experiment["lesson"])

    after("settings", learning_rate="1"), after("settings", learning_rate="2")
    assert after("note", at="1.1.3", text="Mine") == (2, True)
    assert [after("undo"), after("undo")] == [(1, False), (0.25, False)]
    assert [after("undo", redo="yes"), after("undo", redo="yes")] == [(1, False), (2, True)]
    after("undo"), after("settings", learning_rate="3")
    assert [after("undo", redo="yes"), after("undo")] == [(3, False), (1, False)]
