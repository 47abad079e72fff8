"""What every request passes before it is read: Host, Origin and sign-in."""

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from graphrec.errors import StoreError
from graphrec.library import Library
from graphrec.web import cookies
from graphrec.web.rendering import failure, is_api, store_failure
from graphrec.web.site import Site

HEALTH = "/healthz"
_WITHOUT_SIGN_IN = ("/static/", "/sign-in/", "/mail/", "/feed/")  # public, or signed themselves
_PAGE_ADVICE = (
    "Open your sign-in link.\n"
    "If you have none, ask whoever runs this server.\n"
    "If that is you, the server printed yours when it started."
)
_API_ADVICE = (
    "Send the last part of your sign-in link as `Authorization: Bearer TOKEN`. "
    "`graphrec access owner --token` prints the owner's."
)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Lets nothing through by default. Leaves `sign_in` and its `token` in `request.state`."""

    def __init__(self, app: ASGIApp, library: Library, site: Site) -> None:
        self._app, self._library, self._site = app, library, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                static = scope["path"].startswith("/static/")
                headers["Cache-Control"] = "max-age=86400" if static else "no-store"
            await send(message)

        refusal = await self._refusal(Request(scope))
        await (refusal or self._app)(scope, receive, send_with_headers)

    async def _refusal(self, request: Request) -> Response | None:
        site, path = self._site, request.scope["path"]
        request.state.sign_in, request.state.token = None, ""
        if path == HEALTH:
            return None
        if not site.answers_to(request.headers.get("host", "")):
            advice = "Start it with `graphrec serve --url ADDRESS`."
            return failure(request, 400, f"This app does not answer at this address. {advice}")
        # A mail link is its own proof, and its one-click POST comes from a mail service.
        if request.method not in ("GET", "HEAD") and not (
            path.startswith("/mail/") or self._comes_from_here(request)
        ):
            return failure(request, 403, "This request did not come from one of the app's pages.")
        if not path.startswith(_WITHOUT_SIGN_IN):
            return await self._sign_in(request)
        return None

    def _comes_from_here(self, request: Request) -> bool:
        """Browsers name the origin of every POST; only other programs, on the API, may omit it."""
        headers = request.headers
        if headers.get("sec-fetch-site", "same-origin") != "same-origin":
            return False
        if "origin" not in headers:
            return is_api(request)
        return self._site.is_own_origin(headers["origin"], headers["host"])

    async def _sign_in(self, request: Request) -> Response | None:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        tokens = [bearer] if scheme.lower() == "bearer" else cookies.tokens(request)
        try:
            found = await run_in_threadpool(self._library.access.find, tokens)
        except StoreError as error:
            return store_failure(request, error)
        if found:
            request.state.token, request.state.sign_in = found.popitem()
            return None
        refusal = failure(request, 401, _API_ADVICE if is_api(request) else _PAGE_ADVICE)
        refusal.headers["WWW-Authenticate"] = "Bearer"
        return refusal
