"""A reader's own, followed and muted authors, through merges, splits and removals."""

import json
import shutil

import lxml.html
import pytest

from graphrec import Library
from graphrec.errors import StoreError
from tests.support import paper, write_jsonl
from tests.web.test_pages import PAPERS, texts

UNDO = {"authors": "This is not me", "followed": "Stop following", "muted": "Unmute"}
each_relation = pytest.mark.parametrize("relation", UNDO)


@pytest.fixture
def library(home_with, home):
    with Library(shutil.copytree(home_with(PAPERS), home)) as opened:
        yield opened


@pytest.fixture
def web(library, serve, connect):
    return connect(serve(library))


def relate(web, author, relation, on):
    form = {"author": author, "relation": relation, "on": int(on)}
    reply = web.post("/relation", data=form).raise_for_status()
    if reply.url.path == "/you":  # keep the earlier records too
        ids = lxml.html.fromstring(reply.text).xpath("//input[@name='author']/@value")
        reply = web.post("/you", data={"author": ids[::-1]}).raise_for_status()
    return reply


def buttons(web, author):
    return texts(web.get("/author", params={"id": author}), "//main/header//button")


@each_relation
def test_a_relation_follows_a_merge_and_can_be_ended(library, web, cli, relation):
    relate(web, "ed-po", relation, True)
    assert library.curate.merge("cy-om", "ed-po") == "cy-om"
    assert UNDO[relation] in buttons(web, "cy-om")
    assert web.get("/api/readers").json()[0][relation] == ["cy-om"]
    assert json.loads(cli("reader", "show", "me", "--format", "json").stdout)[relation] == ["cy-om"]
    relate(web, "cy-om", relation, False)
    library.curate.split("cy-om")
    assert getattr(library.readers.get("me"), relation) == ()


@each_relation
def test_undoing_a_merge_gives_a_relation_back_to_its_author(library, web, relation):
    relate(web, "ed-po", relation, True)
    library.curate.merge("cy-om", "ed-po")
    relate(web, "bo-ek", relation, True)
    library.curate.split("cy-om")
    assert getattr(library.readers.get("me"), relation) == ("ed-po", "bo-ek")
    assert UNDO[relation] not in buttons(web, "cy-om")
    relate(web, "ed-po", relation, False)
    assert getattr(library.readers.get("me"), relation) == ("bo-ek",)


def test_a_namesake_who_is_split_off_is_not_muted(library, web):
    relate(web, "di-wu", "muted", True)
    (namesake,) = set(library.curate.split("di-wu", "far")) - {"di-wu"}
    assert ["Unmute" in buttons(web, id_) for id_ in ("di-wu", namesake)] == [True, False]
    relate(web, "di-wu", "muted", False)
    assert library.readers.get("me").muted == ()


def test_merged_authors_are_listed_once_and_ones_own_can_be_unmuted(library, web):
    library.readers.add("me", authors="cy-om", followed=["cy-om", "ed-po"])
    library.readers.add("other", authors="cy-om", followed="cy-om", muted="ed-po")
    library.curate.merge("cy-om", "ed-po")
    assert library.readers.get("me").followed == ("cy-om",)
    assert len(texts(web.get("/interests?reader=me"), "//ul[@class='people plain']//a")) == 2

    other = library.readers.get("other")
    assert (other.followed, other.muted) == ((), ("cy-om",))  # muting wins
    assert len(texts(web.get("/interests?reader=other"), "//ul[@class='people plain']//a")) == 2
    library.readers.remove("me")
    assert buttons(web, "cy-om") == ["Unmute", "This is not me"]


@each_relation
def test_a_removed_author_is_kept_until_taken_off(library, web, tmp_path, relation):
    relate(web, "ed-po", relation, True)
    library.curate.remove("far")
    namesake = paper("other", "Glass", []) | {"authors": [{"id": "another", "name": "Ed Po"}]}
    library.load(write_jsonl(tmp_path / "more.jsonl", [namesake]), train=False)
    assert UNDO[relation] not in buttons(web, "another")

    listing = relate(web, "bo-ek", relation, True)
    assert "id=ed-po" not in listing.text
    assert getattr(library.readers.get("me"), relation) == ("ed-po", "bo-ek")
    assert "ed-po (in no loaded paper)" in texts(web.get("/interests"), "//li/span")
    both = {relation: ["ed-po", "bo-ek"]}
    assert web.patch("/api/reader", json=both).json()[relation] == both[relation]
    relate(web, "ed-po", relation, False)
    assert getattr(library.readers.get("me"), relation) == ("bo-ek",)


def test_readers_can_be_managed_while_the_graph_is_away(library, web, monkeypatch):
    def fail():
        raise StoreError("no graph")

    relate(web, "ed-po", "muted", True)
    monkeypatch.setattr(library._home, "index", fail)
    assert library.readers.edit("me", since="2020").muted == ("ed-po",)
    assert library.readers.edit("me", muted=()) == library.readers.all()[0]


def test_a_record_that_was_chosen_for_someone_leads_to_their_others(library, web, tmp_path):
    longer = paper("later", "Tides", []) | {"authors": [{"id": "ada-2", "name": "Ada M. Lee"}]}
    library.load(write_jsonl(tmp_path / "more.jsonl", [longer]), train=False)
    library.readers.add("me", authors=["cy-om", "ada-lee"])
    for path in ("/", "/interests"):
        page = lxml.html.fromstring(web.get(path, params={"reader": "me"}).text)
        (offer,) = page.xpath("//p[contains(., 'Are you also Ada M. Lee')]/a/@href")
    boxes = lxml.html.fromstring(web.get(offer).text).xpath("//input[@name='author']")
    ticked = {box.get("value"): box.checked for box in boxes}
    assert ticked == {"cy-om": True, "ada-lee": True, "ada-2": False}
    assert "Are you also" not in web.post("/you", data={"author": list(ticked)}).text


def test_deleting_the_last_interest_says_that_it_forgets_the_author(library, web):
    library.readers.add("me", authors="cy-om")
    assert "forgets which author" in web.get("/interests").text
    library.readers.add("me/second", person="me")
    assert "forgets which author" not in web.get("/interests").text
