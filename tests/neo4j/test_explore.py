"""Each query for exploring gives its planted answer, and links carry them."""

from urllib.parse import parse_qs, urlsplit

from graphrec.browser import queries
from tests.neo4j_fixtures import run_cypher

VALUES = {"author": "Ada Ash", "other": "Gus O'Gum", "paper": "p5", "reader": "ada"}


def ids(value):
    """The ids of all nodes in a result."""
    if isinstance(value, dict):
        return {value["id"]} if "id" in value else ids(list(value.values()))
    return set().union(*map(ids, value)) if isinstance(value, list) else set()


def table(*names):
    return lambda rows: [tuple(row[name] for name in names) for row in rows]


COAUTHORS = {"bao-birch", "cleo-cedar", "dev-dogwood", "elif-elm"}
ANSWERS = {
    "bridges": (table("name", "people", "closed"), [("Ada Ash", 4, 0.0)]),
    "cited_together": (table("id", "together"), [("10.1000/out", 1), ("p1", 1)]),
    "coauthor_rings": (ids, {"ada-ash", "gus-o'gum", *COAUTHORS}),
    "latest_digest": (table("rank", "title", "run"), [(1, "Warm reefs", "today")]),
    "missing_papers": (table("id", "citations"), [("10.1000/out", 2)]),
    "most_cited": (lambda rows: [row["paper"]["id"] for row in rows[:3]], ["p0", "p1", "p5"]),
    "my_neighbourhood": (ids, {"ada-ash", "p0", "p1", "p2", "p3", "p4", *COAUTHORS}),
    "paper_neighbourhood": (ids, {"p5", "p0", "p1", "p6", "reefs", "bao-birch", "gus-o'gum"}),
    "path_between": (ids, {"ada-ash", "p1", "bao-birch", "p5", "gus-o'gum"}),
    "published_list": (ids, {"ada-ash", "p5", "bao-birch"}),
    "reader_marks": (ids, {"p5", "p6"}),
    "who_cites_me": (
        table("name", "coauthor"),
        [("Bao Birch", True), ("Femi Fir", False), ("Gus O'Gum", False)],
    ),
    "why_this_paper": (
        lambda rows: {row["tie"] for row in rows},
        {"citation", "shared reference", "cited together", "by a co-author", "shared keyword"},
    ),
}


def test_every_query_gives_its_answer(small):
    small.readers.add("ada", authors=["Ada Ash"], publish=True)
    small.mark("ada", "p6")
    for who in ({"reader": "ada"}, {"author": "Ada Ash"}):
        small.browser.publish(small.recommend(**who, method="basic", among=["p5"]), "today")
    found = {
        name: ANSWERS[name][0](small.query(text, VALUES))
        for name, text in queries.queries().items()
    }
    assert found == {name: answer for name, (_, answer) in ANSWERS.items()}


def test_each_query_says_how_to_set_its_parameters():
    for name, text in queries.queries().items():
        for parameter in VALUES:
            assert (f"${parameter}" in text) == (f"// :param {parameter} =>" in text), name
        assert "$" not in queries.filled(name, **VALUES)


def test_text_in_a_link_stays_text(neo4j):
    for name in ["O'Gum", "ends in \\", r"\u0027 + \\u0027", '$reader "x"; //\n', "ü 🙂"]:
        run_cypher(
            neo4j,
            "CREATE (:Reader {name: $name})-[:RECOMMENDED {reason: $name}]->(:Paper)",
            name=name,
        )
        rows = run_cypher(neo4j, queries.filled("latest_digest", reader=name))
        assert [row["reason"] for row in rows] == [name]


def test_browse_chooses_the_query_from_its_arguments(small, cli, neo4j_server, monkeypatch):
    small.readers.add("ada", publish=True)
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    for arguments, words in [
        ((), "// The most cited"),
        (("ash, ada",), "me.id = 'ada-ash'"),
        (("p5",), "// Around a paper"),
        (("Ada Ash", "Gus O'Gum"), r"them.id = 'gus-o\'gum'"),
        (("p5", "Ada Ash"), "// Why this paper?"),
        (("--reader", "ada"), "// The latest digest"),
        (("Ada Ash", "--query", "coauthor_rings"), "// My co-author rings"),
    ]:
        link = cli("browse", *arguments).stdout.strip()
        assert opened.pop() == link
        assert link.startswith(neo4j_server.browser_url)
        assert neo4j_server.password not in link
        assert words in parse_qs(urlsplit(link).query)["arg"][0]

    elsewhere = "https://graph.example/browser/?dbms=neo4j%2Bs://graph.example"
    link = cli("browse", "--no-open", "--browser-url", elsewhere).stdout
    assert parse_qs(urlsplit(link).query)["dbms"] == ["neo4j+s://graph.example"]
    assert not opened

    small.readers.add("private")
    for arguments, words in [
        (("p1", "p2"), "at most one paper"),
        (("--query", "why_this_paper", "p1"), "also needs: author"),
        (("--query", "../schema/stamp"), "no query is called"),
        (("--reader", "private"), "does not publish"),
    ]:
        assert words in cli("browse", *arguments, status=2).stderr


def test_browse_lists_the_queries(cli):
    assert [line.split()[0] for line in cli("browse", "--list").stdout.splitlines()] == [*ANSWERS]
