import csv
import io
import re
from contextlib import closing

import pytest
from fastapi.testclient import TestClient

from app.classroom.polls import latest_poll
from app.experiment.lessons import lesson
from app.experiment.model import Experiment
from app.store import Store
from app.web.application import create_app
from tests.experiments import network
from tests.lectures import HTMX, Lecture
from tests.visits import html

RESULT = "0.037351064"  # of line 14, with a minus


@pytest.fixture
def lecture(client):
    lecture = Lecture(client, lesson("walkthrough"), line=13)
    lecture.act(poll="open")
    return lecture


def poll_id(follower, lecture):
    return html(follower.get(lecture.room)).select_one("[name=poll]")["value"]


def send(follower, lecture, answer, poll=None):
    fields = {"poll": poll or poll_id(follower, lecture), "answer": answer}
    return follower.post(f"{lecture.room}/answer", data=fields, headers=HTMX)


def totals(lecture):
    rows = csv.DictReader(io.StringIO(lecture.client.get(f"{lecture.path}/polls.csv").content.decode("utf-8-sig")))
    return [(row["poll"], row["line"], row["group"], int(row["answers"])) for row in rows]


def test_answers_are_grouped_and_each_follower_gets_their_own_diagnosis(client, lecture):
    verdicts = {"−0,0374": "Right", "0.0374": "Sign flipped", "0.03735": "Sign flipped", "7": "Not right"}
    followers = {answer: TestClient(client.app, base_url="http://localhost") for answer in verdicts}
    for answer, follower in followers.items():
        send(follower, lecture, "1")
        send(follower, lecture, answer)
    assert totals(lecture) == [("1", "14", "Right", 1), ("1", "14", "Sign flipped", 2), ("1", "14", "Other", 1)]
    client.post(f"{lecture.api}/step")
    for answer, follower in followers.items():
        page = html(follower.get(lecture.room))
        assert page.select_one(".diagnosis h2").text == verdicts[answer]
        assert page.select_one(".result b").text == f"-{RESULT}"


def test_a_right_and_a_wrong_answer_look_the_same_until_the_reveal(stranger, lecture):
    answers = ("-0.0374", "0.0374", "-0.04", "77.5")
    assert len({send(stranger, lecture, answer).text.replace(answer, "") for answer in answers}) == 1
    send(stranger, lecture, "0.0374")
    lecture.act(poll="closed")
    seen = stranger.get(lecture.room).text
    assert RESULT[:6] not in seen
    assert "flipped" not in seen


@pytest.mark.parametrize("settings", [{}, {"batch_size": 2}, {"pretraining": {"epochs": 2, "learning_rate": 0.3}}])
def test_no_question_holds_its_result(client, stranger, settings):
    patterns = [{"inputs": [0.2, 0.9], "targets": [1]}, {"inputs": [0.7, 0.4], "targets": [0]}]
    experiment = Experiment.read(network([2, 2, 1], **settings) | {"patterns": patterns})
    lecture = Lecture(client, experiment, pattern=2, layer=experiment.pretraining and 1)
    lecture.act(layout="matrix")
    hidden = 0
    while True:
        lecture.act(poll="open")
        question = stranger.get(lecture.room)
        assert "is counted" in send(stranger, lecture, "0.5", html(question).select_one("[name=poll]")["value"]).text
        lecture.act(move="step")
        if lecture.position["epoch"] == 2:
            break
        result = html(stranger.get(lecture.room)).select_one(".result b").text
        digits = re.search(r"\.0*[1-9]\d{3}", result)  # four significant ones, unless it is a round number
        if digits and digits[0] not in html(question).select_one(".terms").text:
            assert digits[0] not in question.text
            hidden += 1
    assert hidden > 20


def test_text_that_is_no_number_is_kept_and_leaves_the_earlier_answer_standing(stranger, lecture):
    send(stranger, lecture, "-0.0374")
    refused = send(stranger, lecture, "<i>pass")
    assert refused.status_code == 422
    assert html(refused).select_one("[aria-invalid]")["value"] == "<i>pass"
    assert totals(lecture) == [("1", "14", "Right", 1)]


def test_a_late_answer_counts_for_neither_its_own_poll_nor_the_next(stranger, lecture):
    poll = poll_id(stranger, lecture)
    for fields in ({"poll": "closed"}, {"move": "step"}, {"poll": "open"}):
        lecture.act(**fields)
        assert "not counted" in send(stranger, lecture, "-0.0374", poll).text
    assert totals(lecture) == [("1", "14", "Right", 0), ("2", "15", "Right", 0)]


def test_a_slip_of_the_clicker_reveals_nothing_and_loses_no_answer(stranger, lecture):
    send(stranger, lecture, "-0.0374")
    lecture.act(move="back")
    assert not html(stranger.get(lecture.room)).select(".diagnosis, .question")
    lecture.act(move="step")
    lecture.act(poll="open")
    assert totals(lecture) == [("1", "14", "Right", 1)]


def test_exploring_is_off_during_a_poll_even_in_a_copy_made_before(stranger, lecture):
    assert stranger.post(f"{lecture.room}/copy").status_code == 409
    lecture.act(poll="dropped")
    copy = stranger.post(f"{lecture.room}/copy").url.path
    lecture.act(poll="open")
    assert stranger.post(f"/api{copy}/step").status_code == 409
    assert stranger.post(f"{copy}/move", data={"move": "step"}, headers=HTMX).headers["hx-redirect"] == lecture.room
    lecture.act(move="step")
    assert stranger.post(f"/api{copy}/step").json()["position"]["line"] == 14


def test_a_poll_that_was_open_before_a_restart_still_pauses_copies_and_is_revealed(client, stranger, lecture, store):
    lecture.act(poll="dropped")
    copy = stranger.post(f"{lecture.room}/copy").url.path
    lecture.act(poll="open")
    with closing(Store(store.path)) as reopened, TestClient(create_app(reopened), base_url="http://localhost") as later:
        later.cookies = stranger.cookies
        assert later.post(f"/api{copy}/step").status_code == 409
        later.cookies = client.cookies
        later.post(f"{lecture.api}/step")
        assert latest_poll(reopened, lecture.id).state == "revealed"


def test_at_the_end_of_a_pattern_the_question_is_the_next_ones_first_line(client):
    lecture = Lecture(client, lesson("walkthrough"), line=19)
    lecture.act(poll="open")
    lecture.act(move="step")
    assert lecture.position == {"epoch": 1, "pattern": 2, "line": 1}


def test_closing_the_room_ends_its_poll_and_keeps_the_totals(client, stranger, lecture):
    send(stranger, lecture, "-0.0374")
    client.delete(f"{lecture.api}/room")
    assert not html(client.get(f"{lecture.path}/present")).select(".question")
    assert "Open a room first" in lecture.act(poll="open").text
    assert totals(lecture) == [("1", "14", "Right", 1)]


def test_a_question_is_spoken_with_every_term(client, stranger):
    lecture = Lecture(client, Experiment.read(network([9, 1])))
    lecture.act(poll="open")
    assert html(stranger.get(lecture.room)).select_one("[data-spoken]")["data-spoken"].count(" times ") == 10
