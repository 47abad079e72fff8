"""The map and the views in the app, and the map as a file, in Chromium."""

import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.support import paper, write_jsonl
from tests.web.conftest import marks_of
from tests.web.test_browser import AUTHOR, MARKUP, button, owners_link, tab_to

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def open_map(generated, serve, visit):
    def open_(**options):
        generated.readers.add("me", authors=AUTHOR)
        page = visit(serve(generated), "/healthz", reduced_motion="reduce", **options)
        page.request.get(owners_link(generated), max_redirects=0)
        page.goto("/map?size=50")
        expect(page.locator("#dots [transform^=translate]")).to_have_count(50)
        return page

    return open_


def centre(dot):
    box = dot.locator(".body").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def selected(page):
    return page.get_by_role("option", selected=True)


def assert_legible(page):
    labels = page.locator(".title, .name.shown, #axis text")
    boxes = labels.evaluate_all("all => all.map(text => text.getBoundingClientRect().toJSON())")
    assert len(boxes) > page.locator(".cluster").count()
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert min(across, min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])) < 1
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_by_mouse(generated, open_map):
    page = open_map()
    assert_legible(page)
    dot = page.locator("#dots .dot:not(.seed)").nth(5)
    chosen, card = generated.get_paper(dot.get_attribute("data-id")), page.locator(".card.open")
    page.mouse.move(*centre(dot))
    expect(page.locator("#tip")).to_contain_text(chosen.title)
    page.mouse.click(*centre(dot))
    expect(card.locator("h3")).to_have_text(chosen.title)

    button(card, "Relevant").click()
    expect(dot.locator(".tick")).to_have_css("display", "inline")
    assert marks_of(generated, "me") == {chosen.id: "relevant"}
    follow = card.locator(".follow button").first
    for pressed, followed in (("true", 1), ("false", 0)):
        follow.click()
        expect(follow).to_have_attribute("aria-pressed", pressed)
        assert len(generated.readers.get("me").followed) == followed

    before = centre(page.locator("#dots .dot").last)
    button(page, "Zoom in").click()
    assert centre(page.locator("#dots .dot").last) != before
    button(page, "Timeline").click()
    assert_legible(page)
    placed = page.evaluate("dots.map(dot => [dot.x, dot.year])")
    assert [year for _, year in sorted(placed)] == sorted(year for _, year in placed)

    card.get_by_role("link", name="Map around this").click()
    expect(page.locator("h1")).to_contain_text(chosen.title.split()[0])
    expect(page.locator("#dots [data-mark=relevant]")).to_have_attribute("data-id", chosen.id)


def test_by_touch(generated, open_map):
    page = open_map(color_scheme="dark", **PHONE)
    assert_legible(page)
    low = page.evaluate("dots.toSorted((a, b) => a.y - b.y)[35].number")  # where the card opens
    dot = page.get_by_role("option").nth(low)
    page.touchscreen.tap(*centre(dot))
    expect(dot).to_have_attribute("aria-selected", "true")
    card = page.locator(".card.open")
    assert centre(dot)[1] < card.bounding_box()["y"]
    button(card, "Known").tap()
    expect(dot).to_have_attribute("data-mark", "known")
    assert marks_of(generated, "me") == {dot.get_attribute("data-id"): "known"}
    card.locator(".follow button").first.tap()
    expect(card.locator(".follow [aria-pressed=true]")).to_have_count(1)
    button(card, "Close").tap()
    expect(selected(page)).to_have_count(0)

    screen, y = page.context.new_cdp_session(page), centre(dot)[1]
    for kind, span in (("touchStart", 20), ("touchMove", 40), ("touchMove", 80)):
        fingers = [{"x": 180 + side * span, "y": y} for side in (-1, 1)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator("#canvas")).to_contain_class("zoomed")


def test_by_keyboard(generated, open_map):
    page = open_map()
    keys = page.keyboard
    tab_to(page, page.get_by_role("option").first)
    keys.press("ArrowRight")  # selects the dot in focus
    start = centre(selected(page))
    way = 1 if start[0] < 400 else -1
    keys.press("ArrowRight" if way > 0 else "ArrowLeft")
    assert (centre(selected(page))[0] - start[0]) * way > 0

    keys.press("x")
    expect(selected(page)).to_have_attribute("data-mark", "irrelevant")
    assert marks_of(generated, "me") == {selected(page).get_attribute("data-id"): "irrelevant"}
    keys.press("u")
    expect(selected(page)).to_have_attribute("data-mark", "")
    keys.press("Escape")
    expect(selected(page)).to_be_focused()
    keys.press("Enter")
    follow = page.locator(".card.open .follow button").first
    tab_to(page, follow)
    keys.press("Enter")
    expect(follow).to_have_attribute("aria-pressed", "true")
    keys.press("Escape")
    keys.press("Escape")
    expect(selected(page)).to_have_count(0)


def test_the_file_needs_no_network_and_keeps_text_inert(library, cli, chromium, tmp_path):
    papers = [
        paper(f"{MARKUP}{n}", f"Kelp {MARKUP}", [f"A{n} {MARKUP}"], year=2000 + n) for n in range(3)
    ]
    library.load([write_jsonl(tmp_path / "markup.jsonl", papers)], train=False)
    file = tmp_path / "map.html"
    file.write_text(cli("map", "--about", f"kelp {MARKUP}", "--format", "html").stdout, "utf-8")
    with chromium.new_context(offline=True) as context:
        page, events = context.new_page(), []
        for event in ("request", "pageerror", "console"):
            page.on(event, lambda happened: events.append(happened))
        page.goto(file.as_uri())
        expect(page.locator("#dots [transform^=translate]")).to_have_count(3)
        page.mouse.click(*centre(page.get_by_role("option").first))
        expect(page.locator(".card.open h3")).to_have_text(library.get_paper(papers[0]["id"]).title)
        assert page.title().startswith("Around") and not page.locator("img").count()
        assert [event.url for event in events] == [file.as_uri()]


def test_the_api_shows_only_ones_own_marks(generated, people):
    ada, bob = people
    ada.post("/api/marks", json={"papers": ["syn1"]})
    for client, marks in ((ada, ["relevant"]), (bob, [])):
        found = client.get("/api/map", params={"like": ["syn1", "syn2"], "size": 20}).json()
        assert len(found["papers"]) == 20
        assert [placed["mark"] for placed in found["papers"] if placed["mark"]] == marks
    assert bob.get("/api/map", params={"reader": "ada"}).status_code == 404
    assert "Nothing to map" in bob.get("/map", params={"about": "zzzz"}).text
    form = {"shown": re.search(r'name="shown" value="(.*?)"', ada.get("/map").text)[1]}
    assert "/static/" not in ada.post("/map/download", data=form).raise_for_status().text
    assert bob.post("/map/download", data=form).status_code == 400


def test_views(generated, web):
    generated.readers.add("me", authors=AUTHOR)
    for view in ("foundations", "recent"):
        expected = [e.paper.id for e in generated.recommend(AUTHOR, view=view, top=20).entries]
        found = web.get("/api/list", params={"view": view}).json()
        assert [entry["paper"]["id"] for entry in found["entries"]] == expected
        assert f'data-paper="{expected[0]}"' in web.get("/", params={"view": view}).text
    assert web.get("/api/list", params={"view": "old"}).status_code == 400


def test_a_file_has_a_map_and_views(generated, web):
    titles = [each.title for each in generated.find_papers(["syn300", "syn301"])]
    files = {"draft": ("draft.md", f"# {titles[0]} again\n\n{titles[1]}.")}
    found = web.post("/api/ask/map", params={"size": 20}, files=files).json()
    assert (found["kind"], len(found["papers"])) == ("draft", 20)
    assert web.post("/map", files=files).text.count('role="option"') >= 20
    assert "closest matches" in web.post("/ask", files=files, data={"view": "foundations"}).text
    assert "view=surveys" in web.get("/ask", params={"about": titles[0]}).text
