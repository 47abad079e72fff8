"""Random histories over a few clashing titles, names and ids: what must hold after every step."""

import random
from contextlib import suppress

import pytest

from graphrec.catalogue import Catalogue, corrections
from graphrec.errors import UsageError
from graphrec.model.ids import canonical
from graphrec.model.records import Citation, Person, Record, Source
from tests.catalogue.support import TITLE

TITLES = [TITLE, TITLE.upper(), f"{TITLE} II", "Introduction", "Kelp forests", "海冰", "?"]
NAMES = ["Ada Quill", "Quill, A.", "Alan Quill", "Wei Wang", "W. Wang", "Bo Reed", "王伟", "-"]
PAPER_IDS = ["10.1000/a", "doi:10.1000/B", "arXiv:2101.00001", "pmid:1", "pmid:2", "p1", "p2"]
AUTHOR_IDS = ["orcid:0000-0001-0000-0001", "0000-0001-0000-0002", "openalex:A1", "a1", "local:1"]


def random_source(rng, number):
    def maybe(values):
        return rng.choice([None, rng.choice(values)])

    def some(values):
        return tuple(rng.sample(values, rng.randrange(3)))

    def random_record():
        return Record(
            title=rng.choice(TITLES),
            id=maybe([*PAPER_IDS, "local:1", "local:2"]),
            ids=some(PAPER_IDS[:5])[:1],
            year=maybe([2020, 2021]),
            venue=maybe(["arXiv", "Tides"]),
            authors=tuple(Person(name, maybe([None, *AUTHOR_IDS])) for name in some(NAMES)),
            references=some([*PAPER_IDS, "local:1", "lost"]),
            cited=some([Citation("Quill A", 2020, TITLE), Citation(title="?")]),
        )

    records = [random_record() for _ in range(5)]
    return Source(f"/{number}", rng.choice(["graphrec", "bibtex", "ris"]), records)


def known(nodes):
    """Every id and alias, having checked that none leads to two nodes."""
    keys = [key for id_, aliases in nodes["id", "aliases"].rows() for key in (id_, *aliases)]
    assert len(keys) == len(set(keys))
    assert nodes["id"].is_sorted()
    return set(keys)


def check_edges(tables):
    for edges in (tables.cites, tables.wrote, tables.coauthored):
        pairs = [row[:2] for row in edges.rows()]
        assert pairs == sorted(set(pairs))
    assert all(source != target for source, target in tables.cites.rows())
    assert tables.wrote["author"].n_unique() == tables.authors.height
    expected = {}
    for paper, one, _ in tables.wrote.rows():
        for other in tables.wrote.filter(paper=paper)["author"]:
            if one < other:
                expected.setdefault((one, other), []).append(tables.papers["year"][paper])
    assert {row[:2]: row[2:] for row in tables.coauthored.rows()} == {
        pair: (len(years), max(filter(None, years), default=None))
        for pair, years in expected.items()
    }


def correct(catalogue, rng):
    tables = catalogue.tables()
    papers = tables.papers.filter(stub=False)["id"].to_list()
    authors = tables.authors["id"].to_list()
    step = rng.randrange(4 if authors else 2)
    with suppress(UsageError):
        if step == 0:
            pair = rng.choices(tables.papers["id"].to_list(), k=2)
            assert corrections.merge_papers(catalogue.contents(), pair) == corrections.merge_papers(
                catalogue.contents(), pair[::-1]
            )
        elif step == 1:
            corrections.split_paper(catalogue.contents(), rng.choice(papers))
        elif step == 2:
            pair = rng.choices(authors, k=2)
            assert corrections.merge_authors(
                catalogue.contents(), pair
            ) == corrections.merge_authors(catalogue.contents(), pair[::-1])
        else:
            paper, author, _ = rng.choice(tables.wrote.rows())
            assert (
                len(
                    corrections.split_author(
                        catalogue.contents(), authors[author], [tables.papers["id"][paper]]
                    )
                )
                == 2
            )


@pytest.mark.parametrize("seed", range(4))
def test_tables_stay_sound_and_issued_ids_resolve(catalogue, tmp_path, seed):
    rng = random.Random(seed)
    papers = set()
    for number in range(4):
        source = random_source(rng, number)
        catalogue.add([source], overwrite=True)
        loaded = catalogue.revision()
        catalogue.add([source], overwrite=True)
        assert catalogue.revision() == loaded
        papers |= set(map(canonical, catalogue.tables().papers.filter(stub=False)["id"]))
        correct(catalogue, rng)
        tables = catalogue.tables()
        check_edges(tables)
        assert papers <= known(tables.papers)
        known(tables.authors)
        restored = Catalogue(tmp_path / f"restored{number}")
        restored.restore(Catalogue(catalogue.folder))
        assert restored.revision() == catalogue.revision()
