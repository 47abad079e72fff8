"""Marks and lists reach Neo4j for those who publish, and for nobody else."""

import pytest

from graphrec.errors import UsageError
from tests.neo4j_fixtures import run_cypher
from tests.support import paper, write_jsonl


def marks(library):
    query = "MATCH (r:Reader) RETURN r.name AS name, [(r)-[m:MARKED]->(p) | [p.id, m.mark]] AS all"
    return {row["name"]: dict(row["all"]) for row in run_cypher(library.settings.neo4j, query)}


def listed(library):
    return run_cypher(
        library.settings.neo4j,
        "MATCH (who)-[r:RECOMMENDED]->(p) RETURN who.name AS who, p.id AS paper, r.rank AS rank, "
        "r.score AS score, r.reason AS reason, r.run AS run ORDER BY rank",
    )


def test_marks_follow_the_reader_and_their_choice(small):
    small.readers.add("private")
    small.mark("private", "p1")
    small.readers.add("o'pen", publish=True)
    small.mark("o'pen", ["p1", "p2"])
    small.mark("o'pen", "p2", "irrelevant")
    assert marks(small) == {"o'pen": {"p1": "relevant", "p2": "irrelevant"}}
    small.mark("o'pen", "p1", "none")
    small.readers.edit("o'pen", name="O'Pen")
    assert marks(small) == {"O'Pen": {"p2": "irrelevant"}}
    small.readers.edit("O'Pen", publish=False)
    small.readers.edit("private", publish=True)
    assert marks(small) == {"private": {"p1": "relevant"}}
    small.readers.remove("private")
    assert marks(small) == {}


def test_marks_follow_merged_papers(small, tmp_path):
    small.readers.add("ada", publish=True)
    small.mark("ada", ["p3", "10.1000/out"])
    arrived = paper("p7", "Known from afar", doi="10.1000/out")
    small.load(write_jsonl(tmp_path / "more.jsonl", [arrived]), train=False)
    now = small.get_paper("p7").id
    assert marks(small) == {"ada": {"p3": "relevant", now: "relevant"}}
    small.curate.merge("p2", "p3")
    assert marks(small) == {"ada": {small.get_paper("p3").id: "relevant", now: "relevant"}}


def test_sync_catches_up_with_changes_made_while_neo4j_was_away(small, cli, monkeypatch):
    small.readers.add("ada", publish=True)
    with monkeypatch.context() as away:
        away.delenv("NEO4J_URI")
        cli("reader", "edit", "ada", "--no-publish")
        cli("reader", "add", "bao", "--publish")
        cli("mark", "bao", "p1", "--as", "known")
    cli("sync")
    assert marks(small) == {"bao": {"p1": "known"}}


def test_a_readers_list_replaces_the_last_and_needs_consent(small):
    small.readers.add("ada", authors=["Ada Ash"])
    found = small.recommend(reader="ada", method="basic")
    small.browser.publish_reader("ada", found, "run 1")
    with pytest.raises(UsageError, match="has not chosen to publish"):
        small.browser.publish(found)
    assert listed(small) == []

    small.readers.edit("ada", publish=True)
    small.browser.publish_reader("ada", found, "run 1")
    small.browser.publish(small.recommend(reader="ada", method="basic", top=1), "run 2")
    small.mark("ada", "p0")
    best = found.entries[0]
    entry = {"paper": best.paper.id, "rank": 1, "score": best.score, "reason": best.reason}
    assert listed(small) == [entry | {"who": "ada", "run": "run 2"}]


def test_recommend_publishes_an_authors_list(small, cli):
    call = ("recommend", "--method", "basic", "--format", "trec", "--publish")
    printed = [line.split()[2] for line in cli(*call, "--author", "Ada Ash").stdout.splitlines()]
    assert printed
    assert [(row["who"], row["paper"]) for row in listed(small)] == [
        ("Ada Ash", p) for p in printed
    ]
    assert "author's or a reader's" in cli(*call, "--like", "p1", status=2).stderr


def test_the_embedded_store_says_that_it_cannot_publish(cli, papers_file):
    cli("load", papers_file)
    for call in (("recommend", "--author", "Ada Ash", "--publish"), ("browse", "Ada Ash")):
        assert "set NEO4J_URI" in cli(*call, status=1).stderr
