"""Digests stop where the evidence stops, and tell how strong each entry is."""

import pytest

from tests.jobs.servers import PASSWORD
from tests.jobs.support import MONDAY, body, day, ids, linked, reef
from tests.support import paper, write_jsonl

FIELD = [
    paper(f"vis{n}", title, [author], year=2015, abstract=abstract)
    for n, (author, title, abstract) in enumerate(
        [
            ("Ada Chart", "Interactive charts: where do we stand?", "A user study of dashboards."),
            ("Ada Chart", "Colour maps for charts", "How people perceive colour in a dashboard."),
            ("Bob Flow", "Volume rendering of flow fields", "Streamlines of vector fields."),
            ("Bob Flow", "Topology of vector fields", "Critical points guide flow rendering."),
        ]
    )
]


def arrival(id_, title, abstract):
    url = f"https://example.org/papers/{id_}"
    return paper(id_, title, [f"Writer {id_}"], date="2024-06-01", abstract=abstract, url=url)


FOREIGN = [
    arrival(
        "cf1",
        "Vitamin E: where do we stand?",
        "Serum tocopherol was low in children with cystic fibrosis and pancreatic insufficiency, "
        "and oral supplements restored it within months in most patients.",
    ),
    arrival("cf2", "Sweat chloride in infants", "Screening of newborns for cystic fibrosis."),
    arrival("th1", "D-branes on orbifolds", "Supersymmetric vacua of type IIB string theory."),
]


@pytest.fixture
def lab(library_of, monkeypatch):
    """Two visualization researchers, and only papers of other fields have arrived."""
    monkeypatch.setenv("SMTP_PASSWORD", PASSWORD)
    library = library_of(FIELD + FOREIGN)
    library.readers.add("ada", authors="Ada Chart")
    library.readers.add("bob", authors="Bob Flow")
    return library


@pytest.mark.parametrize("send_empty", [True, False])
def test_foreign_papers_are_not_mailed(lab, smtp, configure, send_empty):
    configure(smtp, send_empty=send_empty)
    report = lab.jobs.run("weekly", now=MONDAY).report
    assert (report.papers, report.empty) == (0, {"unrelated": 2})
    note = "3 papers arrived, and none is close to your work."
    assert lab.jobs.digests("ada")[0].note == lab.jobs.digests("bob")[0].note == note
    assert len(smtp.raw) == 2 * send_empty
    for mail in smtp.mails("ada@example.org"):
        assert mail["Subject"] == "No papers for ada: nothing close"
        assert note in body(mail) and not linked(mail) and "--all" not in body(mail)


def test_a_short_digest_says_so_and_keeps_its_strengths(lab, smtp, configure, home, tmp_path):
    close = arrival("new", "Colour in interactive charts", "A user study of dashboard colour maps.")
    lab.load(write_jsonl(tmp_path / "new.jsonl", [close]), train=False)
    configure(smtp, atom="out", markdown="out", readers=["ada"], email={"ada": "ada@example.org"})
    lab.jobs.run("weekly", now=MONDAY)
    (mail,), (digest,) = smtp.mails("ada@example.org"), lab.jobs.digests("ada")
    assert linked(mail) == ["new"] and digest.entries[0].strength in ("fair", "good", "strong")
    label = f"{digest.entries[0].strength.capitalize()} match"
    (feed,), (markdown,) = (home.glob(name) for name in ("out/*.xml", "out/*/latest.md"))
    for text in (body(mail), body(mail, "html"), markdown.read_text()):
        assert label in text and "No other new paper is close to your work." in text
    assert f'label="{label}"' in feed.read_text()


def test_all_lifts_the_floor(lab, configure):
    configure(options={"all": True})
    lab.jobs.run("weekly", now=MONDAY)
    (digest,) = lab.jobs.digests("ada")
    assert ids(digest) == ["cf1", "cf2", "th1"] and digest.note is None
    assert {entry.strength for entry in digest.entries} == {"weak"}


def test_relative_dates_count_back_from_each_run(small, configure, load):
    configure(options={"since": "7d", "without_coauthors": True}, top=1)
    small.jobs.run("weekly", now=MONDAY)
    assert ids(small.jobs.digests("ada")[0]) in (["r1"], ["r2"], ["r3"])
    by_coauthor = paper("joint", "Coral reefs", ["Ada Reef", "Writer r5"], year=2015)
    load(reef("r4", "2024-06-15"), reef("r5", "2024-06-15"), by_coauthor)
    configure(options={"since": "7d", "without_coauthors": True})
    small.jobs.run("weekly", now=day(14))
    assert ids(small.jobs.digests("ada")[0]) == ["r4"]
