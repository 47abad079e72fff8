"""What a search finds: papers and authors, by id or else by words."""

from graphrec.home.home import Home
from graphrec.index import Index
from graphrec.lookup.matches import MAX_WORDS, Matches
from graphrec.lookup.papers import describe, pasted_column
from graphrec.lookup.people import find_authors, match_at, suggest_authors
from graphrec.model.ids import as_pasted
from graphrec.model.text import some
from graphrec.results import SearchResults


def search(home: Home, index: Index, text: str, top: int, skip: int) -> SearchResults:
    """An id finds what has it, and nothing else: its parts are no words."""
    tokens = text.split()[:MAX_WORDS]
    whole = pasted_column(index, text) >= 0 or as_pasted(text)
    ids = [text] if whole else [token for token in tokens if as_pasted(token)]
    columns, authors, remarks = _by_ids(index, ids)
    count, is_topic = len(columns), False
    if not (columns or authors or whole):
        words = " ".join(token for token in tokens if token not in ids)
        matches, authors = Matches(index, words), find_authors(index, words)
        columns, count = matches.best(skip + top).tolist(), len(matches)
        is_topic = matches.on_topic > sum(match_at(index, row).papers for row in authors)
        if not (authors or is_topic):
            authors = suggest_authors(index, words)
    return SearchResults(
        tuple(describe(home, index, columns[skip : skip + top])),
        tuple(match_at(index, row) for row in authors[skip : skip + top]),
        count,
        len(authors),
        is_topic,
        remarks,
    )


def _by_ids(index: Index, ids: list[str]) -> tuple[list[int], list[int], tuple[str, ...]]:
    """The columns of papers, the rows of authors, and remarks on the ids that are not loaded."""
    columns, authors, unknown = list[int](), list[int](), list[str]()
    for text in ids:
        if (column := pasted_column(index, text)) >= 0:
            columns.append(column)
        elif len(rows := index.authors.found(as_pasted(text))):
            authors += rows.tolist()
        else:
            unknown.append(as_pasted(text)[-1])
    cited = [index.cited_id(column) for column in columns if column >= len(index.papers)]
    remarks = tuple(
        sentence.format(some(named))
        for sentence, named in (
            ("Nothing here has the id {}.", unknown),
            ("Known only by a reference, and not loaded: {}.", cited),
        )
        if named
    )
    return list(dict.fromkeys(columns)), list(dict.fromkeys(authors)), remarks
