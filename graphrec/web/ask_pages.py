"""Asking with a sentence, a library file or a draft, of which nothing is kept."""

from dataclasses import asdict, replace
from typing import Annotated

from fastapi import APIRouter, Form, Request
from starlette.responses import Response

from graphrec.errors import InputError, UsageError
from graphrec.loaders import manuscripts
from graphrec.results import Explanation, Recommendations
from graphrec.scoring.options import METHODS
from graphrec.web import subjects, uploads
from graphrec.web.choices import Choices, Choosing, Id, Method
from graphrec.web.rendering import page
from graphrec.web.subjects import IN_TURN, MAX_BODY, Asked, Named, Sending, Subject
from graphrec.web.visitor import Visiting

router, api = APIRouter(), APIRouter()
FOR_FILES = 40  # papers in a list that cannot be continued, as its file is gone


@router.get("/ask")
def ask(request: Request, visitor: Visiting, subject: Named, choices: Choosing) -> Response:
    if subject.is_mine:
        return _page(request, None, subject, choices)
    found, mistake = choices.attempt(visitor, subject.who(visitor))
    return _page(request, found, subject, choices, mistake)


@router.post("/ask", max_body_size=MAX_BODY, dependencies=IN_TURN)
def ask_page_with_files(
    request: Request,
    visitor: Visiting,
    sent: Sending,
    view: Annotated[str, Form(max_length=40)] = "",
) -> Response:
    try:
        found = ask_with_files(visitor, sent, Choices(view=view, top=FOR_FILES))
    except (InputError, UsageError) as error:
        return _page(request, None, Subject(), Choices(), str(error))
    return _page(request, found, Subject(), Choices())


@api.post("/list", dependencies=IN_TURN)
def recommend_for(visitor: Visiting, asked: Asked, choices: Choosing) -> Recommendations:
    """A list for an author, papers, a text or a draft. Nothing is stored."""
    return choices.list_for(visitor, asked.who(visitor))


@api.post("/why", dependencies=IN_TURN)
def explain_for(
    visitor: Visiting, asked: Asked, paper: Id, method: Method = METHODS[0]
) -> Explanation:
    return visitor.library.explain(paper, asked.who(visitor), method=method)


@api.post("/ask", max_body_size=MAX_BODY, dependencies=IN_TURN)
def ask_with_files(visitor: Visiting, sent: Sending, choices: Choosing) -> Recommendations:
    """What a manuscript does not cite, or papers like those of a library file."""
    who, remarks = sent.read()
    found = choices.list_for(visitor, who)
    return replace(found, remarks=(*remarks, *found.remarks))


@api.post("/ask/why", max_body_size=MAX_BODY, dependencies=IN_TURN)
def explain_with_files(
    visitor: Visiting, sent: Sending, paper: Id, method: Method = METHODS[0]
) -> Explanation:
    return visitor.library.explain(paper, sent.read()[0], method=method)


def _page(
    request: Request,
    found: Recommendations | None,
    subject: Subject,
    choices: Choices,
    mistake: str | None = None,
) -> Response:
    query = asdict(subject) | asdict(choices)
    return page(
        request,
        "ask",
        400 if mistake else 200,
        found=found,
        mistake=mistake,
        subject=subject,
        query=query,
        asked=None if subject.is_mine else asdict(subject),
        longer=None if subject.is_mine else choices.longer,
        suffixes=",".join(manuscripts.SUFFIXES),
        longest=subjects.MAX_IN_ADDRESS,
        megabytes={"draft": manuscripts.MAX_MEGABYTES, "library": uploads.MAX_MEGABYTES},
    )
