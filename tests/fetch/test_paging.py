"""Long OpenAlex results, with and without a key."""

import json

import pytest

from graphrec.fetching import specs
from graphrec.loaders.services import openalex_paging
from tests.fetch.conftest import run, work
from tests.servers.openalex import short_id

TOPIC = short_id("T", "bees")


def bees(count, days=28):
    return [work(n, keywords=("bees",), date=f"2020-05-{n % days + 1:02}") for n in range(count)]


@pytest.fixture
def shallow(openalex, monkeypatch):
    """A service whose page numbers reach 200 results, not 10,000."""
    openalex.max_numbered = 200
    monkeypatch.setattr(openalex_paging, "MAX_NUMBERED", 200)
    return openalex


def test_new_works_come_past_the_first_page_without_a_key(library, openalex):
    openalex.publish(bees(250))
    report = run(library, specs.NewWorks(topics=(TOPIC,)))
    assert (report.new, report.credits, report.partial) == (250, 3, False)


@pytest.mark.parametrize("keys", ["----", "kkkk", "-kkk", "k----", "k-k-k"])
def test_runs_go_on_whether_a_key_is_added_or_removed(library, openalex, monkeypatch, keys):
    openalex.key = "k"
    openalex.publish(bees(250, days=2))
    reports = []
    for key in keys:
        monkeypatch.setenv("OPENALEX_API_KEY", key.strip("-"))
        reports.append(run(library, specs.Works(topics=(TOPIC,), limit=70)))
    assert [(r.fetched, r.failed) for r in reports[:-1]] == [(70, False)] * (len(keys) - 1)
    assert not reports[-1].partial and library.stats().papers == 250


def test_a_cursor_saved_by_the_first_release_does_not_hold_a_fetch_up(library, openalex, home):
    openalex.publish(bees(250))
    stuck = {"day": "2020-06-01", "since": "2020-04-02", "position": "100 313030"}
    unfinished = {repr(({"topics.id": TOPIC}, None, "new")): stuck}
    home.mkdir(exist_ok=True)
    (home / "fetch.json").write_text(json.dumps({"format": 1, "unfinished": unfinished}))
    report = run(library, specs.NewWorks(topics=(TOPIC,)), "2021-01-01")
    assert (report.new, report.partial) == (250, False)
    assert not json.loads((home / "fetch.json").read_text())["unfinished"]


@pytest.mark.parametrize("query", [{"topics": (TOPIC,)}, {"search": "subject"}])
def test_a_result_too_long_for_page_numbers_is_split_by_date(library, shallow, query):
    shallow.publish(bees(650))
    spec = specs.Works(**query, limit=430)
    reports = [run(library, spec)]
    while reports[-1].partial and len(reports) < 4:
        reports.append(run(library, spec))
    assert not any(report.failed or report.skipped for report in reports)
    assert not reports[-1].partial and library.stats().papers == 650


def test_a_day_too_full_for_page_numbers_is_reported_and_a_key_gets_it(
    library, shallow, monkeypatch
):
    shallow.publish([*bees(230, days=1), work("older", keywords=("bees",), date="2020-04-30")])
    report = run(library, specs.Works(topics=(TOPIC,)))
    [skipped] = report.skipped
    assert report.new == 201 and "2020-05-01" in skipped and "key" in skipped
    shallow.key = "k"
    monkeypatch.setenv("OPENALEX_API_KEY", "k")
    assert run(library, specs.Works(topics=(TOPIC,))).new == 30
