"""The `graphrec` command. A subcommand's module is imported only when it runs."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from graphrec.errors import GraphrecError, UsageError
from graphrec.model.text import printable

# Section → command → (module:function, summary)
SECTIONS = {
    "Start": {
        "demo": ("load:demo", "Print a list from a generated corpus."),
        "init": ("init:init", "From an ORCID or a library file to a first list."),
        "serve": ("serve:serve", "Start the web app."),
        "mcp": ("mcp:mcp", "Serve an AI assistant over MCP."),
    },
    "Papers": {
        "load": ("load:load", "Load files or folders of papers."),
        "fetch": ("fetch:fetch", "Load from OpenAlex, arXiv, Europe PMC or Zotero."),
        "merge": ("curate:merge", "Make several papers or authors one."),
        "split": ("curate:split", "Take a paper or author apart."),
        "remove": ("curate:remove", "Delete papers or a source."),
    },
    "Lists": {
        "recommend": ("recommend:recommend", "List what someone should read."),
        "explain": ("recommend:explain", "Show why a paper scores as it does."),
        "map": ("map:map_", "Draw the clusters of papers around someone."),
        "people": ("people:people", "List collaborators, experts or reviewers."),
        "reader": ("readers:reader", "Add, change and inspect readers."),
        "mark": ("readers:mark", "Mark papers for a reader."),
        "train": ("load:train", "Refit the default method to your data."),
        "evaluate": ("evaluate:evaluate", "Compare methods on your data."),
        "job": ("job:job", "Send digests on a schedule."),
    },
    "Graph": {
        "search": ("explore:search", "Find papers and authors."),
        "show": ("explore:show", "Show a paper or an author."),
        "neighbors": ("explore:neighbors", "List citations or co-authors."),
        "path": ("explore:path", "Find the shortest chain of co-authors."),
        "query": ("explore:query", "Run read-only Cypher."),
        "browse": ("browse:browse", "Open Neo4j Browser on a person or paper."),
        "stats": ("explore:stats", "Count what is loaded."),
    },
    "Upkeep": {
        "status": ("status:status", "Check the store, the index and the jobs."),
        "access": ("serve:access", "Issue and revoke sign-in links for the web app."),
        "sync": ("sync:sync", "Bring the store up to the catalogue."),
        "export": ("backup:export", "Back up the graph and all reader data."),
        "import": ("backup:import_", "Restore a backup."),
        "repair": ("backup:repair", "Keep what can be read of a damaged home."),
    },
}
COMMANDS = {name: entry for section in SECTIONS.values() for name, entry in section.items()}

_LIBRARY_SETTINGS = {
    "OPENBLAS_NUM_THREADS": "1",  # our dense products are small, and its threads spin as they wait
}
if sys.platform == "linux":  # Polars then gives freed memory back while it is idle
    _LIBRARY_SETTINGS["_RJEM_MALLOC_CONF"] = "background_thread:true"


class _Commands(click.Group):
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Run as the program of this process."""
        atexit.register(gc.freeze)  # or Python would search all objects for cycles as it ends
        return super().__call__(*args, **kwargs)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:  # shell completion
                return None
            raise click.exceptions.NoSuchCommand(cmd_name, possibilities=COMMANDS, ctx=ctx)
        module, function = COMMANDS[cmd_name][0].split(":")
        command: click.Command = getattr(import_module(f"graphrec.cli.{module}"), function)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:<9}", entry[1]) for name, entry in section.items()])

    def invoke(self, ctx: click.Context) -> Any:
        for name, value in _LIBRARY_SETTINGS.items():
            os.environ.setdefault(name, value)
        gc.set_threshold(50_000)  # imports and loads make many objects, and few cycles
        if isinstance(sys.stdout, io.TextIOWrapper):  # whatever the locale, as in Python 3.15
            sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
        try:
            for argument in ctx.args:
                argument.encode()
            return super().invoke(ctx)
        except UnicodeEncodeError as error:
            raise click.UsageError(f"{error.object!a} cannot be written as text here") from None
        except GraphrecError as error:
            failure = click.ClickException(printable(str(error)))
            failure.exit_code = 2 if isinstance(error, UsageError) else 1  # type: ignore[misc]
            raise failure from None
        except MemoryError:
            raise click.ClickException("memory ran out; nothing that was stored is lost") from None
        except BrokenPipeError:  # as in `graphrec … | head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(printable(f"{place}{error.strerror or error}")) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="graphrec")
def main() -> None:
    """Find what a researcher should read, and say why.

    Data lives in GRAPHREC_HOME. With NEO4J_URI set, the graph is in Neo4j.
    """
