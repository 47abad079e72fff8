"""Correcting what was loaded: merging, splitting and removing. Corrections outlast reloads."""

from collections.abc import Callable, Sequence
from typing import Literal

from graphrec.catalogue import corrections
from graphrec.catalogue.contents import Contents
from graphrec.catalogue.manifest import SourceInfo
from graphrec.catalogue.sources import find_sources
from graphrec.errors import UsageError
from graphrec.home.home import Home
from graphrec.lookup.lookup import Lookup

Kind = Literal["paper", "author"]


class Curator:
    """Papers go by id or title and authors by id or name; `kind` says which, if both could."""

    def __init__(self, home: Home, lookup: Lookup) -> None:
        self._home, self._lookup = home, lookup

    def merge(self, *what: str, kind: Kind | None = None) -> str:
        """Make papers, or authors, one. Returns its id; the other ids lead to it."""
        if len(what) < 2:
            raise UsageError("name at least two papers, or two authors, to merge")
        kinds = {self._kind(text, kind) for text in what}
        if len(kinds) > 1:
            raise UsageError("a paper and an author cannot be merged; name only one kind")
        if "paper" in kinds:
            return self._apply(corrections.merge_papers, self._paper_ids(what))
        ids = [self._lookup.get_author(text).id for text in what]
        return self._apply(corrections.merge_authors, ids)

    def split(self, what: str, *parts: str, kind: Kind | None = None) -> list[str]:
        """Take `parts` out of a paper or an author, and return the ids that result.

        A paper's parts are its records, named by id or source; an author's are papers.
        Without parts, undo a merge, or else make each of a paper's records a paper.
        """
        if self._kind(what, kind) == "paper":
            [id_] = self._paper_ids([what])
            return self._apply(corrections.split_paper, id_, parts)
        id_, papers = self._lookup.get_author(what).id, self._paper_ids(parts)
        return self._apply(corrections.split_author, id_, papers)

    def remove(self, *papers: str) -> int:
        """Delete papers, and count them. Those that others cite stay as stubs."""
        return self._apply(corrections.remove_papers, self._paper_ids(papers))

    def remove_source(self, name: str) -> int:
        """Delete, and count, the records of a service, a file, or the files in a folder."""
        return self._apply(corrections.remove_source, name)

    def sources(self, name: str | None = None) -> list[SourceInfo]:
        """Where records came from; with `name`, only the sources that `remove_source` takes."""
        sources = self._home.catalogue.sources()
        return sources if name is None else find_sources(sources, name)

    def _apply[*A, T](self, correction: Callable[[Contents, *A], T], *arguments: *A) -> T:
        with self._home.changing() as catalogue:
            return correction(catalogue.contents(), *arguments)

    def _kind(self, text: str, kind: Kind | None) -> Kind:
        return kind or ("paper" if self._lookup.is_paper(text) else "author")

    def _paper_ids(self, papers: Sequence[str]) -> list[str]:
        return [self._lookup.get_paper(text).id for text in papers]
