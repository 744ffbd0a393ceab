from playwright.sync_api import expect

from tests.practice.by_hand import MAZUR


def open_run(page, path):
    page.goto(f"/runs/{page.request.post('/api/runs', data=MAZUR).json()['id']}/{path}")


def test_a_learner_slips_is_told_how_and_goes_on_by_keyboard(page):
    open_run(page, "practise")
    expect(page.locator("#answer")).to_be_focused()
    page.keyboard.type("0.05*0.15 + 0.1*0.2\n")
    expect(page.locator("#spoken")).to_contain_text("Bias forgotten")
    page.keyboard.type("0,3775\n")  # in place of the wrong answer, which is selected
    expect(page.locator("#asked")).to_have_text("Input of hidden neuron 2")
    page.get_by_role("button", name="Hint").click()
    expect(page.locator(".hints")).to_contain_text("input × weight")
    page.reload()
    expect(page.locator(".hints")).to_contain_text("input × weight")
    page.get_by_role("button", name="Summary").click()
    expect(page.locator(".summary")).to_contain_text("Bias forgotten")


def test_homework_under_another_convention_is_right_after_the_switch(page):
    open_run(page, "practise")
    page.get_by_role("link", name="Check my work").click()
    page.get_by_label("New weight 1").first.fill("0.35892")
    page.get_by_label("Gradient ∂loss/∂w of weight 1").last.fill("0.00036472")
    page.keyboard.press("Enter")
    expect(page.locator("#finding")).to_contain_text("Weights changed too early")
    page.get_by_role("button", name="Switch this run to it").click()
    expect(page.locator("#finding")).to_have_text("All 2 figures are right.")


def test_checking_brings_the_first_wrong_figure_into_view(page):
    open_run(page, "check-my-work")
    page.locator(".entry input").first.fill("99")
    page.locator(".entry input").last.fill("1")
    expect(page.locator(".entry").first).not_to_be_in_viewport()
    page.click("#check")
    expect(page.locator(".entry.wrong").first).to_be_in_viewport()


def test_figures_that_are_not_checked_yet_outlast_a_look_at_another_page(page):
    page.goto("/")
    page.goto(address := f"{page.url}/check-my-work")
    page.locator(".entry input").first.fill("4.3")
    with page.expect_response(lambda answer: answer.status == 204):
        page.keyboard.press("Tab")
    page.get_by_role("link", name="Step", exact=True).click()
    page.goto(address)
    expect(page.locator(".entry input").first).to_have_value("4.3")
