"""The map, as a page, as a file and as JSON."""

from base64 import b64encode
from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from starlette.responses import HTMLResponse, Response

from graphrec import Who
from graphrec.maps.results import DEFAULT_SIZE, LARGEST, SMALLEST, Map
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
    found, download = choices.map_for(visitor), f"/map/download?{request.url.query}"
    return _page(request, found, "your papers" if choices.is_mine else found.name, download)


@router.post("/map", max_body_size=MAX_BODY, dependencies=IN_TURN)
def map_page_with_files(request: Request, visitor: Visiting, sent: Sending) -> Response:
    """The download is an address that holds the file, since the server cannot make it again."""
    found = map_with_files(visitor, sent)
    file = b64encode(as_html(found).encode()).decode()
    return _page(request, found, found.name, f"data:text/html;charset=utf-8;base64,{file}")


@api.post("/ask/map", max_body_size=MAX_BODY, dependencies=IN_TURN)
def map_with_files(visitor: Visiting, sent: Sending, size: Size = DEFAULT_SIZE) -> Map:
    """The area around a manuscript or a library file."""
    who, remarks = sent.read()
    found = MapChoices(size=size).map_for(visitor, who)
    return replace(found, remarks=(*remarks, *found.remarks))


@router.get("/map/download")
def download(visitor: Visiting, choices: Mapping) -> Response:
    headers = {"Content-Disposition": 'attachment; filename="map.html"'}
    return HTMLResponse(as_html(choices.map_for(visitor)), headers=headers)


def _page(request: Request, found: Map, name: str, download: str) -> Response:
    scripts = (*SCRIPTS, "map_actions.js")
    return page(request, "map", chart=Chart(found), name=name, scripts=scripts, download=download)
