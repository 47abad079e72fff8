"""`mcp`."""

import click

from graphrec.cli.common import example, open_library, progress_bar


@click.command()
@click.option("--read-only", is_flag=True, help="Offer no tool that changes readers or marks.")
@example("graphrec mcp")
def mcp(read_only: bool) -> None:
    """Serve search, lists, explanations, people and marks to an AI assistant.

    It speaks the Model Context Protocol on standard input and output; the assistant starts it.
    """
    from graphrec.mcp.server import server_for

    progress_bar().retire()
    server_for(open_library(), read_only).run("stdio")
