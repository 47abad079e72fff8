"""Fetching from the imitation of Europe PMC."""

import math
from datetime import date

import pytest

from graphrec.errors import ServiceError, UsageError
from graphrec.fetching.specs import EuropePmc as Spec
from graphrec.loaders.services import europepmc as client
from tests.fetch.conftest import run, settings, work
from tests.servers import europepmc as faults
from tests.servers import hang_up, too_many

MAY = date(2020, 5, 1), date(2020, 5, 31)


def reefs(numbers, day="2020-05-20", **fields):
    return [work(n, title=f"Coral reef number {n}", date=day, **fields) for n in numbers]


def for_references(request):
    return request.path.endswith("/references")


def titles(query="coral", size=2):
    found, position = [], None
    with client.EuropePmc(settings()) as service:
        while True:
            page = service.page(client.search_query(query), *MAY, position, size)
            found += [item.title for item in page.items]
            if not (position := page.position):
                return found


@pytest.mark.parametrize(
    "fault",
    [faults.empty_reply(), faults.empty_page(5), faults.empty_page(0), too_many(), hang_up()],
)
def test_paging_outlasts_odd_answers(europepmc, fault):
    europepmc.publish(reefs(range(5)))
    europepmc.fail(fault, times=2, after=1)
    assert len(set(titles())) == 5


def test_a_refusal_with_status_200_is_quoted_and_not_repeated(europepmc):
    europepmc.fail(faults.refusal("No search criteria provided"))
    with pytest.raises(ServiceError, match="Europe PMC refused: No search criteria provided"):
        titles()
    assert len(europepmc.requests) == 1


def test_a_query_keeps_to_its_days_and_sources(europepmc):
    europepmc.publish([*reefs([1]), *reefs([2], kind="preprint"), *reefs([3], "2019-01-01")])
    europepmc.publish([faults.result(*reefs([4]), 4) | {"source": "PAT"}])
    assert sorted(titles("coral OR kelp")) == ["Coral reef number 1.", "Coral reef number 2."]
    assert titles("TITLE:“coral reef” AND PUBLISHER:bioRxiv") == ["Coral reef number 2."]
    assert titles("coral SRC:PAT") == ["Coral reef number 4."]
    assert titles("[Ca2+] OR benzo[a]pyrene OR " + "x" * (client.MAX_QUERY - 28)) == []


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ('"coral reef', "quotation mark"),
        ("coral) OR (kelp", "not opened"),
        ("(coral", "not closed"),
        ("coral AND", "word is missing"),
        ('"Coral Reefs"[MeSH Terms] AND heat', r"\[MeSH Terms\] is PubMed's syntax"),
        ("coral " * 300, "longer than"),
    ],
)
def test_a_query_that_would_be_misread_is_refused(query, cause):
    with pytest.raises(UsageError, match=cause):
        client.search_query(query)


def test_long_reference_lists_are_paged(europepmc):
    europepmc.references["MED/1"] = [f"10.5555/{n}" for n in range(1001)]
    with client.EuropePmc(settings()) as service:
        assert len(service.references("MED/1").references) == 1001
        assert service.references("MED/2").references == ()


def test_catching_up_brings_missed_weeks_late_papers_and_retractions(library, europepmc):
    europepmc.publish([*reefs([1], "2020-05-10"), *reefs([2], "2020-01-01")])
    assert run(library, Spec(query="coral")).new == 1
    europepmc.publish([*reefs([3], "2020-06-10"), *reefs([4], "2019-07-01")])
    europepmc.results[-1]["firstIndexDate"] = "2020-07-01"
    retraction = {"pubTypeList": {"pubType": ["Retracted Publication"]}}
    europepmc.results[0] |= retraction | {"dateOfRevision": "2020-08-01"}
    report = run(library, Spec(query="coral"), "2020-09-01")
    assert (report.service, report.new, report.partial) == ("europepmc", 2, False)
    assert library.show("10.5555/1").retracted


def test_a_stopped_run_goes_on_even_if_its_cursor_is_refused(library, europepmc):
    europepmc.publish(reefs(range(5)))
    first = run(library, Spec(query="coral", limit=2))
    assert (first.new, first.partial, first.failed) == (2, True, False)
    assert run(library, Spec(query="coral", limit=2)).new == 2
    europepmc.fail(faults.empty_reply(), math.inf, when=lambda r: r.query["cursorMark"] != "*")
    last = run(library, Spec(query="coral"))
    assert (last.new, last.partial) == (1, False)


def test_reference_lists_are_asked_for_once_and_outlast_an_outage(library, europepmc):
    europepmc.publish([*reefs([0]), *reefs([1, 2, 3], references=("10.5555/0", "10.5555/old"))])
    europepmc.fail(faults.maintenance(), math.inf, when=for_references)
    down = run(library, Spec(query="coral"))
    assert (down.new, down.waiting, down.failed) == (4, 3, False)
    assert "maintenance" in down.stopped
    europepmc.faults.clear()
    europepmc.requests.clear()
    some = run(library, Spec(query="coral", references=2))
    assert (some.reference_lists, some.waiting) == (2, 1)
    europepmc.results[1]["abstractText"] = europepmc.results[3]["abstractText"] = "Revised."
    rest = run(library, Spec(query="coral"))
    assert (rest.reference_lists, rest.waiting, rest.new) == (1, 0, 0)
    assert len(list(filter(for_references, europepmc.requests))) == 3
    assert library.show("10.5555/0").citations == library.show("10.5555/old").citations == 3


def test_from_an_empty_home_to_a_digest(cli, europepmc, home):
    today = str(date.today())
    europepmc.publish([*reefs([1], today), work(2, title="Lattice gauge fields", date=today)])
    assert "Nothing matched" in cli("fetch", "europepmc", "TI:coral").output
    assert "1 of them new" in cli("fetch", "europepmc", "coral", "reef", "--no-train").output
    cli("reader", "add", "ada")
    cli("mark", "ada", "10.5555/1", "--as", "relevant")
    (home / "jobs.toml").write_text(
        '[jobs.weekly]\nmarkdown = "digests"\noptions = {all = true}\n'
        '[[jobs.weekly.sources]]\nsource = "europepmc"\nquery = "coral"\n'
    )
    europepmc.publish(reefs([3], today, kind="preprint", references=("10.5555/1",)))
    cli("job", "run")
    digests = "".join(path.read_text() for path in (home / "digests").rglob("*.*"))
    assert "Coral reef number 3" in digests
    assert "Lattice" not in digests
