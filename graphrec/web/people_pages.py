"""Possible collaborators, experts and reviewers, as a page and in the API."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from starlette.responses import Response

from graphrec.results import People
from graphrec.web.choices import MAX_TOP, PAGE, longer_than
from graphrec.web.rendering import page
from graphrec.web.subjects import IN_TURN, MAX_BODY, Asked, Named, Sending
from graphrec.web.visitor import Visiting

router, api = APIRouter(), APIRouter()


_Top = Annotated[int, Query(ge=1, le=MAX_TOP)]


@router.get("/people")
def people_page(
    request: Request, visitor: Visiting, subject: Named, reviewers: bool = False, top: _Top = PAGE
) -> Response:
    asked = visitor.reader or not subject.is_mine
    found = people(visitor, subject, reviewers, top) if asked else None
    longer = longer_than(top) if found and len(found) == top else None
    return page(request, "people", found=found, about=subject.about, longer=longer)


@api.get("/people")
def people(visitor: Visiting, subject: Named, reviewers: bool = False, top: _Top = PAGE) -> People:
    """Researchers for you, an author, a paper or a text, with reasons and the path to each."""
    return visitor.library.people(subject.who(visitor), reviewers=reviewers, top=top)


@api.post("/people", dependencies=IN_TURN)
def people_for(
    visitor: Visiting, asked: Asked, reviewers: bool = False, top: _Top = PAGE
) -> People:
    return visitor.library.people(asked.who(visitor), reviewers=reviewers, top=top)


@api.post("/ask/people", max_body_size=MAX_BODY, dependencies=IN_TURN)
def people_with_files(
    visitor: Visiting, sent: Sending, reviewers: bool = False, top: _Top = PAGE
) -> People:
    return visitor.library.people(sent.read()[0], reviewers=reviewers, top=top)


@router.post("/people", max_body_size=MAX_BODY, dependencies=IN_TURN)
def reviewers_page(request: Request, visitor: Visiting, sent: Sending) -> Response:
    found = people_with_files(visitor, sent, reviewers=True)
    return page(request, "people", found=found, about="", longer=None)
