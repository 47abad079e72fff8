"""Which unread column of a table looks like a field that all of its records lack."""

import re
from collections.abc import Callable, Iterable, Mapping

from graphrec.model.ids import namespace
from graphrec.model.records import Record

_SAMPLES = 10  # cells of each column
_WORDS = r"(?s:.*[^\W\d]{2}.*)"
_DATE = r"(?:.{0,20}\D)?(?:1[5-9]|20)\d\d(?:\D.{0,20})?"
_DOI = r"(?i:https?://(?:dx\.)?doi\.org/|doi: ?)?10\.\d{4,9}/\S+"
# By field: part of a column's key, and what its cells then hold.
_NAMED = {
    "title": (r"title|titel|titre|t[ií]tulo|titolo|headline|heading|^ti$|^name$", _WORDS),
    "abstract": (r"abstract|summary|description|synopsis|r[eé]sum|zusammenfassung|^ab$", _WORDS),
    "year": (r"year|date|issued|published|jahr|ann[eé]e|^a[nñ]n?o|^py$|^yr$", _DATE),
    "authors": (
        r"aut(?:h?or|eur)|creator|writ(?:er|ten)|wrote|byline|verfasser|^a[uf]$|^by$",
        _WORDS,
    ),
    "venue": (
        r"journal|venue|source|periodical|conference|proceedings|outlet|publishedin|zeitschrift"
        r"|revue|revista|container|^so$",
        _WORDS,
    ),
    "doi": (r"doi", _DOI),
    "volume": (r"^vol|volume|^vl$|^band$", r"\w{1,6}"),
    "pages": (r"page|pagina|seiten|^pp$", r"\w+ ?[-–] ?\w+"),
    "keywords": (r"keyword|keyphrase|subject|terms|topics|descriptor|schlagw|motscl", _WORDS),
    "references": (r"reference|^refs|^cr$|cited(?!by)|bibliography", r"(?s:(?![\d.]*$)\D*\d.*)"),
}
_ABOUT_IT = re.compile(r"affiliation|address|mail|count|type|ids?$|url|link|query|added|^has")
_BY_CELLS = {"year": r"(?:19|20)\d\d", "doi": _DOI, "abstract": r"(?:\S+\s+){50}(?s:.*)"}
_HAS: dict[str, Callable[[Record], object]] = {
    "doi": lambda paper: any(namespace(id_) == "doi" for id_ in (paper.id or "", *paper.ids)),
    "references": lambda paper: paper.references or paper.cited,
}


class Watch:
    """Sees a table's rows and their records as they pass."""

    def __init__(self, unread: Iterable[str]) -> None:
        self._cells: dict[str, list[str]] = {key: [] for key in unread}
        self._wanted = set(self._cells)
        self._empty = list(_NAMED)

    def note(self, paper: Record) -> None:
        self._empty = [
            name
            for name in self._empty
            if not (_HAS[name](paper) if name in _HAS else getattr(paper, name))
        ]

    def see(self, row: Mapping[str, str]) -> None:
        for key in self._wanted & row.keys():
            self._cells[key].append(row[key][:1000])
            if len(self._cells[key]) == _SAMPLES:
                self._wanted.remove(key)

    def likely(self) -> dict[str, str]:
        """By each field that no record had, the key of a column that looks like it, if any does."""
        found: dict[str, str] = {}
        for field in self._empty:
            name, shape = _NAMED[field]
            keys = [
                key
                for key in self._holding(shape)
                if re.search(name, key) and (field == "doi" or not _ABOUT_IT.search(key))
            ]
            keys += self._holding(_BY_CELLS[field]) if field in _BY_CELLS else []
            if key := next((key for key in keys if key not in found.values()), None):
                found[field] = key
        return found

    def _holding(self, shape: str) -> list[str]:
        """The columns in which most cells are of this shape."""
        return [
            key
            for key, cells in self._cells.items()
            if 2 * sum(bool(re.fullmatch(shape, cell)) for cell in cells) > len(cells)
        ]
