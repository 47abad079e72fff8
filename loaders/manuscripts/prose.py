"""Finding the title, authors, abstract and reference list in a manuscript's lines of text.

A format that knows its headings starts them with "# ", and parts paragraphs by an empty line.
"""

import re
from itertools import pairwise

from graphrec.loaders.manuscripts.parts import Parts

MAX_ABSTRACT = 3_000  # characters
MAX_TITLE = 300
_FRONT = 8_000  # characters in which the abstract starts
_NUMBER = r"(?:# )?(?:(?:\d{1,2}|[IVX]{1,4}|[A-Z])\.? {1,3})?"
_ABSTRACT = re.compile(
    r"^(?:# )?(?:a ?bstract|summary)(?: *[:.—–-]+\s*| *\n\s*)|^(?-i:Abstract|ABSTRACT) +",
    re.I | re.M,
)
_AFTER_ABSTRACT = re.compile(
    rf"^# |^(?:key ?words|index terms|ccs concepts|acm reference format|pacs|jel)\b"
    rf"|^{_NUMBER}i ?ntroduction *$",
    re.I | re.M,
)
_REFERENCES = re.compile(
    rf"^{_NUMBER}(?:r ?eferences(?: cited| and notes)?|bibliography|(?:works|literature) cited"
    r"|literatur(?:verzeichnis)?|références|bibliographie|referencias|参考文献):? *$",
    re.I | re.M,
)
_AFTER_REFERENCES = re.compile(
    rf"^# |^{_NUMBER}(?:appendix|appendices|supplement(?:ary|al) \w+)\b.{{0,80}}$", re.I | re.M
)
_LABEL = re.compile(r"^ *(?:\[[\w+ ]{1,12}\]|\d{1,3}\.(?= ))", re.M)
# In an unnumbered list, a line that ends a sentence, then one that starts with a name.
_NEXT_ENTRY = re.compile(
    r"(?<=[.\d)])(?<!\b[A-Z]\.)\n(?=(?:[a-z]{2,3} )?[A-ZÀ-Ž][\w'’-]{1,30}(?:, | )[A-ZÀ-Ž]"
    r"(?:[.,]|[A-Z]?[ ,]|[\w'’-]{1,30}(?:,| and|\. \d{4}))|[A-Z]\. )"
)
_BETWEEN_NAMES = re.compile(r"[,;&·•\n\d*∗†‡§]| and |^and ")
_NAME = re.compile(r"(?:[A-ZÀ-Ž][\w.'’-]* )(?:[\w.'’-]+ ){0,3}[A-ZÀ-Ž][\w'’-]+")
_NOT_A_NAME = re.compile(
    r"(?i)\b(?:univ|institut|depart|school|college|labora|cent(?:er|re)\b|research|anonym|member"
    r"|author|of\b|for\b|the\b|ieee\b)"
)


def parts_of(text: str, title: str = "") -> Parts:
    """Without a `title`, the first line is taken for it."""
    text = "\n".join(" ".join(line.split()) for line in text.splitlines()).strip()
    if not title:
        first, _, rest = text.partition("\n")
        if len(first) <= MAX_TITLE and not (_ABSTRACT.match(text) or _REFERENCES.match(first)):
            title, text = re.sub(r"(?i)^(?:# |title: ?)", "", first), rest
    parts = Parts(title=running(title))
    if headings := list(_REFERENCES.finditer(text)):  # an earlier one is in a table of contents
        text, listed = text[: headings[-1].start()], text[headings[-1].end() :]
        listed, *appendix = _AFTER_REFERENCES.split(listed, maxsplit=1)
        parts.reference_list, text = _entries(listed), "\n".join([text, *appendix])
    if heading := _ABSTRACT.search(text, 0, _FRONT):
        parts.authors, text = names_in(text[: heading.start()]), text[heading.end() :]
        end = _AFTER_ABSTRACT.search(text, 0, MAX_ABSTRACT)
        abstract = text[: end.start()] if end else text[:MAX_ABSTRACT].partition("\n\n")[0]
        parts.abstract, text = running(abstract), text[len(abstract) :]
    parts.body = running(text)
    return parts


def has_abstract(text: str) -> bool:
    return bool(_ABSTRACT.search(text, 0, _FRONT))


def running(text: str) -> str:
    """On one line, with the words whole that were hyphenated at a line's end."""
    return " ".join(re.sub(r"(?<=\w)-\n(?=[a-z])", "", text).split())


def names_in(byline: str) -> list[str]:
    """Those pieces of a byline that read as people's names."""
    pieces = (" ".join(piece.split()).removeprefix("by ") for piece in _BETWEEN_NAMES.split(byline))
    return [p for p in pieces if len(p) < 60 and _NAME.fullmatch(p) and not _NOT_A_NAME.search(p)]


def _entries(listed: str) -> list[str]:
    listed = listed.strip()
    if _LABEL.match(listed):  # of the first one's kind, as "12." may also end a page range
        starts = [m.start() for m in _LABEL.finditer(listed) if ("[" in m[0]) == (listed[0] == "[")]
        entries = [listed[start:end] for start, end in pairwise([*starts, len(listed)])]
    else:
        entries = listed.split("\n\n") if "\n\n" in listed else _NEXT_ENTRY.split(listed)
    return [entry.strip() for entry in entries if entry.strip()]
