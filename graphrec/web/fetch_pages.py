"""Fetching papers to choose from, as a page and in the API. It spends the owner's credits."""

from typing import Annotated

from fastapi import APIRouter, Body, Depends, Form, HTTPException, Request
from starlette.responses import Response

from graphrec.errors import NotFoundError
from graphrec.model.text import plural
from graphrec.web.choices import MAX_TEXT
from graphrec.web.fetches import Fetch, Fetches
from graphrec.web.rendering import Notice, page, redirect
from graphrec.web.visitor import Visiting

router, api = APIRouter(), APIRouter()
_IN_A_NOTICE = 300  # characters


def _owners_fetches(request: Request, visitor: Visiting) -> Fetches:
    if not visitor.sign_in.is_owner:
        raise HTTPException(403, "only whoever runs this server can fetch papers")
    fetches: Fetches = request.app.state.fetches
    return fetches


_Fetches = Annotated[Fetches, Depends(_owners_fetches)]


@router.get("/fetch")
def fetch_page(request: Request, visitor: Visiting, fetches: _Fetches) -> Response:
    """The offer, the progress or the failure. A fetch that is done leads on to the list."""
    fetch = fetches.find(visitor.interest)
    if fetch is None and not visitor.has_start:
        return redirect(request, "/start")
    if fetch and fetch.state != "running":
        fetches.forget(visitor.interest)
        if fetch.state == "done":
            details = [fetch.message[:_IN_A_NOTICE]] if fetch.message else []
            notice = Notice(f"Fetched {plural(fetch.new, 'new paper')}", tuple(details))
            return redirect(request, "/", notice)
    return page(request, "fetch", fetch=fetch, loaded=visitor.library.lookup.paper_count())


@router.post("/fetch")
def fetch_now(
    request: Request,
    visitor: Visiting,
    fetches: _Fetches,
    author: Annotated[str, Form(max_length=MAX_TEXT)] = "",
) -> Response:
    start_fetch(visitor, fetches, author)
    return redirect(request, "/fetch")


@api.post("/fetch", status_code=202)
def start_fetch(
    visitor: Visiting,
    fetches: _Fetches,
    author: Annotated[
        str, Body(embed=True, max_length=MAX_TEXT, description="Your name, ORCID or OpenAlex id.")
    ] = "",
) -> Fetch:
    """For the owner: fetch the papers around this interest's from OpenAlex, in the background."""
    return fetches.start(visitor.ensured().name, author.strip())


@api.get("/fetch")
def get_fetch(visitor: Visiting, fetches: _Fetches) -> Fetch:
    """How far this interest's fetch has come."""
    if fetch := fetches.find(visitor.interest):
        return fetch
    raise NotFoundError("no fetch is under way for this interest")
