"""Writes a home, a backup and what they hold, with the graphrec that is installed.

Run it once for a release: `python make.py EMPTY_FOLDER OUTPUT_FOLDER`. The job history keeps the
first folder's path. The graph and the index are left out, as they are large and can be made again.
"""

import json
import sys
import zipfile
from datetime import UTC, date, datetime
from pathlib import Path

from graphrec import Library, synthetic
from graphrec.fetching.state import State, write_state
from graphrec.records import Person, Record, Source
from graphrec.web import access, links

QUILL, MARSH, REED = Person("Quill, Ada"), Person("Marsh, Ada"), Person("Reed, Bo")
LIBRARY = [
    Record("Kelp forests of the Zélie coast", year=2019, authors=(QUILL, REED), keywords=("kelp",)),
    Record("Northern tides", "10.5555/north", year=2020, authors=(QUILL,)),
    Record("Tides of the north, revisited", "10.5555/again", year=2021, authors=(QUILL,)),
    Record("Urchin barrens", "10.5555/urchin", authors=(MARSH,), references=("10.5555/north",)),
]
JOBS = '[jobs.weekly]\nonly_new = false\ntop = 3\natom = "feeds"\n'

home, output = Path(sys.argv[1]), Path(sys.argv[2])
with Library(home) as library:
    library.add([Source("invented", "graphrec", synthetic.papers(40))], train=False)
    library.add([Source("library", "bibtex", LIBRARY)], reader="ada", train=False)
    library.curate.merge("Ada Quill", "Ada Marsh", kind="author")
    library.curate.merge("10.5555/north", "10.5555/again")
    library.readers.add("bo")
    library.mark("ada", ["syn3", "syn7"])
    library.mark("bo", "syn11")
    library.mark("bo", "syn12", "irrelevant")
    library.train()
    (home / "jobs.toml").write_text(JOBS)
    library.jobs.run("weekly", now=datetime(2026, 6, 1, 7, tzinfo=UTC))
    days = date(2026, 5, 1), date(2026, 6, 1)
    write_state(home / "fetch.json", State(covered={"arxiv cs.IR": days}))
    papers = "MATCH (p:Paper) WHERE NOT p.stub RETURN p.id AS id, p.title AS text"
    authors = "MATCH (a:Author) RETURN a.id AS id, a.name AS text"
    held = {
        "papers": {row["id"]: row["text"] for row in library.query(papers)},
        "authors": {row["id"]: row["text"] for row in library.query(authors)},
        "marks": {name: {m.paper: m.mark for m in library.marks(name)} for name in ("ada", "bo")},
        "sent": [entry.paper.id for entry in library.jobs.digests("ada")[0].entries],
        "sign_in": access.issue(library, "ada")[1],
        "unsubscribe": links.mail_links(library, "https://papers.example", "ada").unsubscribe(),
    }
    library.backup.export(output / "backup.zip")
(output / "held.json").write_text(json.dumps(held, indent=1, sort_keys=True) + "\n")
with zipfile.ZipFile(output / "home.zip", "w", zipfile.ZIP_DEFLATED) as archive:
    for path in sorted(home.rglob("*")):
        if path.is_file() and path.relative_to(home).parts[0] not in ("graph", "index"):
            archive.write(path, path.relative_to(home))
