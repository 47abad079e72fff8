"""Past digests, subscriptions, job status, and the pages that signed links open."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Body, Form, Request
from starlette.responses import Response

from graphrec.errors import GraphrecError, NotFoundError, ServiceError, StoreError
from graphrec.jobs.mailboxes import MAX_ADDRESS
from graphrec.library import Library
from graphrec.readers import links
from graphrec.state.job_records import Subscription
from graphrec.web import cookies
from graphrec.web.addresses import url
from graphrec.web.rendering import Notice, page, redirect
from graphrec.web.status import status_for
from graphrec.web.visitor import Visiting, Visitor

router, api = APIRouter(), APIRouter()
_Field = Annotated[str, Form(max_length=MAX_ADDRESS)]
_Member = Annotated[str, Body(embed=True, max_length=MAX_ADDRESS)]


@router.get("/digests")
def digests(request: Request, visitor: Visiting) -> Response:
    return _digests_page(request, visitor) if visitor.reader else redirect(request, "/start")


@router.post("/subscription")
def subscription(request: Request, visitor: Visiting, on: Annotated[bool, Form()]) -> Response:
    jobs, name = visitor.library.jobs, visitor.required().name
    if not on:
        jobs.unsubscribe(name)
        return redirect(request, "/digests", Notice("No mails are sent for this interest"))

    def resume() -> str:
        jobs.resubscribe(name)
        mailed = jobs.subscription(name).messaged
        return "Digest mails are on" if mailed else "No job mails this interest yet"

    return _change(request, visitor, resume)


@router.post("/subscription/join")
def join(request: Request, visitor: Visiting, job: _Field, address: _Field = "") -> Response:
    jobs, name = visitor.library.jobs, visitor.required().name
    return _change(request, visitor, lambda: jobs.subscribe(name, job, address).summary(), address)


@router.post("/subscription/leave")
def leave(request: Request, visitor: Visiting, job: _Field) -> Response:
    visitor.library.jobs.leave(visitor.required().name, job)
    return redirect(request, "/digests", Notice(f"You have left {job}"))


@router.post("/subscription/address")
def change_address(request: Request, visitor: Visiting, address: _Field) -> Response:
    jobs, name = visitor.library.jobs, visitor.required().name
    return _change(request, visitor, lambda: jobs.set_address(name, address).summary(), address)


@api.get("/subscription")
def get_subscription(visitor: Visiting) -> Subscription:
    """Where this interest's digests go and when, and the jobs that are open to it."""
    return visitor.library.jobs.subscription(visitor.required().name)


@api.post("/subscription/join")
def join_job(visitor: Visiting, job: _Member, address: _Member = "") -> Subscription:
    """Subscribe to an open job. A new address is mailed a link, and counts once that is used."""
    return visitor.library.jobs.subscribe(visitor.required().name, job, address)


@api.post("/subscription/leave", status_code=204)
def leave_job(visitor: Visiting, job: _Member) -> None:
    visitor.library.jobs.leave(visitor.required().name, job)


@api.put("/subscription/address")
def set_address(visitor: Visiting, address: _Member) -> Subscription:
    """Mail a link that confirms a new address for all your subscriptions."""
    return visitor.library.jobs.set_address(visitor.required().name, address)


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


@router.api_route("/mail/confirm/{token}", methods=["GET", "HEAD", "POST"])
def confirm(request: Request, token: str) -> Response:
    """As with `mail`, only the button acts."""
    jobs = request.app.state.library.jobs
    found = jobs.confirm(token) if request.method == "POST" else jobs.confirmation(token)
    return page(request, "confirm", confirmation=found)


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


def _change(
    request: Request, visitor: Visitor, change: Callable[[], str], typed: str = ""
) -> Response:
    """Back to the page: with the notice that `change` gives, or its refusal and what was typed."""
    try:
        return redirect(request, "/digests", Notice(change()))
    except StoreError:
        raise
    except GraphrecError as error:
        return _digests_page(request, visitor, str(error), typed)


def _digests_page(
    request: Request, visitor: Visitor, mistake: str = "", typed: str = ""
) -> Response:
    library, name = visitor.library, visitor.required().name
    base_url = request.app.state.site.url or str(request.base_url)
    revoked = library.access.is_revoked(name)  # only the owner can see such a reader
    status = 400 if mistake else 200
    try:
        subscription = library.jobs.subscription(name)
    except ServiceError as error:  # past digests can still be shown
        subscription, mistake = None, str(error)
    return page(
        request,
        "digests",
        status,
        here=url("/digests", reader=name),
        digests=library.jobs.digests(name),
        subscription=subscription,
        now=datetime.now(UTC),
        mistake=mistake,
        typed=typed,
        revoked=revoked,
        feed=None if revoked else links.mail_links(library.access, base_url, name).feed(),
    )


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
