"""Keeping other people's text inert wherever it is shown."""

import re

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
