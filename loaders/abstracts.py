"""Abstracts without what databases do to them."""

import re

_HEADING = re.compile(r"(?:Abstract|ABSTRACT)(?:[:.] ?| (?=[A-Z]))")
_RUN_ON = re.compile(
    r"(?:^|(?<=[.?!)])) ?((?i:abstract|background|introduction|objectives?|aims?|purpose|context"
    r"|importance|design|setting|participants|(?:materials and )?methods?|results?|findings"
    r"|discussion|conclusions?|interpretation))(?<![A-Z])(?=[A-Z][a-z ])"
)
_NOTES = re.compile(
    r" ?(?:(?:\(\w{3,20}\) )?\[ABSTRACT FROM [A-Z ]{1,20}\]|\(ABSTRACT TRUNCATED[\w ]{0,20}\)"
    r"|\[References: \d+\]|\((?i:PsycINFO) Database Record[^()]{0,5}\(c\)[^()]{0,60}\)"
    r"|Copyright of (?>.{1,300}? is the property of ).{1,900}?"
    r"\(Copyright applies to all Abstracts\.?\))"
)
_SIGNS = ("ABSTRACT ", "[References: ", " Database Record", "applies to all Abstracts")


def tidied(abstract: str) -> str:
    """Less a heading "Abstract" and databases' notes, which would make their papers look alike.

    Dimensions leaves nothing between a heading and its text, as in "MethodsWe counted".
    """
    if _RUN_ON.match(abstract):
        abstract = _RUN_ON.sub(r" \1: ", abstract).lstrip()
    if heading := _HEADING.match(abstract):
        abstract = abstract[heading.end() :]
    if any(sign in abstract for sign in _SIGNS):  # few have one, and the pattern is slow
        abstract = _NOTES.sub("", abstract).lstrip()
    return abstract
