"""Just enough of a shell to run the manual's lines in this process, which is quick."""

import re
import shlex
from pathlib import Path

import click
import pytest

from benchmarks.quality.__main__ import parser as quality_parser
from graphrec.cli import main

ASSIGNMENT = re.compile(r"([A-Z][A-Z0-9_]*)=(.*)")
CAPTURE = re.compile(r"[A-Z_]+=\$\((graphrec .*)\)")
# graphrec as a word or a path, with arguments: in a container, a crontab or a systemd unit
INSIDE = re.compile(r"(?:^|[ /])graphrec ([a-z][^;|)]*)")
BLOCKING = (["serve"], ["job", "daemon"])


def parse(arguments):
    """Check the command's name, options and values with the real command line; run nothing."""
    context = click.Context(main, info_name="graphrec")
    while isinstance(context.command, click.Group):
        name, command, arguments = context.command.resolve_command(context, list(arguments))
        if isinstance(command, click.Group):
            context = click.Context(command, context, name)
        else:
            context = command.make_context(name, arguments, context)


def lines(text):
    """Each command of a block, after the number of lines that come before it."""
    for found in re.finditer(r"(?:.*\\\n)*.+", text):
        yield text.count("\n", 0, found.start()), found[0].replace("\\\n", " ")


class Shell:
    """`stand_ins` gives the test's value for each variable that names a server or a secret."""

    def __init__(self, cli, monkeypatch, stand_ins):
        self.cli, self.monkeypatch, self.stand_ins = cli, monkeypatch, stand_ins

    def run(self, line):
        """Run a graphrec command or an `export`. In other programs' lines, parse what is ours."""
        if captured := CAPTURE.fullmatch(line):
            line = captured[1]
        if not re.search("graphrec|^export |benchmarks.quality", line):
            return
        words = [_expanded(word) for word in shlex.split(line, comments=True)]
        if words[:1] == ["export"]:
            for word in words[1:]:
                self._assign(self.monkeypatch, word)
            return
        with pytest.MonkeyPatch.context() as for_this_line:
            while words and ASSIGNMENT.fullmatch(words[0]):
                self._assign(for_this_line, words.pop(0))
            if words[:1] == ["graphrec"]:
                for_this_line.setenv("XDG_CACHE_HOME", _expanded("~/.cache"))  # the demo's home
                self._graphrec(words[1:])
            elif words[:3] == ["python", "-m", "benchmarks.quality"]:
                quality_parser().parse_args(words[3:])
            else:
                parse_inside(line)

    def _assign(self, patch, word):
        name, value = ASSIGNMENT.fullmatch(word).groups()
        if name in ("GRAPHREC_HOME", "GRAPHREC_BENCH_DATA"):
            patch.setenv(name, _expanded(value))
        else:  # never the example's own value, which may be someone's address
            patch.setenv(name, self.stand_ins[name]())

    def _graphrec(self, arguments):
        target = None
        if arguments[-2:-1] == [">"]:
            *arguments, _, target = arguments
        if any(arguments[: len(start)] == start for start in BLOCKING):
            parse(arguments)
            return
        result = self.cli(*arguments, input="y\n")
        assert "No list for" not in result.stderr
        if target:
            Path(target).write_text(result.stdout, "utf-8")


def parse_inside(line):
    for arguments in INSIDE.findall(line.partition("#")[0]):
        parse(shlex.split(arguments))


def _expanded(word):
    """The test's working folder stands for the user's own."""
    return str(Path(word[2:]).absolute()) if word.startswith("~/") else word
