"""One load: read, compare with what is stored, commit, and report."""

import re
from collections.abc import Iterable
from dataclasses import replace

import polars as pl

from graphrec.catalogue import clashes, columns, intake, local_keys, storage, successors, versions
from graphrec.catalogue.contents import Contents
from graphrec.catalogue.merge import Merged
from graphrec.catalogue.readings import Readings
from graphrec.catalogue.report import LoadReport
from graphrec.catalogue.schema import RECORDS
from graphrec.errors import UsageError
from graphrec.model.progress import Progress
from graphrec.model.records import Source, citation_key

_RESERVED = (*columns.REGISTRIES, columns.DERIVED, "local", "cited", "zotero")


def load(
    contents: Contents,
    sources: Iterable[Source],
    namespace: str | None,
    overwrite: bool,
    strict: bool,
    progress: Progress,
) -> LoadReport:
    _check_namespace(namespace)
    problems = intake.Problems(strict)
    stored = contents.records
    start = stored.select(pl.col("sequence").max().fill_null(-1)).item() + 1
    readings = Readings(contents.manifest.readings)
    new = intake.read(readings.noting(sources), namespace, problems, progress)
    progress("Merging")
    new = clashes.without_reused_ids(new.with_columns(pl.col("sequence") + start), problems)
    new = successors.inherit_handles(stored, new, readings.decoded_anew)
    new = local_keys.resolve(new, problems)
    tagged = new.filter("personal").select("handle", "keywords", "local")
    new = new.with_columns(keywords=pl.when(~pl.col("personal")).then("keywords"))
    new = new.select(*RECORDS, part=pl.lit(None, pl.String))
    if overwrite:
        stored = clashes.without_displaced(stored, new)
    else:
        garbled = pl.col("source").is_in(readings.decoded_anew)
        new = clashes.without_clashing(stored.filter(~garbled), new, problems)
    if new.is_empty():
        problems.refuse_if_any()
    corrected = successors.corrected_dois(stored, new)
    kept, added = versions.upsert(stored, new)
    noted = readings.after(new["source"].unique().sort())
    if added.height:
        if corrected.height:
            kept = kept.join(corrected.rename({"old": "handle"}), ["source", "handle"], "anti")
        removed = contents.removed
        returned = successors.returned(removed, added)
        issued = successors.with_heirs(
            contents.issued, pl.concat([corrected["old", "new"], returned])
        )
        waiting = removed.filter(~pl.col("handle").is_in(returned["old"].implode()))
        contents.commit(
            pl.concat([kept, added]), None, issued, waiting if returned.height else None, noted
        )
    elif noted != contents.manifest.readings:
        contents.commit(readings=noted)
    else:
        storage.sweep(contents.folder)
    report = _report(contents.merged, stored, new, added, problems)
    tagged = tagged.join(new, "handle", "semi")
    return replace(report, tags=_tags(contents.merged, tagged), keys=_keys(contents.merged, tagged))


def _keys(merged: Merged, tagged: pl.DataFrame) -> dict[str, str]:
    keyed = tagged.join(merged.handles, on="handle", maintain_order="left")
    pairs = zip(merged.tables.papers["id"].gather(keyed["paper"]), keyed["local"], strict=True)
    return {paper: key for paper, local in pairs if (key := citation_key(local))}


def _tags(merged: Merged, tagged: pl.DataFrame) -> dict[str, tuple[str, ...]]:
    tagged = tagged.join(merged.handles, on="handle")
    tags = tagged.group_by("paper").agg(pl.col("keywords").explode().drop_nulls().unique().sort())
    ids = merged.tables.papers["id"].gather(tags["paper"])
    return dict(sorted(zip(ids, map(tuple, tags["keywords"].to_list()), strict=True)))


def _check_namespace(namespace: str | None) -> None:
    if namespace is None:
        return
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", namespace):
        raise UsageError("A namespace is a letter followed by letters, digits, - or _.")
    if namespace.lower() in _RESERVED:
        raise UsageError(f'The namespace "{namespace}" has a meaning already; choose another.')


def _report(
    merged: Merged,
    before: pl.DataFrame,
    read: pl.DataFrame,
    added: pl.DataFrame,
    problems: intake.Problems,
) -> LoadReport:
    papers = merged.tables.papers

    def rows_of(records: pl.DataFrame) -> pl.Series:
        found = records.select("handle").join(merged.handles, on="handle", maintain_order="left")
        return found["paper"]

    touched = rows_of(read).unique(maintain_order=True)
    touched = touched.filter(~papers["stub"].gather(touched))
    known = rows_of(before.select("handle", "title").drop_nulls())
    new = int((~touched.is_in(known.implode())).sum())
    stubs = int(papers["stub"].gather(rows_of(added)).sum())
    citing = int(touched.is_in(merged.tables.cites["source"].unique().implode()).sum())
    return LoadReport(
        sources=read["source"].n_unique(),
        read=read.height,
        new=new,
        merged=added.height - new - stubs,
        unchanged=read.height - added.height,
        stubs=stubs,
        bad=problems.counts[True],
        ignored=problems.counts[False],
        skipped=tuple(problems.listed),
        failed=tuple(problems.failed),
        encodings=problems.encodings,
        columns=problems.columns,
        unread=problems.unread,
        abstract_share=papers["abstract"].gather(touched).count() / max(touched.len(), 1),
        reference_share=citing / max(touched.len(), 1),
        papers=tuple(papers["id"].gather(touched).to_list()),
    )
