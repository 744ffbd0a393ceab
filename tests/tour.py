"""A walk through every page and dialog. Each leg yields a name whenever there is something new on the screen."""

from playwright.sync_api import expect

from tests.experiments import network
from tests.practice.by_hand import MAZUR


def open_lesson(page, name, **position):
    """The path of the lesson's run, whose stepper is then on the screen."""
    page.goto(f"/lessons/{name}")
    path = page.evaluate("location.pathname")
    if position:
        assert page.request.post(f"/api{path}/seek", data={"epoch": 1} | position).ok
        page.reload()
    return path


def dialog(page, opener, name):
    page.locator(opener).first.click()
    expect(page.locator("#dialog h1")).to_be_visible()
    yield name
    page.keyboard.press("Escape")
    expect(page.locator("#dialog > *")).to_have_count(0)


def stepping(page):
    page.goto("/")
    yield "first page"
    yield from dialog(page, "#place > a", "go to")
    for sight in dialog(page, "#change-weight", "change a weight"):
        page.fill("#field-number", "4")
        expect(page.locator("#weight-now")).to_contain_text("weight 4")
        yield sight
    yield from dialog(page, "#pattern-1", "change a pattern")
    yield from dialog(page, "#help", "help")
    path = open_lesson(page, "walkthrough", line=14)
    yield "a weight change"
    for switch in ("Symbols", "Matrices"):
        page.get_by_role("button", name=switch).click()
        expect(page.get_by_role("button", name=switch)).to_have_attribute("aria-pressed", "true")
        yield switch
    page.goto(f"{path}/terms")
    yield "all terms"
    open_lesson(page, "contrastive-divergence", layer=1, line=3)
    yield "pre-training"


def keeping(page):
    open_lesson(page, "xor", line=1)
    yield from dialog(page, "#share", "share")
    for entry in ("handouts", "standalone"):
        page.click("summary:has-text('Export')")
        yield from dialog(page, f"a[href$='/{entry}']", entry)
    path = page.evaluate("location.pathname")
    page.goto(f"{path}/handout?version=partial")
    yield "handout"
    with page.expect_download() as saving:
        page.evaluate("address => { location.href = address }", f"{path}/standalone.html")
    page.route("**/saved.html", lambda route: route.fulfill(path=saving.value.path(), content_type="text/html"))
    page.goto("/saved.html")
    yield "the page that needs no server"
    page.goto(f"{path}/share")
    page.goto(page.input_value("#share-link"))
    large = page.request.post("/api/runs", data=network([64, 200, 2])).json()["id"]
    page.goto(f"/runs/{large}/share")
    page.get_by_role("button", name="Store a copy").click()
    page.goto(page.input_value("#share-link"))
    yield "a stored link"
    page.goto("/my-runs")
    yield "my runs"
    yield from dialog(page, "a[href$='/rename']", "rename")
    yield from dialog(page, "#runs a[href$='/delete']", "delete a run")
    yield from dialog(page, "a[href*='/links/']", "delete a link")
    page.goto("/runs/none")
    yield "failure"


def building(page):
    page.goto(f"{open_lesson(page, 'xor')}/build")
    page.locator("#numbers details").evaluate_all("folds => folds.forEach(fold => { fold.open = true })")
    yield "build, unfolded"
    page.fill("#size-1", "many")
    page.keyboard.press("Enter")
    expect(page.locator(".mistake")).to_be_visible()
    yield "a mistake in build"
    table = {
        "name": "fruit.csv",
        "mimeType": "text/csv",
        "buffer": b"mass,width,kind\n150,7,apple\n120,5,pear\n9,2,fig",
    }
    page.locator("input[type=file]").first.set_input_files(table)
    expect(page.locator("#shape")).to_have_count(0)
    yield "a spreadsheet"
    page.get_by_role("button", name="Use with a new").click()
    expect(page.locator("#diagram .wide")).to_be_visible()
    expect(page.locator("#do-undo")).to_be_focused()
    yield "scaled patterns"
    page.get_by_role("link", name="Step", exact=True).click()
    expect(page.locator(".waiting")).to_be_visible()
    yield "a draft that is waiting"


def training(page):
    page.goto(f"{open_lesson(page, 'xor')}/train")
    yield "before training"
    page.get_by_role("button", name="Train until").click()
    expect(page.locator("#outcome")).to_contain_text("Reached")
    page.click(".compare summary")
    yield "compare"
    page.keyboard.press("Escape")
    yield from pictures(page, ["map", "neurons", "classes", "paths", "slope", "surface"])
    page.goto(page.url.partition("/train")[0] + "/build")
    page.click("#examples summary")
    yield "data sets"
    page.click("[value='example digits']")
    expect(page.locator("#size-0")).to_have_value("64")
    page.click("#do-start")
    expect(page.locator("#timeline")).to_be_visible()
    yield "a large network"
    page.get_by_role("link", name="Train", exact=True).click()
    yield from pictures(page, ["images", "classes"])


def pictures(page, keys):
    for key in keys:
        page.check(f"#picture-{key}")
        expect(page.locator(f"#picture .picture-{key}")).to_be_visible()
        yield f"picture of {key}"


def practising(page):
    path = f"/runs/{page.request.post('/api/runs', data=MAZUR).json()['id']}"
    page.goto(f"{path}/practise")
    page.get_by_role("button", name="Hint").click()
    expect(page.locator(".hints")).to_be_visible()
    page.fill("#answer", "0.0275")
    page.keyboard.press("Enter")
    expect(page.locator("#feedback")).to_be_visible()
    yield "a slip"
    page.get_by_role("button", name="Summary").click()
    expect(page.locator(".summary")).to_be_visible()
    yield "summary"
    page.goto(f"{path}/check-my-work")
    page.locator(".entry input").first.fill("0.0275")
    page.keyboard.press("Enter")
    expect(page.locator(".entry.wrong")).to_be_visible()
    yield "check my work"


def reading(page):
    for path in (
        *("/lessons", "/deep/vanishing-gradient", "/deep/pre-training", "/join"),
        *("/problems?seed=1", "/problems/handouts?seed=1&variants=2"),
    ):
        page.goto(path)
        yield path


def teaching(page):
    path = open_lesson(page, "walkthrough", line=13)
    code = page.request.post(f"/api{path}/room").json()["code"]
    page.goto(f"{path}/present")
    yield "projector"
    yield from dialog(page, "#open-room", "room")
    page.click("#ask")
    expect(page.locator("#answer-count")).to_be_visible()
    page.goto(f"/rooms/{code}")
    page.fill("#field-answer", "0.0374")
    page.keyboard.press("Enter")
    expect(page.locator("#answer")).to_contain_text("is counted")
    yield "a follower's answer"
    page.goto(f"{path}/present")
    yield "a poll"
    page.goto(f"{path}/notes")
    yield "notes"
    yield from dialog(page, "#write-note", "a note")


LEGS = [stepping, keeping, building, training, practising, reading, teaching]
