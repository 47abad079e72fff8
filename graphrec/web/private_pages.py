"""A reader's private papers and description."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request
from starlette.responses import Response

from graphrec.model import names
from graphrec.model.readers import MAX_ABOUT
from graphrec.model.records import Record, citation_key, name_of
from graphrec.model.text import plural
from graphrec.web.choices import MAX_TOP
from graphrec.web.paging import Below, Skip, numbered_part
from graphrec.web.rendering import Notice, page, redirect
from graphrec.web.visitor import Visiting

router, api = APIRouter(), APIRouter()
_PER_PAGE = 50


@dataclass(frozen=True)
class PrivatePaper:
    number: int
    title: str  # or else an id
    authors: tuple[str, ...]
    year: int | None
    venue: str | None
    key: str | None

    @classmethod
    def of(cls, number: int, record: Record) -> PrivatePaper:
        authors = tuple(names.display(person.name) for person in record.authors)
        key = citation_key(record.id)
        return cls(number, name_of(record), authors, record.year, record.venue, key)


@api.get("/private")
def private_papers(
    visitor: Visiting, top: Annotated[int, Query(ge=1, le=MAX_TOP)] = _PER_PAGE, skip: Skip = 0
) -> list[PrivatePaper]:
    """The uploaded papers that this server lacks, newest first."""
    papers = visitor.library.private.papers(visitor.required().name, top, skip)
    return [PrivatePaper.of(*pair) for pair in papers.items()]


@api.delete("/private", status_code=204)
def remove_private_papers(
    visitor: Visiting, number: Annotated[list[int], Query(max_length=MAX_TOP)]
) -> None:
    visitor.library.private.remove(visitor.required().name, number)


@router.get("/marks/private")
def private_page(request: Request, visitor: Visiting, below: Below = None) -> Response:
    records = visitor.library.private.papers(visitor.required().name, _PER_PAGE + 1, below=below)
    numbered = ((number, PrivatePaper.of(number, record)) for number, record in records.items())
    papers, older = numbered_part(numbered, _PER_PAGE)
    return page(request, "private", papers=papers, older=older, path="/marks")


@router.post("/marks/private/remove")
def remove(
    request: Request,
    visitor: Visiting,
    number: Annotated[int | None, Form()] = None,
    back: Annotated[str, Form()] = "/marks",
) -> Response:
    """One of them, or all."""
    numbers = None if number is None else [number]
    count = visitor.library.private.remove(visitor.required().name, numbers)
    return redirect(request, back, Notice(f"Removed {plural(count, 'private paper')}"))


@router.post("/about")
def describe(
    request: Request, visitor: Visiting, about: Annotated[str, Form(max_length=MAX_ABOUT)] = ""
) -> Response:
    visitor.library.readers.edit(visitor.ensured().name, about=about)
    return redirect(request, "/")
