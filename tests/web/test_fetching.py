"""From an empty home to a list, through the imitation of OpenAlex."""

from threading import Event

import pytest
from playwright.sync_api import expect

from benchmarks import first_list
from graphrec.loaders.services.openalex import OpenAlex
from graphrec.model.records import Person
from tests.fetch.conftest import _no_real_service, openalex, papers, waits, work  # noqa: F401
from tests.servers import unavailable
from tests.web.conftest import button, listed, marks_of, owners_link

# ruff: noqa: F811  (fixtures)


@pytest.fixture
def tab(library, openalex, papers, serve, visit):
    openalex.publish(papers)
    return visit(serve(library), owners_link(library))


def test_from_an_upload_to_a_list(library, openalex, papers, tab, tmp_path, monkeypatch):
    mine = first_list.write_bib(tmp_path / "mine.bib", papers[-6:])
    tab.get_by_label("Upload your library").set_input_files(mine)
    expect(tab.get_by_role("status")).to_contain_text("follows 6 papers")
    assert not openalex.requests

    go_on, together = Event(), OpenAlex.together

    def slowly(client, *arguments):
        if openalex.requests:
            go_on.wait(60)
        return together(client, *arguments)

    monkeypatch.setattr(OpenAlex, "together", slowly)
    button(tab, "Fetch related papers").click()
    expect(tab.locator("#stage")).to_contain_text("Fetching your papers: ")
    go_on.set()
    expect(tab.get_by_role("status")).to_contain_text("new papers", timeout=90_000)
    expect(tab.get_by_role("status")).to_contain_text(f"Fetched {library.stats().papers - 6} new")
    assert listed(tab) == [entry.paper.id for entry in library.recommend(reader="me", top=20)] != []


def test_ids_alone_wait_and_a_failed_fetch_says_why(library, openalex, papers, tab):
    ids = "\n".join(paper.ids[0] for paper in papers[-3:])
    tab.get_by_label("Upload your library").set_input_files(
        {"name": "dois.txt", "mimeType": "text/plain", "buffer": ids.encode()}
    )
    expect(tab.get_by_role("status")).to_contain_text("3 with only an id")
    assert len(marks_of(library, "me")) == 3
    openalex.fail(unavailable(), times=1000)
    button(tab, "Fetch related papers").click()
    expect(tab.get_by_role("alert")).to_contain_text("OpenAlex")
    expect(button(tab, "Try again")).to_be_visible()


def test_a_name_that_two_people_have_is_asked_about(library, openalex, serve, visit):
    openalex.publish([work(n, authors=(Person("Kim Lee", f"kim{n}"),)) for n in range(2)])
    tab = visit(serve(library), owners_link(library))
    tab.get_by_label("Find yourself").fill("Kim Lee")
    tab.keyboard.press("Enter")
    button(tab, "Look me up on OpenAlex").click()
    expect(button(tab, "This is me")).to_have_count(2)
    button(tab, "This is me").first.click()
    expect(tab.get_by_role("status")).to_contain_text("Fetched", timeout=90_000)
    assert len(library.readers.get("me").authors) == 1


def test_only_the_owner_fetches(openalex, people, web):
    people[0].post("/api/marks", json={"papers": ["syn1"]})
    assert "/fetch" not in people[0].get("/").text
    assert {people[0].post(path).status_code for path in ("/fetch", "/api/fetch")} == {403}
    assert web.get("/api/fetch").status_code == 404 and not openalex.requests
