"""`export` and `import`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from graphrec.cli.common import open_library, say
from graphrec.text import plural

if TYPE_CHECKING:
    from graphrec.backup import Summary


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
    """Restore a backup into a home that holds no papers and no readers.

    \b
    Example:
      GRAPHREC_HOME=~/new-home graphrec import backup.zip
    """
    say(f"Imported {_described(open_library().backup.import_(path))}.")
