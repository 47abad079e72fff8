"""Pages for looking around: search, a paper, an author."""

from contextlib import suppress

from fastapi import APIRouter, Request
from starlette.responses import Response

from graphrec.errors import NotFoundError
from graphrec.library import Library
from graphrec.results import Entry, Paper, Step
from graphrec.web.choices import Id, Words
from graphrec.web.paging import Part, Skip
from graphrec.web.rendering import page
from graphrec.web.visitor import Visiting, Visitor

router = APIRouter()
RINGS = 3
_RESULTS = 25
_NEIGHBORS = 10  # on each side of a paper
_SIMILAR = 6
_PAPERS = 30


@router.get("/search")
def search(request: Request, visitor: Visiting, q: Words = "", skip: Skip = 0) -> Response:
    part = Part(skip, _RESULTS)
    found = visitor.library.search(q, part.size, skip) if q.strip() else None
    return page(request, "search", q=q, found=found, part=part)


@router.get("/paper")
def paper(request: Request, visitor: Visiting, id: Id, skip: Skip = 0) -> Response:
    part = Part(skip, _NEIGHBORS)
    around = visitor.library.lookup.paper_neighbors(id, part.shown)
    similar = similar_to(visitor.library, around.paper, _SIMILAR)
    return page(request, "paper", around=around, similar=similar, part=part)


@router.get("/author")
def author(request: Request, visitor: Visiting, id: Id, skip: Skip = 0) -> Response:
    part = Part(skip, _PAPERS)
    overview = visitor.library.author_overview(id, part.shown, RINGS, part.shown)
    steps = _path_from(visitor, overview.author.id)
    return page(
        request, "author", overview=overview, author=overview.author, part=part, steps=steps
    )


def similar_to(library: Library, paper: Paper, top: int) -> tuple[Entry, ...]:
    return () if paper.stub else library.recommend(like=[paper.id], top=top, explore=0).entries


def _path_from(visitor: Visitor, author: str) -> tuple[Step, ...] | None:
    """The shortest chain from any of the visitor's own author records; None if there is none."""
    paths = []
    for own in visitor.own:
        with suppress(NotFoundError):
            paths.append(visitor.library.path(own.id, author))
    return min(paths, key=len, default=None)
