"""The map, as a page, as a file and as JSON."""

from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Query, Request
from starlette.responses import HTMLResponse, Response

from graphrec import Who
from graphrec.maps.results import DEFAULT_SIZE, LARGEST, SMALLEST, Map
from graphrec.web import shown_maps
from graphrec.web.chart import SCRIPTS, Chart, as_html
from graphrec.web.rendering import page, redirect
from graphrec.web.subjects import IN_TURN, MAX_BODY, Sending, Subject
from graphrec.web.visitor import Visiting, Visitor

router, api = APIRouter(), APIRouter()
Size = Annotated[int, Query(ge=SMALLEST, le=LARGEST)]


@dataclass
class MapChoices(Subject):
    size: Size = DEFAULT_SIZE

    def map_for(self, visitor: Visitor, who: Who | None = None) -> Map:
        who = who or self.who(visitor)
        mine = visitor.reader.name if visitor.reader else None
        return visitor.library.map(who, size=self.size, marked_by=mine)


Mapping = Annotated[MapChoices, Depends()]


@router.get("/map")
def map_(request: Request, visitor: Visiting, choices: Mapping) -> Response:
    if choices.is_mine and not visitor.reader:
        return redirect(request, "/start")
    found = choices.map_for(visitor)
    return _page(request, found, "your papers" if choices.is_mine else found.name)


@router.post("/map", max_body_size=MAX_BODY, dependencies=IN_TURN)
def map_page_with_files(request: Request, visitor: Visiting, sent: Sending) -> Response:
    found = map_with_files(visitor, sent)
    return _page(request, found, found.name)


@api.post("/ask/map", max_body_size=MAX_BODY, dependencies=IN_TURN)
def map_with_files(visitor: Visiting, sent: Sending, size: Size = DEFAULT_SIZE) -> Map:
    """The area around a manuscript or a library file."""
    who, remarks = sent.read()
    found = MapChoices(size=size).map_for(visitor, who)
    return replace(found, remarks=(*remarks, *found.remarks))


@router.post("/map/download")
def download(request: Request, visitor: Visiting, shown: Annotated[str, Form()]) -> Response:
    found = shown_maps.unpacked(shown, request.state.token, visitor)
    headers = {"Content-Disposition": 'attachment; filename="map.html"'}
    return HTMLResponse(as_html(found), headers=headers)


def _page(request: Request, found: Map, name: str) -> Response:
    scripts = (*SCRIPTS, "map_actions.js")
    shown = shown_maps.packed(found, request.state.token)
    return page(request, "map", chart=Chart(found), name=name, scripts=scripts, shown=shown)
