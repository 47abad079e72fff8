"""Commands that look at the graph."""

import json
import sys
from dataclasses import asdict

import click

from graphrec.cli import tables
from graphrec.cli.common import emit, emit_json, example, format_option, open_library, say
from graphrec.cli.tables import facts, heading, papers_table, plain, table
from graphrec.lists.output import as_csv
from graphrec.model.text import plural
from graphrec.results import Paper, PaperNeighbors


@click.command()
@format_option("json")
@example("graphrec stats --format json")
def stats(format_: str) -> None:
    """Count what is loaded."""
    counts = open_library().stats()
    if format_ == "json":
        emit_json(counts)
    else:
        tables.show(facts({name.replace("_", " "): n for name, n in asdict(counts).items()}))


@click.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--top", type=int, default=10, show_default=True)
@click.option("--skip", type=int, default=0, help="Go on after this many of each.")
@format_option("json")
@example("graphrec search maldacena large N limit")
def search(words: tuple[str, ...], top: int, skip: int, format_: str) -> None:
    """Find papers by id, words or author, and authors by name."""
    found = open_library().search(" ".join(words), top, skip)
    for remark in found.remarks:
        say(remark)
    if not (found.author_count or found.paper_count):
        say("No paper or author matches.")
    if format_ == "json":
        return emit_json(found)
    rows = ((plain(a.id, "cyan"), a.name, plural(a.papers, "paper")) for a in found.authors)
    parts = [(heading("Authors"), table(["", "", ""], rows))] * bool(found.authors)
    parts += [(heading("Papers"), papers_table(found.papers))] * bool(found.papers)
    for part in reversed(parts) if found.is_topic else parts:
        tables.show(*part, "")
    if skip + top < max(found.paper_count, found.author_count):
        counts = f"{plural(found.paper_count, 'paper')} and {plural(found.author_count, 'author')}"
        say(f"{counts} match. For the next ones, add --skip {skip + top}.")
    return None


@click.command()
@click.argument("what", metavar="PAPER|AUTHOR")
@format_option("json")
@example("graphrec show hep-th/9711200")
def show(what: str, format_: str) -> None:
    """Show a paper, by id or title, or an author, by id or name."""
    found = open_library().show(what)
    if format_ == "json":
        emit_json(found)
    elif isinstance(found, Paper):
        details = {
            "id": found.id,
            "other ids": ", ".join(found.aliases),
            "authors": ", ".join(author.name for author in found.authors),
            "date": found.date or found.year,
            "venue": found.venue,
            "keywords": "; ".join(found.keywords),
            "cited by": plural(found.citations, "paper"),
            "retracted": "yes" if found.retracted else None,
            "link": found.link,
            "library": found.resolver_link,
            "abstract": found.abstract,
        }
        tables.show(heading(found.title or "A paper that is cited but not loaded"), facts(details))
    else:
        details = {"id": found.id, "other ids": ", ".join(found.aliases[:10])}
        title = heading(f"\n{plural(len(found.papers), 'paper')}")
        tables.show(heading(found.name), facts(details), title, papers_table(found.papers))


@click.command()
@click.argument("what", metavar="PAPER|AUTHOR")
@click.option("--depth", type=int, default=1, help="For an author: how many co-authorships away.")
@format_option("json")
@example('graphrec neighbors "Juan Maldacena" --depth 2')
def neighbors(what: str, depth: int, format_: str) -> None:
    """List a paper's references and citers, or an author's co-authors by distance."""
    found = open_library().neighbors(what, depth)
    if format_ == "json":
        emit_json(found)
    elif isinstance(found, PaperNeighbors):
        tables.show(heading(found.paper.title or found.paper.id))
        for label, papers in (("Cites", found.references), ("Cited by", found.citers)):
            tables.show(heading(f"\n{label} {plural(len(papers), 'paper')}"), papers_table(papers))
    elif found.coauthors:
        rows = ((other.distance, plain(other.id, "cyan"), other.name) for other in found.coauthors)
        tables.show(heading(found.author.name), table(["distance", "id", "name"], rows))
    else:
        say(f"{found.author.name} has no co-authors.")


@click.command()
@click.argument("source", metavar="AUTHOR")
@click.argument("target", metavar="AUTHOR")
@format_option("json")
@example('graphrec path "Juan Maldacena" "Stephen Hawking"')
def path(source: str, target: str, format_: str) -> None:
    """Find the shortest chain of co-authors, with the papers that link each pair."""
    steps = open_library().path(source, target)
    if not steps:
        say("Both are the same author.")
    if format_ == "json":
        emit_json(steps)
    else:
        for step in steps:
            pair = heading(f"{step.source.name} → {step.target.name}")
            tables.show(pair, papers_table(step.papers), "")


def _parameters(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, object]:
    parameters: dict[str, object] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"write NAME=VALUE; got {pair!r}")
        try:
            parameters[name] = json.loads(value)
        except ValueError, RecursionError:
            parameters[name] = value
    return parameters


@click.command()
@click.argument("cypher")
@click.option(
    "--param",
    "parameters",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_parameters,
    help="The value of $NAME: JSON, or else text.",
)
@format_option("json", "csv")
@example("graphrec query 'MATCH (p:Paper {year: $y}) RETURN count(p)' --param y=1998")
def query(cypher: str, parameters: dict[str, object], format_: str) -> None:
    """Run read-only Cypher; "-" reads it from standard input."""
    text = sys.stdin.read() if cypher == "-" else cypher
    rows = open_library().query(text, parameters)
    if format_ == "json":
        emit_json(rows)
    elif not rows:
        say("The query gave no rows.")
    elif format_ == "csv":
        emit(as_csv([rows[0].keys(), *(row.values() for row in rows)]))
    else:
        tables.show(table(list(rows[0]), (row.values() for row in rows)))
