"""Puts the app together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import nullcontext
from importlib.metadata import version

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.responses import PlainTextResponse, Response

from graphrec.errors import GraphrecError, LimitError, NotFoundError, StoreError
from graphrec.library import Library
from graphrec.loaders import manuscripts
from graphrec.web import (
    api,
    ask_pages,
    digest_pages,
    fetch_pages,
    graph_pages,
    list_pages,
    map_pages,
    mark_pages,
    people_pages,
    person_pages,
    private_pages,
    review_pages,
    roster_pages,
    start_pages,
    uploads,
    why_pages,
)
from graphrec.web.fetches import Fetches
from graphrec.web.guard import HEALTH, Guard
from graphrec.web.rendering import STATIC, VERSIONED, failure, store_failure
from graphrec.web.site import Site
from graphrec.web.steps import TakenSteps

MAX_BODY = 256_000  # bytes, for all but uploads
AT_ONCE = 3  # pages in the making
_PAGES = (
    *(start_pages, fetch_pages, person_pages, list_pages, why_pages, mark_pages, private_pages),
    *(ask_pages, map_pages, people_pages, review_pages, graph_pages, digest_pages, roster_pages),
)


def create_app(library: Library, site: Site) -> FastAPI:
    """The ASGI app, for HTTP alone: run it without lifespan events and WebSockets."""
    app = FastAPI(
        title="graphrec",
        version=version("graphrec"),
        docs_url=None,  # both viewers come from a CDN
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        max_body_size=MAX_BODY,
        dependencies=[Depends(_in_turn, scope="function")],
        telemetry={"tracing": False, "logs": False, "auto_configure": False},  # URLs hold tokens
    )
    app.exception_handler(GraphrecError)(_expected)
    app.exception_handler(StoreError)(store_failure)
    app.exception_handler(RequestValidationError)(_invalid)
    app.exception_handler(HTTPException)(_refused)
    app.exception_handler(Exception)(_unexpected)
    app.state.library, app.state.site = library, site
    app.state.turns = asyncio.Semaphore(AT_ONCE)
    app.state.questions = asyncio.Semaphore(AT_ONCE)
    app.state.steps, app.state.fetches = TakenSteps(), Fetches(library)
    app.add_middleware(Guard, library=library, site=site)
    for path in (VERSIONED, "/static"):
        app.mount(path, StaticFiles(directory=STATIC))
    app.add_route(HEALTH, _alive)
    app.include_router(api.router)
    for pages in _PAGES:
        app.include_router(pages.router, include_in_schema=False)
    return app


async def _in_turn(request: Request) -> AsyncIterator[None]:
    """A page needs arrays as long as the corpus, and more threads would only share one core.

    Changes do not queue: a mark is quick, and an upload may wait long for another load.
    """
    async with request.app.state.turns if request.method == "GET" else nullcontext():
        yield


async def _alive(_: Request) -> Response:
    return PlainTextResponse("ok")


def _expected(request: Request, error: GraphrecError) -> Response:
    status = {NotFoundError: 404, LimitError: 429}
    return failure(
        request, next((status[k] for k in status if isinstance(error, k)), 400), str(error)
    )


def _invalid(request: Request, error: RequestValidationError) -> Response:
    faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:3])
    return failure(request, 422, "; ".join(faults).encode(errors="replace").decode())


def _refused(request: Request, error: HTTPException) -> Response:
    messages = {
        404: "There is no page at this address.",
        413: f"That is too large; an upload may have {uploads.MAX_MEGABYTES} MB, "
        f"and a draft {manuscripts.MAX_MEGABYTES} MB.",
    }
    response = failure(request, error.status_code, messages.get(error.status_code, error.detail))
    response.headers.update(error.headers or {})
    return response


def _unexpected(request: Request, _: Exception) -> Response:
    request.state.visitor = None  # looking it up may be what failed
    return failure(request, 500, "The server's log has the details.")
