"""OpenAlex: works by id, filter or search, and authors and topics by name, within a budget."""

import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from multiprocessing.pool import ThreadPool
from typing import Any
from urllib.parse import quote, quote_plus

import msgspec
from msgspec import Struct

from graphrec.errors import ServiceError
from graphrec.loaders import fields
from graphrec.loaders.formats import openalex
from graphrec.loaders.services.http import (
    LimitError,
    Page,
    Parameters,
    RefusedError,
    Reply,
    Service,
    TransientError,
    duration,
    retry_after,
)
from graphrec.loaders.services.openalex_paging import PAGE, Position
from graphrec.loaders.services.settings import ServiceSettings
from graphrec.model.ids import canonical, namespace
from graphrec.model.progress import Progress, silent
from graphrec.model.records import Record, Skipped

MAX_VALUES = 100  # in one filter
MAX_PHRASE = 80  # characters; a search may have only three longer phrases
SEARCH_PRICE = 10  # expected credits; the reply tells what was charged
WORK_SPACES = ("openalex", "doi", "pmid", "arxiv")  # ids that it knows works by, best first
NEWEST_FIRST = "publication_date:desc"
_CONNECTIONS = 4
_MAX_VALUE_BYTES = 3_300  # a URL may have 4,094, and `select` takes its share
_SELECT = ",".join([*openalex.SELECT, "cited_by_count"])
_WILDCARD = re.compile(r"\w{3}\*|\w\?\w")
_KEY_ADVICE = "a free key from openalex.org/settings/api, in OPENALEX_API_KEY, allows more"


class SpentError(ServiceError):
    """The day's budget is gone. Single works, which cost nothing, can still be had."""


@dataclass(frozen=True)
class WorksQuery:
    filters: Mapping[str, str]
    search: str | None = None
    search_in: str = "search.title_and_abstract"  # plain "search" takes in the full text
    sort: str | None = None

    def parameters(self) -> dict[str, str | int]:
        exact = ".exact" if _WILDCARD.search(self.search or "") else ""  # or it is refused
        given = {
            "filter": ",".join(map(":".join, self.filters.items())),
            self.search_in + exact: self.search,
            "sort": self.sort,
            "select": _SELECT,
        }
        return {name: value for name, value in given.items() if value}


class Entity(Struct, frozen=True):
    """An author's profile, or a topic."""

    id: str
    display_name: str | None = None
    works_count: int | None = None
    hint: str | None = None  # an author's last institution
    external_id: str | None = None  # an author's ORCID

    @property
    def short_id(self) -> str:
        return self.id.rpartition("/")[2]

    def describe(self) -> str:
        works = None if self.works_count is None else f"works: {self.works_count:,}"
        details = "; ".join(filter(None, [self.hint, self.external_id, works]))
        return f"{self.short_id}  {self.display_name} ({details})"


class _Entities(Struct):
    results: list[Entity]


class _Meta(Struct):
    count: int
    next_cursor: str | None = None
    timed_out: bool | None = None


class _Works(Struct):
    meta: _Meta
    results: list[Any]


class _Failure(Struct):
    error: str = ""
    message: str = ""


class OpenAlex(Service):
    name = "OpenAlex"

    def __init__(self, settings: ServiceSettings, budget: int, progress: Progress = silent) -> None:
        key = settings.openalex_key
        super().__init__(
            settings.openalex_url,
            settings.patience,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            key=key,
            progress=progress,
        )
        self.budget = budget
        self.citations: dict[str, int] = {}  # how often each work received is cited
        self._accounting = threading.Lock()

    def page(self, query: WorksQuery, position: str | None = None, size: int = PAGE) -> Page:
        at = Position.read(position, bool(self._key))
        if at.until:
            window = {} if at.until == date.max else {"to_publication_date": str(at.until)}
            query = replace(query, filters={**query.filters, **window}, sort=NEWEST_FIRST)
        paging, part = at.request(size)
        price = SEARCH_PRICE if query.search else 1
        reply = self._ask("works", query.parameters() | paging, _Works, price)
        works = reply.results[part]
        items = [self._record(work) for work in works]
        after = Position(at.seen + len(works), at.cursor and reply.meta.next_cursor, at.until)
        left = reply.meta.count - after.seen
        if not works or not left or (not after.cursor if at.cursor else left < 0):
            return Page(items, 0, None)
        if after.out_of_reach:
            last_day = _day(works[-1]) if query.sort == NEWEST_FIRST else date.max
            if last_day in {None, at.until}:
                cause = f"too many share that date to list them all by page; {_KEY_ADVICE}"
                items.append(Skipped("openalex", f"some works of {last_day or 'no date'}", cause))
            if last_day is None:
                return Page(items, 0, None)
            after = after.next_window(last_day)
        return Page(items, max(left, 0), str(after))

    def by_ids(self, ids: Iterable[str]) -> Iterator[list[Record | Skipped]]:
        """The works with these canonical ids, up to a hundred for a credit."""
        values: dict[str, list[str]] = {}
        for name, value in map(_filter_of, ids):
            if not re.search(r"[,|+!]", value):  # the filter syntax; `one` finds these
                values.setdefault(name, []).append(value)
        queries = [
            WorksQuery({name: "|".join(b)}) for name in values for b in batches(values[name])
        ]
        return self.together(self._all, queries)

    def one(self, id_: str) -> Record | Skipped | None:
        """Free. The record gains `id_` if it lacks it. The id of a merged work finds nothing."""
        name, value = _filter_of(id_)
        path = value if name == "openalex" else f"{name}:{value}"
        # Escaped dots keep a "/../" in a DOI from leading to another path.
        path = quote(path, safe="/:").replace("/.", "/%2E")
        work = self._single(f"works/{path}", {"select": _SELECT}, dict[str, Any])
        item = None if work is None else self._record(work)
        if isinstance(item, Record) and id_ not in ids_of(item):
            return msgspec.structs.replace(item, ids=(*item.ids, id_))
        return item

    def authors(self, id_: str) -> list[Entity]:
        """The profile that an OpenAlex id leads to, even once merged, or all with an ORCID."""
        select = {"select": "id,display_name,works_count"}
        if namespace(id_) == "orcid":
            return self._ask("authors", select | {"filter": id_}, _Entities, 1).results
        profile = self._single(f"authors/{quote(id_.partition(':')[2], safe='')}", select, Entity)
        return [profile] if profile else []

    def named(self, kind: str, name: str) -> list[Entity]:
        """Up to ten "authors" or "topics" whose names begin with these words."""
        return self._ask(f"autocomplete/{kind}", {"q": name}, _Entities, 0).results

    def together[A, T](self, ask: Callable[[A], T], questions: Sequence[A]) -> Iterator[T]:
        """Ask a few at a time. After a failure, the answers that came are yielded before it."""
        failures: list[ServiceError] = []

        def answer(question: A) -> list[T]:
            try:
                return [] if failures else [ask(question)]
            except ServiceError as error:
                failures.append(error)
                return []

        with ThreadPool(_CONNECTIONS) as pool:  # its threads do not hold up an interrupt
            for answers in pool.imap(answer, questions):
                yield from answers
        if failures:
            raise failures[0]

    def check(self, reply: Reply) -> None:
        if reply.status == 401 and self._key:
            message = "OpenAlex does not accept the key in OPENALEX_API_KEY"
            raise RefusedError(self.quoting(message, reply), 401)
        if reply.status == 429:
            failure = _failure(reply)
            if failure.error == "Plan upgrade required":
                raise RefusedError(self.quoting("OpenAlex wants a paid plan", reply), 429)
            if failure.message.startswith("Insufficient budget"):
                wait = retry_after(reply) or reply.number("X-RateLimit-Reset")
                when = f"in {duration(wait)}" if wait else "at 00:00 UTC"
                message = f"OpenAlex's daily budget is spent and renews {when}"
                raise SpentError(self.quoting(message, reply) + self.remedy(reply))
        super().check(reply)

    def explain(self, reply: Reply) -> str:
        failure = _failure(reply)
        parts = [part.rstrip(".") for part in (failure.error, failure.message) if part]
        return ": ".join(parts) or super().explain(reply)

    def remedy(self, reply: Reply) -> str:
        from_gateway = reply.status in {401, 429, 503} and _failure(reply).error
        return f"; {_KEY_ADVICE}" if from_gateway and not self._key else ""

    def _all(self, query: WorksQuery) -> list[Record | Skipped]:
        page = self.page(query)
        # Some DOIs belong to several works, so a hundred can overflow a page.
        return page.items + (self.page(query, page.position).items if page.position else [])

    def _single[T](self, path: str, parameters: Parameters, shape: type[T]) -> T | None:
        try:
            return self._ask(path, parameters, shape, 0)
        except RefusedError as error:
            if error.status in {400, 404}:
                return None
            raise

    def _ask[T](self, path: str, parameters: Parameters, shape: type[T], price: int) -> T:
        def read(reply: Reply) -> tuple[T, int | None]:
            answer = self.decode(reply.body, shape)
            charged = reply.number("X-RateLimit-Credits-Used")
            if isinstance(answer, _Works) and answer.meta.timed_out:
                with self._accounting:  # it is paid for, and `price` stays set aside for the next
                    self.credits += price if charged is None else charged
                    error = TransientError if self.credits <= self.budget else ServiceError
                raise error("OpenAlex ran out of time, and sent only part of a result")
            return answer, charged

        with self._accounting:
            if price and self.credits + price > self.budget:
                raise LimitError(f"the budget of {self.budget:,} OpenAlex credits is reached")
            self.credits += price
        charged: int | None = 0
        try:
            answer, charged = self.get(path, parameters, read)
        finally:
            with self._accounting:
                self.credits += 0 if charged is None else charged - price
        return answer

    def _record(self, work: Any) -> Record | Skipped:
        place = self.quote(str(work.get("id"))) if isinstance(work, dict) else "a work"
        item = fields.convert(openalex.work, work, "openalex", place)
        if isinstance(item, Record) and item.id and isinstance(work.get("cited_by_count"), int):
            self.citations[item.id] = work["cited_by_count"]
        return item


def ids_of(record: Record) -> set[str]:
    return {canonical(id_) for id_ in (record.id, *record.ids) if id_}


def known_ids(ids: Iterable[str]) -> list[str]:
    """Those of `ids` that OpenAlex can look up, best first."""
    usable = {id_ for id_ in map(canonical, ids) if namespace(id_) in WORK_SPACES}
    usable = {id_ for id_ in usable if not id_.startswith("openalex:A")}
    return sorted(usable, key=lambda id_: (WORK_SPACES.index(namespace(id_)), id_))


def batches(values: Iterable[str], most: int = MAX_VALUES) -> Iterator[list[str]]:
    """As many values at a time as one filter and one URL can hold."""
    batch: list[str] = []
    size = 0
    for value in values:
        cost = len(quote_plus(value)) + len("+OR+")
        if batch and (len(batch) == most or size + cost > _MAX_VALUE_BYTES):
            yield batch
            batch, size = [], 0
        if cost <= _MAX_VALUE_BYTES:
            batch.append(value)
            size += cost
    if batch:
        yield batch


def _filter_of(id_: str) -> tuple[str, str]:
    space = namespace(id_)
    if space == "doi":
        return space, id_
    value = id_.partition(":")[2]
    return ("doi", f"10.48550/arxiv.{value}") if space == "arxiv" else (space, value)


def _day(work: Any) -> date | None:
    with suppress(TypeError, KeyError, ValueError):
        return date.fromisoformat(work["publication_date"])
    return None


def _failure(reply: Reply) -> _Failure:
    with suppress(msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return msgspec.json.decode(reply.body, type=_Failure)
    return _Failure()
