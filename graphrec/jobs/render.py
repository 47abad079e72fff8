"""A digest as text, HTML, Markdown, Atom and a chat message."""

import html
import re
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from graphrec.lists import output
from graphrec.model import text
from graphrec.readers.links import MailLinks
from graphrec.results import Entry
from graphrec.state.job_records import EMPTY, Digest

FEED_DIGESTS = 20
CHAT_CHARACTERS = 39_000  # Slack cuts a message at 40,000
_NOT_IN_XML = re.compile("[\ufffe\uffff]")


@dataclass(frozen=True)
class Mail:
    subject: str
    text: str
    html: str


def subject(digest: Digest) -> str:
    if digest.empty:
        return f"No papers for {digest.reader}: {EMPTY[digest.empty]}"
    return f"{text.plural(len(digest.entries), 'paper')} for {digest.reader}"


def identifier(slug: str, *parts: object) -> uuid.UUID:
    """The same whenever something is sent again. It does not give the slug away."""
    return uuid.uuid5(uuid.NAMESPACE_URL, "/".join([slug, *map(str, parts)]))


def page(digest: Digest) -> str:
    return _render("digest.html", digest=digest, mail=False, links=None)


def mail(digest: Digest, links: MailLinks | None) -> Mail:
    return _mail(subject(digest), "digest", digest=digest, mail=True, links=links)


def letter(title: str, opening: str, button: str, link: str, closing: str) -> Mail:
    """A mail that asks to open one link."""
    parts = {"opening": opening, "button": button, "link": link, "closing": closing}
    return _mail(title, "letter", title=title, **parts)


def markdown(digest: Digest) -> str:
    note = f"{text.markdown(digest.note)}\n\n" if digest.note else ""
    signature = f"{text.markdown(digest.job)}, {digest.time:%Y-%m-%d}\n"
    return output.render([digest.as_list()], "markdown") + note + signature


def feed(reader: str, slug: str, digests: Sequence[Digest]) -> str:
    """An entry for each paper, and one for the newest digest if that is empty."""
    updated = digests[0].time if digests else datetime.now(UTC)
    return _render("feed.xml", reader=reader, slug=slug, digests=digests, updated=updated)


def chat(digest: Digest) -> dict[str, object]:
    """The payload of a Slack incoming webhook."""
    room = CHAT_CHARACTERS // (len(digest.entries) + 1)
    parts = [f"*{_inert(subject(digest))}*", _inert(digest.note or "")]
    parts += (_chat_entry(entry, room) for entry in digest.entries)
    message = "\n\n".join(filter(None, parts))
    return {"text": message, "unfurl_links": False, "unfurl_media": False}


def _chat_entry(entry: Entry, room: int) -> str:
    paper, room = entry.paper, min(room // 4 - 5, 400)
    title, byline, why = (
        _cut(_inert(part), room)
        for part in (output.headline(paper), output.byline(paper), output.why(entry))
    )
    if paper.link and len(link := html.escape(_url(paper.link), quote=False)) <= room:
        title = f"<{link}|{title}>"
    return "\n".join(filter(None, [f"{entry.rank}. {title}", byline, why]))


def _inert(value: str) -> str:
    """Neither a link nor a mention, for Slack and the programs that imitate it."""
    return html.escape(_line(value), quote=False).replace("@", "@\u200b")


def _cut(escaped: str, room: int) -> str:
    return escaped if len(escaped) <= room else re.sub(r"&\w*$", "", escaped[: room - 1]) + "…"


def _line(value: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", text.printable(" ".join(value.split())))


def _url(url: str) -> str:
    return quote(url, safe=":/?#&=%+@,;~()")


def _mail(subject: str, template: str, /, **values: object) -> Mail:
    return Mail(subject, *(_render(f"{template}.{kind}", **values) for kind in ("txt", "html")))


def _render(template: str, **values: object) -> str:
    return _templates.get_template(template).render(values)


_templates = Environment(
    loader=PackageLoader("graphrec.jobs"),
    autoescape=select_autoescape(["html", "xml"]),
    finalize=lambda v: _line(v) if isinstance(v, str) and not isinstance(v, Markup) else v,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_templates.filters |= {
    "byline": output.byline,
    "headline": output.headline,
    "match": output.match,
    "why": output.why,
    "subject": subject,
    "url": _url,
}
_templates.globals["identifier"] = identifier
