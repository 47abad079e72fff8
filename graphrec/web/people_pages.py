"""Possible collaborators, experts and reviewers, as a page and in the API."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from starlette.responses import Response

from graphrec.lists.who import Who
from graphrec.results import People
from graphrec.web.choices import MAX_TEXT, MAX_TOP, PAGE, Words
from graphrec.web.rendering import page
from graphrec.web.visitor import Visiting, Visitor

router, api = APIRouter(), APIRouter()


@dataclass
class Subject:
    """At most one of these; by default, the interest in view."""

    author: Words = ""
    like: Words = ""
    about: Annotated[str, Query(max_length=4 * MAX_TEXT)] = ""

    def who(self, visitor: Visitor) -> Who:
        if self.author or self.like or self.about.strip():
            like = [self.like] if self.like else []
            return Who(self.author or None, like=like, about=self.about.strip() or None)
        return Who(reader=visitor.required().name)


@router.get("/people")
def people_page(
    request: Request,
    visitor: Visiting,
    subject: Annotated[Subject, Depends()],
    reviewers: bool = False,
) -> Response:
    asked = visitor.reader or any(vars(subject).values())
    found = people(visitor, subject, reviewers) if asked else None
    return page(request, "people", found=found, about=subject.about)


@api.get("/people")
def people(
    visitor: Visiting,
    subject: Annotated[Subject, Depends()],
    reviewers: bool = False,
    top: Annotated[int, Query(ge=1, le=MAX_TOP)] = PAGE,
) -> People:
    """Researchers for you, an author, a paper or a text, with reasons and the path to each."""
    return visitor.library.people(subject.who(visitor), reviewers=reviewers, top=top)
