"""Fitting a network to lists whose right answers are known, with a listwise softmax loss."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from graphrec.scoring.blend.community import Community
from graphrec.scoring.blend.network import Network
from graphrec.scoring.blend.retrieval import Candidates
from graphrec.scoring.blend.surroundings import Surroundings
from graphrec.scoring.blend.table import INPUTS, Table
from graphrec.scoring.corpus import Corpus, Floats, Mask, Rows
from graphrec.scoring.splits import Case

DISCOUNTS = 1 / np.log2(np.arange(2, 12))
TAIL_SAMPLE = 40  # papers drawn from beyond the candidates, so that `--among` ranks those too
TAIL_WEIGHT = 0.3
DISCOVERY_WEIGHT = 0.3  # of a second softmax, over the unexpected papers alone
MANY_ANSWERS = 30  # a list with more right answers weighs less for each
NEGATIVES = 120  # wrong answers drawn from a list in each step
BATCH = 16  # lists


@dataclass(frozen=True, eq=False)
class Example:
    """One list: the candidates, then the right answers they miss, then a sample of the rest."""

    inputs: Floats  # papers × `INPUTS`
    pool: int
    right: Mask
    unexpected: Mask
    stands_for: Floats  # how many papers each one counts as

    @classmethod
    def of(cls, corpus: Corpus, case: Case, community: Community | None = None) -> Example:
        around = Surroundings(corpus, case.query, community)
        candidates = Candidates(around)
        listable, rest = candidates.listable, candidates.eligible.copy()
        rest[listable] = False
        missed = case.truth[rest[case.truth]]
        rest[missed] = False
        rows = np.flatnonzero(rest)
        drawn = np.random.default_rng(case.source).choice(rows, min(len(rows), TAIL_SAMPLE), False)
        wanted = np.concatenate([listable, missed, drawn])
        table = Table.of(around, candidates.scale, wanted)
        counts = np.array([1, TAIL_WEIGHT, TAIL_WEIGHT * len(rows) / max(len(drawn), 1)], "f4")
        return cls(
            np.ascontiguousarray(table.inputs.T[table.places], np.float16),
            len(listable),
            np.isin(wanted, case.truth),
            candidates.unexpected(wanted),
            np.repeat(counts, [len(listable), len(missed), len(drawn)]),
        )

    def likelihood(self, network: Network) -> float:
        """The log-likelihood, over chance, of the right candidates; weighted as in nDCG."""
        scores = network.scores(self.inputs[: self.pool].T)
        chance = np.logaddexp.reduce(scores) - np.log(self.pool)
        return float((scores[self.right[: self.pool]] - chance).sum() / self.ideal)

    @property
    def ideal(self) -> float:
        return float(DISCOUNTS[: max(1, self.right.sum())].sum())

    def thinned(self, count: int, rng: np.random.Generator | None = None) -> Example:
        """The right answers, and about `count` wrong ones that stand for all."""
        rate, rng = min(1, count / len(self.right)), rng or np.random.default_rng(self.pool)
        rows = np.flatnonzero(self.right | (rng.random(len(self.right)) < rate))
        right, counts = self.right[rows], self.stands_for[rows]
        counts = np.where(right, counts, counts / rate)
        return Example(
            self.inputs[rows],
            int(rows.searchsorted(self.pool)),
            right,
            self.unexpected[rows],
            counts,
        )

    def draw(self, rng: np.random.Generator) -> tuple[Floats, Floats, Floats, Mask]:
        """Inputs, counts, gains and unexpectedness of the right answers and some wrong ones."""
        part = self.thinned(NEGATIVES, rng)
        gain = min(1, MANY_ANSWERS / max(1, int(part.right.sum()))) ** 0.5 / self.ideal
        return part.inputs, part.stands_for, part.right * part.stands_for * gain, part.unexpected


@dataclass(frozen=True)
class Schedule:
    """How AdamW runs."""

    steps: int  # of `BATCH` lists each
    rate: float
    decay: float = 0.0  # towards zero
    pull: float = 0.0  # towards the starting weights
    dropout: float = 0.1  # the chance that a list lacks an input
    seed: int = 0


def untrained(widths: Iterable[int], seed: int = 0) -> Network:
    rng, sizes = np.random.default_rng(seed), [len(INPUTS), *widths]
    layers = tuple(
        (rng.normal(0, 0.7 / fan**0.5, (units, fan)).astype("f4"), np.zeros(units, "f4"))
        for fan, units in pairwise(sizes)
    )
    return Network(layers, rng.normal(0, 0.05, sizes[-1]).astype("f4"), np.zeros(sizes[0], "f4"))


def fit(
    start: Network,
    examples: Sequence[Example],
    schedule: Schedule,
    teachers: Sequence[Network] = (),
) -> Network:
    """With `teachers`, the network learns their mean score in place of the right answers."""
    rng = np.random.default_rng(schedule.seed)
    centre = np.mean([example.inputs.mean(axis=0, dtype="f4") for example in examples], axis=0)
    origin = _shifted(start, centre).parameters()  # descent is quicker on centred inputs
    values = [array.copy() for array in origin]
    means, squares = ([np.zeros_like(array) for array in origin] for _ in range(2))
    network = Network.of(values)
    rounds = schedule.steps * BATCH // len(examples) + 1
    order = np.concatenate([rng.permutation(len(examples)) for _ in range(rounds)]).tolist()
    for step in range(1, schedule.steps + 1):
        drawn = [examples[i].draw(rng) for i in order[(step - 1) * BATCH : step * BATCH]]
        sizes = np.array([len(parts[0]) for parts in drawn])
        inputs, counts, gains, unexpected = map(np.concatenate, zip(*drawn, strict=True))
        if teachers:
            taught = np.mean(
                [teacher.scores(inputs.T.astype("f4")) for teacher in teachers], axis=0
            )
            gains = _expected(taught, sizes, counts, gains)
        kept = (rng.random((BATCH, len(centre))) >= schedule.dropout) / (1 - schedule.dropout)
        inputs = (inputs - centre) * np.repeat(kept.astype(np.float32), sizes, axis=0)
        slopes = _gradient(network, inputs.T, sizes, counts, gains, unexpected)

        rate = schedule.rate * min(1, step / 20) * (1 - step / (schedule.steps + 1))
        for value, first, mean, square, slope in zip(
            values, origin, means, squares, slopes, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            move = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
            value -= rate * (move + schedule.decay * value + schedule.pull * (value - first))
    return _shifted(network, -centre)


def _shifted(network: Network, centre: Floats) -> Network:
    """The network that ranks inputs less `centre` as `network` ranks the inputs."""
    (weights, bias), *rest = network.layers
    return Network(((weights, bias + weights @ centre), *rest), network.output, network.bypass)


def _expected(scores: Floats, sizes: Rows, counts: Floats, gains: Floats) -> Floats:
    """Each list's gains, shared out among its papers by the softmax of their scores."""
    starts = np.cumsum(sizes) - sizes
    odds = counts * np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
    scale = np.add.reduceat(gains, starts) / (np.add.reduceat(odds, starts) + 1e-20)
    return np.asarray(odds * np.repeat(scale, sizes))


def _gradient(
    network: Network, inputs: Floats, sizes: Rows, counts: Floats, gains: Floats, unexpected: Mask
) -> list[Floats]:
    """Of the loss over lists of `sizes` papers each, in the order of `Network.parameters`."""
    values = [inputs, *(after for _, after in network.activations(inputs))]
    scores = network.output @ values[-1] + network.bypass @ inputs
    error = _expected(scores, sizes, counts, gains) - gains
    surprises = gains * unexpected
    error += DISCOVERY_WEIGHT * (
        _expected(scores, sizes, counts * unexpected, surprises) - surprises
    )
    error = (error / len(sizes)).astype(np.float32)
    slopes = [values[-1] @ error, inputs @ error]
    back = np.outer(network.output, error)
    for depth in reversed(range(len(network.layers))):
        back *= values[depth + 1] > 0
        slopes[:0] = back @ values[depth].T, back.sum(axis=1)
        if depth:
            back = network.layers[depth][0].T @ back
    return slopes
