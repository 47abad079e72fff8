"""A load that merges only what it reaches gives the graph of a merge of everything."""

import random
from contextlib import suppress
from pathlib import Path

import polars as pl
import pytest

from graphrec import synthetic
from graphrec.catalogue import Catalogue, amendment, authorship, contents, corrections, ledger
from graphrec.catalogue.merge import merge
from graphrec.errors import InputError
from graphrec.model.changes import Changes
from graphrec.model.records import MAX_COAUTHORS, Citation, Described, Person, Record, Source
from tests.catalogue.support import own, papers, record
from tests.catalogue.test_properties import correct, random_source

STEPS = 5
COUNT = 400  # papers: enough for a load to reach only some
WORDS = "tidal kelp limpet brine seal krill shelf storm fjord plume eddy floe".split()  # noqa: SIM905
FAMILIES = [f"{word}{end}".title() for word in WORDS for end in ("er", "son", "ini", "ova", "ez")]
NAMES = [f"{given} {family}" for given in ("Ada", "Alan", "Bo") for family in FAMILIES]
NAMES += ["Wei Wang"] * 20


@pytest.fixture(autouse=True)
def every_load_is_small(monkeypatch):
    monkeypatch.setattr(contents, "LARGE", 0)
    monkeypatch.setattr(contents, "SMALL_LOAD", 1e9)
    monkeypatch.setattr(ledger, "_MOST_EDITS", 1)


class World:
    """Some papers, of which sources give untidy accounts. Either all authors have ids, or few."""

    def __init__(self, rng, with_ids):
        self.rng, self.with_ids = rng, with_ids
        self.titles = [" ".join(rng.choices(WORDS, k=7)) for _ in range(COUNT - 40)]
        self.titles += self.titles[:40]
        self.teams = [rng.sample(range(len(NAMES)), rng.randint(1, 3)) for _ in self.titles]

    def maybe(self, value, chance=0.6):
        return value if self.rng.random() < chance else None

    def some(self, make, most=2):
        return tuple(
            make(self.rng.randrange(len(self.titles))) for _ in range(self.rng.randint(0, most))
        )

    def slip(self, n):
        return n + bool(self.maybe(1, 0.1))

    def title(self, n):
        title = self.titles[n]
        forms = [f"{title}. [Review]", f"{title}: a study", title[:-3] + title[-2:], title.upper()]
        return self.maybe(title) or self.rng.choice(forms)

    def key(self, n):
        return self.rng.choice([f"10.1000/{n}", f"pmid:{n}"])

    def person(self, n):
        name = self.maybe(NAMES[n], 0.8) or f"{NAMES[n].split()[1]}, {NAMES[n][0]}."
        orcid = f"orcid:0000-0001-0000-{self.maybe(self.slip(n), 0.9) or n + 500:04}"
        id_ = f"openalex:A{self.maybe(n + 1, 0.9) or n + 500}"
        ids = self.maybe((orcid,), 1 if self.with_ids else 0.1)
        return Person(name, self.maybe(id_, 0.3), ids or ())

    def citation(self, n):
        place = self.maybe((str(n % 3 + 1), str(n + 2))) or (None, None)
        author, year = NAMES[self.teams[n][0]], 2000 + n % 5 + bool(self.maybe(1, 0.2))
        return Citation(author, year, self.maybe(self.title(n)), self.maybe("Tides"), *place)

    def record(self, n):
        described = self.some(lambda m: Described(f"10.1000/{m}", self.citation(m)), 1)
        work = self.citation(n)
        return Record(
            title=self.maybe(self.title(n), 0.95) or "",
            id=self.maybe(self.key(n), 0.3),
            ids=self.maybe((self.key(self.slip(n)),), 0.3) or (),
            abstract=self.maybe(f"About {n}", 0.3) or "",
            year=work.year,
            venue=self.maybe(work.venue, 0.9) or self.maybe("arXiv", 0.2),
            volume=work.volume,
            pages=work.page,
            authors=tuple(map(self.person, self.teams[n][: self.rng.randint(1, 6)])),
            keywords=self.some(lambda m: self.rng.choice([str.upper, str])(f"word {m % 4}")),
            references=(*self.some(self.key), *(each.id for each in described)),
            cited=self.some(self.citation),
            described=described,
        )

    def source(self, _rng, number):
        name = self.rng.choice(["/a", "/b", "/c", "/d", "openalex"])
        format_ = {"/a": "graphrec", "openalex": "openalex"}.get(name, "ris")
        chosen = self.rng.sample(range(COUNT), 20 if number else 300)
        return Source(name, format_, list(map(self.record, chosen)))


def rows(frame):
    return sorted(frame.hash_rows())


def checked(amend, catalogue, count):
    """`amend`, compared with merges of everything before and after."""

    def checking(state, gone, added, heirs):
        found = amend(state, gone, added, heirs)
        stored = catalogue.contents().records
        records = pl.concat([contents.storage.without(stored, gone), added])
        after, tables = merge(records, state.corrections, pl.concat([state.issued, heirs]))
        if found:
            count.append(added.height)
            assert found.changes.revision == after.tables.revision
            assert set(found.issued.rows()) == set(after.issued.rows())
            for name in tables.keys() - {"spaces"}:
                assert rows(found.ledger.rows(name)) == rows(tables[name]), name
        return found

    return checking


@pytest.mark.parametrize(("kind", "seed"), [("ids", 0), ("names", 1), ("clashes", 2)])
def test_any_history_gives_the_graph_of_a_whole_merge(catalogue, monkeypatch, kind, seed):
    rng, amended = random.Random(seed), []
    source = random_source if kind == "clashes" else World(rng, kind == "ids").source
    monkeypatch.setattr(amendment, "amend", checked(amendment.amend, catalogue, amended))
    if kind == "ids":
        monkeypatch.setattr(authorship, "_everyone", None)
    for number in range(STEPS):
        with suppress(InputError):
            catalogue.add([source(rng, number)], overwrite=rng.random() < 0.5)
        if (luck := rng.random()) < 0.3 and papers(catalogue):
            if luck < 0.2:
                correct(catalogue, rng)
            else:
                corrections.remove_papers(catalogue.contents(), [rng.choice([*papers(catalogue)])])
    assert amended


@pytest.fixture
def library(catalogue):
    """A catalogue of 300 papers, and a source with 5 more."""
    corpus = list(synthetic.papers(305))
    catalogue.add([own(*corpus[:300])])
    return Catalogue(catalogue.folder), own(*corpus[300:], name="/more.jsonl")


def whole(catalogue):
    held = Catalogue(catalogue.folder).contents()
    return merge(held.records, held.manifest.corrections, held.issued)[0].tables


def test_a_small_load_merges_little_and_tells_what_changed(library, monkeypatch):
    catalogue, more = library
    before = whole(catalogue)
    monkeypatch.setattr(contents, "merge", None)
    monkeypatch.setattr(authorship, "_everyone", None)
    assert catalogue.add([more]).new == 5
    assert (
        catalogue.add([own(record("Retitled", "Bo Reed=b", id="syn3"))], overwrite=True).read == 1
    )
    assert catalogue.add([more]).unchanged == 5
    found, expected = catalogue.changes(before.revision), Changes.between(before, whole(catalogue))
    assert found.revision == catalogue.revision() == expected.revision
    for ours, theirs in [(found.gone, expected.gone), (found.new, expected.new)]:
        assert all(rows(ours[name]) == rows(theirs[name]) for name in theirs)


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_bytes(b"rot")])
def test_a_damaged_ledger_is_made_anew(library, damage):
    catalogue, more = library
    damage(path := min(catalogue.folder.glob("ledger-*")))
    catalogue.check()
    assert catalogue.add([more]).new == 5
    assert (catalogue.revision(), path.exists()) == (whole(catalogue).revision, False)


def test_a_team_that_outgrows_the_limit_loses_its_pairs(catalogue):
    for size in (MAX_COAUTHORS, MAX_COAUTHORS + 1):
        team = "; ".join(f"Member {n}=a{n}" for n in range(size))
        catalogue.add([own(record(id="p1", by=team))])
    assert catalogue.revision() == whole(catalogue).revision
