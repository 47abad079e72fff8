"""One spelling for each id of a paper or person.

A DOI is written bare and in lower case, the other registries' ids as `namespace:value`.
Anything else is an id from graphrec's own format and stays as given.
"""

import re
from urllib.parse import unquote

_WEB = r"(?:https?://)?(?:www\.|dx\.|export\.|api\.)?"
_ARXIV = r"(\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?:v\d+)?"
_SPELLINGS = {
    "arxiv": rf"(?:(?:oai:)?arxiv(?:\.org)?:\s*|{_WEB}arxiv\.org/(?:abs|pdf|html)/"
    rf"|(?:doi:\s*|{_WEB}doi\.org/)?10\.48550/arxiv\.)?{_ARXIV}(?:\.pdf)?",
    "doi": r"(?:doi:?\s*)?(10\.\d{4,9}/\S+)",
    "doi_link": rf"(?:doi:\s*)?{_WEB}doi\.org/(10\.\d{{4,9}}(?:/|%2f)\S+)",
    "openalex": rf"(?:openalex:|{_WEB}openalex\.org/(?:works/|authors/)?)([wa]\d+)",
    "orcid": rf"(?:orcid:\s*|{_WEB}orcid\.org/)?((?:\d{{4}}-){{3}}\d{{3}}[\dx])",
    "pmid": rf"(?:pmid:\s*|{_WEB}(?:pubmed\.)?ncbi\.nlm\.nih\.gov/(?:pubmed/)?)(\d+)/?",
}
_ANY = re.compile("|".join(_SPELLINGS.values()), re.IGNORECASE)
_GROUPS = ["", *_SPELLINGS]  # each spelling has one group
_PREFIX = re.compile(r"([A-Za-z][\w-]*):")
_MOST_MARKS = 3  # of punctuation, at the end of an id

# For Polars: `canonical` leaves an id alone unless this is found in it.
MAY_CHANGE = rf"[^!-~]|^(?i:{_ANY.pattern})$"


def canonical(id_: str) -> str:
    """The one spelling of `id_`: "https://doi.org/10.1000/X" becomes "10.1000/x"."""
    id_ = id_.strip()
    match = _ANY.fullmatch(id_)
    if not match or not match.lastindex:
        return id_
    value = match[match.lastindex]
    match _GROUPS[match.lastindex]:
        case "doi":
            return value.lower()
        case "doi_link":
            return unquote(value).lower()
        case "arxiv":
            return "arxiv:" + re.sub(r"\.[a-z]{2}/", "/", value.lower())
        case registry:
            return f"{registry}:{value.upper()}"


def namespace(canonical_id: str) -> str:
    """ "doi", "arxiv" or another prefix; empty for a plain id of graphrec's own format."""
    if canonical_id.startswith("10.") and "/" in canonical_id:
        return "doi"
    prefix = _PREFIX.match(canonical_id)
    return prefix[1] if prefix else ""


def as_pasted(text: str) -> list[str]:
    """The ids that `text` may be, with the punctuation of a sentence around it; likeliest first.

    An id can end in a full stop or a bracket itself, so each shorter form is offered too.
    """
    text = text.strip().lstrip("([<\"'“‘")
    bare = len(text.rstrip(".,;:!?)]>\"'”’。，"))
    forms = (text[:end] for end in range(min(len(text), bare + _MOST_MARKS), bare - 1, -1))
    return [canonical(form) for form in forms if _ANY.fullmatch(form)]


def checked_orcid(text: str) -> str:
    """The id of an ORCID that is typed bare, as a link or without hyphens; else ValueError."""
    digits = re.sub("[‐‑–]", "-", "".join(text.split())).rstrip("/")
    if len(digits) == 16:
        digits = "-".join(digits[i : i + 4] for i in range(0, 16, 4))
    if namespace(id_ := canonical(digits)) == "orcid" and _ANY.fullmatch(id_):
        return id_
    raise ValueError(f"{text[:80]!r} does not look like 0000-0002-1825-0097")
