"""The network's inputs for one list: each paper's signals, then the list's setting."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphrec.scoring.blend import floor
from graphrec.scoring.blend.arrays import ages
from graphrec.scoring.blend.priors import citation_record, traits
from graphrec.scoring.blend.seeds import MOST_SEEDS
from graphrec.scoring.blend.signals import EVIDENCE, MEASURES, PRIORS, prior_values
from graphrec.scoring.blend.surroundings import Papers, Surroundings
from graphrec.scoring.corpus import Floats, Rows, positions_in, touched
from graphrec.scoring.sparse import TINY

FARTHEST = 4  # from the candidates' mean; beyond it, as for a famous paper, nothing was fitted


def _best(name: str) -> Callable[[Papers], float]:
    return lambda p: np.log(min(p.best[name], 5) + 0.02) / 2


def _idle(p: Papers) -> float:
    return float(p.seed_ages.min(initial=10))


def _mean_age(p: Papers) -> float:
    return p.around.seeds.mean(ages(p.corpus)[p.around.seeds.rows])


def _coherence(p: Papers) -> float:
    between = p.profiles.leading.between
    pairs = len(between) * (len(between) - 1)
    return float(np.log((between.sum() - between.trace()) / pairs + 0.02)) + 2.5 if pairs else 0


def _author_focus(p: Papers) -> float:
    liked = p.around.query.liked[:MOST_SEEDS]
    most = np.unique(touched(p.corpus.bylines, liked), return_counts=True)[1].max(initial=1)
    return float(3 * (most - 1) / max(len(liked), 1))


def _seed_citations(p: Papers) -> float:
    seeds = p.around.seeds
    return min(seeds.mean(np.log1p(citation_record(p.corpus)[0, seeds.rows])) / 2, 2.5)


def _cited_age(p: Papers) -> float:
    cited = p.links.cited
    return float(np.log1p(cited.values @ ages(p.corpus)[cited.rows] / (cited.values.sum() + TINY)))


def _cites_circle(p: Papers) -> float:
    """How far the person cites their own and their co-authors' papers."""
    cited = p.links.cited
    close = p.corpus.bylines[cited.rows] @ p.people.close > 0
    return float(2 * cited.values @ close / (cited.values.sum() + 1))


def _candidates_cited(p: Papers) -> float:
    return min(float(np.log1p(p.citations[: p.pool]).sum()) / max(p.pool, 1), 3)


# The same for all of a list's papers. It changes how their signals are weighed.
SETTING: dict[str, Callable[[Papers], float]] = {
    "dated": lambda p: traits(p.corpus)[0],
    "authored": lambda p: traits(p.corpus)[1],
    "text_length": lambda p: traits(p.corpus)[2],
    "reference_count": lambda p: traits(p.corpus)[3],
    "best_text": _best("text"),
    "best_text_nearest": _best("text_nearest"),
    "best_coupling": _best("coupling"),
    "best_cited_by_neighbours": _best("cited_by_neighbours"),
    "seed_count": lambda p: np.log(min(max(len(p.seed_ages), 1), 100)) - 1.5,
    "own_share": lambda p: min(len(p.around.query.own) / max(len(p.seed_ages), 1), 1),
    "idle_years": lambda p: np.log1p(_idle(p)),
    "seed_span": lambda p: np.log1p(max(_mean_age(p) - _idle(p), 0)),
    "seed_citations": _seed_citations,
    "cited_count": lambda p: np.log1p(min(len(p.links.cited.rows), 500)) / 2 - 1.5,
    "cited_age": _cited_age,
    "coherence": _coherence,
    "author_focus": _author_focus,
    "bare_seeds": lambda p: p.around.seeds.mean(
        np.diff(p.corpus.references[p.around.seeds.rows].indptr) == 0
    ),
    "outside_count": lambda p: np.log1p(min(len(p.around.seeds.outside), 50)),
    "outside_length": lambda p: np.log1p(min(p.around.seeds.texts.nnz, 200)) / 2,
    "bare_news": lambda p: traits(p.corpus)[4],
    "coauthor_count": lambda p: np.log1p(min(int(np.sum(p.around.graph.distances == 1)), 100)) / 2,
    "cites_circle_share": _cites_circle,
    "candidates_cited": _candidates_cited,
}
LABELS = {signal.name: signal.label for signal in EVIDENCE + PRIORS + MEASURES}
INPUTS = (*LABELS, *SETTING)
_SCALES = [INPUTS.index(signal.scale or signal.name) for signal in EVIDENCE]


@dataclass(frozen=True, eq=False)
class Table:
    """Papers as the network sees them."""

    papers: Papers
    inputs: Floats  # `INPUTS` × papers
    places: Rows  # of the wanted papers
    unrelated: Floats  # the inputs of a paper with no tie to the subject and the usual measures

    @classmethod
    def of(cls, around: Surroundings, scale: Rows, wanted: Rows) -> Table:
        """The papers that set the `scale`, then the other `wanted`, on which no input depends."""
        rows, pool = (
            np.concatenate([scale, np.sort(wanted[positions_in(scale, wanted) < 0])]),
            len(scale),
        )
        papers = Papers(around, rows, pool)
        evidence = np.array([signal.compute(papers) for signal in EVIDENCE], np.float32)
        best = evidence[:, :pool].max(axis=1, initial=0)
        papers.best.update(zip(LABELS, best.tolist(), strict=False))
        best = best[_SCALES]
        evidence *= (30 / np.where(best > 0, best, np.inf))[:, None]
        own = [signal.compute(papers) for signal in MEASURES]
        measures = np.vstack([prior_values(around.corpus)[rows].T, *own], dtype=np.float32)
        measures -= measures[:, :pool].sum(axis=1, keepdims=True) / max(pool, 1)
        measures.clip(-FARTHEST, FARTHEST, out=measures)
        setting = np.array([[compute(papers)] for compute in SETTING.values()], np.float32)
        parts = np.log1p(np.minimum(evidence, 60)), measures, setting.repeat(len(rows), axis=1)
        return cls(
            papers,
            np.vstack(parts),
            positions_in(rows, wanted),
            np.pad(setting[:, 0], (len(LABELS), 0)),
        )

    @cached_property
    def evidence(self) -> Floats:
        """See `floor.evidence`."""
        return floor.evidence(self.papers)
