"""Writing jobs files, and reading what was sent."""

import json
import re
from datetime import UTC, datetime, timedelta

from tests.support import paper

MONDAY = datetime(2024, 6, 3, 7, tzinfo=UTC)


def day(number, **more):
    return MONDAY + timedelta(number, **more)


def toml(value):
    if isinstance(value, dict):
        pairs = (f"{json.dumps(key)} = {toml(item)}" for key, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def write_jobs(path, **tables):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{key} = {toml(value)}\n" for key, value in tables.items()), "utf-8")
    return path


def reef(id_, date="2024-06-01", **fields):
    """A paper that ada would like."""
    title = fields.pop("title", f"Coral reefs and bleaching, part {id_}")
    fields = {"date": date, "url": f"https://example.org/papers/{id_}"} | fields
    return paper(id_, title, [f"Writer {id_}"], ["old-reef"], **fields)


def star(id_, date="2024-06-01"):
    """A paper that bob would like."""
    title, url = f"Pulsar timing arrays, part {id_}", f"https://example.org/papers/{id_}"
    return paper(id_, title, [f"Writer {id_}"], ["old-star"], date=date, url=url)


def body(mail, kind="plain"):
    return mail.get_body([kind]).get_content()


def linked(mail):
    """The ids of a mail's papers."""
    return re.findall(r"(?:example\.org/papers|arxiv\.org/pdf|arxiv\.org/abs)/(\S+)", body(mail))


def ids(digest):
    return sorted(entry.paper.id for entry in digest.entries)


def token_in(mail):
    """The last part of the one link in a letter."""
    (token,) = re.findall(r"/(?:mail/confirm|sign-in)/(\S+)", body(mail))
    assert token in body(mail, "html")
    return token
