"""Invented papers and files, under the names and ids that the manual's examples use."""

import csv
import gzip
from datetime import date

import msgspec
from msgspec.structs import replace

from graphrec import synthetic
from graphrec.model.records import Person, Record

ORCID = "0000-0002-1825-0097"  # ORCID's own fictitious researcher
NAMES = ["Ada Example", "Bao Example", "Cy Example", "Ada Marsh", "Ada Quill", "Wei Wang"]
NAMES += ["Juan Maldacena", "Edward Witten"]
PEOPLE = {
    f"invented-{number}": Person(name, f"invented-{number}", () if number else (ORCID,))
    for number, name in enumerate(NAMES)
}
ADA, BAO, _, _, _, WEI, *_ = PEOPLE.values()


def _paper(id_, title, *authors, **fields):
    fields = {"year": 2021, "references": ("syn1", "syn2")} | fields
    return Record(id=id_, title=title, authors=authors, **fields)


NAMED = [
    _paper("10.1000/x", "Kelp in tide pools", WEI, BAO),
    _paper("10.1000/y", "Urchins that graze on coral reefs", BAO),
    _paper("10.1000/z", "Otters among the kelp forests", WEI),
    _paper("10.1000/w", "Counting crabs by night", ADA, BAO),
    _paper("arxiv:2101.00001", "Seaweed of the rocky shore after storms", BAO),
    _paper("hep-th/9601029", "A black hole in a rock pool", BAO),
]
PAPERS = NAMED + [
    replace(p, ids=(f"10.5555/{p.id}",), authors=tuple(PEOPLE.get(a.id, a) for a in p.authors))
    for p in synthetic.papers(60)
]
LIBRARY = PAPERS[-12:]
PREPRINT = _paper(
    "arxiv:2101.00002", "Ranking papers on reefs", BAO, date=str(date.today()), keywords=("cs.IR",)
)


def _bibtex(papers):
    return "".join(
        f"@article{{key{number}, title = {{{p.title}}}, doi = {{{(*p.ids, p.id)[0]}}},\n"
        f"  year = {p.year}, author = {{{' and '.join(a.name for a in p.authors)}}}}}\n"
        for number, p in enumerate(papers)
    )


def write_files(folder):
    """The files that the examples name."""
    (folder / "exports").mkdir()
    (folder / "Desktop").mkdir()
    corpus = msgspec.json.Encoder().encode_lines(PAPERS)
    (folder / "corpus.jsonl.gz").write_bytes(gzip.compress(corpus))
    for name in ("thesis.bib", "library.bib", "exports/more.bib"):
        (folder / name).write_text(_bibtex(LIBRARY), "mac-roman")
    (folder / "old-library.bib").write_text(_bibtex(NAMED[1:2]), "utf-8")
    (folder / "refs.bib").write_text(_bibtex(NAMED[:2]), "utf-8")
    (folder / "paper.tex").write_text(r"\title{Kelp after storms}\cite{key0}\bibliography{refs}")
    (folder / "savedrecs.txt").write_text(
        "FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU Example, B\n"
        "TI Limpets at low tide\nPY 2020\nUT WOS:000000000000001\nER\n\nEF\n"
    )
    (folder / "staff.csv").write_text("name,email\nBao Example,bao@example.org\n")
    with (folder / "marks.csv").open("w", newline="") as file:
        marks = [("ada", paper.id, "relevant") for paper in PAPERS[30:42]]
        csv.writer(file).writerows([("reader", "paper", "mark"), *marks])
