"""Whole sittings in Chromium: interests, downloads, places, identity, and reaching everything."""

import json
import re
from urllib.parse import parse_qs, urlsplit

import lxml.html
import pytest
from playwright.sync_api import expect

from tests.support import paper
from tests.web.conftest import AUTHOR, button, listed, marks_of, owners_link

CITED = [f"10.5555/cited{n}" for n in range(25)]
PAPERS = [
    paper("old", "Tidal mixing in fjords", ["M. Edda Grill", "Bo Ek"], year=1999),
    paper("late", "Tidal mixing again", ["Edda Grill", "Bo Ek"], year=2024),
    paper("bryan", "Tidal tables", ["Bryan Heer"]),
    paper("jeff", "Tidal charts", ["Jeffrey Heer", "Dee Collaris"]),
    paper("liked", "Polaris and tidal mixing at sills", ["Di Wu"], [*CITED, "old"], year=2020),
    paper("next", "Tidal mixing of plumes", ["Ed Po"], [*CITED, "liked"], year=2022),
    paper("water", "深海水温", ["王伟"]),
    *(
        paper(f"c{n}", f"Comment {n}", [f"A{n}x Lee", "Cy Om"] * (n < 40), ["old"])
        for n in range(230)
    ),
]


@pytest.fixture
def small(library_of):
    return library_of(PAPERS)


@pytest.fixture
def tab(small, serve, visit):
    return visit(serve(small), owners_link(small))


def to_the_end(page, list_id):
    """Click for more until there is none; gives the first link of each item."""
    more, items = page.locator(f"[data-more={list_id}]"), page.locator(f"#{list_id} > *")
    while more.count():
        before = items.count()
        more.click()
        expect(items).not_to_have_count(before)
    return items.evaluate_all("items => items.map(item => item.querySelector('a').href)")


def test_every_link_and_form_names_its_interest(generated, people, digest):
    ada, name = people[0], "ada/a & b"
    generated.readers.add("ada", authors=AUTHOR)
    generated.readers.add(name, person="ada", about=generated.get_paper("syn5").title)
    generated.mark(name, "syn1")
    ada.post("/upload", params={"reader": name}, files={"file": ("a.bib", "@misc{k, title={Zz}}")})
    digest()
    waiting = [f"/{page}" for page in ("", "start?name=Ada", "ask?about=graph")]
    waiting += [f"/you?author={AUTHOR}", "/start?topic=graph", "/search?q=graph"]
    seen = {urlsplit(address).path for address in waiting}
    while waiting:
        reply = ada.get(ada.base_url.join(waiting.pop()).copy_merge_params({"reader": name}))
        if "html" not in reply.headers["content-type"]:
            continue
        assert reply.status_code == 200 and "<code>graphrec" not in reply.text
        page = lxml.html.fromstring(reply.text)
        links = page.xpath("//a[not(ancestor::details[@class='menu'])][starts-with(@href, '/')]")
        links = [a.get("href") for a in links if a.getparent().get("aria-label") != "Interests"]
        for address in [*links, *page.xpath("//form[@method='post']/@action | //@formaction")]:
            assert parse_qs(urlsplit(address).query)["reader"] == [name], (reply.url, address)
        for form in page.xpath("//form[not(@method='post')]"):
            assert form.fields["reader"] == name
        for address in [*links, "/interests"]:
            if (path := urlsplit(address).path) not in seen:
                seen.add(path)
                waiting.append(address)
    assert {"/why", "/paper", "/author", "/map", "/people", "/progress", "/marks/private"} < seen
    refusal = ada.get("/paper?id=nothing").text
    assert "No paper has the id" in refusal and "graphrec search" not in refusal


def test_two_tabs_keep_their_interests(generated, listing):
    for name in ("thesis", "teaching"):
        generated.readers.add(f"me/{name}", person="me", about=generated.get_paper("syn9").title)
    listing.goto("/?reader=me/thesis")
    listing.goto("/")  # as from a bookmark
    listing.context.new_page().goto("/?reader=me/teaching")
    listing.reload()
    listing.get_by_label("Search papers and people").fill(generated.get_paper("syn5").title)
    listing.keyboard.press("Enter")
    listing.wait_for_url("/search?*")
    button(listing, "Relevant").first.click()
    listing.get_by_role("link", name="Marks").click()
    expect(listing.locator(".paper")).to_have_attribute("data-paper", "syn5")
    assert (marks_of(generated, "me/thesis"), marks_of(generated, "me/teaching")) == (
        {"syn5": "relevant"},
        {},
    )


def test_a_download_is_the_list_on_screen(generated, listing):
    def downloaded():
        with listing.expect_download() as download:
            button(listing, "RIS").click()
        return re.findall(r"^TI  - (.*?)\r?$", download.value.path().read_text(), re.M)

    listing.goto("/?top=3")
    for key in "jrx":
        listing.keyboard.press(key)
    expect(listing.locator("#basis")).to_contain_text("2 marks")
    titles = listing.locator(".paper h3").all_inner_texts()
    assert downloaded() == titles and len(titles) > 3
    generated.mark("me", listed(listing), "known")
    assert downloaded() == titles


def test_filters_outlast_a_method_that_cannot_work(small, tab):
    small.readers.add("me", about="tidal mixing")
    tab.goto("/")
    tab.keyboard.press("j")
    tab.get_by_text("Filters and method").click()
    tab.get_by_label("Since").fill("2001")
    tab.keyboard.press("Escape")
    expect(tab.locator(".paper").first).to_be_focused()
    tab.get_by_label("Method").select_option("can")
    expect(tab.get_by_role("alert")).to_contain_text("needs an author")
    tab.reload()
    expect(tab.get_by_label("Since")).to_have_value("2001")
    tab.get_by_label("Method").select_option("blend")
    expect(tab.locator("[data-paper=late]")).to_be_visible()
    assert "old" not in listed(tab)


def test_removing_marks_skips_no_older_ones(small, tab):
    small.readers.add("me")
    small.mark("me", [f"c{n}" for n in range(60)])
    tab.goto("/marks")
    for number in range(3):
        button(tab, "Relevant").nth(number).click()
    button(tab, "Known").nth(49).click()
    to_the_end(tab, "marks")
    assert listed(tab, ".paper") == [f"c{n}" for n in reversed(range(60))]


def test_claiming_offers_other_records_and_replaces_another_person(small, tab):
    def claim(name):
        tab.locator("#records li", has=tab.get_by_role("link", name=name, exact=True)).get_by_role(
            "button"
        ).click()

    tab.goto("/start?name=Heer")
    claim("Bryan Heer")
    expect(tab.get_by_role("status")).to_contain_text("You are Bryan Heer")
    tab.go_back()
    claim("Jeffrey Heer")
    expect(tab.get_by_label("Bryan Heer")).not_to_be_checked()
    button(tab, "Save").click()
    expect(tab.get_by_role("status")).to_contain_text("You are Jeffrey Heer")
    assert small.readers.get("me").authors == ("jeffrey-heer",)

    tab.goto("/start?name=Edda Grill")
    claim("Edda Grill")
    expect(tab.locator(".record").nth(1)).to_contain_text(re.compile("1999.*in fjords", re.S))
    tab.get_by_label("M. Edda Grill").check()
    button(tab, "Save").click()
    expect(tab.get_by_role("status")).to_contain_text("Edda Grill, M. Edda Grill")

    tab.goto("/interests")
    tab.get_by_label("New interest").fill("teaching")
    tab.keyboard.press("Enter")
    button(tab, "Start from my papers").wait_for()
    tab.get_by_label("Describe your interest").fill("tidal mixing")
    tab.keyboard.press("Enter")
    expect(tab.locator("[data-paper=next]")).to_be_visible()
    assert not {"old", "late"} & set(listed(tab))


def test_notices_and_the_why_page_are_true(small, tab):
    small.readers.add("me")
    small.mark("me", ["c1", "c2"], "irrelevant")
    small.mark("me", "c3", "known")
    lines = [json.dumps(each) for each in PAPERS if each["id"] in ("c1", "c2", "c3", "liked")]
    tab.goto("/start")
    tab.get_by_label("Upload your library").set_input_files(
        {"name": "mine.jsonl", "mimeType": "text/plain", "buffer": "\n".join(lines).encode()}
    )
    said = "follows 1 paper from your file. Earlier marks stay: 2 irrelevant and 1 known."
    expect(tab.get_by_role("status")).to_contain_text(said)

    tab.goto("/why?paper=next")
    expect(tab.locator("main")).not_to_contain_text("your papers")
    graph = tab.locator(".graph.wide")
    expect(graph).not_to_contain_text("10.5555")
    rest = graph.get_by_role("link", name="25 papers, not loaded")
    rest.click()
    assert len(set(to_the_end(tab, rest.get_attribute("href")[1:]))) == 25

    tab.goto("/why?author=cy-om&paper=old")
    rest = tab.locator(".graph.wide").get_by_role("link", name="and 37 more").last
    rest.click()
    expect(tab.locator(rest.get_attribute("href")).get_by_role("link")).to_have_count(40)


def test_everything_can_be_reached(tab):
    tab.goto("/paper?id=old")
    assert len(set(to_the_end(tab, "citers"))) == 231
    tab.goto("/search?q=lee")
    assert len(set(to_the_end(tab, "authors"))) == len(set(to_the_end(tab, "papers"))) == 40
    tab.goto("/author?id=cy-om")
    assert len(set(to_the_end(tab, "ring-1"))) == 40
    for text, papers, said in [
        ("10.5555/cited3.", [CITED[3]], "not loaded"),
        ("10.5555/tidal", [], "Nothing here has the id"),
        ("polaris", ["liked"], "Papers"),
        ("水", ["water"], "Papers"),
    ]:
        tab.goto(f"/search?q={text}")
        expect(tab.locator("main")).to_contain_text(said)
        assert listed(tab, ".paper") == papers and not tab.locator("#authors").count()
