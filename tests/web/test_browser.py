"""The app in Chromium, as people use it."""

import pytest
from playwright.sync_api import expect

from graphrec import Library
from graphrec.readers.links import mail_links
from tests.support import paper, write_jsonl
from tests.web.conftest import AUTHOR, button, listed, marks_of, owners_link

MARKUP = '<img src=x onerror="document.title=1"></title></svg><script>document.title=1</script>'


def tab_to(page, target, key="Tab"):
    for _ in range(60):
        page.keyboard.press(key)
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"Tab does not reach {target}")


def test_first_visit_to_why_and_back_by_keyboard_alone(generated, serve, visit):
    page, name = visit(serve(generated), owners_link(generated)), generated.get_author(AUTHOR).name
    keys = page.keyboard
    tab_to(page, page.get_by_label("Find yourself"))
    keys.type(f"{name}\n")
    tab_to(page, button(page, "This is me").first)
    keys.press("Enter")
    page.wait_for_url("/?reader=me")
    ids = listed(page)
    assert ids == [e.paper.id for e in generated.recommend(reader="me", top=20).entries]

    for key in "jrxn":  # each mark moves on to the next paper
        keys.press(key)
    expect(page.get_by_role("status")).to_contain_text("Marked known")
    assert marks_of(generated, "me") == {ids[0]: "relevant", ids[1]: "irrelevant", ids[2]: "known"}
    keys.press("u")
    keys.press("u")
    expect(page.locator("[aria-pressed=true]")).to_have_count(1)
    assert marks_of(generated, "me") == {ids[0]: "relevant"}

    keys.press("w")
    page.wait_for_url(f"/why?*paper={ids[1]}*")
    tab_to(page, page.locator(".graph.wide a").nth(1))
    keys.press("w")
    page.wait_for_url("/?reader=me")
    expect(page.locator(".paper:focus")).to_have_attribute("data-paper", ids[1])
    tab_to(page, page.get_by_role("slider"), "Shift+Tab")
    keys.press("Home")
    expect(page.locator("#share")).to_have_text("No discoveries")
    keys.press("/")
    keys.type(f"{name}\n")
    expect(page.get_by_role("heading", level=1)).to_have_text(name)


def test_first_visit_by_liking_papers(generated, serve, visit):
    page = visit(serve(generated), owners_link(generated))
    page.get_by_label("Like a few papers").fill(generated.get_paper("syn5").title)
    button(page, "Search").click()
    onward = page.get_by_role("link", name="Show my list")
    button(page, "Relevant").first.wait_for()
    expect(onward).to_be_hidden()
    button(page, "Relevant").nth(0).click()
    button(page, "Relevant").nth(1).click()
    expect(page.locator("[aria-pressed=true]")).to_have_count(2)
    onward.click()
    expect(page.locator("#entries .paper")).to_have_count(20)
    assert [reader.name for reader in generated.readers.all()] == ["me"]
    assert len(marks_of(generated, "me").keys() - set(listed(page))) == 2


def test_first_visit_by_upload(generated, serve, visit):
    title = generated.get_paper("syn7").title
    bibtex = f"@article{{a, title={{Tides of {title}}}, author={{Lee, Kim}}, year=2020}}"
    page = visit(serve(generated), owners_link(generated))
    page.get_by_label("Upload your library").set_input_files(
        {"name": "mine.bib", "mimeType": "text/plain", "buffer": bibtex.encode()}
    )
    expect(page.get_by_role("status")).to_contain_text("follows 1 paper from your file")
    assert "syn7" in listed(page)


def test_a_mark_keeps_the_screen_still_and_reranks_the_rest(generated, listing):
    before, first = listed(listing), listing.locator("#entries .paper").first
    button(first, "Relevant").click()
    expect(listing.locator("#basis")).to_contain_text("1 mark")
    after = listed(listing)
    fresh = [e.paper.id for e in generated.recommend(reader="me", top=20).entries]
    kept = next(n for n in range(1, 6) if after[n:] == [p for p in fresh if p not in after[:n]])
    assert after[:3] == before[:3]
    assert after[kept:] != before[kept:]

    button(first, "Known").click()
    expect(button(first, "Known")).to_have_attribute("aria-pressed", "true")
    button(listing, "Undo").click()
    expect(button(first, "Relevant")).to_have_attribute("aria-pressed", "true")
    assert marks_of(generated, "me") == {before[0]: "relevant"}
    button(first, "Relevant").click()
    expect(listing.get_by_role("status")).to_contain_text("Mark removed")
    assert marks_of(generated, "me") == {}


def test_marking_and_undo_without_script(generated, serve, visit):
    generated.readers.add("me", authors=AUTHOR)
    page = visit(serve(generated), owners_link(generated), java_script_enabled=False)
    first = page.locator("#entries .paper").first
    id_ = first.get_attribute("data-paper")
    button(first, "Irrelevant").click()
    expect(first).not_to_have_attribute("data-paper", id_)
    assert marks_of(generated, "me") == {id_: "irrelevant"}
    button(page, "Undo").click()
    expect(first).to_have_attribute("data-paper", id_)
    assert marks_of(generated, "me") == {}


def test_slider_filters_and_download(generated, listing):
    listing.get_by_role("slider").fill("0.6")
    expect(listing.locator("#share")).to_contain_text("6 in 10")
    found = generated.recommend(reader="me", top=20, explore=0.6).entries
    badges = listing.locator(".discovery .badge", has_text="Discovery")
    assert badges.count() == sum(e.discovery for e in found) > 0

    listing.get_by_text("Filters and method").click()
    listing.get_by_label("Since").fill("soon")
    button(listing, "Apply").click()
    expect(listing.get_by_role("alert")).to_contain_text("soon")
    listing.get_by_label("Since").fill("2020")
    listing.get_by_label("Method").select_option("basic")
    expect(listing.get_by_role("slider")).to_be_disabled()
    found = generated.recommend(reader="me", top=20, method="basic", since="2020").entries
    assert listed(listing) == [entry.paper.id for entry in found]

    with listing.expect_download() as download:
        listing.get_by_role("button", name="BibTeX").click()
    assert download.value.suggested_filename == "graphrec.bib"
    assert download.value.path().read_text().count("\n@") == 19
    listing.get_by_role("link", name="Show more").click()
    expect(listing.locator("#entries .paper")).to_have_count(40)
    assert len(set(listed(listing))) == 40


def test_why_shows_bars_and_a_graph_of_links(generated, listing):
    explanation = generated.explain(listed(listing)[0], reader="me")
    listing.get_by_role("link", name="Why this?").first.click()
    expect(listing.locator(".bars .sum")).to_contain_text(f"{abs(explanation.score):.2f}")
    rows = listing.locator(".bars tr:not(.sum)")
    expect(rows.first).to_contain_text(next(iter(explanation.contributions)), ignore_case=True)
    values = [float(t.replace("−", "-")) for t in rows.locator("td:last-child").all_inner_texts()]
    assert sum(values) == pytest.approx(explanation.score, abs=0.05)
    widths = [bar.bounding_box()["width"] for bar in rows.locator("rect").all()[:2]]
    assert widths[1] / widths[0] == pytest.approx(abs(values[1] / values[0]), abs=0.05)

    graph = listing.get_by_role("group", name="What ties this paper to you")
    expect(graph.get_by_role("link", name="You", exact=True)).to_be_visible()
    cited = next(evidence for evidence in explanation.evidence if evidence.papers).papers[0]
    graph.get_by_role("link", name=cited.title).first.click()
    expect(listing.get_by_role("heading", level=1)).to_have_text(cited.title)


def test_interests_keep_their_own_marks_even_across_tabs(generated, listing):
    other = listing.context.new_page()
    other.goto("/interests")
    other.get_by_label("New interest").fill("thesis")
    button(other, "Create").click()
    expect(other.locator(".hero")).to_contain_text("thesis")
    button(listing, "Known").first.click()
    expect(listing.locator("#basis")).to_contain_text("1 mark")
    assert (len(marks_of(generated, "me")), marks_of(generated, "me/thesis")) == (1, {})
    other.get_by_label("Switch interest").click()
    other.get_by_role("link", name="me", exact=True).click()
    expect(other.locator("#basis")).to_contain_text("1 mark")


def test_two_people_see_nothing_of_each_other(generated, serve, visit):
    address = serve(generated)
    pages = {}
    for name, liked in (("ada", "syn10"), ("bob", "syn20")):
        page = pages[name] = visit(address)
        expect(page.get_by_role("heading")).to_have_text("Sign in")
        page.goto(f"/sign-in/{generated.access.issue(name)[1]}")
        button(page, "Sign in").click()
        page.wait_for_url("/start*")
        page.goto(f"/paper?id={liked}")
        button(page, "Relevant").first.click()
        expect(page.get_by_role("status")).to_contain_text("Marked relevant")
    ada, bob = pages.values()
    bob.goto("/marks")
    expect(bob.locator(".paper")).to_have_attribute("data-paper", "syn20")
    bob.goto("/paper?id=syn10")
    expect(bob.locator(".lead [aria-pressed=true]")).to_have_count(0)
    assert bob.goto("/marks?reader=ada").status == 404

    generated.access.revoke("ada")
    button(ada, "Known").first.click()
    expect(ada.get_by_role("status")).to_contain_text("sign-in link")
    assert marks_of(generated, "ada") == {"syn10": "relevant"}
    bob.get_by_label("Switch interest").click()
    button(bob, "Sign out bob").click()
    expect(bob.get_by_role("heading")).to_have_text("Sign in")


def test_two_servers_on_one_host_keep_their_own_sign_ins(generated, serve, chromium, tmp_path):
    for name in ("me", "me/thesis"):
        generated.readers.add(name, person="me", authors=AUTHOR)
    with Library(tmp_path / "other") as other, chromium.new_context() as profile:
        other.readers.add("zoe")
        here, there, page = serve(generated), serve(other), profile.new_page()
        page.goto(here + owners_link(generated))
        page.goto(f"{here}/?reader=me/thesis")
        assert page.goto(there).status == 401
        page.goto(there + owners_link(other))
        expect(page.get_by_label("Switch interest")).to_have_text("zoe")
        page.get_by_label("Switch interest").click()
        button(page, "Sign out").click()
        expect(page.get_by_role("heading")).to_have_text("Sign in")
        page.goto(here)
        expect(page.get_by_label("Switch interest")).to_have_text("thesis")


def test_a_persons_link_replaces_the_owners_sign_in(generated, listing):
    listing.goto(f"/sign-in/{generated.access.issue('ada')[1]}")
    button(listing, "Sign in").click()
    listing.wait_for_url("/start*")
    assert listing.goto("/?reader=me").status == 404
    generated.access.revoke("ada")
    assert listing.goto("/?reader=me").status == 401


def test_a_mute_is_shown_and_ended_after_a_merge(generated, listing):
    listing.goto("/author?id=invented-2")
    button(listing, "Mute").click()
    button(listing, "Unmute").wait_for()
    assert generated.curate.merge("invented-1", "invented-2") == "invented-1"
    listing.reload()
    button(listing, "Unmute").click()
    button(listing, "Mute").wait_for()
    assert generated.readers.get("me").muted == ()


def test_a_mail_link_acts_on_its_button(generated, serve, visit):
    generated.readers.add("ada")
    address = serve(generated)
    page = visit(address, mail_links(generated.access, address, "ada").mark("syn3", "known"))
    assert marks_of(generated, "ada") == {}
    button(page, "Mark known").click()
    expect(page.get_by_role("heading")).to_have_text("Marked known")
    assert marks_of(generated, "ada") == {"syn3": "known"}


def test_markup_stays_text_and_pages_fit_a_phone(library, tmp_path, serve, visit):
    fields = {"abstract": MARKUP, "venue": MARKUP, "keywords": [MARKUP, "w" * 200]}
    odd = 'p"><b>&/?#'
    papers = [
        paper("own", f"Tides {MARKUP}", ["Ada Lee", MARKUP], **fields),
        paper(
            odd, f"{MARKUP} tides {'w' * 200}", [MARKUP], ["own"], url="javascript:x()", **fields
        ),
    ]
    library.load(write_jsonl(tmp_path / "odd.jsonl", papers), train=False)
    library.readers.add("<i>me", authors="ada-lee")
    page = visit(
        serve(library),
        owners_link(library),
        viewport={"width": 340, "height": 700},
        color_scheme="dark",
    )

    def check():
        page.wait_for_load_state()  # of the style sheets
        assert page.locator("main :is(img[src=x], script, b, i), [href^=javascript]").count() == 0
        assert page.title().endswith("· graphrec")
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, page.url

    title = library.get_paper(odd).title
    assert "<script>" in title
    expect(page.locator(".paper h3")).to_have_text(title)
    check()
    for link in ("[data-key=w]", ".graph.narrow .is-target", ".lead .byline a"):
        page.locator(link).first.click()
        check()
    button(page, "Relevant").first.click()
    expect(page.get_by_role("status")).to_contain_text("<img")
    for path in ("/marks", "/interests", "/digests", "/status", "/search?q=tides", "/start"):
        assert page.goto(path).ok
        check()
