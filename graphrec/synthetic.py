"""A seeded corpus of any size, for the demo, tests and benchmarks. Everyone in it is invented.

Papers belong to topics, each written by one community. Citations point backwards in time, mostly
within the topic, and favour a few papers heavily; so does authorship.
"""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from graphrec.model.records import Person, Record

Ints = NDArray[np.integer[Any]]

PAPERS_PER_TOPIC = 200
AUTHORS_PER_TOPIC = 70
JARGON_PER_TOPIC = 80
FILLER_WORDS = 95
CONSORTIUM_EVERY = 25_000  # one paper in this many has a huge byline
CONSORTIUM_SIZE = 3_000
FIRST_YEAR, YEARS = 2005, 20
_BATCH = 10_000

_FIELDS = {
    "Ecology": "coral reefs, pollinator networks, seed dispersal, alpine meadows, kelp forests",
    "Oceanography": "tidal mixing, sea ice, deep currents, plankton blooms, coastal erosion",
    "Climate": "monsoon rainfall, urban heat, glacier retreat, cloud formation, carbon sinks",
    "Astronomy": "dwarf galaxies, stellar winds, exoplanet atmospheres, pulsar timing, dust disks",
    "Materials": "thin films, solid electrolytes, crystal defects, polymer blends, metal foams",
    "Robotics": "legged locomotion, soft grippers, drone swarms, tactile sensing, path planning",
    "Computing": "query planners, graph partitioning, cache eviction, type inference, consensus",
    "Linguistics": "vowel shifts, sign languages, word order, child speech, loanword spread",
    "Neuroscience": "spatial memory, sleep rhythms, motor learning, retinal circuits, attention",
    "Genetics": "gene regulation, protein folding, viral evolution, cell division, DNA repair",
}
_ANGLES = "Modelling, Measuring, Predicting, Mapping, Rethinking, Simulating, Comparing, Tracking"
_TOOLS = (
    "sparse regression, random walks, Bayesian inference, field surveys, neural networks, "
    "spectral methods, agent simulations, remote sensing, causal graphs, optimal transport, "
    "wavelet analysis, citizen science, Markov chains, lab experiments, open data"
)
_COMMON = "the of and in a to we is for that with on are by this from as an which these"
_PREFIXES = (
    "anti auto bio cryo electro endo geo hetero hydro hyper infra inter iso macro magneto meso "
    "meta micro mono multi nano neo ortho para photo poly proto pseudo quasi semi sub thermo ultra"
)
_ROOTS = (
    "bar centr chrom clast cycl dynam elast form gen graph kinet lith log mer metr morph nom path "
    "phas phil phon phor plast pod rhythm scop spher stat stroph tax therm tom ton top trop typ"
)
_ENDINGS = "ica oid ine ome ula esis ium ax on ida ene yl ase ite osis ar"
_GIVEN = (
    "Ada Bao Cleo Dev Elif Femi Greta Hiro Inès Jomo Kira Luis Mina Noor Omar Pia Ravi Søren "
    "Tala Uma Vera Wen Ximena Yara Zoë"
)
_SYLLABLES = "bel cor dal fen gar hol jor kes lum mar nor pel quin ros sel tor ul var wen zan"


class _World:
    """The topics, people and vocabulary that the papers are drawn from."""

    def __init__(self, count: int, seed: int) -> None:
        self.rng = rng = np.random.default_rng(seed)
        self.count = count
        self.topics = max(count // PAPERS_PER_TOPIC, 3)
        self.community = min(AUTHORS_PER_TOPIC, max(count // self.topics // 2, 3))
        self.topic = rng.integers(self.topics, size=count)
        coined = itertools.product(_PREFIXES.split(), _ROOTS.split(), _ENDINGS.split())
        self.words = np.array([*_COMMON.split(), *rng.permutation(list(map("".join, coined)))], "O")
        self.jargon = rng.integers(500, len(self.words), size=(self.topics, JARGON_PER_TOPIC))
        self.people = [_person(i) for i in range(self.topics * self.community)]
        # With papers sorted by topic and then time, a span of `appeal` is a topic's past.
        self.order = np.argsort(self.topic, kind="stable")
        self.slots = self.topic[self.order] * count + self.order
        self.appeal = np.concatenate([[0], np.cumsum(rng.lognormal(0, 1.4, count))])

    def skewed(self, limit: int, shape: tuple[int, ...]) -> Ints:
        """Numbers below `limit` by Zipf's law."""
        return ((limit + 1) ** self.rng.random(shape)).astype(np.int64) - 1

    def nearby_topics(self, rows: Ints, width: int, stray: float) -> Ints:
        """Each paper's topic, `width` times; a `stray` share is a neighbour or a popular topic."""
        shape = (len(rows), width)
        luck = self.rng.random(shape)
        step = self.rng.integers(-3, 4, shape) * (luck < stray)
        near = (self.topic[rows, None] + step) % self.topics
        return np.where(luck < stray / 4, self.skewed(self.topics, shape), near)

    def references(self, rows: Ints) -> Ints:
        """Twenty earlier papers for each row; -1 where the drawn topic has no past yet."""
        starts = self.nearby_topics(rows, 20, stray=0.35) * self.count
        low = self.appeal[np.searchsorted(self.slots, starts)]
        high = self.appeal[np.searchsorted(self.slots, starts + rows[:, None])]
        point = low + (high - low) * self.rng.random(starts.shape) ** 0.6
        found = np.searchsorted(self.appeal, point, side="right") - 1
        return np.asarray(np.where(high > low, self.order[np.minimum(found, self.count - 1)], -1))

    def bylines(self, rows: Ints) -> Ints:
        topics = self.nearby_topics(rows, 6, stray=0.15)
        rank = (self.rng.random(topics.shape) ** 1.8 * self.community).astype(np.int64)
        return topics * self.community + rank

    def filler(self, rows: Ints) -> list[list[str]]:
        shape = (len(rows), FILLER_WORDS)
        jargon = self.jargon[self.topic[rows, None], self.skewed(JARGON_PER_TOPIC, shape)]
        general = self.skewed(len(self.words), shape)
        return list(self.words[np.where(self.rng.random(shape) < 0.2, jargon, general)].tolist())


def _person(number: int) -> Person:
    given, syllables = _GIVEN.split(), _SYLLABLES.split()
    family, rest = "", number * 7919 + 401
    for _ in range(2 if number < 400 else 3 if number < 8000 else 4):
        rest, digit = divmod(rest, len(syllables))
        family += syllables[digit]
    first = given[(number * 7 + number // 13) % len(given)]
    return Person(f"{first} {family.capitalize()}", f"invented-{number}")


def papers(count: int, seed: int = 0) -> Iterator[Record]:
    """`count` papers, oldest first, with about 10 references and 120 words each."""
    world = _World(count, seed)
    fields = [(name, subjects.split(", ")) for name, subjects in _FIELDS.items()]
    angles, tools = _ANGLES.split(", "), _TOOLS.split(", ")
    for start in range(0, count, _BATCH):
        rows = np.arange(start, min(start + _BATCH, count))
        for row, topic, cited, byline, filler, dice in zip(
            rows.tolist(),
            world.topic[rows].tolist(),
            world.references(rows).tolist(),
            world.bylines(rows).tolist(),
            world.filler(rows),
            world.rng.integers(2**30, size=(len(rows), 7)).tolist(),
            strict=True,
        ):
            field, subjects = fields[topic // 2 % len(fields)]
            subject = subjects[(topic * 2 + dice[0] % 3) % len(subjects)]
            tool = tools[(topic * 4 + dice[1] % 5) % len(tools)]
            angle = angles[dice[2] % len(angles)]
            coined = world.words[world.jargon[topic, dice[3] % 30]]
            years, month = divmod(row * YEARS * 12 // count, 12)
            references = [f"syn{r}" for r in cited[: 4 + dice[4] % 17] if r >= 0]
            if dice[5] % 2:
                references.append(f"10.5555/outside.{topic}.{dice[5] % 41}")
            authors = byline[: 1 + dice[6] % 5]
            if row % CONSORTIUM_EVERY == CONSORTIUM_EVERY - 1:
                authors = world.rng.choice(len(world.people), CONSORTIUM_SIZE, False).tolist()
            yield Record(
                id=f"syn{row}",
                title=f"{angle} {subject} with {tool}: the case of {coined}",
                abstract=f"We study {subject} with {tool}, and report on {coined}. "
                f"{' '.join(filler).capitalize()}.",
                year=FIRST_YEAR + years,
                date=f"{FIRST_YEAR + years}-{month + 1:02}",
                venue=f"Journal of Invented {field}",
                authors=tuple(world.people[a] for a in dict.fromkeys(authors)),
                keywords=(subject, tool),
                references=tuple(dict.fromkeys(references)),
            )


def write(path: Path, count: int, seed: int = 0) -> Path:
    """Save the corpus in graphrec's own JSON Lines format."""
    encode = msgspec.json.Encoder().encode
    with path.open("wb") as file:
        file.writelines(encode(paper) + b"\n" for paper in papers(count, seed))
    return path
