"""Whom or what a request asks for, as a `Who`. No request can name a file of the server's."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query, Request, UploadFile
from pydantic import BaseModel, ConfigDict, Field

from graphrec.errors import InputError, UsageError
from graphrec.lists.who import Who
from graphrec.loaders import manuscripts
from graphrec.loaders.entries import entries_of
from graphrec.model.readers import MAX_ABOUT
from graphrec.model.records import Person, Record
from graphrec.web import files, uploads
from graphrec.web.choices import MAX_TEXT, Words
from graphrec.web.visitor import Visitor

MAX_IN_ADDRESS = 4_000  # characters of a description
MAX_LIKE = 200
MAX_BODY = manuscripts.MAX_MEGABYTES * 1_000_000 + uploads.MAX_BODY
_Name = Annotated[str, Field(min_length=1, max_length=MAX_TEXT)]


@dataclass
class Subject:
    """In an address. At most one of these; by default, the interest in view."""

    author: Words = ""
    like: Annotated[list[_Name] | None, Query(max_length=MAX_LIKE)] = None
    about: Annotated[str, Query(max_length=MAX_IN_ADDRESS)] = ""

    @property
    def is_mine(self) -> bool:
        return not (self.author or self.like or self.about.strip())

    def who(self, visitor: Visitor) -> Who:
        if self.is_mine:
            return Who(reader=visitor.required().name)
        return Who(self.author or None, like=self.like or (), about=self.about.strip() or None)


class Text(BaseModel):
    """A paper that need not be loaded."""

    model_config = ConfigDict(extra="forbid")
    title: str = Field("", max_length=MAX_TEXT)
    abstract: str = Field("", max_length=MAX_ABOUT)
    authors: list[_Name] = Field([], max_length=MAX_LIKE, description="Names.")
    references: list[_Name] = Field([], max_length=manuscripts.MAX_REFERENCES, description="Ids.")

    def record(self) -> Record:
        people, cited = tuple(map(Person, self.authors)), tuple(self.references)
        return Record(self.title, abstract=self.abstract, authors=people, references=cited)


class Asked(BaseModel):
    """In a JSON body. At most one of these; by default, the interest in view."""

    model_config = ConfigDict(extra="forbid")
    author: _Name | None = None
    like: list[_Name | Text] = Field([], max_length=MAX_LIKE)
    about: str | None = Field(None, max_length=MAX_ABOUT)
    draft: Text | None = None

    def who(self, visitor: Visitor) -> Who:
        if not self.model_dump(exclude_defaults=True):
            return Who(reader=visitor.required().name)
        like = [each.record() if isinstance(each, Text) else each for each in self.like]
        draft = self.draft.record() if self.draft else None
        return Who(self.author, like=like, about=self.about, draft=draft)


@dataclass
class Sent:
    """In a form: a manuscript, with or without its bibliography, or else a library file."""

    draft: UploadFile | None = None
    bib: UploadFile | None = None
    like: UploadFile | None = None

    def read(self) -> tuple[Who, tuple[str, ...]]:
        """With remarks on a library file. The files are not kept."""
        draft, bib, like = (
            file if file and file.filename else None for file in vars(self).values()
        )
        with ExitStack() as stack:
            if draft and not like:
                paths = [stack.enter_context(files.saved(file)) for file in (draft, bib) if file]
                first, *others = manuscripts.read(paths[0], paths[1] if bib else None, alone=True)
                if others:
                    raise InputError(f"{paths[0]}: it holds several papers, so it is no manuscript")
                return Who(draft=first), ()
            if like and not (draft or bib):
                entries = entries_of(stack.enter_context(files.saved(like)))
                return Who(like=entries.records), entries.remarks
        raise UsageError("send a draft, with or without a bibliography, or else a library file")


async def _in_turn(request: Request) -> AsyncIterator[None]:
    """Questions in a body have a queue of their own, so that a slow file holds up no page."""
    turns: asyncio.Semaphore = request.app.state.questions
    async with turns:
        yield


IN_TURN = [Depends(_in_turn, scope="function")]
Named = Annotated[Subject, Depends()]
Sending = Annotated[Sent, Depends()]
