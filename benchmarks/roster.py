"""Importing rosters of 30 and 3,000 people on hepth, with links mailed over verified TLS.

python -m benchmarks.roster
"""

import csv
import json
import shutil
from pathlib import Path

from benchmarks import harness
from benchmarks.visiting import prolific_authors
from graphrec import Library
from tests.jobs.servers import PASSWORD, MailServer
from tests.jobs.support import write_jobs


def main() -> None:
    with harness.scratch() as loaded:
        harness.run(loaded, "load", harness.data_file("hepth.jsonl.gz"), "--no-train")
        with Library(loaded) as library:
            names = [a.name for a in library.lookup.find_authors(prolific_authors(library, 3000))]
        one = harness.run(loaded, "reader", "add", "one", "--about", "branes").seconds
        for size in (30, 3000):
            with harness.scratch() as home:
                shutil.copytree(loaded, home, dirs_exist_ok=True)
                _measure(home, names[:size], one)


def _measure(home: Path, names: list[str], one_reader: float) -> None:
    roster = home / "roster.csv"
    with roster.open("w", encoding="utf-8", newline="") as file:
        people = [(name, f"p{n}@example.org") for n, name in enumerate(names)]
        csv.writer(file).writerows([("name", "email"), *people])
    with MailServer(home) as smtp:
        jobs, url = {"weekly": {"open": True}}, "https://papers.example.org"
        write_jobs(home / "jobs.toml", app_url=url, smtp=smtp.settings, jobs=jobs)
        for what, flag in (("plan", "--dry-run"), ("import", "--yes"), ("again", "--yes")):
            command = "reader", "import", roster, "--invite", "--format", "json", flag
            run = harness.run(home, *command, SMTP_PASSWORD=PASSWORD)
            label = f"roster of {len(names):,}, {what}"
            harness.report(label, run.seconds, baseline=("one reader add", one_reader))
        if len(smtp.raw) != len(json.loads(run.output)["steps"]):
            raise SystemExit("not everyone got exactly one link")


if __name__ == "__main__":
    main()
