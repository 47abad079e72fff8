"""Whether two records describe one paper. Only the doubtful few come here."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise

import polars as pl
from rapidfuzz import fuzz

from graphrec import ids, names
from graphrec.catalogue import people
from graphrec.catalogue.columns import DERIVED
from graphrec.catalogue.manifest import Corrections

# One paper may have many ids in these, such as an item in each reader's library.
LOOSE_SPACES = (DERIVED, "zotero")
_NEIGHBOURS = 12  # among many records with one title or id, each is compared with so many others
_DISTINCTIVE = 25  # letters in a title that two works seldom share by chance
_PREPRINT_YEARS = 5
_NUMERAL = re.compile(r"\d+|[ivx]+|[a-z]")
_ROMAN = dict(zip(["i", "ii", "iii", "iv", "v", "vi", "vii"], "1234567", strict=True))
_STANDALONE = {"thesis", "book", "dataset", "software"}
# Titles that any issue or volume may have, as title keys.
_STOCK_TITLE = (
    "^(?:an?|the|to|from|for|of|on|in|and|this|s|special|thematic|issue|section|volume|guest|editor"
    "|editorial|chief|author|chair|general|program|workshop|conference|introduction|introductory"
    "|preface|foreword|afterword|epilogue|conclusion|concluding|remark|future|direction|work|note"
    "|message|welcome|letter|reply|response|rejoinder|comment|commentary|discussion|overview"
    "|summary|book|review|erratum|correction|corrigendum|acknowledge?ment)+$"
)
# bioRxiv and medRxiv, Research Square, SSRN, Preprints.org, OSF's servers, ChemRxiv, TechRxiv
_PREPRINT_DOI = (
    r"(^| )10\.(?:(?:1101|64898)/[\d.]{6}|21203/|2139/ssrn|20944/|\d+/(?:osf\.io|\w+rxiv))"
)


@dataclass(frozen=True, slots=True)
class Entry:
    """What tells a record from others."""

    handle: str
    title: str | None
    title_key: str | None
    year: int | None
    venue: str | None
    volume: str | None
    page: str | None
    paginated: bool  # it has a volume and a range of pages, so page 1 is no stand-in
    stock: bool  # its title, such as "Introduction", tells nothing
    kind: str | None
    preprint: bool
    space: str | None  # of its own-format id, if it has one
    keys: frozenset[str]
    spaces: Mapping[str, set[str]]
    families: tuple[str, ...]


def is_preprint() -> pl.Expr:
    servers = r"(?i)rxiv|^corr$|preprint|\bssrn\b|research square"
    keys = pl.concat_list("handle", pl.col("ids").fill_null([])).list.join(" ")
    dois = keys.str.count_matches(r"(^| )10\.")
    only_arxiv = keys.str.contains(r"(^| )arxiv:") & (dois == 0)
    by_venue = pl.col("venue").str.contains(servers).fill_null(only_arxiv)
    by_doi = (dois > 0) & (dois == keys.str.count_matches(_PREPRINT_DOI))
    return by_venue | by_doi | pl.col("kind").eq_missing("preprint")


def entries(records: pl.DataFrame) -> list[Entry]:
    volume = pl.col("volume").str.extract(r"([1-9]\d*)")  # "0" and "PP" mean none yet
    rows = records.select(
        "handle",
        "title",
        "title_key",
        "year",
        "venue",
        volume,
        pl.col("pages").str.extract(r"0*(\d+)"),
        (volume.is_not_null() & pl.col("pages").str.contains(r"^\d+-+\d+$")).alias("paginated"),
        pl.col("title_key").str.contains(_STOCK_TITLE).alias("stock"),
        "kind",
        is_preprint().alias("preprint"),
        pl.when(pl.col("id").is_not_null()).then("space"),
        pl.concat_list("handle", pl.col("ids").fill_null([])).alias("keys"),
        pl.col("authors").list.head(20).list.eval(pl.element().struct["name"].drop_nulls()),
    )
    result = []
    for row in rows.iter_rows():
        keys, authors = row[-2:]
        spaces = defaultdict(set)
        for key in keys:
            if (space := ids.namespace(key)) not in LOOSE_SPACES:
                spaces[space].add(key)
        families = tuple(map(_family, authors or ()))
        result.append(Entry(*row[:-2], frozenset(keys), spaces, families))  # type: ignore[call-arg]
    return result


def _family(name: str) -> str:
    """Müller is Muller in one source and Mueller in the next."""
    return people.parse(name).family.replace("ae", "a").replace("oe", "o").replace("ue", "u")


def related(one: str, other: str) -> bool:
    """Whether two titles could be spellings of one, perhaps with a subtitle left off."""
    a, b = (" ".join(names.words(text)) for text in (one, other))
    return fuzz.token_set_ratio(a, b) >= 80 or fuzz.ratio(a, b) >= 80


def edited(one: str, other: str) -> bool:
    """Whether a title is the other with a slip mended; part II is no edit of part I."""
    a, b = (list(filter(_NUMERAL.fullmatch, names.words(text))) for text in (one, other))
    return a == b and related(one, other)


def _other_part(one: str, other: str) -> bool:
    """Whether two titles differ in a number alone."""
    a, b = ([_ROMAN.get(word, word) for word in names.words(text)] for text in (one, other))
    changed = [x + y for x, y in zip(a, b, strict=False) if x != y]
    return len(a) == len(b) and len(changed) == 1 and changed[0].isdecimal()


def _same_venue(a: Entry, b: Entry) -> bool:
    """Whether each word of the shorter name begins a word of the other, or the reverse."""
    short, long = sorted((names.words(entry.venue or "") for entry in (a, b)), key=len)
    return all(any(x.startswith(y) or y.startswith(x) for y in long) for x in short)


def authors_agree(a: Entry, b: Entry) -> bool | None:
    """None if either names no author."""
    one, other = set(a.families), set(b.families)
    if not one or not other:
        return None
    return len(one & other) * 2 >= min(len(one), len(other)) + 0.5 or (
        a.families[0] == b.families[0] and len(one & other) * 2 >= min(len(one), len(other))
    )


def same_by_title(a: Entry, b: Entry) -> bool:
    """For two records with one title: whether the rest says that they are one paper."""
    agree = authors_agree(a, b)
    if agree is False or _different_editions(a, b):
        return False
    distinctive = len(a.title_key or "") >= _DISTINCTIVE
    same_year = a.year is not None and a.year == b.year
    same_place = a.page is not None and (a.volume, a.page) == (b.volume, b.page)
    if a.stock:
        return same_year and (bool(agree) or same_place)
    if agree is None:
        return same_year and (distinctive or same_place)
    if distinctive or same_place or a.preprint != b.preprint:
        return True
    same_venue = not (a.venue and b.venue) or related(a.venue, b.venue)
    return same_year and (same_venue or (len(a.families) > 1 and len(a.title_key or "") > 12))


def _different_editions(a: Entry, b: Entry) -> bool:
    """Such as a thesis and its article, a column's issues, or a conference and a journal paper."""
    gap = abs(a.year - b.year) if a.year and b.year else 0
    kinds = {a.kind, b.kind} - {None, "other"}
    if a.stock and b.stock and (_differ(a.page, b.page) or not _same_venue(a, b)):
        return True
    if a.preprint or b.preprint:
        return gap > _PREPRINT_YEARS
    if len(kinds) == 2 and (kinds & _STANDALONE or (gap and kinds == {"article", "conference"})):
        return True
    return gap > 1 or _differ(a.volume, b.volume) or _other_pages(a, b)


def _differ(one: str | None, other: str | None) -> bool:
    return bool(one and other and one != other)


def _other_pages(a: Entry, b: Entry) -> bool:
    """Sources number from 1 the pages of a paper that has an article number, or no issue yet."""
    return _differ(a.page, b.page) and (
        (a.paginated and b.paginated) or "1" not in (a.page, b.page)
    )


def _clashes(a: Entry, b: Entry) -> set[str]:
    """The namespaces in which both have ids, but no common one."""
    return {
        space
        for space, keys in a.spaces.items()
        if space and space in b.spaces and keys.isdisjoint(b.spaces[space])
    }


def same_by_id(a: Entry, b: Entry) -> bool:
    """For two records that share an id: False for a wrong one, such as a chapter's book's DOI."""
    if not (a.title and b.title) or a.title_key == b.title_key:
        return True
    agree = authors_agree(a, b)
    if a.preprint != b.preprint or a.handle in b.keys or b.handle in a.keys:
        return agree is not False or related(a.title, b.title)
    if agree is False:
        return fuzz.ratio(a.title.lower(), b.title.lower()) >= 95 and edited(a.title, b.title)
    if edited(a.title, b.title):
        return True
    if not agree or _other_pages(a, b) or _other_part(a.title, b.title):
        return False
    # An unrelated title may be a translation, unless something else differs too.
    chapters = "chapter" in (a.kind, b.kind) and {a.kind, b.kind} <= {"chapter", "book"}
    return related(a.title, b.title) or not (
        chapters or "doi" in _clashes(a, b) or _different_editions(a, b)
    )


class _Link(IntEnum):
    """Reasons to join two records, strongest first."""

    HANDLE = 0
    CORRECTION = 1
    ID = 2
    TITLE = 3


def _excluded(a: Entry, b: Entry, link: _Link) -> bool:
    """Whether `a` and `b` cannot be parts of one paper, whatever links their groups."""
    if a.handle in b.keys or b.handle in a.keys:
        return False
    published = b if a.preprint else a
    versions = a.preprint != b.preprint and bool(published.venue or "doi" in published.spaces)
    if a.space is not None and a.space == b.space and not versions:
        return True
    if link is _Link.ID:
        return not a.keys.isdisjoint(b.keys) and not same_by_id(a, b)
    clashes = _clashes(a, b)
    return "arxiv" in clashes or (bool(clashes) and not versions) or _different_editions(a, b)


def _near_pairs(groups: Mapping[str, list[int]]) -> Iterator[tuple[int, int]]:
    for members in groups.values():
        for place, one in enumerate(members):
            for other in members[place + 1 : place + 1 + _NEIGHBOURS]:
                yield one, other


def _links(items: list[Entry], corrections: Corrections) -> Iterator[tuple[_Link, int, int, int]]:
    """(reason, doubt, one, other) for each pair that may be one paper."""
    by_key, by_title = defaultdict(list), defaultdict(list)
    order = [(e.title_key or "", e.families[:1], e.year or 0, e.page or "") for e in items]
    for number in sorted(range(len(items)), key=order.__getitem__):
        for key in items[number].keys:
            by_key[key].append(number)
        if title := items[number].title_key:
            by_title[title].append(number)
    for one in range(1, len(items)):
        if items[one - 1].handle == items[one].handle:
            yield _Link.HANDLE, 0, one - 1, one
    for group in corrections.same_papers:
        # An id that two papers claim means the one whose handle is named too.
        holders = [
            min(by_key[key], key=lambda n: (items[n].handle != key, items[n].handle not in group))
            for key in group
            if key in by_key
        ]
        for one, other in pairwise(holders):
            yield _Link.CORRECTION, 0, one, other
    for link, groups, same in [
        (_Link.ID, by_key, same_by_id),
        (_Link.TITLE, by_title, same_by_title),
    ]:
        for one, other in _near_pairs(groups):
            a, b = items[one], items[other]
            if same(a, b):
                doubt = (a.title_key != b.title_key) + (a.year != b.year) + (a.page != b.page)
                yield link, doubt + (a.families != b.families), one, other


def settle(items: list[Entry], corrections: Corrections) -> list[tuple[int, int]]:
    """The pairs of `items`, which are sorted by handle, that join them into papers.

    Links are taken strongest first, and dropped if they would bring together two records that
    exclude each other. So a record that resembles two different papers joins only one.
    """
    sides: dict[str, dict[int, int]] = defaultdict(dict)
    for split, parts in enumerate(corrections.different_papers):
        for side, handles in enumerate(parts):
            for handle in handles:
                sides[handle][split] = side

    def apart(a: Entry, b: Entry, link: _Link) -> bool:
        if a.handle in sides and b.handle in sides:
            theirs = sides[b.handle]
            if any(theirs.get(split, side) != side for split, side in sides[a.handle].items()):
                return True
        return link > _Link.CORRECTION and _excluded(a, b, link)

    groups = [[number] for number in range(len(items))]
    joined = []
    for link, _, one, other in sorted(_links(items, corrections)):
        small, large = sorted((groups[one], groups[other]), key=len)
        if small is large or any(
            apart(items[a], items[b], link) for a in small[:_NEIGHBOURS] for b in large[:100]
        ):
            continue
        large += small
        for number in small:
            groups[number] = large
        joined.append((one, other))
    return joined


def is_edit(old: Entry, new: Entry, *, same_key: bool) -> bool:
    """Whether `new` is `old`, corrected, in a reloaded file. Its key may be a mere row number."""
    if not old.keys.isdisjoint(new.keys):
        return same_by_id(old, new)
    if old.title_key == new.title_key and not _excluded(old, new, _Link.TITLE):
        return same_by_title(old, new) or (same_key and authors_agree(old, new) is not False)
    if not (same_key and old.title and new.title and edited(old.title, new.title)):
        return False
    if old.title_key == new.title_key:
        return len(old.title_key or "") >= _DISTINCTIVE and authors_agree(old, new) is not False
    return authors_agree(old, new) is not False and not _excluded(old, new, _Link.TITLE)
