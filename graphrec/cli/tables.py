"""Results as tables for people. Every string goes through `plain`, so none is read as markup.

Rich is slow to import, so it waits until something is shown.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from graphrec.cli.common import print_note, progress_bar
from graphrec.lists.output import byline, headline, match
from graphrec.model.ids import namespace
from graphrec.model.text import printable
from graphrec.results import Paper, Recommendations

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.table import Table
    from rich.text import Text

PIPE_WIDTH = 100_000  # into a file or a pipe, lines are not folded


def plain(value: object, style: str = "") -> Text:
    from rich.text import Text

    return Text("" if value is None else printable(str(value)), style)


def show(*parts: RenderableType) -> None:
    from rich.console import Console

    progress_bar().stop()
    console = Console(highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = PIPE_WIDTH
    with console.capture() as captured:
        for part in parts:
            console.print(part)
    console.file.write("".join(f"{line.rstrip()}\n" for line in captured.get().splitlines()))


def heading(title: str) -> Text:
    return plain(title, "bold")


def table(headers: Sequence[str], rows: Iterable[Iterable[object]]) -> Table:
    """Columns of values; without a header line if every header is empty."""
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=None, pad_edge=False, show_header=any(headers), header_style="dim")
    for header in headers:
        grid.add_column(plain(header), overflow="fold")
    for row in rows:
        grid.add_row(*(value if isinstance(value, Text) else plain(value) for value in row))
    return grid


def facts(pairs: Mapping[str, object]) -> Table:
    """Labelled values, leaving out the empty ones."""
    filled = ((label, value) for label, value in pairs.items() if value not in (None, ""))
    return table(["", ""], ((plain(label, "dim"), value) for label, value in filled))


def papers_table(papers: Iterable[Paper]) -> Table:
    rows = ((plain(p.id, "cyan"), p.year, p.title or plain("not loaded", "dim")) for p in papers)
    return table(["", "", ""], rows)


def print_list(found: Recommendations) -> None:
    """One list, and on standard error why it is short."""
    from rich.text import Text

    rows: list[tuple[object, Text]] = []
    for entry in found.entries:
        paper = entry.paper
        label = plain("Discovery: " * entry.discovery, "bold magenta")
        where = [
            match(entry.strength).lower(),
            f"score {entry.score:.3f}",
            paper.link,
            paper.resolver_link,
        ]
        lines = [
            plain(headline(paper), "bold"),
            plain(byline(paper)),
            Text.assemble(label, plain(entry.reason, "green")),
            Text.assemble(
                plain(paper.id, "cyan"), plain(" · ".join(["", *filter(None, where)]), "dim")
            ),
        ]
        if namespace(paper.id) == "cited":  # a checksum, which tells a person nothing
            lines.pop()
        rows.append((entry.rank, Text("\n").join([*filter(None, lines), Text()])))
    if rows:
        show(
            heading(f"Papers for {found.name} ({found.view or found.method})\n"),
            table(["", ""], rows),
        )
    print_note(found)
