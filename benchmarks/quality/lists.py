"""Running the trials of lists: graphrec and the baselines, for the same people."""

import csv
import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.quality.baselines import BASELINES
from benchmarks.quality.data import DataError
from benchmarks.quality.grading import Grade, Grader, ratio
from benchmarks.quality.matrices import Matrices
from benchmarks.quality.trials import Trial
from graphrec import Library, Who

ASKED = 40  # entries, so that ten are left after skipping those that a person knows
Grades = dict[str, list[Grade]]  # by ranker, one for each person


@contextmanager
def new_library() -> Iterator[tuple[Library, Path]]:
    """An empty library and a folder for files, both temporary."""
    os.environ.pop("NEO4J_URI", None)  # a trial must not write to the user's database
    with TemporaryDirectory() as folder, Library(Path(folder, "home")) as library:
        yield library, Path(folder)


@contextmanager
def library_of(trial: Trial) -> Iterator[Library]:
    """A library with the trial's papers and marks, trained as a user's would be."""
    with new_library() as (library, folder):
        with (folder / "papers.jsonl").open("w") as file:
            file.writelines(json.dumps(paper) + "\n" for paper in trial.papers)
        library.load(file.name)
        if trial.are_readers:
            with (folder / "marks.csv").open("w", newline="", encoding="utf-8") as file:
                table = csv.writer(file)
                table.writerow(["reader", "paper", "mark"])
                for person in trial.people:
                    table.writerows([person.id, id_, "relevant"] for id_ in sorted(person.seeds))
            library.mark_from(file.name)
        yield library


def compare(trials: Iterable[Trial], shares: list[float]) -> Grades:
    """The grades of each baseline, and of graphrec with each share of discoveries."""
    grades = defaultdict(list)
    for trial in trials:
        if not trial.people:
            raise DataError("no one in this trial has a right answer; try another year or corpus")
        corpus = Matrices(trial.papers)
        graders = [Grader(corpus, person, trial.only_year) for person in trial.people]
        for name, score in BASELINES.items():
            grades[name] += [each.grade_baseline(score(corpus, each.seeds)) for each in graders]
        whos = [Who(reader=p.id) if trial.are_readers else Who(p.id) for p in trial.people]
        options = {"since": trial.only_year} if trial.only_year else {}
        with library_of(trial) as library:
            for share in shares:
                lists = library.recommend_many(whos, top=ASKED, explore=share, **options)
                grades[f"graphrec --explore {share:g}"] += [
                    grader.grade(np.array([corpus.rows[e.paper.id] for e in found.entries], int))
                    for grader, found in zip(graders, lists, strict=True)
                ]
    return grades


def table(grades: Grades) -> str:
    """Each ranker's means, and graphrec's ratios to the baseline that is best in that column."""
    columns = {name: np.array(rows).T for name, rows in grades.items()}
    best = [max((columns[name][i] for name in BASELINES), key=np.sum) for i in range(2)]
    title = f"{len(best[0]):,} lists"
    lines = [f"{title:<26}{'nDCG@10':>8}{'surprises':>11}{'nDCG ratio':>19}{'surprises ratio':>19}"]
    for name, figures in columns.items():
        ndcg, surprises = figures.mean(axis=1)
        ratios = () if name in BASELINES else map(ratio, figures, best, strict=True)
        lines.append(
            f"{name:<26}{ndcg:8.3f}{surprises:11.3f}" + "".join(f"{r:>19}" for r in ratios)
        )
    return "\n".join(lines)
