"""Pages for looking around: search, a paper, an author."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query, Request
from starlette.responses import Response

from graphrec.errors import NotFoundError
from graphrec.library import Library
from graphrec.results import Entry, Paper, Step
from graphrec.web.choices import Id, Words
from graphrec.web.rendering import page
from graphrec.web.visitor import Visiting, Visitor

router = APIRouter()
MAX_NEIGHBORS = 200  # on each side of a paper
RINGS = 3
_RESULTS = 25
_SIMILAR = 6
_PAPERS_PER_PAGE = 30


@router.get("/search")
def search(request: Request, visitor: Visiting, q: Words = "") -> Response:
    found = visitor.library.search(q, _RESULTS) if q.strip() else None
    return page(request, "search", q=q, found=found)


@router.get("/paper")
def paper(request: Request, visitor: Visiting, id: Id) -> Response:
    around = visitor.library.lookup.paper_neighbors(id, slice(MAX_NEIGHBORS))
    similar = similar_to(visitor.library, around.paper, _SIMILAR)
    return page(request, "paper", around=around, similar=similar, limit=MAX_NEIGHBORS)


@router.get("/author")
def author(
    request: Request, visitor: Visiting, id: Id, skip: Annotated[int, Query(ge=0)] = 0
) -> Response:
    end = skip + _PAPERS_PER_PAGE
    overview = visitor.library.author_overview(id, slice(skip, end), RINGS)
    return page(
        request,
        "author",
        overview=overview,
        author=overview.author,
        older=end if end < overview.author.papers else None,
        steps=_path_from(visitor, overview.author.id),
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
