"""What the matcher needs to know of a record."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from graphrec.catalogue import notes, people, places, retractions
from graphrec.catalogue.columns import DERIVED
from graphrec.model import ids

# One paper may have many ids in these, such as an item in each reader's library.
LOOSE_SPACES = (DERIVED, "zotero")
DISTINCTIVE = 25  # letters in a title that two works seldom share by chance
_ABSTRACT_START = 300  # letters
# Titles that any issue or volume may have, as title keys.
_STOCK_TITLE = (
    "^(?:an?|the|to|from|for|of|on|in|and|this|s|special|thematic|issue|section|volume|guest|editor"
    "|editorial|chief|author|chair|general|program|workshop|conference|introduction|introductory"
    "|preface|foreword|afterword|epilogue|conclusion|concluding|remark|future|direction|work|note"
    "|message|welcome|letter|reply|response|rejoinder|comment|commentary|discussion|overview"
    "|summary|book|review|erratum|correction|corrigendum|acknowledge?ment)+$"
)
_ANSWER = (
    r"(?i)\b(?:repl(?:y|ies)|rejoinder|authors?\W*s? respon\w+|comment(?:ary)?)\b|\Wresponse\W*$"
)
_TRANSLATED = r"^\[|\[\p{Lu}\w+(?:ish|an|ese|ch)\b"  # in brackets, or naming a language
_FOREIGN = (
    r"(?i)[\pL--[a-zα-ω]]"
    r"|\b(?:der|des|und|bei|mit|zur|von|de|du|la|les?|et|el|en|del|di|van|het|og|och|av|w)\b"
)
_NOBODY = r"(?i)^\W*(?:anon|anonymous|no authors? (?:listed|name available))\W*$"
# bioRxiv and medRxiv, Research Square, SSRN, Preprints.org, OSF's servers, ChemRxiv, TechRxiv
_PREPRINT_DOI = (
    r"(^| )10\.(?:(?:1101|64898)/[\d.]{6}|21203/|2139/ssrn|20944/|\d+/(?:osf\.io|\w+rxiv))"
)


@dataclass(frozen=True, slots=True)
class Description:
    """What tells a record from others. An unknown text is empty."""

    handle: str
    title: str  # without a database's notes
    title_key: str
    abstract: str  # its start, in lower case
    year: int | None
    venue: str
    volume: str
    page: str
    last_page: str  # empty for a single page
    numbering: str  # the letters of its first page, as in S12
    paginated: bool  # it has a volume and a range of pages, so page 1 is no stand-in
    stock: bool  # its title, such as "Introduction", tells nothing
    noted: bool  # a database has added to its title
    answer: bool  # its title is that of a reply, a comment or an erratum
    translated: bool  # a database has put its title into English
    foreign: bool  # its title has the letters or small words of another language than English
    kind: str
    preprint: bool
    space: str | None  # of its own-format id, if it has one
    keys: frozenset[str]
    spaces: Mapping[str, set[str]]
    authors: tuple[people.Name, ...]
    families: tuple[str, ...]

    @property
    def distinctive(self) -> bool:
        """Whether another work is unlikely to have its title."""
        return len(self.title_key) >= DISTINCTIVE and not self.stock


def is_preprint() -> pl.Expr:
    servers = r"(?i)rxiv|^corr$|preprint|\bssrn\b|research square"
    keys = pl.concat_list("handle", pl.col("ids").fill_null([])).list.join(" ")
    dois = keys.str.count_matches(r"(^| )10\.")
    only_arxiv = keys.str.contains(r"(^| )arxiv:") & (dois == 0)
    by_venue = pl.col("venue").str.contains(servers).fill_null(only_arxiv)
    by_doi = (dois > 0) & (dois == keys.str.count_matches(_PREPRINT_DOI))
    return by_venue | by_doi | pl.col("kind").eq_missing("preprint")


def rekeyed(records: pl.DataFrame) -> pl.DataFrame:
    """Stored records, with each `title_key` less a retraction's label and a database's notes."""
    return notes.rekeyed(retractions.with_retractions(records))


def describe(records: pl.DataFrame) -> list[Description]:
    """A description of each row of stored records."""
    if records.is_empty():
        return []
    volume, titled = places.volume(), pl.col("title_key").is_not_null()
    name = pl.element().struct["name"]
    rows = rekeyed(records).select(
        "handle",
        pl.when(titled).then(notes.bare()).fill_null("").alias("title"),
        pl.col("title_key").fill_null(""),
        pl.col("abstract").str.head(_ABSTRACT_START).str.to_lowercase().fill_null(""),
        "year",
        pl.col("venue").fill_null(""),
        volume.fill_null(""),
        places.first_page().fill_null(""),
        places.last_page().fill_null(""),
        pl.col("pages").str.extract(r"^(\pL*\d+\pL*)").str.replace(r"\d+", "").fill_null(""),
        (volume.is_not_null() & pl.col("pages").str.contains(r"^\d+-+\d+$")).alias("paginated"),
        pl.col("title_key").str.contains(_STOCK_TITLE).alias("stock"),
        notes.noted().alias("noted"),
        (notes.bare().str.contains(_ANSWER) | retractions.is_notice()).alias("answer"),
        pl.col("title").str.contains(_TRANSLATED).alias("translated"),
        pl.col("title").str.contains(_FOREIGN).alias("foreign"),
        pl.col("kind").fill_null(""),
        is_preprint().alias("preprint"),
        pl.when(pl.col("id").is_not_null()).then("space"),
        pl.concat_list("handle", pl.col("ids").fill_null([])).alias("keys"),
        pl.col("authors").list.head(20).list.eval(name.filter(~name.str.contains(_NOBODY))),
    )
    result = []
    for row in rows.iter_rows():
        keys, authors = row[-2:]
        spaces = defaultdict(set)
        for key in keys:
            if (space := ids.namespace(key)) not in LOOSE_SPACES:
                spaces[space].add(key)
        named = tuple(map(_name, authors or ()))
        families = tuple(name.family for name in named)
        result.append(Description(*row[:-2], frozenset(keys), spaces, named, families))  # type: ignore[call-arg]
    return result


def _name(text: str) -> people.Name:
    """Müller is Muller in one source and Mueller in the next."""
    family, given = people.parse(text)
    plain = [w.replace("ae", "a").replace("oe", "o").replace("ue", "u") for w in (family, *given)]
    return people.Name(plain[0], tuple(plain[1:]))
