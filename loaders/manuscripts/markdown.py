"""Markdown manuscripts, with the front matter and citations of Pandoc, Quarto and R Markdown."""

import re
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml
from markdown_it import MarkdownIt

from graphrec.errors import InputError
from graphrec.loaders.manuscripts import prose
from graphrec.loaders.manuscripts.parts import Parts, text_of

_FRONT_MATTER = re.compile(r"---\n(.{0,50000}?)\n(?:---|\.\.\.) *(?:\n|$)", re.S)
_KEY = re.compile(r"(?<![\w/])@(?!(?:fig|tbl|sec|eq)[-:])(\*|\w(?:[:.#$%&+?<>~/-]?\w){0,100})")


def read(path: Path, encoding: str | None, alone: bool) -> Parts:
    text, front = text_of(path, encoding), {}
    if found := _FRONT_MATTER.match(text):
        text, front = text[found.end() :], _front_matter(path, found[1])
    blocks, links = [], []
    for before, token in pairwise(MarkdownIt().parse(text)):
        pieces = token.children or []
        links += [str(piece.attrGet("href")) for piece in pieces if piece.type == "link_open"]
        if pieces:
            words = "".join(
                p.content if p.type == "text" else "\n" * ("break" in p.type) for p in pieces
            )
            blocks.append("# " * (before.type == "heading_open") + words)
    text = "\n\n".join(blocks)
    parts = prose.parts_of(text, " ".join(_texts(front.get("title"))))
    parts.abstract = prose.running(" ".join(_texts(front.get("abstract")))) or parts.abstract
    parts.authors = _texts(front.get("author") or front.get("authors")) or parts.authors
    parts.bibliographies = _texts(front.get("bibliography"))
    parts.keys = list(dict.fromkeys(_KEY.findall(" ".join([text, *_texts(front.get("nocite"))]))))
    parts.links = " ".join(links)
    return parts


def _front_matter(path: Path, text: str) -> dict[str, Any]:
    try:
        front = yaml.load(text, yaml.BaseLoader)  # every value is a string, a list or a dict
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line + 2 if mark else 1
        raise InputError(f"{path}, line {line}: the front matter is not valid YAML") from None
    return front if isinstance(front, dict) else {}


def _texts(value: Any) -> list[str]:
    """One value or several, each a string or something with a name."""
    values = value[:100] if isinstance(value, list) else [value]
    named = (each.get("name") if isinstance(each, dict) else each for each in values)
    return [each[: prose.MAX_ABSTRACT] for each in named if isinstance(each, str)]
