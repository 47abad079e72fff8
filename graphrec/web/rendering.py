"""From data to responses: templates, redirects, one-time notices and error pages."""

import logging
import re
from datetime import UTC, datetime
from http import HTTPStatus
from pathlib import Path
from urllib.parse import quote, unquote

import jinja2
import msgspec
import xxhash
from jinja2.runtime import Context
from markupsafe import Markup, escape
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from graphrec.errors import StoreError
from graphrec.lists.advice import advice
from graphrec.lists.output import headline, why
from graphrec.model import text
from graphrec.web import cookies
from graphrec.web.addresses import changed, link_for, within_app
from graphrec.web.visitor import Visitor, label_of

STATIC = Path(__file__).with_name("static")
# Under this path, browsers may keep the files, and the modules that those import.
VERSIONED = "/static/" + xxhash.xxh3_64_hexdigest(
    b"".join(path.read_bytes() for path in sorted(STATIC.iterdir()))
)
_TITLES = {
    400: "That did not work",
    401: "Sign in",
    404: "Not found",
    413: "Too large",
    422: "That did not work",
    500: "Something broke",
    503: "Not available just now",
}
_COMMAND = re.compile(r"(;|(?<=\.)) [^;.]*`graphrec [^`]*`[^;.]*\.?")
_log = logging.getLogger("graphrec.web")
_MAX_DETAILS, _MAX_COOKIE = 12, 3800  # browsers drop a cookie of over 4 KB


class Notice(msgspec.Struct, omit_defaults=True):
    """Shown once, on the next page. With `paper`, it offers to restore that paper's mark."""

    text: str
    details: tuple[str, ...] = ()
    paper: str = ""
    before: str = "none"


def page(request: Request, template: str, status: int = 200, **context: object) -> Response:
    """A whole page. Its template's `url` adds the interest in view to every address."""
    visitor, path = _visitor_of(request), request.scope["path"]
    query = request.scope["query_string"].decode("latin-1") if request.method == "GET" else ""
    frame = {
        "visitor": visitor,
        "url": link_for(visitor),
        "path": path,
        "here": changed(f"{path}?{query}", reader=visitor.interest if visitor else None),
        "once": request.method != "GET",  # it cannot be loaded again
        "sign_in": cookies.mark_of(request.state.token),
        "notice": _notice(request),
    }
    response = HTMLResponse(render(template, **frame | context), status)
    cookies.drop(request, response, "notice")
    return _remembering(request, response)


def render(template: str, /, **context: object) -> str:
    return _templates.get_template(f"{template}.html").render(**context)


def redirect(request: Request, to: str, notice: Notice | None = None) -> Response:
    """To a page of this app; anything else leads to the list."""
    response = RedirectResponse(within_app(to, _visitor_of(request)), 303)
    if notice:
        notice = msgspec.structs.replace(notice, details=notice.details[:_MAX_DETAILS])
        while len(value := quote(msgspec.json.encode(notice))) > _MAX_COOKIE and notice.details:
            notice.details = notice.details[:-1]
        cookies.put(request, response, "notice", value, seconds=60)
    return _remembering(request, response)


def is_api(request: Request) -> bool:
    return bool(request.scope["path"].startswith(("/api/", "/openapi.json")))


def failure(request: Request, status: int, message: str) -> Response:
    if is_api(request):
        return JSONResponse({"detail": message}, status)
    title = _TITLES.get(status, HTTPStatus(status).phrase)
    return page(request, "error", status, title=title, message=message, notice=None, once=True)


def store_failure(request: Request, error: StoreError) -> Response:
    """The cause names paths and servers, so it goes to the log alone."""
    _log.error("%s", text.printable(str(error)))
    request.state.visitor = None  # the page's header would ask the store again
    return failure(request, 503, "The papers cannot be reached. The server's log says why.")


def _visitor_of(request: Request) -> Visitor | None:
    return getattr(request.state, "visitor", None)


def _remembering(request: Request, response: Response) -> Response:
    """An address without an interest, as from a bookmark, opens the one that was last shown."""
    visitor = _visitor_of(request)
    if visitor and visitor.reader:
        name = quote(visitor.reader.name, safe="")
        if cookies.get(request, "reader") != name:
            cookies.put(request, response, "reader", name)
    return response


def _notice(request: Request) -> Notice | None:
    try:
        return msgspec.json.decode(unquote(cookies.get(request, "notice")), type=Notice)
    except msgspec.DecodeError:
        return None


@jinja2.pass_context
def _sentence(context: Context, message: str) -> Markup:
    """One of graphrec's own messages, with a capital, a full stop and `code` set as such.

    Advice to run a command is for the owner alone.
    """
    if (visitor := context.get("visitor")) and not visitor.sign_in.is_owner:
        message = _COMMAND.sub("", message)
    if message.partition(" ")[0].isalpha():  # not a file's name or an id
        message = message[0].upper() + message[1:]
    message += "." * (message[-1:] not in ".?" and "\n" not in message)
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(message))))


def _moment(time: datetime | str) -> str:
    time = datetime.fromisoformat(time) if isinstance(time, str) else time
    return f"{time.astimezone(UTC):%d %b %Y, %H:%M} UTC".removeprefix("0")


def _inert(value: object) -> object:
    """Control characters, such as those that reverse the text around them, are shown as boxes."""
    return text.printable(value) if type(value) is str else value


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("graphrec.web"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    finalize=_inert,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters |= {
    "changed": changed,
    "label": label_of,
    "moment": _moment,
    "plural": text.plural,
    "sentence": _sentence,
    "advice": advice,
    "headline": headline,
    "why": why,
}
_templates.globals["static"] = VERSIONED
