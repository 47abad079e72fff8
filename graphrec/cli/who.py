"""The options that say whom or what a command is for."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from graphrec.cli.common import Decorator, say, stacked
from graphrec.cli.encodings import encoding_option, reported_encoding
from graphrec.errors import AmbiguousError, InputError, NotFoundError

if TYPE_CHECKING:
    from graphrec import Library, Who

FILE = click.Path(dir_okay=False, path_type=Path)


@dataclass(frozen=True)
class Asked:
    """The WHO options as they were given."""

    author: str | None = None
    authors_from: Path | None = None
    reader: str | None = None
    all_readers: bool = False
    like: tuple[str, ...] = ()
    about: str | None = None
    draft: Path | None = None
    bib: Path | None = None
    encoding: str | None = None

    @property
    def reads_files(self) -> bool:
        return bool(self.authors_from or self.draft or any(map(_is_file, self.like)))

    def whos(self, library: Library) -> list[Who]:
        """One for each author, reader or draft that the options name."""
        from graphrec import Who

        if self.authors_from:
            ids = ids_in(self.authors_from, self.encoding, lambda name: library.get_author(name).id)
            return [Who(id_) for id_ in ids]
        if self.all_readers:
            if not (readers := library.readers.all()):
                say("There are no readers; add one with `graphrec reader add`.")
            return [Who(reader=each.name) for each in readers]
        if self.draft:
            from graphrec.loaders import manuscripts

            return [Who(draft=d) for d in manuscripts.read(self.draft, self.bib, self.encoding)]
        like: list[Any] = []
        for text in self.like:
            if not _is_file(text):
                like.append(text)
                continue
            from graphrec.loaders.entries import entries_of

            entries = entries_of(Path(text), self.encoding)
            like += entries.records
            for remark in entries.remarks:
                say(remark)
        return [Who(self.author, self.reader, like, about=self.about)]

    def who(self, library: Library) -> Who:
        """The only one, for a command that takes no more."""
        first, *others = self.whos(library)
        if others:
            raise InputError(f"{self.draft}: it holds {len(others) + 1:,} drafts; give just one")
        return first


def _is_file(text: str) -> bool:
    """Or a folder. Anything else is a paper's id or title."""
    return bool(text) and Path(text).exists()


def who_options(many: bool = True, arguments: bool = True) -> Decorator:
    """Give a command the WHO options, passed to it as `asked`, an `Asked`.

    `many` adds --authors-from and --all-readers. With `arguments`, the command's arguments are
    further values of --like.
    """
    options: list[Any] = [
        single_option("--author", metavar="ID|NAME", help="For this author."),
        single_option("--reader", metavar="NAME", help="For this reader."),
        click.option(
            "--like", metavar="PAPER|FILE…", multiple=True, help="Like these, loaded or in a file."
        ),
        single_option("--about", metavar="TEXT", help="About this sentence or abstract."),
        single_option(
            "--draft",
            type=FILE,
            help="For this manuscript (.tex, .md, .txt, .pdf, .docx), or each record of a file.",
        ),
        single_option("--bib", type=FILE, help="The library file that the draft cites from."),
    ]
    names = "--author, --reader, --like, --about and --draft"
    if many:
        names = "--author, --authors-from, --reader, --all-readers, --like, --about and --draft"
        options += [
            single_option(
                "--authors-from", type=FILE, help="For each author in this file, one a line."
            ),
            click.option("--all-readers", is_flag=True, help="For every reader."),
        ]
    if arguments:
        options.append(click.argument("more_papers", nargs=-1, metavar=""))

    def decorate(command: Callable[..., Any]) -> Any:
        @wraps(command)
        def run(more_papers: tuple[str, ...] = (), **given: Any) -> Any:
            values = {f.name: given.pop(f.name) for f in fields(Asked) if f.name in given}
            named = {name for name, value in values.items() if value not in (None, False, ())}
            if len(named - {"bib", "encoding"}) != 1 or (more_papers and "like" not in named):
                raise click.UsageError(
                    f"give one of {names}, and put quotes around a name or text with spaces"
                )
            if "bib" in named and "draft" not in named:
                raise click.UsageError("--bib needs --draft")
            return command(asked=Asked(**values | {"like": values["like"] + more_papers}), **given)

        return stacked(*options, encoding_option)(run)

    return decorate


def single_option(name: str, **settings: Any) -> Decorator:
    """An option that one might expect to add up, where click would keep only its last value."""

    def only(_: click.Context, __: click.Parameter, values: tuple[object, ...]) -> object:
        if len(values) > 1:
            raise click.BadParameter("give it only once")
        return values[0] if values else None

    return click.option(name, multiple=True, callback=only, **settings)


def ids_in(path: Path, encoding: str | None, resolve: Callable[[str], str]) -> list[str]:
    """What `resolve` makes of each line of a file, without repeats."""
    from graphrec.loaders.tabular import read_lines

    ids = []
    for line, text in read_lines(path, reported_encoding(path, encoding)):
        try:
            ids.append(resolve(text))
        except (NotFoundError, AmbiguousError) as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    if not ids:
        raise InputError(f"{path}: the file lists nothing")
    return list(dict.fromkeys(ids))
