"""A job for 1,000 readers on hepth, by e-mail to a local SMTP server with verified TLS.

python -m benchmarks.jobs
"""

import json
from datetime import date

import numpy as np

from benchmarks import harness
from benchmarks.visiting import borrowed, prolific_authors, store_env
from graphrec import Library
from graphrec.model.settings import Settings
from tests.jobs.servers import PASSWORD, MailServer
from tests.jobs.support import write_jobs

NEW_SHARE = 0.03  # the newest papers, which count as new: hepth's last four months


def measure(settings: Settings, readers: int = 100, files: bool = False) -> None:
    """Time a job's first run, and one that finds nothing new. `files` adds a job that writes."""
    with borrowed(settings) as library, MailServer(library._home.path) as smtp:
        home, env = library._home.path, store_env(settings) | {"SMTP_PASSWORD": PASSWORD}
        authors = prolific_authors(library, readers)
        for author in authors:
            library.readers.add(author, authors=author)
        job = {"email": {a: f"r{n}@example.org" for n, a in enumerate(authors)}, "train": False}
        days = _new_days(library)
        jobs = {
            "new": job | {"new_days": days, "late_days": days + 365},
            "all": job | {"only_new": False, "atom": "feeds", "html": "digests"},
        }
        write_jobs(
            home / "jobs.toml", app_url="https://papers.example.org", smtp=smtp.settings, jobs=jobs
        )
        lists = harness.run(home, "recommend", "--all-readers", "--format", "json", **env).seconds

        def time(name: str, what: str, target: str = "") -> int:
            """Run a job; how many readers got papers."""
            smtp.raw.clear()
            run = harness.run(home, "job", "run", name, "--format", "json", **env)
            if len(smtp.raw) != len(authors):
                raise SystemExit(f"not every reader got a mail: {run.output}")
            harness.report(
                f"job, {len(authors):,} readers, {what}",
                run.seconds,
                baseline=("recommend --all-readers", lists),
                target=target,
            )
            harness.report("  peak memory", run.megabytes, "MB", target="2,000 at 1M")
            return json.loads(run.output)[0]["report"]["digests"]

        served = time("new", "new papers by e-mail", "60 for 1,000 on hepth")
        harness.report("  readers who got papers", served, "", target=f"{len(authors):,}")
        if time("new", "nothing new"):
            raise SystemExit("the second run found papers")
        if files:
            time("all", "any paper by e-mail, Atom and HTML")


def _new_days(library: Library) -> int:
    """Days since the month in which the newest papers begin."""
    dates = library._home.index().corpus.dates
    year, month = divmod(int(np.quantile(dates, 1 - NEW_SHARE, method="lower")) // 100, 100)
    return max((date.today() - date(year, month or 1, 1)).days, 1)


def main() -> None:
    with harness.scratch() as home:
        harness.run(home, "load", harness.data_file("hepth.jsonl.gz"))
        measure(Settings(home), readers=1000, files=True)


if __name__ == "__main__":
    main()
