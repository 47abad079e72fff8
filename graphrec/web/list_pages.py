"""The list, and its download."""

from dataclasses import asdict, replace
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request
from pydantic import Json
from starlette.responses import Response

from graphrec.lists import output
from graphrec.scoring.options import METHODS
from graphrec.web import cookies
from graphrec.web.choices import Choosing, attachment
from graphrec.web.rendering import page, redirect
from graphrec.web.visitor import Visiting

router = APIRouter()
_SLIDER = {f"{step / 10:g}": step / 10 for step in range(11)}
_MAX_DOWNLOAD = 2_000_000  # bytes of ids and reasons


@router.get("/")
def list_(request: Request, visitor: Visiting, choices: Choosing) -> Response:
    if not visitor.has_start:
        return redirect(request, "/start")
    if choices.explore is None:
        choices = replace(choices, explore=_SLIDER.get(cookies.get(request, "explore")))
    found, mistake = choices.attempt(visitor)
    response = page(
        request,
        "list",
        400 if mistake else 200,
        found=found,
        mistake=mistake,
        choices=choices,
        query=asdict(choices),
        methods=METHODS,
    )
    if choices.explore is not None:
        cookies.put(request, response, "explore", f"{choices.explore:g}")
    return response


@router.post("/download", max_body_size=_MAX_DOWNLOAD)
def download(
    visitor: Visiting,
    format_: Annotated[Literal["bibtex", "ris"], Form(alias="format")],
    entry: Annotated[list[Json[tuple[str, str]]], Form()],
) -> Response:
    """The list on screen, which no new ranking would give: each card sends its id and reason."""
    papers = visitor.library.lookup.papers_by_id(id_ for id_, _ in entry)
    noted = ((papers[id_], note) for id_, note in entry if id_ in papers)
    return attachment(output.references(noted, format_), "graphrec", format_)
