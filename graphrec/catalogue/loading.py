"""One load: read, compare with what is stored, commit, and report."""

import re
from collections.abc import Iterable
from dataclasses import replace

import polars as pl

from graphrec.catalogue import clashes, columns, intake, local_keys, storage, successors, versions
from graphrec.catalogue.contents import Contents
from graphrec.catalogue.ledger import Ledger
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
    last = contents.select(lambda rows: rows.select(pl.max("sequence")))
    start = last.select(pl.col("sequence").max().fill_null(-1)).item() + 1
    readings = Readings(contents.manifest.readings)
    new = intake.read(readings.noting(sources), namespace, problems, progress)
    progress("Merging")
    new = clashes.without_reused_ids(new.with_columns(pl.col("sequence") + start), problems)
    files = successors.files(new)
    related = contents.find(source=files, handle=new["handle"])
    in_files = related.filter(columns.among(source=files))
    new = successors.inherit_handles(in_files, new, readings.decoded_anew)
    new = local_keys.resolve(new, problems)
    tagged = new.filter("personal").select("handle", "keywords", "local")
    new = new.with_columns(keywords=pl.when(~pl.col("personal")).then("keywords"))
    new = new.select(*RECORDS, part=pl.lit(None, pl.String))
    stored = related.filter(columns.among(handle=new["handle"]))
    displaced = clashes.displaced(stored, new) if overwrite else stored.clear()
    stored = storage.without(stored, displaced)
    if not overwrite and (start or new["source"].n_unique() > 1):
        sound = ~pl.col("source").is_in(readings.decoded_anew)
        new = clashes.without_clashing(
            stored.filter(sound), new, problems,
            lambda query: contents.select(lambda rows: query(rows.filter(sound))),
        )  # fmt: skip
    if new.is_empty():
        problems.refuse_if_any()
    corrected = successors.corrected_dois(storage.without(in_files, displaced), new)
    outdated, added = versions.upsert(stored, new)
    noted = readings.after(new["source"].unique().sort())
    if added.height:
        mistyped = in_files.join(corrected.rename({"old": "handle"}), ["source", "handle"], "semi")
        removed = contents.removed
        returned = successors.returned(removed, added)
        heirs = successors.inherited_ids(
            contents.issued, pl.concat([corrected["old", "new"], returned])
        )
        waiting = removed.filter(~pl.col("handle").is_in(returned["old"].implode()))
        gone = pl.concat([displaced, outdated])
        gone = pl.concat([gone, storage.without(mistyped, gone)])
        contents.replace_records(gone, added, heirs, waiting if returned.height else None, noted)
    elif noted != contents.manifest.readings:
        contents.note(noted)
    else:
        storage.sweep(contents.folder)
    papers = _papers(contents.ledger, new["handle"], stored, start)
    tagged = tagged.join(papers["handle", "id"], on="handle", maintain_order="left")
    report = _report(papers, new, added, problems)
    return replace(report, tags=_tags(tagged), keys=_keys(tagged))


def _papers(ledger: Ledger, handles: pl.Series, stored: pl.DataFrame, start: int) -> pl.DataFrame:
    """Each handle's paper, whether that cites any, and whether it was `known` before `start`."""
    found = ledger.rows("handles", handle=handles)["handle", "paper"].unique("handle")
    papers = found["paper"]
    earlier = pl.col("titled") & (pl.col("sequence") < start)
    replaced = columns.among(handle=stored.drop_nulls("title")["handle"])
    known = ledger.rows("handles", paper=papers).filter(earlier | replaced)["paper"]
    citing = ledger.rows("cites", source=papers)["source"].unique()
    found = found.join(ledger.rows("papers", paper=papers), on="paper")
    return found.with_columns(known=columns.among(paper=known), cites=columns.among(paper=citing))


def _keys(tagged: pl.DataFrame) -> dict[str, str]:
    pairs = tagged["id", "local"].iter_rows()
    return {paper: key for paper, local in pairs if (key := citation_key(local))}


def _tags(tagged: pl.DataFrame) -> dict[str, tuple[str, ...]]:
    tags = tagged.group_by("id").agg(pl.col("keywords").explode().drop_nulls().unique().sort())
    return {paper: tuple(words) for paper, words in tags.sort("id").iter_rows()}


def _check_namespace(namespace: str | None) -> None:
    if namespace is None:
        return
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", namespace):
        raise UsageError("A namespace is a letter followed by letters, digits, - or _.")
    if namespace.lower() in _RESERVED:
        raise UsageError(f'The namespace "{namespace}" has a meaning already; choose another.')


def _report(
    papers: pl.DataFrame,
    read: pl.DataFrame,
    added: pl.DataFrame,
    problems: intake.Problems,
) -> LoadReport:
    touched = read.select("handle").join(papers, on="handle", maintain_order="left")
    touched = touched.filter(~pl.col("stub")).unique("paper", maintain_order=True)
    new = int((~touched["known"]).sum())
    stubs = int(added.select("handle").join(papers, on="handle")["stub"].sum())
    count = max(touched.height, 1)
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
        abstract_share=int(touched["abstract"].sum()) / count,
        reference_share=int(touched["cites"].sum()) / count,
        papers=tuple(touched["id"].to_list()),
    )
