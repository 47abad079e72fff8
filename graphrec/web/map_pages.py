"""The map, as a page, as a file and as JSON."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from starlette.responses import HTMLResponse, Response

from graphrec import Who
from graphrec.maps.results import DEFAULT_SIZE, LARGEST, SMALLEST, Map
from graphrec.web.chart import SCRIPTS, Chart, as_html
from graphrec.web.rendering import page, redirect
from graphrec.web.subjects import Subject
from graphrec.web.visitor import Visiting, Visitor

router = APIRouter()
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
    return page(
        request,
        "map",
        chart=Chart(found),
        name="your papers" if choices.is_mine else found.name,
        scripts=(*SCRIPTS, "map_actions.js"),
        download=f"/map/download?{request.url.query}",
    )


@router.get("/map/download")
def download(visitor: Visiting, choices: Mapping) -> Response:
    headers = {"Content-Disposition": 'attachment; filename="map.html"'}
    return HTMLResponse(as_html(choices.map_for(visitor)), headers=headers)
