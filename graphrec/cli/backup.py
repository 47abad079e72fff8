"""`export` and `import`."""

from pathlib import Path

import click

from graphrec.cli.common import example, open_library, say
from graphrec.model.text import plural


@click.command()
@click.argument("path", type=click.Path(path_type=Path))
@example("graphrec export backup.zip")
def export(path: Path) -> None:
    """Back up the graph and all reader data to a new folder, or to a file ending in .zip."""
    done = open_library().backup.export(path)
    say(f"Exported {plural(done.papers, 'paper')} and {plural(done.readers, 'reader')} to {path}.")


@click.command("import")
@click.argument("path", type=click.Path(path_type=Path))
@example("GRAPHREC_HOME=~/new-home graphrec import backup.zip")
def import_(path: Path) -> None:
    """Restore a backup into an empty home, or restore what is damaged in this one."""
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
@example("graphrec repair")
def repair() -> None:
    """Keep what can be read of a damaged catalogue or state.db, and say what is lost.

    The damaged files are moved to a folder in the home. `import` returns to a backup instead.
    """
    if not (done := open_library().backup.repair()):
        say("Nothing is damaged.")
        return
    say(f"Repaired. The damaged files are in {done.aside}.")
    for loss in done.losses:
        say(f"Lost: {loss}.")
