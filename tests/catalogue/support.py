"""Builders of records, and plain views of merged tables."""

from graphrec.model.records import Person, Record, Source

TITLE = "Tidal mixing under antarctic ice shelves"


def record(title=TITLE, by="Ada Quill", **fields):
    """`by` is "Name; Name=id; Name=id,other id"."""
    authors = []
    for author in filter(None, by.split("; ")):
        name, _, ids = author.partition("=")
        first, *others = ids.split(",")
        authors.append(Person(name, first or None, tuple(others)))
    return Record(title=title, authors=tuple(authors), **fields)


def own(*items, name="/own.jsonl"):
    return Source(name, "graphrec", items)


def bib(*items, name="/library.bib", format="bibtex"):
    return Source(name, format, items)


def papers(catalogue, stubs=False):
    rows = catalogue.tables().papers.filter(stub=stubs).iter_rows(named=True)
    return {row["id"]: row for row in rows}


def cites(catalogue):
    ids = catalogue.tables().papers["id"]
    return {(ids[a], ids[b]) for a, b in catalogue.tables().cites.rows()}


def written(catalogue):
    """Each author's id, with the ids of their papers."""
    tables = catalogue.tables()
    result = {}
    for paper, author, _ in tables.wrote.rows():
        result.setdefault(tables.authors["id"][author], set()).add(tables.papers["id"][paper])
    return result


def resolve(nodes, id_):
    """The one node that `id_` leads to."""
    [found] = [node for node, aliases in nodes["id", "aliases"].rows() if id_ in (node, *aliases)]
    return found
