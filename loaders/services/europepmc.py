"""Europe PMC: what it first indexed between two days, and reference lists.

It answers nearly every mistake with status 200, so a reply's body says whether it is one.
"""

import re
from datetime import date
from functools import partial
from typing import Any
from urllib.parse import quote

from msgspec import Struct

from graphrec.errors import ServiceError, UsageError
from graphrec.loaders.fields import convert
from graphrec.loaders.formats import europepmc
from graphrec.loaders.services.http import Pace, Page, RefusedError, Reply, Service, TransientError
from graphrec.loaders.services.settings import ServiceSettings
from graphrec.model.progress import Progress, silent
from graphrec.model.records import Record, Skipped

PAGE = 500  # it allows 1,000, but a record with its affiliations takes about 10 kB
REFERENCES_PAGE = 1_000
MAX_REFERENCE_PAGES = 10
MAX_QUERY = 1_300  # characters; it takes under 1,500, with the sources and dates that are added
PAUSE = 0.1  # seconds between requests
COMPLETE = 0.9  # of its count of results, which can be a little above what it sends
_PHRASE = re.compile(r'"[^"]*"')
_PUBMED_TAG = re.compile(r"(?<=[\w\"*)])\s?(\[[A-Za-z][A-Za-z /:-]+\])(?![\w-])")


class _Results(Struct):
    result: list[Any] = []


class _References(Struct):
    reference: list[Any] = []


class _Answer(Struct, rename="camel"):
    hit_count: int | None = None
    next_cursor_mark: str | None = None
    result_list: _Results | None = None
    reference_list: _References | None = None
    err_msg: str | None = None


def search_query(text: str) -> str:
    """The query, within PubMed and the preprints unless it names a source itself."""
    text = " ".join(re.sub("[“”„]", '"', text).split())
    bare = _PHRASE.sub("phrase", text)
    if cause := _fault(text, bare):
        raise UsageError(f"Europe PMC cannot be asked for {text[:100]!r}: {cause}")
    return f"({text})" if re.search(r"(?i)\bsrc:", bare) else f"({text}) AND (SRC:MED OR SRC:PPR)"


def _fault(text: str, bare: str) -> str | None:
    """What Europe PMC would misread without a word. `bare` has no phrases."""
    if len(text) > MAX_QUERY:
        return f"it is longer than {MAX_QUERY:,} characters; split it into several"
    if '"' in bare:
        return "a quotation mark is not closed"
    depth = 0
    for sign in re.findall("[()]", bare):
        if (depth := depth + (1 if sign == "(" else -1)) < 0:
            return "a parenthesis is not opened"
    if depth:
        return "a parenthesis is not closed"
    if tag := _PUBMED_TAG.search(bare):
        return f'{tag[1]} is PubMed\'s syntax; write TITLE_ABS:malaria, KW:"Malaria" or AUTH:Smith'
    if re.search(r"(?:^|\()\s*(?:AND|OR)\b|\b(?:AND|OR|NOT)\s*(?:\)|$)|\(\s*\)", bare):
        return "a word is missing"
    return None


class EuropePmc(Service):
    name = "Europe PMC"

    def __init__(self, settings: ServiceSettings, progress: Progress = silent) -> None:
        url, pace = settings.europepmc_url, Pace(PAUSE)
        super().__init__(url, settings.patience, pace=pace, progress=progress)
        self.with_references: list[str] = []  # addresses of the results so far that have a list
        self._void = False  # the last reply to a search held no results, but should have

    def page(self, query: str, since: date, until: date, position: str | None, size: int) -> Page:
        """Newest first, with older papers that were retracted in those days.

        A position is the number of results before it, and a cursor.
        """
        count, _, cursor = (position or "0 *").partition(" ")
        days = f"[{since} TO {until}]"
        retracted = f'PUB_TYPE:"retracted publication" AND UPDATE_DATE:{days}'
        parameters: dict[str, str | int] = {
            "query": f"{query} AND (FIRST_IDATE:{days} OR ({retracted}))",
            "sort": "FIRST_IDATE_D desc",  # a cursor by relevance would not hold from run to run
            "resultType": "core",
            "format": "json",
            "pageSize": min(size, PAGE),
            "cursorMark": cursor,
        }
        try:
            return self.get("search", parameters, partial(self._page, int(count), cursor))
        except ServiceError as error:
            if position and self._void:  # also how it answers a cursor that it does not know
                raise RefusedError(str(error), 400) from None
            raise

    def references(self, address: str) -> Record | Skipped:
        """The reference list of the paper at an address such as MED/1, in a record of its own."""
        entries: list[Any] = []
        for number in range(1, MAX_REFERENCE_PAGES + 1):
            parameters = {"format": "json", "pageSize": str(REFERENCES_PAGE), "page": str(number)}
            answer = self.get(f"{quote(address)}/references", parameters, self._answer)
            found = answer.reference_list.reference if answer.reference_list else []
            entries += found
            if len(found) < REFERENCES_PAGE:
                break
        read = partial(europepmc.reference_list, europepmc.id_of(*address.split("/", 1)))
        return convert(read, entries, self.name, f"references of {address}")

    def check(self, reply: Reply) -> None:
        self._void = False
        super().check(reply)

    def _answer(self, reply: Reply) -> _Answer:
        answer = self.decode(reply.body, _Answer)
        if answer.err_msg:
            raise RefusedError(f"{self.name} refused: {self.quote(answer.err_msg)}", 422)
        if answer.hit_count is None:
            self._void = True
            raise TransientError(f"{self.name} sent an empty reply")
        return answer

    def _page(self, before: int, cursor: str, reply: Reply) -> Page:
        answer = self._answer(reply)
        results = answer.result_list.result if answer.result_list else []
        total, count = answer.hit_count or 0, before + len(results)
        if not results and (count < COMPLETE * total or (before and not total)):
            self._void = True
            raise TransientError(f"{self.name} sent an empty page after {before:,} results")
        items = [
            convert(europepmc.paper, raw, self.name, f"result {number}")
            for number, raw in enumerate(results, before + 1)
        ]
        self.with_references += [
            europepmc.address(raw)
            for raw, item in zip(results, items, strict=True)
            if isinstance(item, Record) and item.id and raw.get("hasReferences") == "Y"
        ]
        # A cursor follows even the last result, and the count may change between pages.
        following = answer.next_cursor_mark
        if not results or following in {None, cursor} or (not before and count >= total):
            return Page(items, 0, None)
        return Page(items, max(total - count, 0), f"{count} {following}")
