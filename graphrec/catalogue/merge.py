"""The merge: one function from source records and corrections to node and edge tables."""

from dataclasses import dataclass

import polars as pl

from graphrec.catalogue import (
    authors,
    columns,
    descriptions,
    name_evidence,
    papers,
    references,
    retractions,
    versions,
)
from graphrec.catalogue.manifest import Corrections
from graphrec.catalogue.schema import FLAGS
from graphrec.model.changes import revision_of
from graphrec.model.details import CITED_AS
from graphrec.model.records import MAX_COAUTHORS
from graphrec.model.tables import SCHEMAS, Tables


@dataclass(frozen=True)
class Merged:
    tables: Tables
    handles: pl.DataFrame  # (handle, paper): the row of `tables.papers` that each record is in
    mentions: pl.DataFrame  # `tables.wrote`, with the `name` that each paper gives
    issued: pl.DataFrame


def merge(records: pl.DataFrame, corrections: Corrections, issued: pl.DataFrame) -> Merged:
    folded = versions.fold(descriptions.rekeyed(records))
    found = papers.identify(folded, corrections, issued)
    cited = references.resolve(found, corrections)
    stubs = cited.stubs.with_columns(doi=pl.when(columns.is_doi(pl.col("id"))).then("id"))
    details = retractions.with_notices(found.details)
    details = details.with_columns(pl.lit(None, pl.String).alias(name) for name in CITED_AS)
    nodes = pl.concat([details, stubs], how="diagonal_relaxed").sort("id")
    row_of = nodes["paper"].arg_sort()  # from the numbers used so far to rows of the table

    def placed(frame: pl.DataFrame, *names: str) -> pl.DataFrame:
        return frame.with_columns(row_of.gather(frame[name]).alias(name) for name in names)

    keys = placed(pl.concat([found.keys, cited.aliases]), "paper")
    nodes = columns.with_aliases(nodes, keys.select("key", node="paper"))
    nodes = nodes.with_columns(pl.col(FLAGS).fill_null(False), stub=pl.col("title").is_null())
    cites = columns.edges(placed(cited.pairs, "source", "target"), "source", "target")
    cites = cites.filter(pl.col("source") != pl.col("target"))
    entries = placed(found.records, "paper")
    handles = entries.select("handle", "paper").unique("handle")
    files = records.lazy().select("handle", "source").join(handles.lazy(), on="handle")
    context = name_evidence.Context(nodes, cites, files.select("paper", "source").unique())
    people = authors.identify(entries, context, keys, corrections, issued)
    keywords, has_keyword = _keywords(entries)
    frames = {
        "papers": nodes,
        "authors": people.authors,
        "keywords": keywords,
        "cites": cites,
        "wrote": people.wrote,
        "has_keyword": has_keyword,
        "coauthored": _coauthored(people.wrote, nodes["year"]),
    }
    frames = {
        name: frame.select(pl.col(column).cast(kind) for column, kind in SCHEMAS[name].items())
        for name, frame in frames.items()
    }
    return Merged(
        Tables(revision_of(frames), **frames),
        handles,
        people.wrote,
        pl.concat([found.issued, people.issued]),
    )


def _keywords(records: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Keywords that differ only in case or spacing are one, under the commonest spelling."""
    uses = columns.flat(records, "keywords", "paper")
    spellings = uses.group_by("keywords").len()
    name = columns.mapped(spellings["keywords"], lambda text: " ".join(text.split()) or None)
    spellings = spellings.with_columns(name=name, id=columns.mapped(name, str.casefold))
    spellings = spellings.drop_nulls().sort("id", "len", "name", descending=[False, True, False])
    spellings = spellings.with_columns(keyword=pl.col("id").rle_id())
    pairs = uses.join(spellings.select("keywords", "keyword"), on="keywords")
    nodes = spellings.filter(pl.col("keyword").is_first_distinct())
    return nodes, columns.edges(pairs, "paper", "keyword")


def _coauthored(wrote: pl.DataFrame, years: pl.Series) -> pl.DataFrame:
    """The COAUTHORED edges. Both stores copy them from here."""
    teams = wrote.select("paper", source="author", year=years.gather(wrote["paper"])).lazy()
    teams = teams.filter(pl.len().over("paper") <= MAX_COAUTHORS)
    pairs = teams.join(teams.select("paper", target="source"), on="paper")
    pairs = pairs.filter(pl.col("source") < pl.col("target"))
    edges = pairs.group_by("source", "target").agg(papers=pl.len(), last_year=pl.max("year"))
    return columns.streamed(edges.sort("source", "target"))
