"""Text for people: keeping that of others inert wherever it is shown, and short."""

import re
from collections.abc import Sequence

TITLE_LENGTH = 50
NAMED = 5  # things in a message

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~#&!$]")


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return _CONTROLS.sub("\ufffd", text)


def cell(value: object) -> object:
    """For CSV: text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if not isinstance(value, str):
        return value
    return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + printable(value)


def markdown(text: str) -> str:
    """One line of literal Markdown."""
    return _MARKDOWN.sub(r"\\\g<0>", printable(" ".join(text.split())))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def some(things: Sequence[str], most: int = NAMED) -> str:
    """The first few, each cut short, and how many more there are."""
    more = f" and {len(things) - most:,} more" if len(things) > most else ""
    return ", ".join(thing[:80] for thing in things[:most]) + more


def short_title(title: str) -> str:
    """At most `TITLE_LENGTH` characters: without the subtitle, or else cut after a word."""
    title = " ".join(title.split())
    for part in (title, title.partition(": ")[0]):
        if len(part) <= TITLE_LENGTH:
            return part
    cut = title[:TITLE_LENGTH]
    return f"{(cut.rpartition(' ')[0] or cut[:-1]).rstrip(',;:')}…"
