"""A list of DOIs, arXiv ids or other registries' ids, one a line. Each becomes a stub."""

import re
from collections.abc import Iterator

from graphrec.loaders import tabular, text
from graphrec.loaders.fields import converted
from graphrec.loaders.textfile import TextFile
from graphrec.loaders.values import registry_id
from graphrec.model.records import Record, Skipped

_REGISTRIES = ("doi", "arxiv", "pmid", "openalex")
_BULLET = re.compile(r"^(?:[-*•]|\d{1,5}[.)])\s+")
_QUERY = re.compile(r"(https?://[^\s?]{1,300})\?\S*")  # as in a link copied from a browser
_HEADER = re.compile(r"(?:dois?|arxiv)?[ _]?(?:ids?)?|papers?|urls?|links?", re.IGNORECASE)


def fits(head: str) -> bool:
    lines = [line for _, line in tabular.listed(enumerate(head.split("\n", 200)[:200]))]
    found = sum(bool(_ids(line)) for line in lines)
    return found > 0 and 2 * found >= len(lines) - 1


def read(file: TextFile) -> Iterator[Record | Skipped]:
    lines = (line for line in tabular.listed(file.lines()) if not _HEADER.fullmatch(line[1]))
    ids = ((number, id_) for number, line in lines for id_ in _ids(line) or [line])
    return converted(stub, ids, file.name)


def stub(raw: object) -> Record:
    """A record with nothing but the id that `raw` spells. ValueError if it spells none."""
    if not (id_ := registry_id(raw, *_REGISTRIES)):
        raise ValueError(f"{str(raw)[:60]!r} is not a DOI or an arXiv id")
    return Record(ids=(text.plain(id_),))


def _ids(line: str) -> list[str]:
    """The line's id or, if it holds nothing else, its several ids."""
    line = re.sub(r"(?i)\b(doi|arxiv|pmid):? +", r"\1:", _BULLET.sub("", line.partition(" #")[0]))
    line = _QUERY.sub(r"\1", line)
    words = re.split(r"\s+|[,;](?=10\.\d{4,9}/|\d{4}\.\d{4})", line.strip())
    found = [registry_id(word.strip("<>\"',;").rstrip("."), *_REGISTRIES) or "" for word in words]
    return found if all(found) else []
