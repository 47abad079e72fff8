"""Replacing ids that mean something only inside one load by ones that last."""

import polars as pl

from graphrec.catalogue import columns
from graphrec.catalogue.intake import Problems
from graphrec.model.records import LOCAL, Skipped


def resolve(records: pl.DataFrame, problems: Problems) -> pl.DataFrame:
    """A local key names the paper that has it in the same file, else in one other file."""
    if not _uses_local_keys(records):
        return records
    named = records.drop_nulls(["local", "handle"]).select("source", "local", "handle")
    in_file = named.unique(["source", "local"], keep="first", maintain_order=True)
    in_load = in_file.drop("source").unique().filter(pl.col("local").is_unique())

    def targets(keys: pl.DataFrame) -> pl.Series:
        near = keys.join(in_file, on=["source", "local"], how="left", maintain_order="left")
        far = keys.join(in_load, on="local", how="left", maintain_order="left")
        return near["handle"].fill_null(far["handle"])

    records = records.with_columns(
        pl.col("handle").fill_null(targets(records.select("source", "local")))
    )
    for source, key in records.filter(pl.col("handle").is_null())["source", "local"].iter_rows():
        cause = "no one paper of this load has that key; load the file together with its papers"
        problems.skip(Skipped(source, f"key {key.removeprefix(LOCAL)}", cause))
    records = records.drop_nulls("handle").with_row_index("row")

    # Keys that name nothing here still tell which papers share a reference or an author. Their
    # scope comes from the file's content, so that a copy of the file gives the same ids.
    firsts = in_file.unique("source", keep="first").iter_rows()
    seeds = {source: key + handle for source, key, handle in firsts}
    scope = columns.mapped(
        records["source"], lambda name: f"local-{columns.stable_hash(seeds.get(name, name))[:8]}:"
    )
    records = records.with_columns(scope=scope)

    references = columns.flat(records, "references", "row", "source", "scope")
    found = targets(references.select("source", local="references"))
    references = references.with_columns(references=pl.coalesce(found, _scoped("references")))
    people = columns.flat(records, "authors", "row", "scope").unnest("authors")
    people = people.select("row", authors=pl.struct("name", _scoped("id").alias("id"), "ids"))
    for name, items in {"references": references, "authors": people}.items():
        lists = items.group_by("row").agg(name)
        records = records.drop(name).join(lists, on="row", how="left", maintain_order="left")
    return records.drop("row", "scope")


def _uses_local_keys(records: pl.DataFrame) -> bool:
    references = columns.flat(records, "references")["references"]
    people = columns.flat(records, "authors")["authors"].struct["id"]
    return records["handle"].has_nulls() or any(
        keys.str.starts_with(LOCAL).any() for keys in (references, people)
    )


def _scoped(column: str) -> pl.Expr:
    key = pl.col(column)
    scoped = pl.col("scope") + key.str.strip_prefix(LOCAL)
    return pl.when(key.str.starts_with(LOCAL)).then(scoped).otherwise(key)
