"""A job left alone, month by month, for 20 readers, while things go wrong around it."""

import gzip
import math
import re
import signal
import subprocess
import sys
from collections import Counter
from datetime import UTC, datetime, timedelta

import msgspec
import pytest
from msgspec.structs import replace

from graphrec import synthetic
from graphrec.model.ids import canonical
from graphrec.model.records import Record, Source
from tests.jobs.servers import PASSWORD
from tests.jobs.support import linked
from tests.servers import ArxivServer, too_many

YEAR = 1994
RARE_WORD = re.compile(r"\banyons?\b", re.IGNORECASE)
FAULTS = {2: "kill before a mail", 3: "429", 4: "mail outage", 5: "kill in the window"}
CHILD = """
import datetime, sys, graphrec
graphrec.Library().jobs.run("weekly", now=datetime.datetime.fromisoformat(sys.argv[1]))
"""


@pytest.fixture
def replay(library, smtp, configure, monkeypatch):
    def run_and_kill(now, hook):
        """Run in another process, and kill it when the server's `hook` meets the eighth mail."""
        calls = iter(range(1, 1000))
        command = [sys.executable, "-c", CHILD, now.isoformat()]
        with subprocess.Popen(command) as child, monkeypatch.context() as patch:
            patch.setattr(smtp, hook, lambda *_: child.kill() if next(calls) == 8 else None)
            assert child.wait() == -signal.SIGKILL
        assert library.jobs.history()[0].outcome == "interrupted"

    def replay(records, months):
        base = [record for record in records if record.year < YEAR]
        coming = [r for r in records if r.year == YEAR and int(r.date[5:7]) <= months]
        library.add([Source("base", "graphrec", base)], train=False)
        writers = Counter(person.id for record in base for person in record.authors)
        for number, (author, _) in enumerate(writers.most_common(19)):
            library.readers.add(f"reader-{number}", authors=author)
        # The twentieth follows a word so rare that each paper with it must reach them.
        library.readers.add("watcher", words="anyon")
        library.mark("watcher", [record.id for record in base if rare(record)])
        names = [reader.name for reader in library.readers.all()]
        source = {"source": "arxiv", "categories": ["hep-th"], "days": 31, "overlap_days": 40}
        email = {name: f"{name}@example.org" for name in names}
        job = {"schedule": "0 7 28 * *", "sources": [source], "stale_days": 70}
        configure(smtp, email=email, options={"all": True}, **job)  # whatever their strength
        late = {record.id for record in [*coming[::10], *list(filter(rare, coming))[::2]]}

        with ArxivServer() as arxiv:
            more = {"GRAPHREC_FETCH_PATIENCE": "0", "SMTP_PASSWORD": PASSWORD}
            for name, value in (arxiv.env | more).items():
                monkeypatch.setenv(name, value)
            for month in range(1, months + 1):
                now, fault = datetime(YEAR, month, 28, 7, tzinfo=UTC), FAULTS.get(month, "")
                arxiv.publish(
                    r for r in coming if min(int(r.date[5:7]) + (r.id in late), months) == month
                )
                if fault.startswith("kill"):
                    run_and_kill(now, "on_data" if "window" in fault else "on_recipient")
                    now += timedelta(minutes=1)
                elif fault == "429":
                    arxiv.fail(too_many(3600), math.inf)
                elif fault == "mail outage":
                    smtp.stop()
                start = library.jobs.run if month == 1 else library.jobs.run_if_due
                outcome = start("weekly", now=now).outcome
                failing = fault in ("429", "mail outage")  # neither is retried before next month
                assert outcome == ("failed" if failing else "ok")
                assert bool(library.jobs.status(now=now).problems) == failing
                arxiv.faults.clear()
                if fault == "mail outage":
                    smtp.start()

        assert library.stats().papers == len(base) + len(coming)
        copies = Counter(mail["Message-ID"] for mail in smtp.mails())
        assert sorted(copies.values()) == [1] * (len(copies) - 1) + [2]  # the one in the window
        received = {}
        for name in names:
            mails = {mail["Message-ID"]: mail for mail in smtp.mails(f"{name}@example.org")}
            received[name] = [canonical(id_) for mail in mails.values() for id_ in linked(mail)]
            digests = library.jobs.digests(name)[::-1]
            assert len(digests) == months
            assert received[name] == [canonical(e.paper.id) for d in digests for e in d.entries]
            assert len(set(received[name])) == len(received[name])
            assert name == "watcher" or len(received[name]) == 10 * (months - 1)
        wanted = {canonical(record.id) for record in coming if rare(record)}
        assert len(wanted) > months
        assert wanted <= set(received["watcher"])

    return replay


def rare(record):
    return RARE_WORD.search(f"{record.title} {record.abstract}")


def test_a_year_of_hepth(shared, replay):
    with gzip.open(shared / "corpora" / "hepth.jsonl.gz") as lines:
        records = map(msgspec.json.Decoder(Record).decode, lines)
        replay([record for record in records if YEAR - 1 <= record.year <= YEAR], months=12)


def test_half_a_year_of_generated_papers(replay):
    def dated(number, record):
        year, month = (YEAR - 1, 1) if number < 200 else (YEAR, (number - 200) // 40 + 1)
        return replace(
            record,
            id=f"hep-th/{year % 100}{month:02}{number:03}",
            ids=(),
            title=record.title + " with anyons" * (number % 15 == 0),
            year=year,
            date=f"{year}-{month:02}",
            keywords=(),
            references=(),
        )

    replay([dated(*numbered) for numbered in enumerate(synthetic.papers(440))], months=6)
