"""`--encoding`, and telling the user which encoding a file was read in."""

from pathlib import Path

import click

from graphrec.cli.common import say

_HELP = "The files' encoding, such as windows-1250.  [default: detected]"
encoding_option = click.option("--encoding", metavar="NAME", help=_HELP)


def say_encoding(file: str, encoding: str) -> None:
    given = click.get_current_context().params.get("encoding")
    advice = "" if given else "; if its letters come out wrong, give --encoding"
    say(f"Read {file} as {encoding}{advice}.")


def reported_encoding(path: Path, given: str | None) -> str | None:
    """The encoding to read a list or table in. The user is told of any but UTF-8."""
    from graphrec.loaders.textfile import text_files

    for file in text_files(path, given):
        if file.other_encoding:
            say_encoding(file.name, file.other_encoding)
    return given
