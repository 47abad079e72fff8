"""A job for 1,000 readers on hepth, by e-mail to a local SMTP server with verified TLS.

python -m benchmarks.jobs
"""

import gzip
import json
from collections import Counter
from datetime import date

import graphrec
from benchmarks import harness
from graphrec.settings import Settings
from tests.jobs.servers import PASSWORD, MailServer
from tests.jobs.support import write_jobs

READERS = 1000
NEW_SINCE = date(2003, 1, 1)  # hepth's last four months count as new


def main() -> None:
    corpus = harness.shared("corpora", "hepth.jsonl.gz")
    with gzip.open(corpus) as lines:
        papers = Counter(a["id"] for line in lines for a in json.loads(line)["authors"])
    authors = [author for author, _ in papers.most_common(READERS)]  # the costliest to serve
    with harness.scratch() as folder, MailServer(folder) as smtp:
        home = folder / "home"
        harness.run(home, "load", corpus)
        days = (date.today() - NEW_SINCE).days
        job = {"email": {author: f"r{n}@example.org" for n, author in enumerate(authors)}}
        jobs = {
            "new": job | {"new_days": days, "late_days": days},
            "all": job | {"only_new": False, "atom": "feeds", "html": "digests"},
        }
        write_jobs(
            home / "jobs.toml", app_url="https://papers.example.org", smtp=smtp.settings, jobs=jobs
        )
        with graphrec.Library(settings=Settings(home)) as library:
            for author in authors:
                library.readers.add(author, authors=author)
        lists = harness.run(home, "recommend", "--all-readers", "--format", "json").seconds
        for name, what, target in (
            ("new", "new papers by e-mail", "under 60 s"),
            ("all", "any paper by e-mail, Atom and HTML", ""),
        ):
            smtp.raw.clear()
            run = harness.run(home, "job", "run", name, "--format", "json", SMTP_PASSWORD=PASSWORD)
            if not len(smtp.raw) == json.loads(run.output)[0]["report"]["digests"] == READERS:
                raise SystemExit(f"not every reader got papers: {run.output}")
            harness.report(
                f"job, {READERS:,} readers, {what}",
                run.seconds,
                baseline=("recommend --all-readers", lists),
                target=target,
            )


if __name__ == "__main__":
    main()
