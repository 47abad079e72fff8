"""`reader progress` and `reader export`: the end of a literature review."""

import click

from graphrec.cli.common import emit, emit_json, example, format_option, open_library, say
from graphrec.cli.tables import facts, heading, papers_table, plain, show, table
from graphrec.model.readers import LIKED, MARKS

_BAR = 30  # characters


@click.command()
@click.argument("name")
@click.option("--source", metavar="FILE", help="Screen this loaded source, not all papers.")
@click.option("--recall", default=0.95, show_default=True, help="The share to find.")
@click.option("--confidence", default=0.95, show_default=True, help="How sure that must be.")
@click.option("--next", "upcoming", default=0, metavar="N", help="List the N papers to read next.")
@format_option("json")
@example("graphrec reader progress ada --source search.ris --next 10")
def progress(
    name: str, source: str | None, recall: float, confidence: float, upcoming: int, format_: str
) -> None:
    """Show a reader's yield, and whether they can stop screening."""
    from graphrec.lists.screening import verdict

    found = open_library().screening(
        name, source, recall=recall, confidence=confidence, upcoming=upcoming
    )
    if format_ == "json":
        return emit_json(found)
    least = f"at least {int(100 * found.least_recall)}%"
    least += f", with {100 * confidence:g}% confidence" * (found.read < found.papers)
    figures = {
        "read": f"{found.read:,} of {found.papers:,}",
        "relevant": f"{found.relevant:,}",
        "recall": least if found.relevant else None,
        "p": f"{found.p_value:.3f}" if found.read else None,
    }
    show(heading(f"Screening of {source or 'all papers'} by {found.reader}"), facts(figures))
    if found.stretches:
        rows = [
            (f"{s.first:,}–{s.last:,}", s.relevant, plain("#" * round(_BAR * s.share), "green"))
            for s in found.stretches
        ]
        show(plain(""), table(["marks", "relevant", "yield"], rows))
    show(heading(f"\n{verdict(found)}"))
    if found.upcoming:
        show(heading("\nRead next"), papers_table(found.upcoming))
    return say(f"Caution: {found.note}.") if found.note else None


@click.command()
@click.argument("name")
@click.option(
    "--format",
    "format_",
    type=click.Choice(["bibtex", "ris", "csv"], case_sensitive=False),
    default="bibtex",
    show_default=True,
)
@click.option(
    "--marked",
    "marks",
    type=click.Choice([mark for mark in MARKS if mark != "none"], case_sensitive=False),
    multiple=True,
    default=LIKED,
    show_default=True,
    help="The papers with this mark.",
)
@example("graphrec reader export ada > kept.bib")
def export(name: str, format_: str, marks: tuple[str, ...]) -> None:
    """Print the papers that a reader has kept, with their own citation keys."""
    emit(open_library().export_papers(name, format_, marks))
