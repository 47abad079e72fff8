"""The end of a review, as pages and in the API: progress, and the papers that were kept."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from starlette.responses import Response

from graphrec.errors import NotFoundError
from graphrec.lists.screening import verdict
from graphrec.model.readers import LIKED
from graphrec.results import Screening
from graphrec.web.choices import MAX_TEXT, MAX_TOP, attachment
from graphrec.web.rendering import page, redirect
from graphrec.web.visitor import Visiting, Visitor

router, api = APIRouter(), APIRouter()
_UPCOMING = 10

_Share = Annotated[float, Query(ge=0.5, lt=1)]
_Source = Annotated[
    str,
    Query(max_length=MAX_TEXT, description="For the owner: a loaded file's name, or a service."),
]
_Marks = Annotated[list[Literal["relevant", "serendipitous", "irrelevant", "known"]], Query()]


@router.get("/progress")
def progress_page(request: Request, visitor: Visiting, source: _Source = "") -> Response:
    if not visitor.reader:
        return redirect(request, "/start")
    found = progress(visitor, source, upcoming=_UPCOMING)
    sources = list(_sources(visitor))
    return page(request, "progress", found=found, verdict=verdict(found), sources=sources)


@api.get("/progress")
def progress(
    visitor: Visiting,
    source: _Source = "",
    recall: _Share = 0.95,
    confidence: _Share = 0.95,
    upcoming: Annotated[int, Query(ge=0, le=MAX_TOP, description="Unread papers to list.")] = 0,
) -> Screening:
    """Your yield, and whether you can stop screening all papers, or one source."""
    name = _sources(visitor).get(source) if source else None
    if source and not name:
        raise NotFoundError(f"there is no source called {source!r} for you to screen")
    found = visitor.library.screening(
        visitor.required().name, name, recall=recall, confidence=confidence, upcoming=upcoming
    )
    return replace(found, source=source or None)


@router.get("/marks/download")
@api.get("/marks/download", response_class=Response)
def download_marks(
    visitor: Visiting,
    format_: Annotated[Literal["bibtex", "ris", "csv"], Query(alias="format")],
    mark: _Marks = [],  # noqa: B006  (FastAPI copies it)
) -> Response:
    """The papers that you kept, or those with one such `mark`, with your own citation keys."""
    text = visitor.library.export_papers(visitor.required().name, format_, mark or LIKED)
    return attachment(text, "marks", format_)


def _sources(visitor: Visitor) -> dict[str, str]:
    """The loaded sources by a label without their folder. Their names are the owner's alone."""
    if not visitor.sign_in.is_owner:
        return {}
    sources, seen = {}, Counter[str]()
    for name in dict.fromkeys(source.name for source in visitor.library.curate.sources()):
        seen[label := Path(name).name] += 1
        sources[label if seen[label] == 1 else f"{label} ({seen[label]})"] = name
    return sources
