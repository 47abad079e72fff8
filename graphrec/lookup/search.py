"""Text that may mean a paper or an author."""

from graphrec.errors import UsageError
from graphrec.home import Home
from graphrec.index import Index
from graphrec.lookup.papers import column_of, describe, find_papers, with_title
from graphrec.lookup.people import find_authors, match_at, suggest_authors
from graphrec.results import SearchResults


def search(home: Home, index: Index, text: str, top: int) -> SearchResults:
    if top < 1:
        raise UsageError(f"top must be at least 1; got {top}")
    papers = describe(home, index, find_papers(index, text, top))
    authors = find_authors(index, text) or suggest_authors(index, text)
    return SearchResults(tuple(papers), tuple(match_at(index, row) for row in authors[:top]))


def is_paper(home: Home, index: Index, text: str) -> bool:
    """The first that fits decides: a paper's id, an author, a title, a misspelt author."""
    if column_of(index, text) >= 0:
        return True
    if find_authors(index, text):
        return False
    return bool(with_title(home, index, text)) or not suggest_authors(index, text)
