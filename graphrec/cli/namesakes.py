"""Telling a person of their other author records."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from graphrec.cli.common import say
from graphrec.model.text import plural, short_title

if TYPE_CHECKING:
    from graphrec.library import Library

_SHOWN = 5


def say_namesakes(library: Library, authors: Sequence[str], advice: str) -> None:
    """Name other records that may be the same person's: their papers would be recommended."""
    others = library.namesakes(author.id for author in library.lookup.find_authors(authors))
    if others:
        say(f"These records may be the same person's; {advice}:")
    for other in others[:_SHOWN]:
        author, titles = other.author, (f"“{short_title(p.title)}”" for p in other.papers[:1])
        facts = filter(None, [plural(author.papers, "paper"), other.period, *titles])
        say(f"  {author.id}  {author.name} ({', '.join(facts)})")
