"""Making the reader that `init` is for, without mixing two people up in one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from graphrec.catalogue import LoadReport
from graphrec.errors import GraphrecError, InputError, NotFoundError, ServiceError
from graphrec.fetching.described import telling_words
from graphrec.fetching.download import Target
from graphrec.fetching.finding import searchable
from graphrec.fetching.related import common_author
from graphrec.fetching.report import FetchReport
from graphrec.model.readers import LIKED, MAX_NAME, checked_name
from graphrec.model.records import Record, Skipped
from graphrec.results import Author

NAME_WORDS = 3


def load_files(
    target: Target, files: list[Path], name: str | None, encoding: str | None
) -> tuple[str, LoadReport]:
    """Load the files and mark their papers. Returns the reader's name, too."""
    stubs: list[str] = []  # a list of DOIs has nothing else

    def noting_stubs(items: Iterable[Record | Skipped]) -> Iterator[Record | Skipped]:
        for item in items:
            if isinstance(item, Record) and not item.title:
                stubs.extend(filter(None, [item.id, *item.ids]))
            yield item

    sources = (
        replace(source, items=noting_stubs(source.items), personal=True)
        for source in target.ingest.sources(files, encoding)
    )
    report = target.ingest.add(sources, train=False)
    if not (ids := [*report.papers, *stubs]):
        raise InputError(f"{', '.join(map(str, files))}: there are no papers to start from")
    if name is None:
        name = checked_name(Path(files[0].resolve().name.removesuffix(".gz")).stem[:MAX_NAME])
        if name in target.readers:
            marked = {mark.paper for mark in target.marks.of(name)}
            shared = marked.intersection(paper.id for paper in target.lookup.find_papers(ids))
            if len(shared) * 2 < min(len(marked), len(ids)):
                raise _taken(name)
    target.marks.mark_unmarked(name, ids, tags=report.tags, keys=report.keys)
    return name, report


def tie_to_authors(
    target: Target,
    authors: Sequence[str],
    name: str | None,
    has_marks: bool,
    fetched: FetchReport | None,
) -> str:
    """Make those of `authors` that the graph holds the reader's own. Returns the reader's name."""
    found = []
    for author in authors:
        try:
            found.append(target.lookup.get_author(author))
        except NotFoundError:
            if fetched is None:
                raise NotFoundError(
                    f"no loaded paper is by {author}; load some, or leave out --offline"
                ) from None
    if not found:
        if name and has_marks:
            return name
        if fetched and fetched.stopped:
            raise ServiceError(f"{fetched.stopped}\nNo paper of yours came, so there is no list.")
        raise NotFoundError("OpenAlex lists no paper under that author; try a --library file")
    ids = [author.id for author in found]
    default, name = name is None, name or checked_name(found[0].name[:MAX_NAME] or ids[0])
    if name not in target.readers:
        return target.readers.add(name, authors=ids).name
    before = [author.id for author in target.lookup.find_authors(target.readers.get(name).authors)]
    if default and set(before).isdisjoint(ids):
        raise _taken(name)
    return target.readers.edit(name, authors=[*before, *ids]).name


def describe(target: Target, about: str, name: str | None) -> str:
    """Give the reader this description. Without a name, they are called by its main words."""
    if name is None:
        main = telling_words(about)[:NAME_WORDS]
        words = dict.fromkeys(word for word in searchable(about).split() if word in main)
        name = checked_name("-".join(words or main)[:MAX_NAME])
        if name in target.readers and target.readers.get(name).about != about:
            raise _taken(name)
    if name in target.readers:
        return target.readers.edit(name, about=about).name
    return target.readers.add(name, about=about).name


def tie_to_common_author(target: Target, name: str) -> Author | None:
    """If the files are one person's publication list, make the reader that person.

    Otherwise their list would be full of their own other papers, and of those that they cite.
    """
    liked = (mark.paper for mark in target.marks.of(name) if mark.mark in LIKED)
    papers = target.lookup.find_papers(liked)
    bylines = [[author.id for author in paper.authors] for paper in papers if paper.authors]
    if target.readers.get(name).authors or not (author := common_author(bylines, len(papers))):
        return None
    target.readers.edit(name, authors=[author])
    return target.lookup.get_author(author)


def _taken(name: str) -> GraphrecError:
    return GraphrecError(
        f"a reader called {name!r} exists, with other papers. Give --reader with a new name, "
        "or with that one to add to it"
    )
