"""The term matrix beside scikit-learn's, and the embedded load beside Ladybug's own COPY."""

import argparse
from pathlib import Path

import ladybug
import numpy as np
import pyarrow as pa

from benchmarks.harness import report, scratch, seconds
from benchmarks.quality.matrices import sanity_vectorizer
from graphrec import cypher, loaders, synthetic
from graphrec.catalogue import Catalogue
from graphrec.graph.embedded.store import EmbeddedStore
from graphrec.graph.embedded.writer import bulk_tables
from graphrec.graph.layout import Layout
from graphrec.graph.store import EXPORT_BATCH
from graphrec.index.terms import TermCounter
from graphrec.model.progress import silent
from graphrec.model.tables import Tables


def embedded_load(file: Path, folder: Path) -> Catalogue:
    catalogue = Catalogue(folder / "catalogue")
    catalogue.add(loaders.read([file]))
    EmbeddedStore(folder / "graph").mirror(catalogue.tables(), silent)
    return catalogue


def plain_copy(tables: Tables, folder: Path) -> float:
    """Seconds for Ladybug, with its defaults, to copy finished Parquet files."""
    files = {}
    for name, rows in bulk_tables(Layout.of(tables)):
        rows.write_parquet(files.setdefault(name, folder / f"{name}.parquet"))

    def copy() -> None:
        with ladybug.Database(folder / "copy.lbug") as db, ladybug.Connection(db) as connection:
            connection.execute(cypher.text("schema/tables", "ladybug"))
            for name, file in files.items():
                connection.execute(f"COPY {name} FROM '{file}'")

    return seconds(copy)


def count_terms(papers: pa.Table) -> None:
    counter = TermCounter()
    for start in range(0, len(papers), EXPORT_BATCH):
        batch = papers.slice(start, EXPORT_BATCH)
        counter.add(batch["title"], batch["abstract"])
    counter.finish(np.arange(len(papers)))


def measure(size: int, folder: Path, terms: bool) -> None:
    file, loaded = synthetic.write(folder / "papers.jsonl", size), []
    ours = seconds(lambda: loaded.append(embedded_load(file, folder)))
    tables = loaded[0].tables()
    baseline = "COPY", plain_copy(tables, folder)
    report(
        f"embedded load of {size:,}, without the index",
        ours,
        baseline=baseline,
        target="ratio 0.33",
    )
    if terms:
        papers = tables.papers.filter(stub=False).select("title", "abstract")
        texts = (papers["title"] + " " + papers["abstract"]).to_list()
        baseline = "TfidfVectorizer", seconds(lambda: sanity_vectorizer().fit_transform(texts))
        table = papers.to_arrow().cast(pa.schema(dict.fromkeys(papers.columns, pa.string())))
        ours = seconds(lambda: count_terms(table))
        report(f"term matrix of {size:,}", ours, baseline=baseline, target="ratio 8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[30_000, 100_000])
    parser.add_argument("--no-terms", action="store_true", help="skip the slow TfidfVectorizer")
    arguments = parser.parse_args()
    for size in arguments.sizes:
        with scratch() as folder:
            measure(size, folder, not arguments.no_terms)


if __name__ == "__main__":
    main()
