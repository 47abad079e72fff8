"""The manual's pages, and the examples and links in them."""

import re
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@dataclass(frozen=True)
class Block:
    language: str
    text: str
    line: int  # of the page, on which the text starts


def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text("utf-8"))


def blocks(page):
    """Fenced and indented code. Without a language, it is taken for shell commands."""
    return [
        Block(token.info or "sh", token.content, token.map[0] + 1 + (token.type == "fence"))
        for token in tokens(page)
        if token.type in ("fence", "code_block")
    ]


def links(page):
    inline = (child for token in tokens(page) for child in token.children or ())
    return [target for t in inline if (target := t.attrs.get("href") or t.attrs.get("src"))]


def anchors(page):
    """As GitHub makes them from the headings."""
    found = tokens(page)
    titles = (found[n + 1].content for n, token in enumerate(found) if token.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}
