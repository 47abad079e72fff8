"""The merge: one function from source records and corrections to node and edge tables.

`amendment` runs the same steps on the part of a library that a small load reaches.
"""

from dataclasses import dataclass

import polars as pl

from graphrec.catalogue import authors, columns, keywords, references
from graphrec.catalogue.facts import account
from graphrec.catalogue.manifest import Corrections
from graphrec.catalogue.name_evidence import Context
from graphrec.catalogue.schema import FLAGS
from graphrec.model.changes import Frames, revision_of
from graphrec.model.records import MAX_COAUTHORS
from graphrec.model.tables import SCHEMAS, Tables


@dataclass(frozen=True)
class Merged:
    tables: Tables
    handles: pl.DataFrame  # (handle, paper): the row of `tables.papers` that each record is in
    mentions: pl.DataFrame  # `tables.wrote`, with the `name` that each paper gives
    issued: pl.DataFrame


def merge(
    records: pl.DataFrame, corrections: Corrections, issued: pl.DataFrame
) -> tuple[Merged, Frames]:
    """The graph, and the tables of its `Ledger`."""
    said = account(records, corrections, issued)
    cited = references.resolve(said.facts, corrections)
    nodes = paper_nodes(said.details, said.facts["keys"], cited)
    cites = columns.edges(
        columns.placed(cited.pairs, nodes, "source", "target"), "source", "target"
    )
    cites = cites.filter(pl.col("source") != pl.col("target"))
    context = Context(nodes, cites, said.facts["handles"])
    people = authors.identify(said.names, said.facts, context, corrections, issued)
    wrote = people.mentions.filter(~pl.col("repeat"))
    spelled = keywords.spellings(said.keywords)
    words = keywords.nodes(spelled)
    tagged = columns.placed(keywords.edges(said.keywords, spelled), nodes, "paper")
    frames = {
        "papers": nodes,
        "authors": people.authors,
        "keywords": words,
        "cites": cites,
        "wrote": wrote,
        "has_keyword": columns.edges(
            columns.placed(tagged, words, "keyword", by="id"), "paper", "keyword"
        ),
        "coauthored": coauthored(wrote).sort("source", "target"),
    }
    frames = {
        name: frame.select(pl.col(column).cast(kind) for column, kind in SCHEMAS[name].items())
        for name, frame in frames.items()
    }
    merged = Merged(
        Tables(revision_of(frames), **frames),
        columns.placed(said.facts["handles"]["handle", "paper"].unique("handle"), nodes, "paper"),
        wrote,
        pl.concat([said.issued, people.issued]),
    )
    return merged, {
        **said.facts,
        **people.by_id(nodes),
        "papers": outlines(nodes),
        "cites": cites.select(
            pl.lit(nodes["paper"]).gather(pl.col(end)).alias(end) for end in cites.columns
        ),
        "spellings": spelled,
        "spaces": people.spaces.to_frame(),
    }


def paper_nodes(
    details: pl.DataFrame, keys: pl.DataFrame, cited: references.Citations
) -> pl.DataFrame:
    """The papers and stubs with all their properties and their `paper`, in order."""
    stubs = cited.stubs.with_columns(doi=pl.when(columns.is_doi(pl.col("id"))).then("id"))
    nodes = pl.concat([details, stubs], how="diagonal_relaxed").sort("id")
    keys = columns.placed(pl.concat([keys["key", "paper"], cited.aliases]), nodes, "paper")
    nodes = columns.with_aliases(nodes, keys.select("key", node="paper"))
    return nodes.with_columns(pl.col(FLAGS).fill_null(False), stub=pl.col("title").is_null())


def outlines(nodes: pl.DataFrame) -> pl.DataFrame:
    """What authors' identity and a load's report need to know of papers."""
    abstract = pl.col("abstract").is_not_null()
    return nodes.select("paper", "id", "year", "venue", "stub", abstract)


def coauthored(wrote: pl.DataFrame, among: pl.Expr | bool = True) -> pl.DataFrame:
    """The COAUTHORED edges of whole teams (paper, year, author), `among` some of their rows."""
    teams = wrote.lazy().filter((pl.len().over("paper") <= MAX_COAUTHORS) & among)
    teams = teams.select("paper", "year", source="author")
    pairs = teams.join(teams.select("paper", target="source"), on="paper")
    pairs = pairs.filter(pl.col("source") < pl.col("target"))
    edges = pairs.group_by("source", "target").agg(papers=pl.len(), last_year=pl.max("year"))
    return columns.streamed(edges)
