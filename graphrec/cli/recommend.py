"""`recommend` and `explain`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from graphrec.cli import common
from graphrec.cli.common import emit, emit_json, example, open_library, say
from graphrec.cli.namesakes import say_namesakes
from graphrec.cli.tables import heading, papers_table, plain, print_list, show, table
from graphrec.cli.who import FILE, Asked, ids_in, single_option, who_options
from graphrec.lists.output import WRITERS, byline, match
from graphrec.results import Recommendations
from graphrec.scoring.options import METHODS, VIEWS

_method = click.option(
    "--method",
    type=click.Choice(METHODS, case_sensitive=False),
    default=METHODS[0],
    show_default=True,
)


@click.command()
@who_options()
@_method
@click.option(
    "--view",
    type=click.Choice(VIEWS, case_sensitive=False),
    help="Only what these papers build on, the newest work around them, or surveys.",
)
@click.option("--top", type=int, help="Papers in each list.  [default: 10; all with --among]")
@click.option("--all", is_flag=True, help="blend: go on to papers that are not close.")
@single_option("--among", type=FILE, help="Rank only these papers, one id a line.")
@common.format_option("json", "csv", "bibtex", "ris", "markdown", "trec")
@click.option("--publish", is_flag=True, help="Also copy the list to Neo4j, for Browser.")
@common.filter_options
@common.method_parameters
@example('graphrec recommend --author "Juan Maldacena"')
@example("graphrec recommend --reader ada --since 2024 --format bibtex")
@example("graphrec recommend --like hep-th/9711200 hep-th/9802150")
@example('graphrec recommend --about "black hole entropy from counting D-brane states"')
@example("graphrec recommend --draft paper.tex --bib references.bib")
def recommend(
    asked: Asked, among: Path | None, format_: str, publish: bool, **options: Any
) -> None:
    """List what someone should read, or what a draft should cite."""
    if asked.encoding is not None and not (asked.reads_files or among):
        raise click.UsageError("--encoding needs --authors-from or --among, or another file")
    library = open_library()
    whos = asked.whos(library)
    ranked = ids_in(among, asked.encoding, library.lookup.get_loaded_id) if among else None
    details = format_ != "trec" or publish
    lists = library.recommend_many(whos, among=ranked, details=details, **options)
    if publish:
        lists = _passing_through(lists, library.browser.publish)
    if format_ == "table":
        for found in lists:
            print_list(found)
            if len(whos) == 1 and found.kind == "author":
                say_namesakes(library, [found.subject], "if so, `graphrec merge` joins them")
    else:
        for piece in WRITERS[format_](_passing_through(lists, common.print_note)):
            emit(piece)


def _passing_through(
    lists: Iterable[Recommendations], visit: Callable[[Recommendations], object]
) -> Iterator[Recommendations]:
    for found in lists:
        visit(found)
        yield found


@click.command()
@click.argument("papers", nargs=-1, required=True, metavar="PAPER")
@who_options(many=False, arguments=False)
@_method
@click.option("--shown", type=int, default=5, show_default=True, help="Papers for each tie.")
@common.format_option("json")
@common.method_parameters
@example('graphrec explain --author "Juan Maldacena" hep-th/9802109')
def explain(papers: tuple[str, ...], asked: Asked, format_: str, **options: Any) -> None:
    """Show the parts of a paper's score, and its ties to a person. It need not be listed."""
    if len(papers) > 1 and not asked.like:
        raise click.UsageError("give one paper, and put quotes around a name with spaces")
    library = open_library()
    who = replace(asked, like=asked.like + papers[:-1]).who(library)
    why = library.explain(papers[-1], who, **options)
    if format_ == "json":
        return emit_json(why)

    parts = [(f"{value:+.4f}", name) for name, value in why.contributions.items() if value]
    show(
        heading(why.paper.title),
        plain(byline(why.paper)),
        heading(f"\nScore for {why.name} ({why.method}): {why.score:.4f}"),
        *([plain(match(why.strength))] if why.strength else []),
        table(["", ""], parts),
        heading("\nEvidence"),
    )
    for evidence in why.evidence:
        show(plain(evidence.text, "green"))
        if evidence.papers:
            show(papers_table(evidence.papers))
        if left := evidence.paper_count - len(evidence.papers):
            show(plain(f"and {left:,} more; --shown {evidence.paper_count} lists all"))
    if why.note:
        say(f"This paper is {why.note}.")
    elif why.strength == "weak":
        say("This paper is not close enough to be listed, except with --all.")
    return None
