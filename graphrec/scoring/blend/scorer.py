"""The default method: candidates, a network's score for each, and the reader's explicit wishes."""

from collections.abc import Iterator, Sequence

import numpy as np

from graphrec.scoring.base import Ranking, Subject, no_rows
from graphrec.scoring.blend.candidates import Search, Table
from graphrec.scoring.blend.community import Community
from graphrec.scoring.blend.explore import interleave
from graphrec.scoring.blend.inputs import CONTRIBUTION_OF, INPUTS, SETTING
from graphrec.scoring.blend.likeness import Few
from graphrec.scoring.blend.people import followed_papers
from graphrec.scoring.blend.weights import Weights
from graphrec.scoring.corpus import Corpus, Floats, Mask, Matrix, Rows

ENTRIES_PER_DEPTH = 50  # a longer list looks for more candidates
CHUNK = 20_000  # papers scored at a time
DECIMALS = 5  # beyond these, equal papers can differ by rounding in the matrix products
FOLLOWED_BONUS = 2.0
DISLIKE_PENALTY = 2.5
FAINT_LIKENESS = 0.2  # to a disliked paper: well below this, it costs nearly nothing
DISLIKES_AT_A_TIME = 100


class Blend:
    """A score is the log of how much likelier a paper is to be wanted than an unrelated one.

    `community` is readers × papers, with a value where the reader liked the paper.
    """

    max_path = 0

    def __init__(
        self,
        corpus: Corpus,
        weights: Weights | None = None,
        explore: float = 0.0,
        community: Matrix | None = None,
    ) -> None:
        self._corpus, self._explore = corpus, explore
        self._weights = weights or Weights.shipped()
        self._community = None if community is None else Community(community)

    def rank(self, subjects: Sequence[Subject], top: int) -> Iterator[Ranking]:
        return (self._list(subject, top) for subject in subjects)

    def explain(self, subject: Subject, row: int) -> dict[str, float]:
        search = Search(self._corpus, subject, self._community)
        table = search.table(np.array([row]))
        network = self._weights.network(table.situation)
        shares = network.shares(table.inputs[:, -1], _unrelated(table))
        parts = dict.fromkeys(CONTRIBUTION_OF.values(), 0.0)
        for name, label in CONTRIBUTION_OF.items():
            parts[label] += float(shares[INPUTS.index(name)])
        parts |= {name: float(values[-1]) for name, values in self._parts(search, table)[1].items()}
        return {name: value for name, value in parts.items() if value or name == "similar text"}

    def _list(self, subject: Subject, top: int) -> Ranking:
        search = Search(self._corpus, subject, self._community)
        if subject.among is not None:
            wanted = np.unique(subject.among)
        elif not len(search.seeds.rows):
            wanted = no_rows()
        elif top > ENTRIES_PER_DEPTH:
            wanted = search.retrieve(depth=-(-top // ENTRIES_PER_DEPTH))
        else:
            wanted = search.candidates
        scores, unexpected = self._scores(search, wanted)
        order = np.argsort(-scores, kind="stable")
        share = self._explore if subject.among is None else 0
        places, discoveries = interleave(unexpected[order], share, top)
        return Ranking(wanted[order[places]], scores[order[places]], discoveries)

    def _scores(self, search: Search, rows: Rows) -> tuple[Floats, Mask]:
        """Of `rows`, which are in order; and whether each is unexpected."""
        scores, unexpected = np.zeros(len(rows)), np.zeros(len(rows), bool)
        for start in range(0, len(rows), CHUNK):
            chunk = slice(start, start + CHUNK)
            table = search.table(None if rows is search.candidates else rows[chunk])
            learned, wishes = self._parts(search, table)
            count = len(rows[chunk])
            scores[chunk] = sum(wishes.values(), learned)[-count:]
            unexpected[chunk] = table.unexpected[-count:]
        return scores.round(DECIMALS), unexpected

    def _parts(self, search: Search, table: Table) -> tuple[Floats, dict[str, Floats]]:
        """The network's scores, and what is added to them by rule."""
        network, subject = self._weights.network(table.situation), search.subject
        learned = network.scores(table.inputs) - network.scores(_unrelated(table)[:, None])
        added = {}
        if len(subject.followed):
            followed = followed_papers(self._corpus, subject)[table.rows]
            added["by an author you follow"] = FOLLOWED_BONUS * followed
        scores = sum(added.values(), learned)
        added["another of your interests"] = search.interests.lifts(
            scores, table.likeness, table.pool
        )
        if len(subject.disliked):
            added["like papers you marked irrelevant"] = self._penalties(search, table)
        return learned, added

    def _penalties(self, search: Search, table: Table) -> Floats:
        """Largest for a paper that is closer to a disliked paper than to any seed."""
        disliked = np.zeros(len(table.rows), np.float32)
        for start in range(0, len(search.subject.disliked), DISLIKES_AT_A_TIME):
            rows = search.subject.disliked[start : start + DISLIKES_AT_A_TIME]
            few = Few(self._corpus, rows, search.text.vectors[rows])
            disliked = np.maximum(
                disliked, few.likeness(table.rows, few.cosines(table.text)).max(0)
            )
        liked = table.likeness.max(axis=0, initial=0)
        return np.asarray(
            -DISLIKE_PENALTY * disliked**4 / (disliked**4 + liked**4 + FAINT_LIKENESS**4)
        )


def _unrelated(table: Table) -> Floats:
    """The inputs of a paper with no tie to the subject and the candidates' usual measures."""
    inputs = np.zeros(len(INPUTS), np.float32)
    inputs[-len(SETTING) :] = table.inputs[-len(SETTING) :, 0]
    return inputs
