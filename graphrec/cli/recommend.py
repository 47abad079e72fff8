"""`recommend` and `explain`."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import click

from graphrec.cli import common
from graphrec.cli.common import Decorator, emit, emit_json, example, open_library, say
from graphrec.cli.encodings import encoding_option, reported_encoding
from graphrec.cli.tables import heading, papers_table, plain, print_list, show, table
from graphrec.errors import AmbiguousError, InputError, NotFoundError
from graphrec.lists.output import WRITERS, byline, match
from graphrec.results import Recommendations
from graphrec.scoring.options import METHODS

FILE = click.Path(dir_okay=False, path_type=Path)


def _single_option(name: str, **settings: Any) -> Decorator:
    """An option that one might expect to add up, where click would keep only its last value."""

    def only(_: click.Context, __: click.Parameter, values: tuple[object, ...]) -> object:
        if len(values) > 1:
            raise click.BadParameter("give it only once")
        return values[0] if values else None

    return click.option(name, multiple=True, callback=only, **settings)


_subject_and_method = common.stacked(
    _single_option("--author", metavar="ID|NAME", help="For this author."),
    _single_option("--reader", metavar="NAME", help="For this reader."),
    click.option("--like", metavar="PAPER…", multiple=True, help="Like these papers."),
    click.option(
        "--method",
        type=click.Choice(METHODS, case_sensitive=False),
        default=METHODS[0],
        show_default=True,
    ),
)


@click.command()
@click.argument("more_papers", nargs=-1, metavar="")
@_subject_and_method
@_single_option("--authors-from", type=FILE, help="For each author in this file, one a line.")
@click.option("--all-readers", is_flag=True, help="For every reader.")
@click.option("--top", type=int, help="Papers in each list.  [default: 10; all with --among]")
@click.option("--all", is_flag=True, help="blend: go on to papers that are not close.")
@_single_option("--among", type=FILE, help="Rank only these papers, one id a line.")
@encoding_option
@common.format_option("json", "csv", "bibtex", "ris", "markdown", "trec")
@click.option("--publish", is_flag=True, help="Also copy the list to Neo4j, for Browser.")
@common.filter_options
@common.method_parameters
@example('graphrec recommend --author "Juan Maldacena"')
@example("graphrec recommend --reader ada --since 2024 --format bibtex")
@example("graphrec recommend --like hep-th/9711200 hep-th/9802150")
def recommend(
    author: str | None,
    reader: str | None,
    like: tuple[str, ...],
    more_papers: tuple[str, ...],
    authors_from: Path | None,
    all_readers: bool,
    among: Path | None,
    encoding: str | None,
    format_: str,
    publish: bool,
    **options: Any,
) -> None:
    """List what someone should read."""
    subjects = [author is not None, reader is not None, like, authors_from, all_readers]
    if sum(map(bool, subjects)) != 1 or (more_papers and not like):
        raise click.UsageError(
            "give one of --author, --authors-from, --reader, --all-readers and --like, "
            "and put quotes around a name with spaces"
        )
    if encoding is not None and not (authors_from or among):
        raise click.UsageError("--encoding needs --authors-from or --among")
    from graphrec import Who

    library = open_library()
    if authors_from:
        authors = _ids_in(authors_from, encoding, lambda name: library.get_author(name).id)
        whos = [Who(id_) for id_ in authors]
    elif all_readers:
        if not (whos := [Who(reader=each.name) for each in library.readers.all()]):
            say("There are no readers; add one with `graphrec reader add`.")
    else:
        whos = [Who(author, reader, like + more_papers)]
    ranked = _ids_in(among, encoding, library.lookup.get_loaded_id) if among else None
    details = format_ != "trec" or publish
    lists = library.recommend_many(whos, among=ranked, details=details, **options)
    if publish:
        lists = _passing_through(lists, library.browser.publish)
    if format_ == "table":
        for found in lists:
            print_list(found)
    else:
        for piece in WRITERS[format_](_passing_through(lists, common.print_note)):
            emit(piece)


def _passing_through(
    lists: Iterable[Recommendations], visit: Callable[[Recommendations], object]
) -> Iterator[Recommendations]:
    for found in lists:
        visit(found)
        yield found


def _ids_in(path: Path, encoding: str | None, resolve: Callable[[str], str]) -> list[str]:
    from graphrec.loaders.tabular import read_lines

    ids = []
    for line, text in read_lines(path, reported_encoding(path, encoding)):
        try:
            ids.append(resolve(text))
        except (NotFoundError, AmbiguousError) as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    if not ids:
        raise InputError(f"{path}: the file lists nothing")
    return list(dict.fromkeys(ids))


@click.command()
@click.argument("papers", nargs=-1, required=True, metavar="PAPER")
@_subject_and_method
@common.format_option("json")
@common.method_parameters
@example('graphrec explain --author "Juan Maldacena" hep-th/9802109')
def explain(papers: tuple[str, ...], like: tuple[str, ...], format_: str, **options: Any) -> None:
    """Show the parts of a paper's score, and its ties to a person. It need not be listed."""
    if len(papers) > 1 and not like:
        raise click.UsageError("give one paper, and put quotes around a name with spaces")
    why = open_library().explain(papers[-1], like=like + papers[:-1], **options)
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
    if why.note:
        say(f"This paper is {why.note}.")
    elif why.strength == "weak":
        say("This paper is not close enough to be listed, except with --all.")
    return None
