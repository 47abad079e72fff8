"""Lists of papers as BibTeX and RIS, which `graphrec load` reads back without loss.

What the formats have no field for goes into `graphrec-…` fields and RIS's user tags U1 to U5.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, repeat

from graphrec.model import names
from graphrec.results import Paper

Listed = Iterable[tuple[Paper, str | None]]  # each paper with a note, such as why it is listed

# For each kind: the BibTeX type, the BibTeX field for the venue, and the RIS type.
_TYPES = {
    "article": ("article", "journal", "JOUR"),
    "conference": ("inproceedings", "booktitle", "CONF"),
    "chapter": ("incollection", "booktitle", "CHAP"),
    "book": ("book", "publisher", "BOOK"),
    "thesis": ("phdthesis", "school", "THES"),
    "report": ("techreport", "institution", "RPRT"),
    "preprint": ("misc", "howpublished", "UNPB"),
    "dataset": ("misc", "howpublished", "DATA"),
    "software": ("misc", "howpublished", "COMP"),
}
_OTHER = ("misc", "howpublished", "GEN")
_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_"}
    | {
        "\\": r"\textbackslash{}",
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "`": r"\textasciigrave{}",
    }
)
_LIGATURE = re.compile(r"([-'])(?=\1)")
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f]")
_NOT_IN_KEY = re.compile(r"""[\s\0-\x1f\x7f-\x9f,{}\\%#"~=]+""")
_PAGE_RANGE = re.compile(r"(\w+)-(\w+)")
_GIVEN_AND_FAMILY = re.compile(r"([^,]+?) ((?:[a-z][^\s,]* )*[^\s,]+)(?: (Jr\.?|Sr\.?|III?))?")


def bibtex(papers: Listed, keys: Sequence[str] = ()) -> str:
    """`keys` are from `keys_for`; without them, all are new."""
    papers = list(papers)
    keys = keys or keys_for([paper for paper, _ in papers], [None] * len(papers))
    return "\n".join(_bibtex_entry(*each, key) for each, key in zip(papers, keys, strict=True))


def ris(papers: Listed, keys: Sequence[str] = ()) -> str:
    keyed = zip(papers, keys or repeat(None), strict=bool(keys))
    return "\n".join(_ris_entry(*each, key) for each, key in keyed)


def keys_for(papers: Sequence[Paper], own: Sequence[str | None]) -> list[str]:
    """A distinct citation key for each paper: its `own`, if BibTeX can take that, or a new one."""
    wanted = [
        _NOT_IN_KEY.sub("-", key or _key(paper)) for paper, key in zip(papers, own, strict=True)
    ]
    holders: dict[str, int] = {}  # BibTeX ignores case
    for place in sorted(range(len(wanted)), key=lambda place: not own[place]):
        holders.setdefault(wanted[place].casefold(), place)
    numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for place, key in enumerate(wanted):
        while holders.setdefault(wanted[place].casefold(), place) != place:
            wanted[place] = f"{key}-{next(numbers[key])}"
    return wanted


def _types(paper: Paper) -> tuple[str, str, str]:
    return _TYPES.get(paper.kind or ("article" if paper.venue else ""), _OTHER)


def _key(paper: Paper) -> str:
    """As in "lovelace1843sketch"."""
    family = names.words(paper.authors[0].name)[-1:] if paper.authors else []
    word = [word for word in names.words(paper.title) if len(word) > 3][:1]
    return "".join([*family, str(paper.year or ""), *word])[:60] or "paper"


def _one_line(text: object) -> str:
    return " ".join(_CONTROL.sub(" ", str(text or "")).split())


def _latex(text: str | None) -> str:
    """Text that LaTeX prints as it is, so that no title can run a command."""
    return _LIGATURE.sub(r"\1{}", _one_line(text).translate(_LATEX))


def _address(text: str | None) -> str:
    """Styles print URLs and DOIs verbatim; only those that would break the entry are escaped."""
    return _latex(text) if re.search(r"[\\{}]", text or "") else _one_line(text)


def _joined(items: Iterable[str], separator: str, special: str) -> str:
    """Braces keep an item whole."""
    escaped = map(_latex, items)
    return separator.join(
        f"{{{item}}}" if re.search(special, item) or not item else item for item in escaped
    )


def _bibtex_entry(paper: Paper, note: str | None, key: str) -> str:
    type_, venue_field, _ = _types(paper)
    pages = _PAGE_RANGE.fullmatch(paper.pages or "")
    arxiv = next((id_ for id_ in (paper.id, *paper.aliases) if id_.startswith("arxiv:")), "")
    fields = {
        "graphrec-id": _latex(paper.id),
        "title": paper.title and f"{{{_latex(paper.title)}}}",
        "author": _joined((a.name for a in paper.authors), " and ", r"(?i)\band\b|[,=]"),
        venue_field: _latex(paper.venue),
        "year": _one_line(paper.year),
        "date": _latex(paper.date),
        "volume": _latex(paper.volume),
        "pages": "--".join(map(_latex, pages.groups())) if pages else _latex(paper.pages),
        "doi": _address(paper.doi),
        "eprint": _latex(arxiv.removeprefix("arxiv:")),
        "archiveprefix": arxiv and "arXiv",
        "url": _address(paper.url),
        "abstract": _latex(paper.abstract),
        "keywords": _joined(paper.keywords, ", ", "[,;]"),
        "annote": _latex(note),
        "graphrec-kind": _latex(paper.kind),
        "graphrec-aliases": _joined(paper.aliases, ", ", ","),
        "graphrec-author-ids": paper.id and _joined((a.id for a in paper.authors), ", ", ","),
        "graphrec-open-access": _address(paper.open_access_url),
        "graphrec-retracted": "true" if paper.retracted else "",
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{type_}{{{key},\n{lines}}}\n"


def _inverted(name: str) -> str:
    """ "Family, Given", which reference managers need to tell the parts."""
    parts = _GIVEN_AND_FAMILY.fullmatch(name)
    inverted = ", ".join(filter(None, parts.group(2, 1, 3))) if parts else name
    return inverted if names.display(inverted) == name else name


def _ris_entry(paper: Paper, note: str | None, key: str | None) -> str:
    pages = _PAGE_RANGE.fullmatch(paper.pages or "")
    named = [author for author in paper.authors if author.name]
    fields = [
        ("TY", _types(paper)[2]),
        ("ID", key),
        ("DB", "graphrec"),
        ("TI", paper.title),
        *(("AU", _inverted(author.name)) for author in named),
        ("T2", paper.venue),
        ("PY", paper.year),
        ("DA", paper.date and paper.date.replace("-", "/")),
        ("VL", paper.volume),
        *(zip(("SP", "EP"), pages.groups(), strict=True) if pages else [("SP", paper.pages)]),
        ("DO", paper.doi),
        ("UR", paper.url),
        ("L2", paper.open_access_url),
        ("AB", paper.abstract),
        *(("KW", keyword) for keyword in paper.keywords),
        ("N1", note),
        *(("U1", alias) for alias in paper.aliases),
        *(("U2", author.id) for author in named),
        ("U3", paper.kind),
        ("U4", paper.retracted and "retracted"),
        ("U5", paper.id),
    ]
    return "".join(f"{tag}  - {_one_line(value)}\n" for tag, value in fields if value) + "ER  - \n"
