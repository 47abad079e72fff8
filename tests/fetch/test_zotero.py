"""A reader's marks follow their Zotero collection."""

import json
import math
import time

import pytest

from graphrec.fetching import specs
from graphrec.loaders.services.zotero import Zotero
from graphrec.model.records import Source
from tests.fetch.conftest import run, settings, work
from tests.servers import unavailable
from tests.servers.base import as_json
from tests.servers.zotero import USER

WEB, LOCAL = {"user": USER}, {"local": True}


@pytest.fixture
def thesis(zotero):
    """A collection of papers 0 to 3."""
    key = zotero.collection("Thesis")
    zotero.publish(map(work, range(4)), key)
    return key


def sync(library, where=WEB, collection="Thesis", reader="ada", **options):
    return run(library, specs.Zotero(collection=collection, reader=reader, **where), **options)


def liked(library, reader="ada"):
    return "".join(sorted(m.paper[-1] for m in library.marks(reader) if m.mark == "relevant"))


def next_second():
    """Marks are timed to the second."""
    time.sleep(1.01 - time.time() % 1)


def test_items_that_the_desktop_has_not_synced_come(library, zotero):
    zotero.add(synced=False, itemType="journalArticle", title="Never sent to zotero.org")
    assert sync(library, LOCAL, None).new == len(library.marks("ada")) == 1


def test_an_empty_library_makes_no_reader(library, zotero):
    assert not sync(library, collection=None).partial and not library.readers.all()


@pytest.mark.parametrize("where", [WEB, LOCAL])
def test_marks_go_with_their_items_and_come_back(library, zotero, thesis, where):
    sync(library, where)
    unfiled, trashed, deleted, _ = zotero.items
    zotero.change(unfiled, collections=[])
    zotero.change(trashed, deleted=1)
    zotero.delete(deleted)
    assert sync(library, where).unmarked == 3 and liked(library) == "3"
    zotero.change(unfiled, collections=[thesis])
    zotero.change(trashed, deleted=0)
    assert sync(library, where).unmarked == 0 and liked(library) == "013"
    zotero.change(trashed, deleted=1)
    assert sync(library, where).unmarked == 1 and liked(library) == "03"


def test_the_readers_own_marks_stay(library, zotero, thesis):
    library.add([Source("mine", "ris", [work(0)])], reader="ada", train=False)
    sync(library)
    next_second()
    library.mark("ada", "10.5555/1", "irrelevant")
    library.mark("ada", "10.5555/2", "known")
    library.mark("ada", "10.5555/2", "relevant")
    zotero.items.clear()
    assert sync(library).unmarked == 1
    marks = {mark.paper[-1]: mark.mark for mark in library.marks("ada")}
    assert marks == {"0": "relevant", "1": "irrelevant", "2": "relevant"}


@pytest.mark.parametrize("where", [WEB, LOCAL])
def test_a_mark_that_the_reader_cleared_stays_away(library, zotero, thesis, where):
    sync(library, where)
    library.mark("ada", "10.5555/0", "none")
    zotero.change(zotero.items[0], abstractNote="Edited.")
    sync(library, where)
    assert liked(library) == "123"
    sync(library, where, restart=True)
    assert liked(library) == "0123"


def test_a_paper_stays_while_any_of_the_readers_collections_holds_it(library, zotero, thesis):
    zotero.publish([work(0), work(4)], zotero.collection("Hobby"))
    sync(library)
    sync(library, collection="Hobby")
    zotero.delete(zotero.items[0])
    sync(library)
    assert liked(library) == "01234"
    zotero.delete(zotero.items[-2])
    sync(library, collection="Hobby")
    assert liked(library) == "1234"


def test_a_subcollection_takes_its_marks_along(library, zotero, thesis):
    zotero.publish([work(4)], zotero.collection("Notes", thesis))
    sync(library)
    for parent, expected in [(False, "0123"), (thesis, "01234")]:
        zotero.change(zotero.collections[1], parentCollection=parent)
        sync(library)
        assert liked(library) == expected


@pytest.mark.parametrize("collection", ["Thesis", None])
def test_the_desktop_and_the_web_are_one_library(library, zotero, thesis, monkeypatch, collection):
    zotero.key = "k3y"
    monkeypatch.setenv("ZOTERO_API_KEY", "k3y")
    sync(library, {}, collection)
    zotero.delete(zotero.items[0])
    sync(library, LOCAL, collection)
    assert liked(library) == "123"


def test_a_renamed_reader_still_follows_and_a_removed_one_starts_anew(library, zotero, thesis, cli):
    sync(library)
    library.readers.edit("ada", name="bo")
    zotero.delete(zotero.items[0])
    said = cli("fetch", "zotero", "Thesis", "--local", "--reader", "bo", "--no-train").stderr
    assert liked(library, "bo") == "123" and "Cleared 1 mark" in said
    library.readers.remove("bo")
    library.readers.add("bo")
    sync(library, reader="bo")
    assert liked(library, "bo") == "123"


@pytest.mark.parametrize("fault", [unavailable(), as_json({}, Total_Results=4)])
def test_a_failed_or_short_list_clears_nothing(library, zotero, thesis, fault):
    sync(library)
    zotero.fail(fault, times=math.inf, when=lambda request: "items" in request.path)
    assert sync(library).failed and liked(library) == "0123"


def synced_by_the_first_release(library, zotero, where, *collections):
    """It marked a run's papers at once, and noted only the Web API's version."""
    for key in collections:
        with Zotero(settings(), **where) as client:
            records = [item for items, _ in client.items(key, 0) for item in items]
        library.add([Source("zotero", "zotero", records)], reader="ada", train=False)
        next_second()
    versions = {f"users/{USER}/{key} for ada": zotero.version for key in collections}
    state = {"format": 1, "versions": versions if where == WEB else {}}
    (library.settings.home / "fetch.json").write_text(json.dumps(state))


@pytest.mark.parametrize("where", [WEB, LOCAL])
def test_a_home_synced_by_the_first_release_comes_right(library, zotero, thesis, where):
    synced_by_the_first_release(library, zotero, where, thesis)
    zotero.publish([work(4)], zotero.collection("Hobby"))
    sync(library, where, "Hobby", "bo")
    library.mark("ada", "10.5555/4")
    zotero.delete(zotero.items[0])
    sync(library, where)
    assert liked(library) == "1234"
    zotero.delete(zotero.items[0])
    sync(library, where)
    assert liked(library) == "234"


def test_such_a_home_keeps_what_other_collections_gave_and_what_was_cleared(
    library, zotero, thesis
):
    hobby = zotero.collection("Hobby")
    for item in zotero.items[:2]:
        zotero.change(item, collections=[thesis, hobby])
    synced_by_the_first_release(library, zotero, WEB, thesis, hobby)
    library.mark("ada", "10.5555/0", "none")
    sync(library, collection="Hobby")
    assert liked(library) == "123"
    sync(library)
    zotero.delete(zotero.items[3])
    sync(library)
    assert liked(library) == "12"
