"""Warm maps and views on hepth, beside a warm list."""

import statistics
from collections.abc import Callable
from functools import partial

from benchmarks.harness import data_file, report, scratch, seconds
from benchmarks.warm import sample_authors
from graphrec import Library
from graphrec.model.settings import Settings
from graphrec.scoring.options import VIEWS
from graphrec.web.chart import as_html

AUTHORS = 20


def main() -> None:
    corpus = data_file("hepth.jsonl.gz")
    with scratch() as folder, Library(settings=Settings(folder)) as library:
        library.load([corpus], train=False)
        authors = ["Edward Witten", *sample_authors(library)[: AUTHORS - 1]]

        def times(work: Callable[[str], object]) -> list[float]:
            work(authors[0])
            return [seconds(partial(work, author), repeat=3) for author in authors]

        baseline = "a list", statistics.median(times(library.recommend))
        maps = times(library.map)
        report("a warm map of 100 papers", statistics.median(maps), baseline=baseline, target="1")
        report(f"  the slowest of {AUTHORS} authors", max(maps), target="1")
        report("  as a page", statistics.median(times(lambda a: as_html(library.map(a)))))
        for view in VIEWS:
            taken = statistics.median(times(partial(library.recommend, view=view)))
            report(f"the view {view}", taken, baseline=baseline)


if __name__ == "__main__":
    main()
