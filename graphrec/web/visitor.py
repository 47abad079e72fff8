"""Who is asking, and which readers are theirs. Every route reaches readers through here."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count
from threading import Lock
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import Depends, Query, Request

from graphrec.errors import NotFoundError, UsageError
from graphrec.library import Library
from graphrec.model.readers import LIKED, MAX_NAME, Reader
from graphrec.results import Author, AuthorOverview
from graphrec.state.access import SignIn
from graphrec.web import cookies

OWNER = "me"  # the person whom the owner's first visit creates
MAX_INTERESTS = 50
_creating = Lock()


@dataclass
class Visitor:
    """A signed-in person, or the home's owner, who may open any reader."""

    library: Library
    sign_in: SignIn
    reader: Reader | None = None  # the interest in view

    @property
    def person(self) -> str:
        if not self.sign_in.is_owner:
            return self.sign_in.person
        return self.reader.person if self.reader else OWNER

    @property
    def interest(self) -> str:
        """What addresses call the interest in view; blank before there is one."""
        return self.reader.name if self.reader else ""

    @property
    def may_load(self) -> bool:
        return self.sign_in.loads

    @cached_property
    def interests(self) -> list[Reader]:
        return self.library.readers.all(self.person)

    @cached_property
    def marks(self) -> dict[str, str]:
        """The marks of the interest in view, by paper, newest first."""
        marks = self.library.marks(self.reader.name) if self.reader else []
        return {mark.paper: mark.mark for mark in marks}

    @cached_property
    def private(self) -> int:
        """How many private papers the interest in view has."""
        return self.library.private.count(self.reader.name) if self.reader else 0

    @cached_property
    def own(self) -> list[Author]:
        """The loaded authors who are the person of the interest in view."""
        return self.library.lookup.find_authors(self.reader.authors if self.reader else ())

    @cached_property
    def namesakes(self) -> list[AuthorOverview]:
        """The records that may be that person's too."""
        return self.library.namesakes([own.id for own in self.own]) if self.own else []

    @cached_property
    def followed(self) -> list[Author]:
        """The loaded authors whom the interest in view follows."""
        return self.library.lookup.find_authors(self.reader.followed if self.reader else ())

    @cached_property
    def has_start(self) -> bool:
        """Whether the interest in view has anything that a list could start from."""
        if not self.reader:
            return False
        given = (self.reader.own_papers and self.own) or self.followed or self.reader.about
        return bool(given or self.private) or any(m in LIKED for m in self.marks.values())

    def readers(self) -> list[Reader]:
        return self.library.readers.all() if self.sign_in.is_owner else self.interests

    def find(self, name: str) -> Reader | None:
        reader = self.library.readers.find(name)  # `get` would suggest other people's names
        return (
            reader if reader and (self.sign_in.is_owner or reader.person == self.person) else None
        )

    def required(self) -> Reader:
        if not self.reader:
            raise NotFoundError("you have no interest yet; start by marking a paper")
        return self.reader

    def ensured(self) -> Reader:
        """The interest in view; on a first visit, a new one."""
        if self.reader:
            return self.reader
        with _creating:  # quick clicks on a first visit all find no reader
            self.reader = next(iter(self.library.readers.all(self.person)), None)
            return self.reader or self.create()

    def create(self, label: str = "", **settings: Any) -> Reader:
        """A new interest, named `person/label`, so that people cannot run into each other's."""
        if len(self.interests) >= MAX_INTERESTS:
            raise UsageError(f"one person can have {MAX_INTERESTS} interests; delete one first")
        if "/" in label:
            raise UsageError("an interest's name cannot hold a slash")
        wanted = " ".join((f"{self.person}/{label.strip()}" if label else self.person).split())
        if self.find(wanted):
            raise UsageError(f"you have an interest called {label or wanted!r} already")
        # The owner may have given this very name to someone else.
        names = (wanted if n == 1 else f"{wanted[: MAX_NAME - 5]} {n}" for n in count(1))
        name = next(name for name in names if name not in self.library.readers)
        self.reader = self.library.readers.add(name, person=self.person, **settings)
        return self.reader


def label_of(reader: Reader) -> str:
    return reader.name.removeprefix(f"{reader.person}/")


def _visitor(
    request: Request,
    reader: Annotated[
        str | None,
        Query(max_length=MAX_NAME, description="Which interest; by default, your first."),
    ] = None,
) -> Visitor:
    visitor = Visitor(request.app.state.library, request.state.sign_in)
    request.state.visitor = visitor
    chosen = visitor.find(unquote(cookies.get(request, "reader")) if reader is None else reader)
    visitor.reader = chosen or _first(visitor)
    if reader and not chosen:
        raise NotFoundError(f"you have no interest called {reader!r}")
    return visitor


def _first(visitor: Visitor) -> Reader | None:
    """The person's first interest; for the owner, that of a home's only person will do."""
    readers = visitor.library.readers.all(visitor.person) or visitor.readers()
    return readers[0] if len({reader.person for reader in readers}) == 1 else None


Visiting = Annotated[Visitor, Depends(_visitor)]
