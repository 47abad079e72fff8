"""From the sources of one load to rows of the catalogue, with one spelling for each id."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import batched
from operator import attrgetter

import msgspec
import polars as pl
import pyarrow as pa

from graphrec.catalogue import columns
from graphrec.catalogue.report import MAX_LISTED
from graphrec.catalogue.schema import FIELDS, LISTS, OWN_FORMAT
from graphrec.errors import InputError
from graphrec.model import ids
from graphrec.model.progress import Progress
from graphrec.model.readings import Columns, Losses, tally
from graphrec.model.records import LOCAL, Record, Skipped, Source
from graphrec.model.tables import TEXT

_BATCH = 10_000
_ORIGIN = {"source": TEXT, "format": TEXT, "space": TEXT, "personal": pl.Boolean()}
_ARROW = pl.DataFrame(schema=FIELDS).to_arrow().schema
_values = attrgetter(*FIELDS)
_EMPTY_AS_NULL = [
    *(pl.when(pl.col(name) != "").then(name) for name in FIELDS if FIELDS[name] == pl.String),
    *(pl.when(pl.col(name).list.len() > 0).then(name) for name in LISTS),
]


@dataclass
class Problems:
    """What a load could not use, or may have misread. If `strict`, a bad entry ends the load."""

    strict: bool
    listed: list[Skipped] = field(default_factory=list)
    counts: Counter[bool] = field(default_factory=Counter)  # by `Skipped.bad`
    failed: list[str] = field(default_factory=list)
    encodings: dict[str, str] = field(default_factory=dict)  # by file, where it is not UTF-8
    columns: dict[str, Columns] = field(default_factory=dict)  # by table
    unread: dict[str, Losses] = field(default_factory=dict)  # by field

    def skip(self, entry: Skipped) -> None:
        if self.strict and entry.bad:
            raise InputError(f"{entry} (strict, so nothing was loaded)")
        self.counts[entry.bad] += 1
        if self.counts[entry.bad] <= MAX_LISTED:
            self.listed.append(entry)

    def refuse_if_any(self) -> None:
        """For a load that gave no record: fail, unless its sources were simply empty."""
        bad = [entry for entry in self.listed if entry.bad]
        if self.failed:
            raise InputError("\n".join(self.failed))
        if bad:
            raise InputError(f"No record could be read. {bad[0]}")


def read(
    sources: Iterable[Source], namespace: str | None, problems: Problems, progress: Progress
) -> pl.DataFrame:
    """All the records of `sources`, in order. A source that fails keeps none of its records."""
    frames, count = [pl.DataFrame(schema=FIELDS | _ORIGIN)], 0
    for source in sources:
        space = (namespace or "") if source.format == OWN_FORMAT else None
        values = source.name, source.format, space, source.personal
        origin = dict(zip(_ORIGIN, map(pl.lit, values, _ORIGIN.values(), strict=True), strict=True))
        batches = []
        try:
            for batch in batched(_usable(source, problems), _BATCH, strict=False):
                batches.append(pl.DataFrame(_table(batch, source, problems)).with_columns(**origin))
                count += len(batch)
                progress("Reading", count)
        except InputError as error:
            if problems.strict:
                raise
            problems.failed.append(str(error))
        else:
            frames += batches
            if source.encoding:
                problems.encodings[source.name] = source.encoding
            if source.columns:
                problems.columns[source.name] = source.columns
    return _identified(_respelled(pl.concat(frames).with_columns(_EMPTY_AS_NULL), namespace))


def _usable(source: Source, problems: Problems) -> Iterator[Record]:
    for number, item in enumerate(source.items, 1):
        if isinstance(item, Skipped):
            problems.skip(item)
        elif item.title or item.id or item.ids:
            if item.unread:
                tally(problems.unread, source.name, item.unread)
            yield item
        else:
            problems.skip(Skipped(source.name, f"record {number}", "no title and no id"))


def _table(batch: tuple[Record, ...], source: Source, problems: Problems) -> pa.Table:
    """Arrow converts Python's objects three times as fast as Polars reads them as JSON."""
    try:
        values = dict(zip(FIELDS, zip(*map(_values, batch), strict=True), strict=True))
        for nested in ("authors", "cited", "described"):
            values[nested] = msgspec.to_builtins(values[nested])
        return pa.table([pa.array(values[f.name], f.type) for f in _ARROW], schema=_ARROW)
    except (ValueError, OverflowError) as error:  # such as half of a surrogate pair
        if len(batch) == 1:
            place = ascii((batch[0].id or batch[0].title)[:60])
            problems.skip(Skipped(source.name, f"record {place}", f"cannot be stored: {error}"))
            return _ARROW.empty_table()
    halves = batch[: len(batch) // 2], batch[len(batch) // 2 :]
    return pa.concat_tables(_table(half, source, problems) for half in halves)


def _respelled(records: pl.DataFrame, namespace: str | None) -> pl.DataFrame:
    """Make ids canonical. The own format's `id`s stay as given, but for the `namespace`."""
    own = pl.col("space").is_not_null()
    parts = [
        _respell(records.with_row_index("sequence").filter(rows), is_own, prefix)
        for rows, is_own, prefix in [(own, True, namespace), (~own, False, None)]
    ]
    return pl.concat(parts).cast({"sequence": pl.Int64}).sort("sequence")


def _respell(records: pl.DataFrame, own: bool, prefix: str | None) -> pl.DataFrame:
    people = columns.flat(records, "authors").unnest("authors")
    values = pl.concat(
        [records["id"], people["id"], columns.flat(people, "ids")["ids"]]
        + [columns.flat(records, name)[name] for name in ("ids", "references")]
    )
    doubtful = pl.col("id").is_not_null() if prefix else pl.col("id").str.contains(ids.MAY_CHANGE)
    distinct = columns.streamed(values.to_frame().lazy().filter(doubtful).unique())
    old, new, renamed = [], [], {}
    for value in distinct["id"].to_list():
        key = ids.canonical(value)
        if prefix and not key.startswith(LOCAL) and ids.namespace(key) not in columns.REGISTRIES:
            key = renamed[value] = f"{prefix}:{key}"
        if key != value:
            old.append(value)
            new.append(key)
    if not old:
        return records.with_columns(handle="id")

    def key_of(id_: pl.Expr) -> pl.Expr:
        return id_.replace(pl.Series(old), pl.Series(new))

    def shown(id_: pl.Expr) -> pl.Expr:
        if not own:
            return key_of(id_)
        return id_.replace(renamed) if renamed else id_

    person_id, person_ids = pl.element().struct["id"], pl.element().struct["ids"]
    if own and people["id"].is_in(old).any():  # the canonical spelling has to match others
        person_ids = pl.concat_list(person_ids.fill_null([]), person_id).list.drop_nulls()
    person = pl.struct(
        name=pl.element().struct["name"],
        id=shown(person_id),
        ids=person_ids.list.eval(key_of(pl.element())),
    )
    return records.rechunk().with_columns(
        pl.col("ids", "references").list.eval(key_of(pl.element())),
        pl.col("authors").list.eval(person),
        id=shown(pl.col("id")),
        handle=key_of(pl.col("id")),
    )


def _identified(records: pl.DataFrame) -> pl.DataFrame:
    """Set local keys aside, and give a fingerprint to each record that is left without an id."""
    is_local = pl.col("id").str.starts_with(LOCAL).fill_null(False)
    title_keys = columns.streamed(records.lazy().select(columns.folded(pl.col("title"))))
    records = records.with_columns(
        pl.when(~is_local).then(pl.col("id", "handle")),
        local=pl.when(is_local).then("id"),
        title_key=title_keys.to_series(),
    )
    # An id alone says only that the paper exists.
    bare = pl.when(pl.col("title").is_null()).then(pl.col("ids").list.min())
    records = records.with_columns(handle=pl.coalesce("handle", bare))
    unnamed = records["handle"].is_null() & records["title"].is_not_null()
    name, id_, others = (pl.element().struct[part] for part in ("name", "id", "ids"))
    person = pl.concat_str(name, id_, others.list.join(""), ignore_nulls=True)
    # Ids are made from this text, so no new field may be added to it.
    content = pl.concat_str(
        pl.coalesce("title_key", "title"),
        pl.col("authors").list.eval(person).list.join(";"),
        pl.col("ids").list.sort().list.join(";"),
        *("year", "venue", "volume", "pages", "kind"),
        separator="|",
        ignore_nulls=True,
    )
    texts = records.filter(unnamed).select(content).to_series()
    prints = [f"{columns.DERIVED}:{columns.stable_hash(text)}" for text in texts]
    fingerprint = pl.repeat(None, records.height, dtype=pl.String, eager=True)
    fingerprint.scatter(unnamed.arg_true(), pl.Series(prints, dtype=pl.String))
    return records.with_columns(fingerprint=fingerprint).with_columns(
        handle=pl.coalesce("handle", "fingerprint")
    )
