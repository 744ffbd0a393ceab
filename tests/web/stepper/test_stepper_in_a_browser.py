"""Real journeys through the stepper."""

import re

import pytest
from playwright.sync_api import expect

from app.experiment.built_in import DATA_SETS
from app.web.stepper.routes import A_STEP
from scripts.server import Server
from tests.experiments import network


def at(page, words):
    expect(page.locator("#place")).to_contain_text(re.compile(words.replace(" ", r"\s+")))


def press(page, key, times=1):
    for _ in range(times):
        page.keyboard.press(key)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def test_nineteen_quick_presses_land_on_line_19(page):
    page.goto("/")
    press(page, "ArrowRight", 19)
    at(page, "line 19 of 19")
    expect(page.locator(".result")).to_contain_text("-0.209958271")
    expect(page.locator(".row", has_text="(not changed)")).to_have_count(2)
    expect(page.locator("#patterns [aria-current]")).to_contain_text("-0.643962658")
    expect(page.locator('.wide .label[data-spot="w1-1-0"]')).to_contain_text(
        re.compile(r"0.512648936\s+Δ\s+-0.037351064")
    )
    expect(page.locator("#current")).to_contain_text("It helped.")


def test_a_held_key_does_not_run_on_after_it_is_let_go(page):
    held = []
    page.route("**/move", lambda route: held.append(route))
    page.goto("/")
    for _ in range(30):
        page.keyboard.down("PageDown")
    page.keyboard.up("PageDown")
    page.wait_for_timeout(100)
    held[0].continue_()
    at(page, "line 1 of")
    page.wait_for_timeout(200)
    assert len(held) == 1


def test_next_sends_the_very_request_that_the_server_answers_at_once(page):
    page.goto("/")
    with page.expect_request("**/move") as sent:
        press(page, "ArrowRight")
    assert sent.value.post_data_buffer == A_STEP


def test_every_control(page):
    page.goto("/")
    for name, where in [
        ("Forward pass", "line 7 of"), ("Backprop", "pattern 1 of 2 · line 19"), ("← Back", "line 18"),
        ("Finish epoch", "pattern 2 of 2 · line 20"), ("Next →", "Epoch 2 · pattern 1 of 2 · line 0"),
        ("Line 9: Value for changing weight 2", "Epoch 2 · pattern 1 of 2 · line 9"),
        ("Reset", "Epoch 1 · pattern 1 of 2 · line 0"), ("Net error", "pattern 2 of 2 · line 20"),
    ]:  # fmt: skip
        click(page, name)
        at(page, where)
    expect(page.locator(".result")).to_contain_text("0.527001921")
    press(page, "?")
    expect(page.locator("#keys")).to_be_visible()


def test_play_goes_on_until_it_is_paused(page):
    page.goto("/")
    page.select_option("#speed", label="10×")
    click(page, "Play")
    expect(page.locator(".row")).not_to_have_count(0)
    click(page, "Pause")
    page.wait_for_function("() => !unanswered")
    place = page.inner_text("#place")
    page.wait_for_timeout(400)
    assert page.inner_text("#place") == place


def test_one_click_switches_to_the_chain_rule_and_its_figure(page):
    page.goto("/")
    press(page, "PageDown", 14)
    expect(page.locator(".aside")).to_contain_text("-0.002997279")
    click(page, "Switch to the chain rule")
    expect(page.locator(".result")).to_contain_text("-0.002997279")
    expect(page.locator("#earlier")).to_contain_text("Error signal δ of hidden neuron 1")
    click(page, "Undo")
    expect(page.locator(".result")).to_contain_text("-0.037351064")


def test_a_term_lights_its_neuron_and_leads_to_its_line(page):
    page.goto("/")
    press(page, "ArrowRight", 5)
    term = page.locator("button.term", has_text="0.457602059")
    term.hover()
    expect(page.locator(".wide .pointed")).to_contain_text("Hidden neuron 2")
    term.click()
    expect(page.locator(".line h2")).to_have_text("Output of hidden neuron 2")


def test_the_bias_neuron_learns_from_a_pattern_of_zeros(page):
    page.goto("/lessons/bias")
    click(page, "Backprop")
    click(page, "Add the bias neuron")
    expect(page.locator(".wide .bias .inside")).to_have_text(["1", "1"])
    press(page, "ArrowRight")
    expect(page.locator(".result")).to_have_text("= 0.001806664")


def test_the_dialog_gives_the_value_of_the_weight_that_it_names(page):
    page.goto("/")
    page.click("#change-weight")
    expect(page.locator("#weight-now")).to_contain_text("weight 1 of matrix 1 is 0.62")
    page.fill("#field-number", "4")
    expect(page.locator("#weight-now")).to_contain_text("weight 4 of matrix 1 is -0.17")
    page.fill("#field-matrix", "2")
    expect(page.locator("#weight-now")).to_have_text("This network has no such weight.")
    expect(page.locator("#field-value")).to_be_empty()


def test_editing_in_place_shows_a_mistake_at_its_field_and_keeps_it(page):
    page.goto("/")
    press(page, "ArrowRight")
    at(page, "line 1 of")
    page.click('.wide .label[data-spot="w1-1-0"]')
    page.fill("#field-value", "a lot")
    press(page, "Enter")
    expect(page.locator("#mistake-value")).to_contain_text("not a number")
    expect(page.locator("#field-value")).to_have_value("a lot")
    page.fill("#field-value", "0,75")
    press(page, "Enter")
    expect(page.locator(".result")).to_have_text("= 0.75")
    page.click("#pattern-1")
    page.fill("#field-inputs", "0 2")
    press(page, "Enter")
    expect(page.locator(".result")).to_have_text("= 1.5")
    page.fill("#setting-learning_rate", "0.5")
    press(page, "Enter")
    press(page, "PageDown", 7)  # a clicker steps although the field has the focus
    expect(page.locator(".term").first).to_contain_text("0.5")
    for _ in range(3):
        click(page, "Undo")
        page.wait_for_load_state("networkidle")
    expect(page.locator("#undo-edit")).to_have_count(0)
    expect(page.locator(".result")).to_have_text("= 0.55")


def test_symbols_and_matrices(page):
    page.goto("/")
    press(page, "ArrowRight")
    click(page, "Symbols")
    expect(page.locator(".formula")).to_contain_text("net1(1)=x1·w1,1(1)+x2·w2,1(1)")
    click(page, "Matrices")
    expect(page.locator(".equation .lit")).to_have_text(["0", "1", "0.62", "0.55", "0.55"])
    expect(page.get_by_role("button", name="Matrices")).to_be_focused()


def test_tabs_and_browsers_keep_their_own_runs_and_back_returns(new_page):
    page, stranger = new_page(), new_page()
    page.goto("/")
    press(page, "ArrowRight", 3)
    at(page, "line 3 of 19")
    tab = page.context.new_page()
    tab.goto("/lessons/bias")
    press(tab, "ArrowRight")
    at(tab, "line 1 of 23")
    stranger.goto("/")
    at(stranger, "line 0 of 19")
    stranger.goto(page.url)
    expect(stranger.locator("main")).to_contain_text("There is no such run")
    page.goto("/lessons/bias")
    page.go_back()
    at(page, "line 3 of 19")
    page.go_back()
    assert page.url == "about:blank"  # steps do not pile up in the history


def test_a_killed_server_loses_no_answered_step(new_page, tmp_path):
    with Server(tmp_path) as server:
        page = new_page(base_url=server.url)
        page.goto("/")
        page.request.post(page.url.replace("/runs/", "/api/runs/") + "/train", data={"epochs": 5000})
        press(page, "ArrowRight", 5)
        at(page, "Epoch 5,001 · pattern 1 of 2 · line 4")
        result = page.inner_text(".result")
        server.kill()
        press(page, "ArrowRight")
        expect(page.locator("#notice")).to_contain_text("did not answer")
        server.start()
        page.goto("/")
        at(page, "Epoch 5,001 · pattern 1 of 2 · line 4")
        assert page.inner_text(".result") == result


def test_a_crowded_diagram_shows_a_change_where_it_is_lit_or_pointed_at_until_enlarged(page):
    run = page.request.post("/api/runs", data=network([3, 2, 2])).json()["id"]
    page.request.post(f"/api/runs/{run}/backprop")
    page.goto(f"/runs/{run}")
    changes = page.locator(".wide .label .change:visible")
    expect(changes).to_have_count(1)
    page.hover('.wide .label[data-spot="w2-0-0"]')
    expect(changes).to_have_count(2)
    page.get_by_label("Enlarge").check()
    expect(changes).to_have_count(14)


def test_the_diagram_follows_a_change_of_screen(page):
    page.goto("/")
    press(page, "ArrowRight")
    at(page, "line 1 of")
    page.set_viewport_size({"width": 390, "height": 800})
    expect(page.locator(".diagram.narrow")).to_be_visible()
    at(page, "line 1 of")


def test_turning_a_phone_keeps_what_is_typed_in_a_dialog(page):
    page.goto("/")
    press(page, "ArrowRight")
    at(page, "line 1 of")
    page.click("#change-weight")
    page.fill("#field-value", "0.123")
    page.set_viewport_size({"width": 390, "height": 780})
    page.wait_for_timeout(300)
    expect(page.locator("#field-value")).to_have_value("0.123")
    press(page, "Escape")
    expect(page.locator("#diagram .narrow")).to_be_visible()


def test_stepping_works_without_javascript(new_page):
    page = new_page(java_script_enabled=False)
    page.goto("/")
    click(page, "Forward pass")
    click(page, "Next →")
    expect(page.locator(".result")).to_contain_text("-0.023406638")


@pytest.mark.parametrize("size", [(1280, 720), (1024, 768), (1920, 1080)])
def test_it_fits_a_projector_without_scrolling(new_page, size):
    page = new_page(*size)
    page.goto("/")
    for presses, line in ((8, 8), (4, 12), (7, 19), (30, 8)):
        press(page, "ArrowRight", presses)
        at(page, f"line {line} of")
        for part in ("html", "#current", "#patterns", "#settings"):
            spill = "part => [part.scrollWidth - part.clientWidth, part.scrollHeight - part.clientHeight]"
            assert page.eval_on_selector(part, spill) == [0, 0], part


@pytest.mark.parametrize("width", [320, 390, 640])
def test_a_phone_never_scrolls_sideways(new_page, width):
    page = new_page(width, 700)
    run = page.request.post("/api/runs", data=network([4, 8, 3])).json()["id"]
    for address in ("/lessons/walkthrough", f"/runs/{run}"):
        page.goto(address)
        click(page, "Backprop")
        expect(page.locator("#current")).to_contain_text("Change weight")
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_two_quick_edits_both_reach_the_page(page):
    page.goto("/")
    press(page, "ArrowRight", 3)
    at(page, "line 3 of")
    page.evaluate(
        """() => [0.5, 0.75].forEach(rate => {
          const field = document.getElementById("setting-learning_rate");
          field.value = rate;
          field.form.requestSubmit();
        })"""
    )
    expect(page.locator("#setting-learning_rate")).to_have_attribute("value", "0.75")


def test_a_proxys_error_page_is_said_in_words(page):
    page.route("**/move", lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"))
    page.goto("/")
    press(page, "ArrowRight")
    expect(page.locator("#notice")).to_contain_text("did not answer")


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (390, 780)])
def test_the_patterns_error_is_in_sight_and_a_minus_keeps_its_bracket(new_page, size):
    page = new_page(*size)
    run = page.request.post("/api/runs", data=DATA_SETS["iris"].experiment().model_dump_json()).json()["id"]
    page.request.post(f"/api/runs/{run}/forward")
    page.goto(f"/runs/{run}")
    assert page.locator("#patterns").evaluate("panel => panel.scrollWidth <= panel.clientWidth")
    sum_top, first_term_top = (page.locator(part).first.bounding_box()["y"] for part in (".terms", ".terms .term"))
    assert first_term_top - sum_top < 8
