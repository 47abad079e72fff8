"""Past digests, job status, and the pages that signed links open."""

from typing import Annotated

from fastapi import APIRouter, Form, Request
from starlette.responses import Response

from graphrec.errors import NotFoundError
from graphrec.library import Library
from graphrec.readers import links
from graphrec.web import cookies
from graphrec.web.rendering import Notice, page, redirect
from graphrec.web.status import status_for
from graphrec.web.visitor import Visiting

router = APIRouter()


@router.get("/digests")
def digests(request: Request, visitor: Visiting) -> Response:
    if not visitor.reader:
        return redirect(request, "/start")
    library, name = visitor.library, visitor.reader.name
    base_url = request.app.state.site.url or str(request.base_url)
    revoked = library.access.is_revoked(name)  # only the owner can see such a reader
    return page(
        request,
        "digests",
        digests=library.jobs.digests(name),
        subscribed=library.jobs.is_subscribed(name),
        revoked=revoked,
        feed=None if revoked else links.mail_links(library.access, base_url, name).feed(),
    )


@router.post("/subscription")
def subscription(request: Request, visitor: Visiting, on: Annotated[bool, Form()]) -> Response:
    jobs = visitor.library.jobs
    (jobs.resubscribe if on else jobs.unsubscribe)(visitor.required().name)
    return redirect(request, "/digests", Notice(f"Digest mails are {'on' if on else 'off'}"))


@router.get("/status")
def status(request: Request, visitor: Visiting) -> Response:
    return page(request, "status", state=status_for(visitor))


@router.get("/feed/{token}")
def feed(request: Request, token: str) -> Response:
    library: Library = request.app.state.library
    grant = _grant(library, token, feed=True)
    return Response(library.jobs.feed(grant.reader), media_type="application/atom+xml")


@router.api_route("/mail/{token}", methods=["GET", "HEAD", "POST"])
def mail(request: Request, token: str) -> Response:
    """Mail scanners fetch every link, so only the page's button, a POST, acts."""
    library: Library = request.app.state.library
    grant, done = _grant(library, token, feed=False), request.method == "POST"
    paper = None if grant.action == links.UNSUBSCRIBE else library.get_paper(grant.target)
    if done and paper:
        library.mark(grant.reader, paper.id, grant.action)
    elif done:
        library.jobs.unsubscribe(grant.reader)
    return page(request, "mail", grant=grant, paper=paper, done=done)


@router.api_route("/sign-in/{token}", methods=["GET", "HEAD", "POST"])
def sign_in(request: Request, token: str) -> Response:
    """A person's link takes a click, so that no other site can put a browser under their name.

    Whoever has the owner's link would gain nothing by that, so it signs in at once.
    """
    if not (found := request.app.state.library.access.find([token]).get(token)):
        raise NotFoundError("this sign-in link is incomplete or has been revoked")
    if request.method != "POST" and not found.is_owner:
        return page(request, "sign_in", person=found.person)
    response = _signed_out(request, but=token)
    request.state.token = token
    cookies.put(request, response, "sign-in", token)
    return response


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    return _signed_out(request)


def _signed_out(request: Request, but: str = "") -> Response:
    """A redirect that ends the browser's sign-ins to this home, and to no other."""
    response = redirect(request, "/")
    for token in request.app.state.library.access.find(set(cookies.tokens(request)) - {but}):
        cookies.forget(request, response, token)
    return response


def _grant(library: Library, token: str, feed: bool) -> links.Grant:
    grant = links.grant_of(library.access, token)
    if feed != (grant.action == links.FEED):
        raise NotFoundError("this link is for something else")
    return grant
