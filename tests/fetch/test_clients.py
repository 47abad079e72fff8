"""Each service's client, against its loopback server and against recorded replies."""

import math
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphrec.errors import ServiceError, UsageError
from graphrec.loaders.services import arxiv as arxiv_client
from graphrec.loaders.services.arxiv import Arxiv
from graphrec.loaders.services.http import LimitError, Pace
from graphrec.loaders.services.openalex import OpenAlex, WorksQuery, batches
from graphrec.loaders.services.zotero import Zotero
from graphrec.model.records import Record
from tests.fetch.conftest import settings, work
from tests.servers import arxiv as arxiv_faults
from tests.servers.base import Response, as_json
from tests.servers.openalex import budget_spent, timed_out


def walk(page):
    pages = [page(None)]
    while pages[-1].position:
        pages.append(page(pages[-1].position))
    return [item for page in pages for item in page.items]


def preprints(query="(cat:hep-th)", size=500, pause=0):
    with Arxiv(settings(), Pace(pause)) as client:
        return walk(lambda at: client.page(query, date(2020, 1, 1), date(2020, 1, 31), at, size))


def january(count):
    return [work(n, date=f"2020-01-{n % 31 + 1:02}") for n in range(count)]


def test_openalex_pages_without_paying_for_the_empty_last_one(openalex):
    openalex.publish(map(work, range(250)))
    with OpenAlex(settings(), 10) as client:
        assert (
            len({record.id for record in walk(lambda at: client.page(WorksQuery({}), at))}) == 250
        )
        assert client.credits == 3 == 1000 - openalex.credits


def test_the_budget_follows_what_the_service_charges(openalex):
    openalex.fail(as_json({"meta": {"count": 0}, "results": []}, X_RateLimit_Credits_Used=4))
    with OpenAlex(settings(), 12) as client:
        client.page(WorksQuery({}))
        with pytest.raises(LimitError, match="12 OpenAlex credits"):
            client.page(WorksQuery({}, "a search costs ten"))
        assert (client.credits, len(openalex.requests)) == (4, 1)


def test_long_dois_are_batched_by_bytes_and_odd_ones_asked_singly(openalex):
    long = [work(f"({n:03})<{'x' * 60}>;2-c") for n in range(100)]
    odd = [work(name) for name in ("a,b", "a|b", "a#b?c", "a/../b")]
    openalex.publish(long + odd)
    with OpenAlex(settings(), 10) as client:
        assert sum(map(len, client.by_ids(r.id for r in long + odd[:2]))) == 100
        assert [client.one(r.id).title for r in odd] == [r.title for r in odd]
        assert client.one("10.5555/unknown") is None


@given(st.lists(st.text(min_size=1, max_size=200), max_size=300))
def test_batches_keep_every_value_in_order(values):
    found = list(batches(values))
    assert [value for batch in found for value in batch] == values
    assert all(0 < len(batch) <= 100 for batch in found)


def test_a_reply_that_timed_out_is_repeated_within_the_budget(openalex):
    openalex.publish([work(1)])
    openalex.fail(timed_out(), times=2)
    with OpenAlex(settings(), 5) as client:
        assert (len(client.page(WorksQuery({})).items), client.credits) == (1, 3)
        openalex.fail(timed_out(), times=math.inf)
        with pytest.raises(ServiceError, match="ran out of time"):
            client.page(WorksQuery({}))
        assert client.credits == len(openalex.requests) == 5


def test_answers_that_came_before_a_failure_are_given(openalex):
    openalex.publish(map(work, range(600)))
    openalex.fail(budget_spent(), times=math.inf, after=2)
    received = []
    with OpenAlex(settings(), 10) as client, pytest.raises(ServiceError, match="daily budget"):
        for items in client.by_ids(f"10.5555/{n}" for n in range(600)):
            received += items
    assert (len(received), client.credits) == (200, 2)


def test_arxiv_throttles_with_406(arxiv, waits):
    arxiv.publish(january(3))
    arxiv.fail(arxiv_faults.throttled(), times=2)
    assert len(preprints(pause=3)) == 3 and waits == [3, 6]


def test_arxiv_is_paced_and_its_empty_pages_are_repeated(arxiv, waits):
    arxiv.publish(january(25))
    arxiv.fail(arxiv_faults.empty_page(25), after=1)
    arxiv.fail(arxiv_faults.empty_page(0), after=2)
    assert len({record.id for record in preprints(size=10, pause=3)}) == 25
    assert len(waits) == len(arxiv.requests) - 1 == 4 and min(waits) >= 3


def test_arxiv_windows_narrow_to_stay_below_the_offsets_that_fail(arxiv, monkeypatch):
    monkeypatch.setattr(arxiv_client, "MAX_WINDOW", 20)
    arxiv.max_offset = 30
    arxiv.publish(january(100))
    assert sorted(r.title for r in preprints(size=10)) == sorted(r.title for r in january(100))


def test_arxiv_says_what_is_wrong_with_a_query(arxiv):
    with pytest.raises(ServiceError, match="400 Bad Request: malformed search_query"):
        preprints("((ti:x)")


def test_zotero_pages_and_backs_off(zotero, waits):
    zotero.publish(map(work, range(150)))
    zotero.backoff = 20
    with Zotero(settings(), user=4711) as client:
        assert [(len(items), left) for items, left in client.items("", 0)] == [(100, 50), (50, 0)]
    assert waits == [20]


def test_zotero_says_how_to_get_access(zotero):
    zotero.key, zotero.local_enabled = "right", False
    for key, options, message in [
        (None, {"user": 4711}, "Forbidden.*put a key"),
        ("wrong", {}, "Invalid key.*is wrong"),
        ("right", {"local": True}, "not enabled.*Settings under Advanced"),
    ]:
        with (
            Zotero(settings(zotero_key=key), **options) as client,
            pytest.raises(ServiceError, match=message),
        ):
            client.collections()
    assert "Zotero-API-Key" not in zotero.requests[-1].headers
    with pytest.raises(UsageError, match="which Zotero library"):
        Zotero(settings())


def replay(server, path, status=200):
    server.fail(Response(status, path.read_bytes()))


def count(items):
    return sum(isinstance(item, Record) for item in items)


def test_recorded_openalex_replies(openalex, shared):
    works, authors = (shared / "exports" / f"openalex-{name}" for name in ("works", "authors"))
    for name in ("page-2026-05", "last-cursor-page", "page-2026-07"):
        replay(openalex, works / f"{name}.json")
    replay(openalex, authors / "author-search-trimmed.json")
    replay(openalex, authors / "autocomplete-institutions-2026-03.json")
    replay(openalex, works / "error-401.json", 401)
    with OpenAlex(settings(openalex_key="s3cret"), 10) as client:
        assert len(walk(lambda at: client.page(WorksQuery({}), at))) == 50
        assert openalex.requests[1].query["cursor"].startswith("IlsyLjUy")
        assert count(client.page(WorksQuery({})).items) == 5
        assert client.authors("orcid:0000-0002-9429-5000")[0].short_id == "A5016721535"
        assert "Harvard University (Cambridge, USA" in client.named("authors", "h")[0].describe()
        with pytest.raises(ServiceError, match=r"does not accept the key.*API key not found"):
            client.page(WorksQuery({}))


def test_recorded_arxiv_replies(arxiv, shared):
    folder = shared / "exports" / "arxiv-api"
    day = date(2020, 1, 1)
    with Arxiv(settings(), Pace()) as client:
        for name, expected in [("search-2026", 100), ("search-old-server", 20), ("empty", 0)]:
            replay(arxiv, folder / f"{name}.xml")
            page = client.page("(all:x)", day, day, "202001010000 202001010000 0", 100)
            assert count(page.items) == expected
        replay(arxiv, folder / "error-400.xml", 400)
        with pytest.raises(ServiceError, match="incorrect id format for abc"):
            client.page("(all:x)", day, day, None, 100)


def test_recorded_zotero_reply(zotero, shared):
    replay(zotero, shared / "exports" / "zotero-api" / "items.json")
    with Zotero(settings(), user=475425) as client:
        [(items, _)] = client.items("", 0)
    assert len(items) == 20 and items[0].id == "zotero:NM66T6EF"
