"""Fit the weights that rank researchers. docs/people.md has the command that made them.

python -m tools.fit_people --cut papers.jsonl.gz 2014 2015 --cut other.jsonl.gz 1997
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from graphrec.index.build import corpus_of
from graphrec.scoring import researchers
from graphrec.scoring.base import Outside, Query, no_rows
from graphrec.scoring.corpus import Corpus, cited_by, coauthorship, row_of, touched, wrote, years
from graphrec.scoring.splits import HORIZON_YEARS, subset
from tools.fit_weights import read

Example = tuple[np.ndarray, np.ndarray]  # candidates × signals, and which are right
LISTS = 300  # for each cut
RIDGE = 0.01


def examples(corpus: Corpus, query: Query, barred: np.ndarray, right) -> Iterator[Example]:
    people, table = researchers.measured(
        researchers.Field(corpus, query), researchers.SIGNALS, barred
    )
    if (found := np.isin(people, right)).any():
        yield table, found


def collaborations(corpus: Corpus, year: int) -> Iterator[Example]:
    """Who becomes an author's new co-author soon after `year`."""
    past, later = (
        subset(corpus, np.flatnonzero(years(corpus) <= last))
        for last in (year, year + HORIZON_YEARS)
    )
    known = np.diff(wrote(past).indptr) > 0
    for author in np.random.default_rng(year).permutation(np.flatnonzero(known)):
        before = np.append(row_of(coauthorship(past), author), author)
        if known[new := np.setdiff1d(row_of(coauthorship(later), author), before)].any():
            query = Query(np.array([author]), row_of(wrote(past), author))
            yield from examples(past, query, before, new)


def audiences(corpus: Corpus, year: int) -> Iterator[Example]:
    """Who soon cites a paper of the next year, other than its authors and their co-authors.

    Every other paper is given as text alone.
    """
    rows = np.flatnonzero(years(corpus) <= year)
    past = subset(corpus, rows)
    columns = np.append(rows, np.arange(len(corpus), corpus.references.shape[1]))
    new = np.random.default_rng(year).permutation(np.flatnonzero(years(corpus) == year + 1))
    for number, paper in enumerate(new):
        citers = row_of(cited_by(corpus), paper)
        citers = citers[years(corpus)[citers] <= year + HORIZON_YEARS]
        if len(citers):
            draft = Outside.of(corpus, np.array([paper]))
            cited = draft.references[:, columns] * (number % 2)
            cited.eliminate_zeros()
            barred = researchers.conflicted(past, draft.bylines.indices, no_rows())
            query = Query(outside=replace(draft, references=cited))
            yield from examples(past, query, barred, touched(corpus.bylines, citers))


def fit(lists: list[Example]) -> dict[str, float]:
    """The weights under which the right people are likeliest, as a softmax over each list."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = 0.0, np.zeros_like(weights)
        for table, right in lists:
            logs = log_softmax(table @ weights.astype(np.float32))
            total -= float(logs[right].mean())
            slope += np.exp(logs) @ table - table[right].mean(axis=0)
        return total / len(lists) + RIDGE * weights @ weights, slope / len(
            lists
        ) + 2 * RIDGE * weights

    start = np.zeros(len(researchers.SIGNALS))
    found = minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-6).x.round(2).tolist()
    return {s.name: weight for s, weight in zip(researchers.SIGNALS, found, strict=True) if weight}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cut", nargs="+", action="append", required=True, metavar="FILE YEAR")
    cuts = [
        (corpus_of(read(Path(path))).corpus, list(map(int, last_years)))
        for path, *last_years in parser.parse_args().cut
    ]
    for name, lesson in (("COLLABORATORS", collaborations), ("EXPERTS", audiences)):
        lists = [
            example
            for corpus, last_years in cuts
            for year in last_years
            for example in islice(lesson(corpus, year), LISTS)
        ]
        print(name, "=", fit(lists))


if __name__ == "__main__":
    main()
