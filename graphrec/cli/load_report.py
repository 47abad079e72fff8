"""Telling the user what a load did."""

from graphrec.catalogue import LoadReport
from graphrec.cli.common import say
from graphrec.cli.encodings import say_encoding
from graphrec.model.text import plural


def print_report(report: LoadReport) -> None:
    """Counts, what was skipped and why, and what the data means for lists, on standard error."""
    for file, encoding in report.encodings.items():
        say_encoding(file, encoding)
    for failure in report.failed:
        say(f"Not loaded: {failure}")
    for bad, verb, count in [(False, "Left out", report.ignored), (True, "Skipped", report.bad)]:
        listed = [entry for entry in report.skipped if entry.bad == bad][: None if bad else 5]
        for entry in listed:
            say(f"{verb} {entry.file}, {entry.place}: {entry.cause}")
        if count > len(listed):
            say(f"{verb} {count - len(listed):,} more.")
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
    for note in report.advice:
        say(note)
    if report.advice or report.stubs:
        say("`graphrec fetch fill` looks up what is missing.")


def _percent(share: float) -> str:
    """Never 0% or 100% unless it is exactly so."""
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"
