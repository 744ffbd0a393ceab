"""Without a mouse, without sight, without JavaScript and without motion."""

import pytest
from playwright.sync_api import expect

from tests.tour import open_lesson


def tab_to(page, selector):
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.locator(selector).and_(page.locator(":focus")).count():
            return
    pytest.fail(f"Tab does not reach {selector}")


def use(page, selector):
    tab_to(page, selector)
    page.keyboard.press("Enter")


def test_focus_stays_near_a_button_that_disappears(page):
    open_lesson(page, "walkthrough", line=14)
    use(page, "[value=chain_rule].link")
    expect(page.locator("#undo-edit")).to_be_visible()
    expect(page.locator("#current")).to_be_focused()
    use(page, "#undo-edit")
    expect(page.locator("#undo-edit")).to_be_hidden()
    expect(page.locator("#settings")).to_be_focused()
    use(page, "button.term")
    expect(page.locator("#place")).to_contain_text("line 7 of")
    expect(page.locator("#current")).to_be_focused()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#place")).to_contain_text("line 8 of")


@pytest.mark.parametrize(("opener", "key"), [("#pattern-2", "Enter"), ("#change-weight", "Enter"), ("#help", "Escape")])
def test_a_closing_dialog_gives_focus_back(page, opener, key):
    page.goto("/")
    use(page, opener)
    expect(page.locator("#dialog :focus")).to_be_visible()
    if opener == "#change-weight":
        page.keyboard.type("0.5")
    page.keyboard.press(key)
    expect(page.locator("#dialog")).to_be_hidden()
    expect(page.locator(opener)).to_be_focused()


def test_a_menu_gives_focus_back_and_folds_when_it_is_left(page):
    page.goto("/")
    export = ".actions summary"
    use(page, export)
    use(page, "[href$=handouts]")
    expect(page.locator("#dialog")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator(export)).to_be_focused()
    page.keyboard.press("Enter")
    tab_to(page, "#share")
    expect(page.locator(".menu[open]")).to_have_count(0)


def test_a_newcomer_looks_up_delta_and_trains_xor_by_keyboard(page):
    page.goto("/")
    use(page, "#words")
    expect(page.locator("#dialog dt", has_text="signal δ")).to_be_visible()
    page.keyboard.press("Escape")
    use(page, ".runs summary")
    use(page, "[href$='/xor']")
    expect(page.locator("h1")).to_contain_text("XOR")
    use(page, "[href$='/train']")
    page.wait_for_url("**/train")
    use(page, "[value=until]")
    expect(page.locator("#outcome")).to_contain_text("Reached")
    expect(page.locator("[value=until]")).to_be_focused()


def test_the_letter_keys_can_be_switched_off(page):
    page.goto("/help")
    page.uncheck("#letter-keys")
    page.goto("/")
    for key in ("f", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#place")).to_contain_text("line 1 of")
    page.keyboard.press("?")
    expect(page.locator("#letter-keys")).not_to_be_checked()


def test_each_page_that_steps_speaks_its_line(new_page):
    page, follower = new_page(), new_page()
    path = open_lesson(page, "bias")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#spoken[role=status]")).to_contain_text("Note: Whatever the weights are")
    follower.goto(f"/rooms/{page.request.post(f'/api{path}/room').json()['code']}")
    for window, words in (("present", "Input of hidden neuron 2"), ("notes", "Output of hidden neuron 1")):
        page.goto(f"{path}/{window}")
        page.keyboard.press("ArrowRight")
        for listener in (page, follower):
            expect(listener.locator("#spoken[role=status]")).to_contain_text(words)


def test_a_lesson_says_what_to_look_at_after_its_offer(page):
    open_lesson(page, "bias", line=23)
    expect(page.locator("#try-this p")).to_be_hidden()
    page.get_by_role("button", name="Add the bias neuron").click()
    expect(page.get_by_text("weights 5 and 6 of matrix 1")).to_be_visible()


def test_the_jumps_are_named_for_the_stage(page):
    open_lesson(page, "contrastive-divergence")
    expect(page.locator("#jumps [value=backprop]")).to_have_text("Finish pattern")
    page.click("#skip-layer")
    expect(page.locator("#jumps [value=backprop]")).to_have_text("Backprop")


def test_a_phone_steps_practises_trains_and_presents_without_javascript(new_page):
    page = new_page(390, 844, java_script_enabled=False)
    page.goto("/lessons/xor")
    for name, line in (("Next →", 1), ("Forward pass", 8), ("← Back", 7), ("Reset", 0)):
        page.get_by_role("button", name=name, exact=True).click()
        expect(page.locator("#place")).to_contain_text(f"line {line} of")
    page.get_by_role("link", name="Practise").click()
    page.fill("#answer", "-0.2")
    page.keyboard.press("Enter")
    expect(page.locator(".last")).to_contain_text("Right")
    page.get_by_role("link", name="Train").click()
    page.click(".more summary")
    page.get_by_role("button", name="Train until").click()
    expect(page.locator("#outcome")).to_contain_text("Reached")
    page.get_by_role("link", name="Step", exact=True).click()
    page.click("#present")
    page.click("#next")
    expect(page.locator(".place")).to_contain_text("pattern 1 · line 0")


@pytest.mark.parametrize(("wish", "animation"), [("no-preference", "flow"), ("reduce", "none")])
def test_motion_is_reduced_on_request(new_page, wish, animation):
    page = new_page(reduced_motion=wish)
    open_lesson(page, "walkthrough", line=1)
    expect(page.locator(".wide .glow").first).to_have_css("animation-name", animation)
