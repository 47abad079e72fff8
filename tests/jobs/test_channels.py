"""Files, feeds, webhooks and Neo4j."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree, html

import graphrec
from graphrec.jobs import render
from graphrec.results import Author, Entry, Paper
from graphrec.state.job_records import Digest
from tests.jobs.conftest import fill
from tests.jobs.support import MONDAY, day, ids, reef

ATOM = {"a": "http://www.w3.org/2005/Atom"}
MARKUP = '<script>alert(1)</script> <!channel> @here ]]> & "x" \x1b[2J \uffff'


def digest_of(text, count=1):
    link = f"https://example.org/{text}"
    paper = Paper("p", text, (Author("a", text),), text, venue=text, link=link, resolver_link=link)
    entries = tuple(Entry(rank, paper, 1.0, text, True) for rank in range(1, count + 1))
    return Digest(1, "weekly", 1, "ada", MONDAY, "blend", entries)


def places(library, reader):
    return {d.channel: d.place for d in library.jobs.destinations("weekly") if d.reader == reader}


def test_files_and_feeds_hold_one_readers_papers(cli, small, configure, load):
    configure(markdown="out", atom="feeds")
    small.jobs.run("weekly", now=MONDAY)
    files = {channel: Path(place) for channel, place in places(small, "ada").items()}
    assert str(files["atom"]) in cli("job", "list", "weekly").stdout
    for path in files.values():
        text = path.read_text("utf-8")
        for entry in small.jobs.digests("ada")[0].entries:
            assert all(part in text for part in (entry.paper.title, entry.paper.link, entry.reason))
        assert "Pulsar" not in text
    first = etree.parse(files["atom"]).xpath("a:entry/a:id/text()", namespaces=ATOM)
    load(reef("r4"))
    small.jobs.run("weekly", now=day(7))
    second = etree.parse(files["atom"]).xpath("a:entry/a:id/text()", namespaces=ATOM)
    assert (len(set(second)), second[1:]) == (4, first)
    assert files["atom"].read_text("utf-8") == small.jobs.feed("ada")
    assert "all filtered" in small.jobs.feed("bob")
    assert sorted(path.name for path in files["html"].parent.glob("*.html")) == [
        "2024-06-03-weekly-1.html",
        "2024-06-10-weekly-2.html",
        "latest.html",
    ]


def test_file_names_are_safe_distinct_and_unguessable(small, configure, home):
    configure()
    for name in ("../ada", "ada!", "李", "..", "/"):
        small.readers.add(name)
    assert small.jobs.run("weekly", now=MONDAY).outcome == "ok"
    names = [path.name for path in (home / "out").iterdir()]
    assert len(names) == 7
    assert all(re.fullmatch(r"[a-z]+-[0-9a-f]{20}", name) for name in names)


def test_an_unwritable_folder_stops_no_other_channel(small, configure, home):
    configure(atom="feeds")
    (home / "feeds").write_text("in the way")
    run = small.jobs.run("weekly", now=MONDAY)
    assert (run.outcome, run.report.sent, run.report.waiting) == ("failed", {"html": 2}, 2)
    (home / "feeds").unlink()
    assert small.jobs.retry("weekly").report.sent == {"atom": 2}


@given(st.text(min_size=1) | st.just(MARKUP))
def test_any_text_stays_text(text):
    digest, plain = digest_of(text), digest_of("x")
    for write in (
        lambda d: html.fromstring(render.page(d)),
        lambda d: etree.fromstring(render.feed("ada", "slug", [d]).encode()),
    ):
        assert [e.tag for e in write(digest).iter()] == [e.tag for e in write(plain).iter()]
    message = render.chat(digest)["text"]
    assert (message.count("<"), message.count(">"), message.count("|") >= 1) in [
        (1, 1, True),
        (0, 0, "|" in message),  # a link that is too long is left out
    ]


def test_every_form_labels_a_discovery():
    digest = digest_of("x")
    plain = replace(digest, entries=(replace(digest.entries[0], discovery=False),))
    for write in (
        render.page,
        render.markdown,
        lambda d: render.mail(d, None).text,
        lambda d: render.feed("ada", "slug", [d]),
        lambda d: render.chat(d)["text"],
    ):
        assert "Discovery" in write(digest)
        assert "Discovery" not in write(plain)


def test_the_longest_list_fits_a_slack_message():
    message = render.chat(digest_of("long & wordy " * 300, 50))["text"]
    assert len(message) < 40_000
    assert "\n50. " in message


def test_a_page_fits_a_phone(chromium):
    page = chromium.new_page(viewport={"width": 320, "height": 600})
    page.set_content(render.mail(digest_of(MARKUP + "unbroken" * 40, 3), None).html)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert "<script>alert(1)</script>" in page.inner_text("h2")


def test_a_webhook_waits_when_asked_to(small, configure, slack):
    configure(html=None, webhook={"bob": "HOOK"})
    slack.faults.append((429, "rate_limited", {"Retry-After": 0}))
    assert small.jobs.run("weekly", now=MONDAY).report.sent == {"webhook": 1}
    (message,) = slack.messages
    assert "<https://example.org/papers/s1|Pulsar timing arrays, part s1>" in message
    assert small.jobs.digests("bob")[0].entries[0].reason in message


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        ((410, "channel_is_archived", {}), "answered 410 channel_is_archived"),
        ((404, "Cannot POST /services/T0/B0/hiddenPart", {}), "answered 404"),
        ((429, "", {"Retry-After": 3600}), "answered 429"),
        ((302, "", {"Location": "/elsewhere"}), "answered 302"),
    ],
)
def test_a_failed_webhook_is_retried_and_its_url_kept_secret(
    cli, small, configure, slack, fault, told
):
    configure(html=None, webhook={"ada": "HOOK", "bob": "HOOK"}, only_new=False)
    slack.faults.append(fault)
    outputs = [
        cli("job", "run", status=1).output,
        cli("job", "history").output,
        cli("job", "history", "--format", "json").output,
        cli("status", status=1).output,
    ]
    assert all(told in output and "hiddenPart" not in output for output in outputs)
    cli("job", "run", "--retry")
    assert [m.split("\n")[0] for m in slack.messages] == [
        "*2 papers for bob*",
        "*4 papers for ada*",
    ]


def test_a_webhook_needs_https(cli, small, configure, monkeypatch):
    configure(webhook={"ada": "HOOK"})
    monkeypatch.setenv("HOOK", "http://hooks.example.org/hiddenPart")
    output = cli("job", "check", status=1).output
    assert "HOOK must hold an https:// URL" in output
    assert "hiddenPart" not in output


@pytest.mark.parametrize("store", ["neo4j"], indirect=True)
def test_on_neo4j_a_job_publishes_and_another_home_is_refused(
    cli, store, library, configure, tmp_path
):
    fill(library, tmp_path)
    library.readers.edit("ada", publish=True)
    path = configure()
    assert library.jobs.run("weekly", now=MONDAY).report.sent == {"html": 2, "neo4j": 1}
    assert ids(library.jobs.digests("ada")[0]) == ["r1", "r2", "r3"]
    rows = library.query("MATCH (r:Reader)-[e:RECOMMENDED]->() RETURN r.name AS name, e.run AS run")
    assert rows == [{"name": "ada", "run": "weekly 1"}] * 3
    assert not library.jobs.status(now=MONDAY).problems

    with graphrec.Library(tmp_path / "other") as other:
        other.readers.add("cy", authors="ada-reef")
        (error,) = other.jobs.run("weekly", path, now=MONDAY).report.errors
        assert "take-over" in error
        assert not other.jobs.digests("cy")

    library.load(tmp_path / "papers.jsonl", namespace="again", sync=False)
    found = json.loads(cli("status", "--format", "json", status=1).stdout)
    assert found["index"] == "behind the catalogue"
