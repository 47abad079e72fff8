"""No mark is lost or misplaced, however slow or broken the network."""

from threading import Event

import lxml.html
import pytest
from playwright.sync_api import expect

from graphrec.web.steps import TakenSteps
from tests.web.conftest import button, listed, marks_of

STEPS = "**/mark/steps*"


def press(page, keys):
    for key in keys:
        page.keyboard.press(key)


def pressed(page, count):
    expect(page.locator(".marks[aria-busy=true]")).to_have_count(0)
    expect(page.locator(".marks [aria-pressed=true]")).to_have_count(count)


def focused(page):
    return page.locator(".paper:focus-within")


def test_the_list_waits_for_quick_likes(generated, listing):
    listing.goto("/interests")
    listing.get_by_label("New interest").fill("new")
    listing.keyboard.press("Enter")
    listing.get_by_label("Like a few papers").fill(generated.get_paper("syn5").title)
    listing.keyboard.press("Enter")
    held, onward = [], listing.get_by_role("link", name="Show my list")
    listing.route(STEPS, lambda route: held.append(route))
    for number in range(3):
        button(listing, "Relevant").nth(number).click()
    liked = listed(listing, ".paper")[:3]
    onward.click()
    expect(listing.get_by_role("status")).to_contain_text("Saving")
    expect(listing.locator("[aria-pressed=true]")).to_have_count(0)
    held[-1].continue_()
    expect(listing.locator("#basis")).to_contain_text("3 marks")
    assert [mark.paper for mark in generated.marks("me/new")] == liked[::-1]


def test_marks_outlast_their_page_and_late_requests_change_nothing(generated, listing, monkeypatch):
    ids, arrived, take, go_on = listed(listing), [], TakenSteps.take, Event()

    def slowly(*arguments):
        arrived.append(arguments)
        go_on.wait(60)
        return take(*arguments)

    monkeypatch.setattr(TakenSteps, "take", slowly)
    for count, key in enumerate("jrxu"):
        press(listing, key)
        while len(arrived) < count:
            listing.wait_for_timeout(20)
    listing.goto("/status")  # as from the address bar, which waits for nothing
    go_on.set()
    expect(listing.get_by_role("status")).to_contain_text("Undone")
    take(*arrived[1])
    assert marks_of(generated, "me") == {ids[0]: "relevant"}
    press(listing, "u")
    expect(listing.get_by_role("status")).to_contain_text(generated.get_paper(ids[0]).title)
    assert marks_of(generated, "me") == {}


def test_failures_are_named_and_change_nothing_else(generated, listing):
    ids, alert = listed(listing), listing.get_by_role("alert")
    press(listing, "jrx")
    pressed(listing, 2)
    listing.route(STEPS, lambda route: route.abort())
    press(listing, "n")
    expect(alert).to_contain_text(generated.get_paper(ids[2]).title)
    expect(focused(listing)).to_have_attribute("data-paper", ids[2])
    press(listing, "u")
    expect(alert).to_contain_text(f"the undo for “{generated.get_paper(ids[1]).title}")
    pressed(listing, 2)

    listing.unroute(STEPS)
    press(listing, "u")
    pressed(listing, 1)
    assert marks_of(generated, "me") == {ids[0]: "relevant"}
    button(alert, "Try again").click()
    pressed(listing, 2)
    expect(alert).to_have_count(0)
    assert marks_of(generated, "me") == {ids[0]: "relevant", ids[2]: "known"}

    listing.route(STEPS, lambda route: (route.fetch(), route.abort()), times=1)  # a lost answer
    button(listing.locator(".paper").nth(1), "Known").click()
    pressed(listing, 3)
    expect(alert).to_have_count(0)


def test_a_double_click_is_one_press(generated, listing):
    ids = listed(listing)
    for number in range(2):
        button(listing, "Relevant").nth(number).dblclick(delay=30)
    pressed(listing, 2)
    button(listing, "Undo").dblclick(delay=30)
    pressed(listing, 1)
    assert marks_of(generated, "me") == {ids[0]: "relevant"}


@pytest.mark.parametrize("path", ["/", "/progress"])
def test_why_and_back_keeps_the_list_the_focus_and_undo(generated, listing, path):
    listing.goto(path)
    press(listing, "jrxnrxn")
    pressed(listing, 6)
    if path == "/":
        expect(listing.locator("#basis")).to_contain_text("6 marks")
    ids, top = listed(listing, ".paper"), listing.evaluate("scrollY")
    if path == "/":
        press(listing, "w")
    else:
        focused(listing).get_by_role("link").first.press("Enter")
    expect(listing.locator(".lead")).to_have_attribute("data-paper", ids[6])
    listing.wait_for_load_state()
    press(listing, "r")
    if path == "/":
        press(listing, "w")
    else:
        listing.go_back()

    expect(focused(listing)).to_have_attribute("data-paper", ids[6])
    pressed(listing, 7)
    assert listed(listing, ".paper")[:8] == ids[:8]
    assert listing.evaluate("scrollY") == pytest.approx(top, abs=2)
    press(listing, "j")
    expect(focused(listing)).to_have_attribute("data-paper", ids[7])
    press(listing, "uu")
    pressed(listing, 5)
    assert set(marks_of(generated, "me")) == set(ids[:5])


def test_a_map_is_kept_as_it_was_and_downloads_so(generated, listing):
    def dots(page):
        return page.locator("#dots .dot").evaluate_all("dots => dots.map(d => d.dataset.id)")

    listing.goto("/map?size=20")
    before = dots(listing)
    listing.locator("#dots .dot:not(.seed)").last.dispatch_event("click", {"clientX": -99})
    card = listing.locator(".card.open")
    chosen = card.get_attribute("data-paper")
    button(card, "Relevant").click()
    card.get_by_role("link", name="Ties to you").click()
    listing.get_by_role("link", name="Back", exact=True).click()
    expect(card).to_have_attribute("data-paper", chosen)
    assert dots(listing) == before != [p.paper.id for p in generated.map(reader="me", size=20)]

    with listing.expect_download() as download:
        button(listing, "Download this map").click()
    saved = lxml.html.fromstring(download.value.path().read_text())
    assert saved.xpath("//*[@id='dots']/g/@data-id") == before
    assert saved.xpath("//g[@data-mark='relevant']/@data-id") == [chosen]
