"""The ACL Anthology Network: acl-metadata.txt, and link files of "citing ==> cited" lines."""

import re
from collections.abc import Iterator

from graphrec.loaders import tabular, tagged, text
from graphrec.loaders.fields import Fields, converted, id_at
from graphrec.loaders.textfile import TextFile
from graphrec.loaders.values import split
from graphrec.model.records import Record, Skipped

_LINE = re.compile(r"\s*(id|author|title|venue|year) ?= ?(.*)")

_PAPER = Fields(
    id=id_at("acl", "id"),
    ids="id",  # as link files and tables of citations spell it
    title="title",
    year="year",
    venue="venue",
    url=lambda tags: f"https://aclanthology.org/{tags['id']}/" if tags.get("id") else None,
    authors=lambda tags: [  # entities end in the sign that separates the names
        re.sub(",(?! )", ", ", name) for name in split(text.from_html(tags.get("author", "")))
    ],
)
_LINK = Fields(ids="citing", references="cited")


def _paper(lines: tagged.Lines) -> Record:
    values = tagged.by_tag(lines).items()
    return _PAPER({tag: found[0].removeprefix("{").removesuffix("}") for tag, found in values})


read_metadata = tagged.parser(_paper, _LINE, first={"id"})


def read_links(file: TextFile) -> Iterator[Record | Skipped]:
    return converted(_link, tabular.listed(file.lines()), file.name)


def _link(line: str) -> Record:
    ends = [end.strip() for end in line.split("==>")]
    if len(ends) != 2 or not all(ends) or any(" " in end for end in ends):
        raise ValueError(f"expected two paper ids around ==>, not {line[:60]!r}")
    return _LINK({"citing": ends[0], "cited": ends[1]})
