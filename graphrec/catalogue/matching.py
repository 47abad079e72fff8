"""The one matcher: whether two records describe one paper.

The merge, reloads, uploads and searches of a service all ask here.
"""

from rapidfuzz import fuzz

from graphrec.catalogue import people, titles
from graphrec.catalogue.columns import REGISTRIES
from graphrec.catalogue.descriptions import Description
from graphrec.model import ids, names

_PREPRINT_YEARS = 5
_TELLING = 12  # letters: a longer title says something by itself
_STANDALONE = {"thesis", "book", "dataset", "software"}
_OTHER_ABSTRACT, _SAME_ABSTRACT = 75, 95  # likeness, of 100


def same_paper(a: Description, b: Description) -> bool:
    """For any two records: whether they are one paper, by an id or else by their titles."""
    if shared := a.keys & b.keys:
        return same_by_id(a, b) if _registered(shared) else is_version(a, b)
    if not (a.title and b.title) or conflicting(a, b):
        return False
    if a.title_key == b.title_key:
        only_a_title = not (a.families or a.year or a.stock) and len(a.title_key) > _TELLING
        return only_a_title or same_by_title(a, b)
    if same_by_place(a, b):
        return True
    shortened = a.year == b.year and titles.same_but_for_subtitle(a.title, b.title)
    near = shortened or _same_but_for_slips(a, b)
    return near and bool(authors_agree(a, b)) and "abstract" not in _differences(a, b)


def cites(a: Description, b: Description) -> bool:
    """As `same_paper`, where nothing is merged: people cite the year of the talk or of print."""
    if same_paper(a, b):
        return True
    telling = a.title_key == b.title_key and len(a.title_key) > _TELLING and not a.stock
    return (
        telling
        and a.keys.isdisjoint(b.keys)
        and bool(authors_agree(a, b))
        and not conflicting(a, b)
    )


def doubt(a: Description, b: Description) -> int:
    """For choosing among several matches; the lowest is the best."""
    return (
        (a.title_key != b.title_key)
        + (a.year != b.year)
        + (a.page != b.page)
        + (a.families != b.families)
    )


def same_by_title(a: Description, b: Description) -> bool:
    """For two records with one title: whether the rest says that they are one paper."""
    agree = authors_agree(a, b)
    if _different_editions(a, b):
        return False
    if same_by_place(a, b):
        return True
    # A note such as "[Abstract]" may be all that tells a talk from its article.
    if agree is False or (a.noted != b.noted and not _same_venue(a, b)):
        return False
    same_year = a.year is not None and a.year == b.year
    same_place = bool(a.page) and (a.volume, a.page) == (b.volume, b.page)
    if a.stock:
        return same_year and (bool(agree) or same_place)
    if agree is None:
        return (
            (same_year or None in (a.year, b.year)) if a.distinctive else same_year and same_place
        )
    if a.distinctive or same_place or a.preprint != b.preprint:
        return True
    same_venue = not (a.venue and b.venue) or titles.related(a.venue, b.venue)
    return same_year and (same_venue or (len(a.families) > 1 and len(a.title_key) > _TELLING))


def same_though_retitled(a: Description, b: Description) -> bool:
    """For two records whose titles differ: whether the rest is enough to merge them."""
    if same_by_place(a, b):
        return True
    allowed = {"year", "venue", "place", "ids"} if a.preprint != b.preprint else {"year"}
    telling = a.distinctive and b.distinctive and bool(authors_agree(a, b))
    return telling and _same_but_for_slips(a, b) and _differences(a, b) <= allowed


def same_by_place(a: Description, b: Description) -> bool:
    """Whether they are printed in one place, and are not two items that share a page.

    Abstracts and letters do, often by one team, so their titles must agree word for word.
    """
    if not _same_place(a, b) or a.stock or b.stock or a.answer != b.answer:
        return False
    agree = authors_agree(a, b)
    same_people = agree or _name_reversed(a, b)
    whole = (a.page, a.last_page) == (b.page, b.last_page) and _is_full_paper(a)
    if titles.covers(a.title, b.title):
        telling = a.distinctive and b.distinctive and _same_venue(a, b)
        return same_people or (telling and (agree is None or whole))
    if not (same_people and _same_venue(a, b)) or titles.other_part(a.title, b.title):
        return False
    # Other words need a reason, as a columnist has the same pages in many issues of a volume.
    translated = a.translated or b.translated or a.foreign != b.foreign
    return (whole and translated) or ((whole or a.answer) and titles.related(a.title, b.title))


def same_by_id(a: Description, b: Description) -> bool:
    """For two records that share an id: False for a wrong one, such as a chapter's book's DOI."""
    if not (a.title and b.title) or a.title_key == b.title_key:
        return True
    agree = authors_agree(a, b)
    if a.preprint != b.preprint or a.handle in b.keys or b.handle in a.keys:
        return bool(agree) or titles.related(a.title, b.title)
    if _same_but_for_slips(a, b):
        return True
    if agree is False or _other_pages(a, b) or titles.other_part(a.title, b.title):
        return False
    if not agree:
        return titles.reworded(a.title, b.title)
    # An unrelated title may be a translation, unless something else differs too.
    chapters = "chapter" in (a.kind, b.kind) and {a.kind, b.kind} <= {"chapter", "book"}
    return titles.related(a.title, b.title) or not (
        chapters or "doi" in _clashes(a, b) or _different_editions(a, b)
    )


def is_version(old: Description, new: Description) -> bool:
    """Whether `new` may take the place of `old`, whose id it has. Another file may use a p1 too."""
    if not (old.title and new.title) or _registered(frozenset([new.handle])):
        return same_by_id(old, new)
    differences = _differences(old, new)
    if old.title_key == new.title_key:
        same_people = differences.isdisjoint(["authors", "given names"])
        return old.distinctive or same_people or len(differences) == 1
    if _registered(old.keys & new.keys) or _abstracts(old, new) >= _SAME_ABSTRACT:
        return same_by_id(old, new)
    if _same_but_for_slips(old, new):
        return len(differences) <= 1
    return not differences and titles.same_but_for_subtitle(old.title, new.title)


def is_edit(old: Description, new: Description, *, same_key: bool) -> bool:
    """Whether `new` is `old`, corrected, in a file where `old` is no longer.

    A key proves little: it may be a row number, or made of an author, a year and a word.
    """
    if not old.keys.isdisjoint(new.keys):
        return same_by_id(old, new)
    differences = _differences(old, new)
    if not (old.title and new.title) or "authors" in differences:
        return False
    if old.title_key != new.title_key:
        known = same_key or bool(authors_agree(old, new))
        return known and not differences and _same_but_for_slips(old, new)
    known = same_by_title(old, new) or (same_key and bool(authors_agree(old, new)))
    if known and differences <= {"ids"} and not old.stock:
        return True
    return same_paper(old, new) or (same_key and len(differences) <= old.distinctive)


def conflicting(a: Description, b: Description) -> bool:
    """Whether their ids, editions or authors keep two records apart, however alike their titles."""
    clashes = _clashes(a, b)
    other_ids = "arxiv" in clashes or (bool(clashes) and not preprint_and_published(a, b))
    return other_ids or _different_editions(a, b) or _by_namesakes(a, b)


def preprint_and_published(a: Description, b: Description) -> bool:
    published = b if a.preprint else a
    return a.preprint != b.preprint and bool(published.venue or "doi" in published.spaces)


def _differences(a: Description, b: Description) -> set[str]:
    """The things, besides the title, that both records state and on which they disagree."""
    found = {
        "ids": bool(_clashes(a, b)),
        "authors": authors_agree(a, b) is False,
        "given names": _other_given_names(a, b),
        "year": None not in (a.year, b.year) and a.year != b.year,
        "venue": not _same_venue(a, b),
        "place": _differ(a.volume, b.volume) or _other_pages(a, b),
        "abstract": 0 < _abstracts(a, b) < _OTHER_ABSTRACT,
    }
    return {name for name, differs in found.items() if differs}


def _other_given_names(a: Description, b: Description) -> bool:
    """Whether they share a family name, but no author: Eva Dahl is not Peter Dahl."""
    pairs = [(x, y) for x in a.authors for y in b.authors if x.family == y.family]
    return bool(pairs) and all(
        x.given and y.given and not people.compatible(x, y) for x, y in pairs
    )


def _by_namesakes(a: Description, b: Description) -> bool:
    """Other given names alone may be a nickname or a mistake."""
    return _other_given_names(a, b) and len(_differences(a, b)) > 1


def _same_but_for_slips(a: Description, b: Description) -> bool:
    same_place = bool(a.volume) and (a.volume, a.page) == (b.volume, b.page)
    corroborated = same_place or _abstracts(a, b) >= _SAME_ABSTRACT
    return titles.same_but_for_slips(a.title, b.title, any_letter=corroborated)


def _abstracts(a: Description, b: Description) -> float:
    """How alike their starts are, of 100; 0 unless both have one."""
    return max(fuzz.partial_ratio(a.abstract, b.abstract), 1) if a.abstract and b.abstract else 0


def _registered(keys: frozenset[str]) -> bool:
    """Whether any is an id that means the same in every file."""
    return any(ids.namespace(key) in REGISTRIES for key in keys)


def _same_venue(a: Description, b: Description) -> bool:
    """Whether each word of the shorter name begins a word of the other, or the reverse."""
    short, long = sorted((names.words(one.venue) for one in (a, b)), key=len)
    return all(any(x.startswith(y) or y.startswith(x) for y in long) for x in short)


def authors_agree(a: Description, b: Description) -> bool | None:
    """None if either names no author."""
    one, other = set(a.families), set(b.families)
    if not one or not other:
        return None
    return len(one & other) * 2 >= min(len(one), len(other)) + 0.5 or (
        a.families[0] == b.families[0] and len(one & other) * 2 >= min(len(one), len(other))
    )


def _name_reversed(a: Description, b: Description) -> bool:
    """Whether a source has taken the first author's family name for a given name."""
    if not (a.authors and b.authors):
        return False
    x, y = a.authors[0], b.authors[0]
    return x.family in y.given or y.family in x.given


def _different_editions(a: Description, b: Description) -> bool:
    """Such as a thesis and its article, a column's issues, or a conference and a journal paper."""
    gap = abs(a.year - b.year) if a.year and b.year else 0
    kinds = {a.kind, b.kind} - {"", "other"}
    if a.stock and b.stock and (_differ(a.page, b.page) or not _same_venue(a, b)):
        return True
    if a.preprint or b.preprint:
        return gap > _PREPRINT_YEARS
    if len(kinds) == 2 and (kinds & _STANDALONE or (gap and kinds == {"article", "conference"})):
        return True
    return gap > 1 or _differ(a.volume, b.volume) or (_other_pages(a, b) and not _announced(a, b))


def _announced(a: Description, b: Description) -> bool:
    """Whether one is the other's abstract: a single page, earlier in the same journal and year.

    A later page may be an erratum or a reply, and a lone author's may be a column.
    """
    first = min(a, b, key=lambda one: (len(one.page), one.page))
    team = min(len(a.families), len(b.families)) > 1 or bool(a.volume) != bool(b.volume)
    same_run = (a.year, a.numbering.lower()) == (b.year, b.numbering.lower())
    return (
        not first.last_page
        and team
        and same_run
        and a.distinctive
        and a.title_key == b.title_key
        and a.families[:1] == b.families[:1]
        and bool(a.venue and b.venue)
        and _same_venue(a, b)
    )


def _same_place(a: Description, b: Description) -> bool:
    """Whether they begin or end on one page of one volume, or else of one venue's year."""
    if not ((a.page and a.page == b.page) or _end_together(a, b)):
        return False
    if a.volume and b.volume and (a.page != "1" or _same_venue(a, b)):
        return a.volume == b.volume
    return a.page != "1" and a.year == b.year and bool(a.venue and b.venue) and _same_venue(a, b)


def _end_together(a: Description, b: Description) -> bool:
    return bool(a.volume and a.last_page) and (a.volume, a.last_page) == (b.volume, b.last_page)


def _is_full_paper(one: Description) -> bool:
    """Whether it has three pages or more, which are not merely counted from 1."""
    return bool(one.last_page) and 1 < int(one.page[:9]) < int(one.last_page[:9]) - 1


def _differ(one: str, other: str) -> bool:
    return bool(one and other and one != other)


def _other_pages(a: Description, b: Description) -> bool:
    """Sources number from 1 the pages of a paper that has an article number, or no issue yet."""
    numbered = (a.paginated and b.paginated) or "1" not in (a.page, b.page)
    return _differ(a.page, b.page) and numbered and not _end_together(a, b)


def _clashes(a: Description, b: Description) -> set[str]:
    """The namespaces in which both have ids, but no common one."""
    return {
        space
        for space, keys in a.spaces.items()
        if space and space in b.spaces and keys.isdisjoint(b.spaces[space])
    }
