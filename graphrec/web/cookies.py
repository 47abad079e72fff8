"""Cookies, each named after the sign-in that it belongs to.

Browsers send a host's cookies to all of its ports, so under fixed names two servers on one machine
would overwrite each other's.
"""

import hashlib
from typing import Literal, get_args

from starlette.requests import Request
from starlette.responses import Response

Kind = Literal["sign-in", "reader", "explore", "notice"]
_YEAR = 365 * 24 * 3600


def tokens(request: Request) -> list[str]:
    """The sign-in tokens that the browser sent, which may be other servers'."""
    return [value for name, value in request.cookies.items() if name.startswith("graphrec-sign-in")]


def get(request: Request, kind: Kind) -> str:
    return request.cookies.get(_name(kind, request.state.token), "")


def put(request: Request, response: Response, kind: Kind, value: str, seconds: int = _YEAR) -> None:
    address = request.headers.get("origin") or request.app.state.site.url or ""
    name, secure = _name(kind, request.state.token), address.startswith("https:")
    response.set_cookie(name, value, seconds, httponly=True, samesite="lax", secure=secure)


def drop(request: Request, response: Response, kind: Kind) -> None:
    if get(request, kind):
        response.delete_cookie(_name(kind, request.state.token))


def forget(request: Request, response: Response, token: str) -> None:
    """Delete every cookie of one sign-in."""
    names = {_name(kind, token) for kind in get_args(Kind)}
    for name, value in request.cookies.items():
        if name in names or value == token:
            response.delete_cookie(name)


def mark_of(token: str) -> str:
    """Tells one sign-in's cookies and stored data from another's, and gives nothing away."""
    return hashlib.sha256(token.encode()).hexdigest()[:8]


def _name(kind: Kind, token: str) -> str:
    return f"graphrec-{kind}-{mark_of(token)}"
