"""What the commands share: opening the library, options, and talking to the user."""

import inspect
import re
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from graphrec.lists.advice import advice
from graphrec.model.settings import Settings
from graphrec.model.text import printable
from graphrec.scoring import options as scoring

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

    from graphrec.library import Library
    from graphrec.results import Recommendations

type Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


class ProgressBar:
    """Shows the current stage on a terminal's standard error, and leaves no trace."""

    def __init__(self) -> None:
        self._shown = sys.stderr.isatty()
        self._bar: Progress | None = None
        self._task: tuple[str, TaskID] | None = None

    def __call__(self, stage: str, done: int = 0, total: int | None = None) -> None:
        if not self._shown:
            return
        bar = self._bar = self._bar or self._start()
        if not self._task or self._task[0] != stage:
            if self._task:
                bar.remove_task(self._task[1])
            self._task = stage, bar.add_task(printable(stage), total=total, count="")
        count = f"{done:,}" if done and not total else ""
        bar.update(self._task[1], completed=done, total=total, count=count)

    def stop(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = self._task = None

    def retire(self) -> None:
        """Stop, and show nothing from now on."""
        self._shown = False
        self.stop()

    def _start(self) -> Progress:
        from rich import progress
        from rich.console import Console

        bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TextColumn("{task.fields[count]}"),
            progress.TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        bar.start()
        return bar


def progress_bar() -> ProgressBar:
    """The running command's bar."""
    context = click.get_current_context().find_root()
    if "progress" not in context.meta:
        context.meta["progress"] = ProgressBar()
        context.call_on_close(context.meta["progress"].stop)
    bar: ProgressBar = context.meta["progress"]
    return bar


def open_library(settings: Settings | None = None) -> Library:
    """The library of the environment's home. It shows progress, and closes with the command."""
    from graphrec.library import Library

    library = Library(settings=settings, progress=progress_bar())
    return click.get_current_context().with_resource(library)


def say(message: str) -> None:
    """A message for the user, on standard error."""
    progress_bar().stop()
    click.echo(printable(message), err=True)


def print_note(found: Recommendations) -> None:
    for remark in found.remarks:
        say(remark)
    if found.note:
        rest = " Add --all to `graphrec recommend` to see the rest." * bool(found.withheld)
        say(f"{'Short' if found.entries else 'No'} list for {found.name}: {found.note}.{rest}")
    for sentence in advice(found):
        say(sentence)


def emit(data: str) -> None:
    """Data that is already safe to show, on standard output."""
    progress_bar().stop()
    click.echo(data, nl=False)


def emit_json(value: object) -> None:
    from graphrec.lists.output import as_json

    emit(as_json(value))


def example(line: str) -> Decorator:
    """Show a command line, unwrapped, below the docstring in `--help`."""

    def add(command: Callable[..., Any]) -> Callable[..., Any]:
        text, *others = re.split("\n\n\b\nExamples?:", inspect.getdoc(command) or "")
        heading = "Examples" if others else "Example"
        command.__doc__ = f"{text}\n\n\b\n{heading}:\n  {line}{''.join(others)}"
        return command

    return add


def stacked(*decorators: Decorator) -> Decorator:
    """Several options as one decorator."""

    def apply(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def format_option(*formats: str) -> Decorator:
    """`--format`, passed as `format_`; a table unless told otherwise."""
    choice = click.Choice(["table", *formats], case_sensitive=False)
    return click.option("--format", "format_", type=choice, default="table", show_default=True)


def _three_numbers(_: click.Context, __: click.Parameter, text: str | None) -> object:
    try:
        if text is None:
            return None
        authors, keywords, references = map(float, text.split(","))
    except ValueError:
        raise click.BadParameter("give three numbers, such as 0.2,0.5,0.3") from None
    return authors, keywords, references


def method_parameters(command: Callable[..., Any]) -> Callable[..., Any]:
    """The fields of `Options` but the method; each is None unless given."""
    default = scoring.Options()
    weightings = [name for names in scoring.WEIGHTINGS.values() for name in names]

    def number(name: str, kind: type, help_: str) -> Decorator:
        value = getattr(default, name.replace("-", "_"))
        note = "" if value is None else f"  [default: {value:g}]"
        return click.option(f"--{name}", type=kind, help=help_ + note)

    return stacked(
        number(
            "explore", float, f"blend: share of discoveries.  [default: {scoring.DEFAULT_EXPLORE}]"
        ),
        number("gamma", float, "basic, du*, can: yearly decay of older papers."),
        number("k", float, "du*, can: the constant in reciprocal weights."),
        number("users", int, "du*: dissimilar users.  [default: 12 for juniors, 9 for seniors]"),
        number("threshold", float, "du-sim: the similarity that users stay below."),
        number("max-path", int, "can: the largest co-authorship distance."),
        number("neighbor-share", float, "du*, can: other people's share of the profile."),
        click.option(
            "--weighting",
            type=click.Choice(weightings, case_sensitive=False),
            help="can: the first four (rcp-plsim); hybrid: the rest (variance).",
        ),
        click.option(
            "--weights",
            metavar="A,K,R",
            callback=_three_numbers,
            help="hybrid: fixed weights of authors, keywords and references.",
        ),
        click.option("--diversify", type=click.Choice(scoring.DIVERSIFIERS, case_sensitive=False)),
        number("diversity", float, "How much --diversify favours variety, 0 to 1."),
    )(command)


filter_options = stacked(  # the fields of `Filters`
    click.option(
        "--since", metavar="DATE", help="Only papers from this year or day on, or 7d, 2w, 6m, 1y."
    ),
    click.option(
        "--until", metavar="DATE", help="Only papers up to this year or day, or as long ago."
    ),
    click.option("--word", "words", multiple=True, help="Only papers with one such phrase."),
    click.option("--without", multiple=True, help="No papers with this phrase."),
    click.option("--venue", "venues", multiple=True, help="Only papers from one such venue."),
    click.option(
        "--without-coauthors",
        is_flag=True,
        default=None,
        help="No papers by co-authors, or by the authors of liked papers.",
    ),
)
train_option = click.option(
    "--train/--no-train",
    default=True,
    help="Refit the default method if the data has grown by a fifth.",
)
