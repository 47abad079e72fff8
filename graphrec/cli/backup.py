"""`export` and `import`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphrec.cli.common import open_library, say
from graphrec.model.text import plural

if TYPE_CHECKING:
    from graphrec.backup.backup import Summary


def _described(summary: "Summary") -> str:
    return f"{plural(summary.papers, 'paper')} and {plural(summary.readers, 'reader')}"


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
def export(path: Path) -> None:
    """Back up the graph and all reader data to a new folder, or to a file ending in .zip.

    \b
    Example:
      graphrec export backup.zip
    """
    say(f"Exported {_described(open_library().backup.export(path))} to {path}.")


@click.command("import")
@click.argument("path", type=click.Path(path_type=Path))
def import_(path: Path) -> None:
    """Restore a backup into an empty home, or restore what is damaged in this one.

    \b
    Example:
      GRAPHREC_HOME=~/new-home graphrec import backup.zip
    """
    done = open_library().backup.import_(path)
    counts = {"papers": plural(done.papers, "paper"), "readers": plural(done.readers, "reader")}
    say(f"Imported {' and '.join(n for part, n in counts.items() if part not in done.kept)}.")
    for part in done.kept:
        say(f"The {part} of this home were sound, and are as they were.")
    if "papers" in done.replaced:
        say("Load again what you loaded after the backup; `graphrec remove --list-sources` helps.")
    if "readers" in done.replaced:
        say("Marks, revocations and unsubscriptions made after the backup are undone; repeat them.")
    if done.aside:
        say(f"What was left of the damaged {' and '.join(done.replaced)} is in {done.aside}.")


@click.command()
def repair() -> None:
    """Keep what can be read of a damaged catalogue or state.db, and say what is lost.

    The damaged files are moved to a folder in the home. `import` returns to a backup instead.

    \b
    Example:
      graphrec repair
    """
    if not (done := open_library().backup.repair()):
        say("Nothing is damaged.")
        return
    say(f"Repaired. The damaged files are in {done.aside}.")
    for loss in done.losses:
        say(f"Lost: {loss}.")
