"""Graphs to write, and readings of each store that share no code with it."""

import random
import tempfile
from collections import Counter
from pathlib import Path

from graphrec.catalogue import Catalogue
from graphrec.model.records import Person, Record, Source
from tests.neo4j_fixtures import run_cypher
from tests.support import paper

# Ada is the only link between Bao and Cleo, Dev and Elif. Gus is two steps from her.
PAPERS = [
    paper("p1", "Coral reefs", ["Ada Ash", "Bao Birch"], ["p0"], year=2015, keywords=["reefs"]),
    paper("p2", "Reef fish", ["Ada Ash", "Cleo Cedar"], ["p1", "10.1000/out"], year=2017),
    paper("p3", "Kelp and reefs", ["Ada Ash", "Dev Dogwood"], ["p0"], year=2018),
    paper("p4", "Tides on reefs", ["Elif Elm", "Ada Ash"], year=2019),
    paper("p5", "Warm reefs", ["Bao Birch", "Gus O'Gum"], ["p0", "p1"], keywords=["reefs"]),
    paper("p6", "A survey of reefs", ["Femi Fir"], ["p1", "p5", "10.1000/out"], year=2021),
    paper("p0", "Islands", ["Hiro Holly"], year=2000),
]


def tables_of(records):
    with tempfile.TemporaryDirectory() as folder:
        catalogue = Catalogue(Path(folder))
        catalogue.add([Source("test", "graphrec", records)])
        return catalogue.tables()


def random_tables(seed, size=30):
    """Graphs of different seeds share most ids, and differ in every other way."""
    rng = random.Random(seed)

    def some(prefix, most):
        return tuple(f"{prefix}{n}" for n in rng.sample(range(size), rng.randint(0, most)))

    return tables_of(
        Record(
            id=f"p{n}",
            ids=rng.choice([(), (f"10.1000/a;{n}", f"pmid:{n + 1}")]),
            title=f'Paper {n}, "quoted" \\ ünï 🙂',
            abstract=rng.choice(["", "One line.", "Two\nlines'); DETACH DELETE n //"]),
            year=rng.choice([None, 2001, 2002]),
            authors=tuple(Person(f"Name {id_}", id_) for id_ in some("a", 4)),
            keywords=some("k", 2),
            references=some("p", 5),
        )
        for n in range(size)
        if rng.random() < 0.8
    )


def history(seed, steps=5, size=40):
    """Graphs in turn, each a few edits from the last: papers come, go, change and become stubs."""
    rng = random.Random(seed)

    def some(prefix, most, among=size):
        return tuple(f"{prefix}{n}" for n in rng.sample(range(among), rng.randint(0, most)))

    fields = {
        "title": lambda: rng.choice(["", *[" ".join(("Reef", *some("word", 3, 60)))] * 4]),
        "abstract": lambda: " ".join(some("word", 6)),
        "ids": lambda: rng.choice([(), (f"pmid:{rng.randrange(1, 10**7)}",)]),
        "year": lambda: rng.choice([None, 2001, 2002, 2003]),
        "venue": lambda: rng.choice([None, *some("Venue ", 1)]),
        "retracted": lambda: rng.random() < 0.2,
        "authors": lambda: tuple(
            Person(f"{rng.choice('AB')}l N{id_}", id_) for id_ in some("a", 4)
        ),
        "keywords": lambda: some(rng.choice("kK"), 2),
        "references": lambda: some("p", 4),
    }
    records = {}
    for step in range(steps):
        for id_ in some("p", 8) if step else (f"p{n}" for n in range(0, size, 2)):
            if id_ not in records:
                records[id_] = {name: draw() for name, draw in fields.items()}
            elif name := rng.choice([None, None, "title", "title", *fields]):
                records[id_][name] = fields[name]()
            else:
                del records[id_]
        yield tables_of([Record(id=id_, **values) for id_, values in records.items()])


def _frozen(properties):
    return frozenset(
        (name, tuple(value) if isinstance(value, list) else value)
        for name, value in properties.items()
        if value not in (None, []) and name != "graphrec_digest"
    )


def expected(tables):
    nodes = {"Paper": tables.papers, "Author": tables.authors, "Keyword": tables.keywords}
    graph = Counter((label, _frozen(r)) for label, rows in nodes.items() for r in rows.to_dicts())
    papers, authors, keywords = (frame["id"] for frame in nodes.values())
    for source, target in tables.cites.rows():
        graph["CITES", papers[source], papers[target], _frozen({})] += 1
    for row, author, position in tables.wrote.rows():
        graph["WROTE", authors[author], papers[row], _frozen({"position": position})] += 1
    for row, keyword in tables.has_keyword.rows():
        graph["HAS_KEYWORD", papers[row], keywords[keyword], _frozen({})] += 1
    for source, target, count, year in tables.coauthored.rows():
        properties = _frozen({"papers": count, "last_year": year})
        graph["COAUTHORED", authors[source], authors[target], properties] += 1
    return graph


def held(settings):
    ours = "Paper|Author|Keyword"
    nodes = run_cypher(settings, f"MATCH (n:{ours}) RETURN labels(n)[0] AS label, n")
    edges = run_cypher(
        settings,
        f"MATCH (a:{ours})-[r]->(b:{ours}) RETURN type(r) AS type, a.id, b.id, properties(r) AS r",
    )
    return Counter((row["label"], _frozen(row["n"])) for row in nodes) + Counter(
        (row["type"], row["a.id"], row["b.id"], _frozen(row["r"])) for row in edges
    )


def held_embedded(store):
    graph = Counter()
    for label in ("Paper", "Author", "Keyword"):
        graph.update(
            (label, _frozen(r["n"])) for r in store.query(f"MATCH (n:{label}) RETURN n", {})
        )
    for type_ in ("CITES", "WROTE", "HAS_KEYWORD", "COAUTHORED"):
        rows = store.query(f"MATCH (a)-[r:{type_}]->(b) RETURN a.id, b.id, r", {})
        graph.update((type_, row["a.id"], row["b.id"], _frozen(row["r"])) for row in rows)
    return graph
