"""What pages and the API say, on both stores, and the server as a process."""

import html
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import lxml.html

import graphrec
from graphrec.lists import output
from graphrec.scoring.options import METHODS
from graphrec.web.server import listen
from tests.support import paper, write_jsonl
from tests.web.conftest import serving

PAPERS = [
    paper("own", "Tidal mixing in fjords", ["Ada Lee", "Bo Ek"], ["old", "unloaded"], year=2020),
    paper("old", "Early tidal theory", ["Cy Om"], year=1990),
    paper("near", "Tidal mixing at sills", ["Bo Ek", "Di Wu"], ["own"], year=2022),
    paper("far", "Mixing of tidal plumes", ["Di Wu", "Ed Po"], ["old"], year=2023),
]


def texts(reply, xpath):
    assert reply.status_code == 200
    return [
        " ".join(e.text_content().split()) for e in lxml.html.fromstring(reply.text).xpath(xpath)
    ]


def test_the_graph_pages(store, library, tmp_path, serve, connect):
    library.load(write_jsonl(tmp_path / "papers.jsonl", PAPERS), train=False)
    web = connect(serve(library))
    listing = web.post("/relation", data={"author": "ada-lee", "relation": "authors", "on": 1})
    assert set(texts(listing, "//article/h3")) == {PAPERS[2]["title"], PAPERS[3]["title"]}

    page = web.get("/paper?id=own")
    assert texts(page, "//aside/section[1]//li/a") == ["Tidal mixing at sills"]
    assert texts(page, "//aside/section[2]//li") == [
        "Early tidal theory Cy Om 1990",
        "A work that 1 paper here cites Not loaded · unloaded",
    ]
    assert "Mixing of tidal plumes" in texts(page, "//section[h2='Similar papers']//h3")
    assert "not loaded" in web.get("/paper?id=unloaded").text

    page = web.get("/author?id=ed-po")
    assert texts(page, "//ol/li/strong") == ["You", "Bo Ek", "Di Wu", "Ed Po"]
    assert texts(page, "//details[@class='ring']//a") == ["Di Wu", "Bo Ek", "Ada Lee"]
    assert "No chain" in web.get("/author?id=cy-om").text
    assert texts(web.get("/search?q=plumes"), "//article/h3") == ["Mixing of tidal plumes"]

    why = web.get("/why?paper=far")
    assert texts(why, "//svg[@class='graph wide']/a[contains(@class, 'author')]/title") == [
        "Bo Ek",
        "Di Wu",
    ]
    muted = web.post("/relation", data={"author": "ed-po", "relation": "muted", "on": 1})
    assert texts(muted, "//article/h3") == ["Tidal mixing at sills"]
    for path in ("/paper?id=nothing", "/author?id=nobody", "/why?paper=unloaded", "/nowhere"):
        assert web.get(path).status_code == 404


def test_an_empty_home_explains_itself(library, serve, connect):
    web = connect(serve(library))
    for path in ("/", "/marks", "/digests", "/start?name=Ada", "/start?topic=tides"):
        assert "No papers are loaded yet" in web.get(path).text
    for path in ("/status", "/interests", "/search", "/search?q=tides"):
        assert web.get(path).status_code == 200


def test_the_api_gives_the_librarys_answers(generated, web):
    web.post("/api/readers", json={"authors": ["invented-0"]}).raise_for_status()
    web.post("/api/marks", json={"papers": ["syn1", "syn2"], "mark": "serendipitous"})
    for method in METHODS:
        found = generated.recommend(reader="me", method=method, since="2010", top=3)
        query = {"method": method, "since": "2010", "top": 3}
        entries = web.get("/api/list", params=query).json()["entries"]
        assert [e["paper"]["id"] for e in entries] == [e.paper.id for e in found.entries]
        assert web.get("/why", params={"method": method, "paper": "syn9"}).status_code == 200
    download = web.get("/api/list/download", params=query | {"format": "ris"})
    assert download.text == output.render([found], "ris")
    assert web.post("/api/marks/undo").json() == ["syn1", "syn2"]
    assert web.get("/api/marks").json() == []
    assert web.delete("/api/reader").status_code == 422
    assert web.delete("/api/reader?reader=me").status_code == 204
    assert generated.readers.all() == []


def test_marks_digests_and_status(generated, web, digest):
    generated.readers.add("ada")
    generated.mark("ada", [f"syn{n}" for n in range(60)])
    generated.mark("ada", "syn99", "known")
    page = web.get("/marks")
    assert texts(page, "//nav[@class='tabs']/a") == ["All 61", "Relevant 60", "Known 1"]
    assert generated.taste("ada").authors[0][0] in texts(page, "//aside//a")
    (older,) = lxml.html.fromstring(web.get("/marks?kind=relevant").text).xpath("//a[@data-more]")
    assert len(texts(web.get(older.get("href")), "//article")) == 10

    assert "No digests yet" in web.get("/digests").text
    digest()
    page, (sent,) = web.get("/digests"), generated.jobs.digests("ada")
    assert texts(page, "//article/h3") == [entry.paper.title for entry in sent.entries]
    assert (
        sent.entries[0].paper.title in web.get(re.search(r'value="(http.*?)"', page.text)[1]).text
    )
    assert "Start the mails again" in web.post("/subscription", data={"on": 0}).text
    assert not generated.jobs.is_subscribed("ada")
    assert generated.jobs.history()[0].summary() in texts(web.get("/status"), "//td")


def test_the_owner_chooses_among_several_peoples_readers(generated, web):
    for name in ("ada", "bob"):
        generated.readers.add(name, authors="invented-0")
    assert texts(web.get("/"), "//ul[@class='chips']//a") == ["ada", "bob"]
    web.get("/?reader=bob")
    assert texts(web.get("/marks"), "//summary/span") == ["bob"]
    web.post("/interests/delete?reader=bob").raise_for_status()
    assert [reader.name for reader in generated.readers.all()] == ["ada"]


def test_simultaneous_first_marks_make_one_reader(generated, web):
    def mark(number):
        return web.post("/api/marks", json={"papers": [f"syn{number}"]}).status_code

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(mark, range(8))) == {200}
    assert [len(generated.marks(reader.name)) for reader in generated.readers.all()] == [8]


def test_the_process_serves_through_a_load_and_picks_it_up(generated, tmp_path, connect):
    generated.readers.add("ada", authors="invented-0")
    with serving() as (address, token):
        web, statuses = connect(address, token), []

        def ask(*_):
            statuses.append(web.get("/api/list?top=1").status_code)

        assert web.get("/paper?id=far").status_code == 404
        with graphrec.Library(progress=ask) as loader:  # asks at each stage of the load
            loader.load(write_jsonl(tmp_path / "more.jsonl", PAPERS), train=False)
        assert len(statuses) > 2
        assert set(statuses) == {200}
        assert "Mixing of tidal plumes" in web.get("/paper?id=far").text


def test_a_taken_port_is_a_clear_error(cli):
    with listen("127.0.0.1", 0) as taken:
        assert "in use" in cli("serve", "--port", taken.getsockname()[1], status=1).stderr


def test_a_list_that_stops_at_the_floor_links_to_the_rest(library, serve, connect, tmp_path):
    papers = [
        paper("mine", "Coral reefs under heat", ["Ada Reef", "Bo Li"]),
        paper("near", "Heat and coral reefs", ["Bo Li"], ["mine"], date=str(date.today())),
        paper("far", "Parsing sign languages", ["Ed Sato"]),
    ]
    library.load(write_jsonl(tmp_path / "papers.jsonl", papers), train=False)
    library.readers.add("ada", authors="Ada Reef")
    web = connect(serve(library))
    for query, shown in (("", True), ("&without_coauthors=true", False)):
        short = web.get(f"/?reader=ada{query}").text
        assert ('data-paper="near"' in short) == shown and 'data-paper="far"' not in short
        assert "paper is close to" in short and "<code>" not in short
        rest = web.get(html.unescape(re.search(r'id="rest" href="(.*?)"', short)[1])).text
        assert ('data-paper="near"' in rest) == shown and 'data-paper="far"' in rest
        assert "Weak match" in rest and 'id="rest"' not in rest
    assert "Weak match" in web.get("/why?paper=far").text

    def listed(**query):
        found = web.get("/api/list", params=query).json()
        return [entry["paper"]["id"] for entry in found["entries"]], found["withheld"]

    assert listed() == (["near"], 1)
    assert listed(all=True) == (["near", "far"], 0)
    assert listed(all=True, since="7d") == (["near"], 0)
    assert web.get("/api/why?paper=far").json()["strength"] == "weak"


def test_following_undoes_muting(generated, web):
    generated.readers.add("ada", muted="invented-5")
    web.post("/relation?reader=ada", data={"author": "invented-5", "relation": "followed", "on": 1})
    reader = generated.readers.get("ada")
    assert (reader.followed, reader.muted) == (("invented-5",), ())
    both = {"followed": ["invented-6"], "muted": ["invented-6"]}
    assert web.patch("/api/reader?reader=ada", json=both).status_code == 400
