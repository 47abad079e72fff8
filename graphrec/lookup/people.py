"""Finding authors by name."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

import numpy as np

from graphrec.errors import AmbiguousError, NotFoundError
from graphrec.index import Index
from graphrec.lookup.words import per_index
from graphrec.model import names
from graphrec.model.records import Person
from graphrec.model.text import plural
from graphrec.results import Author, AuthorMatch
from graphrec.scoring.base import no_rows
from graphrec.scoring.corpus import Rows, coauthorship, columns_of, row_of, wrote

LISTED = 10  # candidates in a message
MAX_NAME_WORDS = 5  # longer text is no misspelt name
MAX_CORRECTIONS = 12
MAX_INITIALS = 3  # written as one word, as in "Maldacena JM"

# How well a typed name fits an author's, best first.
SAME, CONTAINED, BY_INITIALS = range(3)


def author_at(index: Index, row: int) -> Author:
    return Author(index.authors[row], index.author_names[row])


def match_at(index: Index, row: int) -> AuthorMatch:
    papers = len(row_of(wrote(index.corpus), row))
    return AuthorMatch(index.authors[row], index.author_names[row], papers)


def called(index: Index, *words: str) -> Rows:
    """The authors who have any of these words, as `names.words` gives them, in their name."""
    found = index.name_words.find_all(words)
    return columns_of(index.named, found[found >= 0])


def get_author(index: Index, text: str) -> int:
    """The row of the one author with this id or name."""
    if (row := index.authors.row(text)) >= 0:
        return row
    fits = _fits(index, text)
    best = [row for row, fit in fits.items() if fit == SAME] or list(fits)
    if len(best) == 1:
        return best[0]
    if best:
        more = f"\n  and {len(best) - LISTED} more" if len(best) > LISTED else ""
        raise AmbiguousError(
            f"{len(best)} authors match {text!r}; give one of these ids:{_list(index, best)}{more}"
        )
    if not len(index.papers):
        raise NotFoundError(f"no author matches {text!r}: no papers are loaded yet")
    close = suggest_authors(index, text)
    hint = f"; did you mean:{_list(index, close)}" if close else ""
    raise NotFoundError(f"no author matches {text!r}{hint}")


def sole_author(index: Index, person: Person) -> int:
    """The row of the author with one of this person's ids, or alone of their name; else -1."""
    if len(known := index.authors.found(list(filter(None, (person.id, *person.ids))))):
        return int(known[0])
    fits = _fits(index, person.name)
    best = [row for row, fit in fits.items() if fit == SAME] or list(fits)
    return best[0] if len(best) == 1 and len(names.words(person.name)) > 1 else -1


def namesakes(index: Index, people: Sequence[str]) -> dict[str, Rows]:
    """For each name, every author whose name could be another spelling of it."""
    from graphrec.catalogue.people import Name, compatible, parse

    def spellings(text: str) -> list[Name]:
        """Whoever goes by a middle name, as "M. Eduard" does, also drops the initial."""
        name = parse(text)
        if name.first is None:
            return [name]
        return [name, name._replace(given=name.given[name.given.index(name.first) :])]

    blocks = defaultdict(list)
    for row in called(index, *{parse(name).family for name in people}).tolist():
        for other in set(spellings(index.author_names[row])):
            blocks[other.block].append((row, other))

    def alike(text: str) -> Rows:
        rows = {r for a in spellings(text) for r, b in blocks[a.block] if compatible(a, b)}
        return np.array(sorted(rows), np.int32)

    return {text: alike(text) for text in people}


def other_records(index: Index, rows: Rows) -> list[int]:
    """Who else may be the person with these records; those who share most co-authors first.

    Two names on one paper are two people.
    """
    named = namesakes(index, [index.author_names[row] for row in rows.tolist()])
    together = coauthorship(index.corpus)
    circle = columns_of(together, rows)
    others = np.setdiff1d(np.concatenate([no_rows(), *named.values()]), np.union1d(rows, circle))
    return sorted(others.tolist(), key=lambda row: -np.isin(row_of(together, row), circle).sum())


def find_authors(index: Index, text: str) -> list[int]:
    """Every author whom `text` may mean: the best fits, then the most prolific, first."""
    row = index.authors.row(text)
    return [row] if row >= 0 else list(_fits(index, text))


def suggest_authors(index: Index, text: str, limit: int = 5) -> list[int]:
    """Authors whose names are a few letters away from `text`."""
    from rapidfuzz import fuzz, process

    if len(typed := names.words(text)) > MAX_NAME_WORDS:
        return []
    vocabulary = _vocabulary(index)
    choices = [[word] for word in typed]
    for word, spellings in zip(typed, choices, strict=True):
        if len(word) > 2:
            near = process.extract(word, vocabulary, scorer=fuzz.ratio, score_cutoff=75, limit=4)
            spellings += [other for other, *_ in near]
    corrections = sorted(
        dict.fromkeys(map(" ".join, product(*choices))),
        key=lambda correction: -fuzz.ratio(correction, " ".join(typed)),
    )
    found: dict[int, None] = {}
    for correction in corrections[:MAX_CORRECTIONS]:
        found |= dict.fromkeys(_fits(index, correction))
    return list(found)[:limit]


@per_index
def _vocabulary(index: Index) -> list[str]:
    return list(index.name_words)


def _list(index: Index, rows: list[int]) -> str:
    matches = (match_at(index, row) for row in rows[:LISTED])
    return "".join(f"\n  {m.id}  {m.name} ({plural(m.papers, 'paper')})" for m in matches)


def _fits(index: Index, text: str) -> dict[int, int]:
    typed = names.words(text)
    fits = {}
    for row in _candidates(index, typed).tolist():
        if (fit := _fit(typed, names.words(index.author_names[row]))) is not None:
            fits[row] = fit
    papers = wrote(index.corpus)
    return dict(sorted(fits.items(), key=lambda item: (item[1], -len(row_of(papers, item[0])))))


def _candidates(index: Index, typed: list[str]) -> Rows:
    """All whom `_fit` can accept, without everyone who only shares a common name."""
    found = [no_rows()]
    for position, family in enumerate(typed):
        first = typed[(position + 1) % len(typed)]
        if len(family) == len(first) == 1 < len(typed):  # initials alone name nobody
            continue
        rows = called(index, family)
        if len(first) > MAX_INITIALS or len(family) == 1:
            rows = np.intersect1d(rows, called(index, first, first[0]), assume_unique=True)
        found.append(rows)
    return np.unique(np.concatenate(found))


def _fit(typed: list[str], name: list[str]) -> int | None:
    """How well the words fit, in any order; None if they cannot be one person."""
    spare, unmatched = list(name), []
    for word in typed:
        if word in spare:
            spare.remove(word)
        else:
            unmatched.append(word)
    if not unmatched:
        # "J. Smith" is as likely to mean John Smith as a record that says just that.
        return SAME if not spare and len(name[0]) > 1 < len(name[-1]) else CONTAINED
    if name[-1] not in typed:  # the family name is never abbreviated
        return None
    family = typed.index(name[-1])
    given = typed[family + 1 :] + typed[:family]
    return BY_INITIALS if _given_names_agree(given, name[:-1]) else None


def _given_names_agree(typed: list[str], given: list[str]) -> bool:
    """Either side may have initials, and either may lack middle names."""
    if not typed or not given:
        return False
    initials = "".join(word[0] for word in given)
    if len(typed) == 1 and len(typed[0]) <= MAX_INITIALS and typed[0][:2] == initials[:2]:
        return typed[0].startswith(initials) or initials.startswith(typed[0])  # "JM" for Juan M.
    pairs = zip(typed, given, strict=False)
    return all(a == b or (a[0] == b[0] and 1 in (len(a), len(b))) for a, b in pairs)
