"""`load`, `demo` and `train`."""

import shlex
from collections import Counter
from pathlib import Path
from typing import Any

import click
import platformdirs

from graphrec.catalogue import LoadReport
from graphrec.cli import common
from graphrec.cli.common import example, open_library, say
from graphrec.cli.encodings import encoding_option, say_encoding
from graphrec.cli.tables import print_list, show, table
from graphrec.model.records import Source
from graphrec.model.settings import Settings
from graphrec.model.text import plural
from graphrec.readers.taken import stayed_sentence

DEMO_PAPERS = 2000
DEMO_AUTHOR = "invented-8"


def _pairs(
    context: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> dict[str, str]:
    pairs = [text.partition("=") for text in given]
    columns = {field.strip().lower(): header for field, sign, header in pairs if sign}
    if len(columns) < len(given):
        raise click.BadParameter("write FIELD=HEADER, and name each field once")
    return columns


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--reader", metavar="NAME", help="Mark the papers for this reader, new or not.")
@click.option(
    "--as",
    "mark",
    type=click.Choice(["relevant", "known"], case_sensitive=False),
    help="The mark that --reader gives.  [default: relevant]",
)
@click.option("--strict", is_flag=True, help="Load nothing if any record is bad.")
@click.option("--namespace", metavar="NAME", help="Keep these files' own ids apart from others'.")
@click.option("--overwrite", is_flag=True, help="Replace unrelated papers that have the same ids.")
@click.option("--sync/--no-sync", default=True, help="Update the graph too, or only the catalogue.")
@click.option(
    "--column",
    "columns",
    metavar="FIELD=HEADER",
    multiple=True,
    callback=_pairs,
    help="Read this column of tables as this field. Reloading a file keeps it.",
)
@encoding_option
@common.train_option
@common.format_option("json")
@example("graphrec load corpus.jsonl.gz")
@example("graphrec load library.bib --reader ada")
@example("graphrec load search.xlsx --column venue=Outlet")
def load(paths: tuple[Path, ...], mark: str | None, format_: str, **options: Any) -> None:
    """Load files or folders of papers. The format is recognised by content."""
    if mark and options["reader"] is None:
        raise click.UsageError("--as needs --reader")
    library, mark = open_library(), mark or "relevant"
    report = library.load(paths, mark=mark, **options)
    if format_ == "json":
        common.emit_json(report)
    else:
        _print_report(report)
        if options["reader"] is not None:
            tally = library.marking.tally(options["reader"], report.papers)
            if stayed := {kind: n for kind, n in tally.items() if kind != mark}:
                say(stayed_sentence(stayed))
    if report.failed:  # the other files are loaded, but a script should notice
        raise click.exceptions.Exit(1)


@click.command()
@example("graphrec demo")
def demo() -> None:
    """Print a list from a generated corpus, in a home of its own. Your data is not touched."""
    from graphrec import synthetic

    home = platformdirs.user_cache_path("graphrec") / "demo"
    library = open_library(Settings(home))
    library.add([Source("demo", "graphrec", synthetic.papers(DEMO_PAPERS))], train=False)
    found = library.recommend(DEMO_AUTHOR)
    say(f"The demo's {DEMO_PAPERS:,} papers and all their authors are invented.\n")
    print_list(found)
    say(
        f"To look around: GRAPHREC_HOME={shlex.quote(str(home))} NEO4J_URI= graphrec serve\n"
        "For your own papers: graphrec init --help"
    )


@click.command()
@common.format_option("json")
@example("graphrec train")
def train(format_: str) -> None:
    """Refit the default method to your papers and marks. A fit is kept only if it wins."""
    outcomes = open_library().train().outcomes
    if format_ == "json":
        common.emit_json(outcomes)
    elif outcomes:
        rows = (
            (o.situation, o.lists, f"{o.before:.3f}", f"{o.after:.3f}", "yes" if o.kept else "no")
            for o in outcomes
        )
        show(table(["situation", "held-out lists", "times chance before", "after", "kept"], rows))
    if not outcomes:
        say("There are too few citations and marks to learn from; the shipped weights stay.")


def _print_report(report: LoadReport) -> None:
    """Counts, what was skipped and why, and what the data means for lists, on standard error."""
    for file, encoding in report.encodings.items():
        say_encoding(file, encoding)
    for failure in report.failed:
        say(f"Not loaded: {failure}")
    for bad, verb, count in [(False, "Left out", report.ignored), (True, "Skipped", report.bad)]:
        listed: Counter[str] = Counter()  # by cause, so that many PDFs hide no unread export
        for entry in report.skipped:
            if entry.bad == bad and (bad or listed[entry.cause] < 5):
                listed[entry.cause] += 1
                say(f"{verb} {entry}")
        if count > listed.total():
            say(f"{verb} {count - listed.total():,} more.")
    rare = {
        "unchanged": report.unchanged,
        "with only an id": report.stubs,
        "skipped": report.bad,
        "left out as not papers": report.ignored,
    }
    counts = [f"{report.new:,} new", f"{report.merged:,} merged"]
    counts += [f"{number:,} {what}" for what, number in rare.items() if number]
    total = report.read + report.bad + report.ignored
    say(f"Read {plural(total, 'record')}: {', '.join(counts)}.")
    if report.papers:
        say(
            f"Of {plural(len(report.papers), 'paper')}, {_percent(report.abstract_share)} have an"
            f" abstract and {_percent(report.reference_share)} have references."
        )
    for note in (*report.remarks, *report.advice):
        say(note)
    if report.advice or report.stubs:
        say("`graphrec fetch fill` looks up what is missing.")


def _percent(share: float) -> str:
    """Never 0% or 100% unless it is exactly so."""
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"
