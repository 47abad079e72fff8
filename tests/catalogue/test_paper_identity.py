"""Which records become one paper, and where references lead."""

import random

import pytest
from msgspec.structs import replace

from graphrec import loaders, synthetic
from graphrec.catalogue import Catalogue
from graphrec.model.records import Citation, Person, Source
from tests.catalogue.support import TITLE, bib, cites, own, papers, record

DOI, ARXIV = ("10.1000/a",), ("arxiv:2101.00001",)

SAME = {
    "doi": (record(ids=DOI), record("Tidal mixing", by="", ids=("https://doi.org/10.1000/A",))),
    "spelling": (record(year=2020), record(TITLE.upper() + ".", by="Quill, A.", year=2021)),
    "accents": (record("Kähler metrics", year=2020), record("Kahler Metrics", year=2020)),
    "translation": (record(ids=DOI), record("Gezeitenmischung", ids=DOI)),
    "linked preprint": (
        record("An early title", id=ARXIV[0], ids=DOI, kind="preprint"),
        record(ids=DOI, venue="Tides"),
    ),
    "preprint with its own doi": (
        record(ids=("10.1101/1",), venue="bioRxiv", year=2018),
        record(ids=DOI, venue="Tides", year=2021),
    ),
    "preprint known by its doi alone": (
        record(ids=("10.1101/2018.01.02.123456",), year=2018),
        record(ids=DOI, venue="Tides", year=2021),
    ),
    "signs spelled out": (
        record("Große β-waves & tides in Bjørnefjord", by="Jo Müller"),
        record("GROSSE BETA-WAVES AND TIDES IN BJORNEFJORD", by="Mueller, J"),
    ),
    "online first": (record(volume="PP", pages="1-12"), record(volume="9", pages="455-466")),
    "article number": (record(volume="9", pages="1-12"), record(volume="9", pages="e455")),
    "an editorial": (
        record("Editorial", year=2020, venue="J. Mar. Tides"),
        record("Editorial", year=2020, venue="The Journal of Marine Tides"),
    ),
    "two readers' items": (record(id="zotero:A", year=2020), record(id="zotero:B", year=2020)),
}
DIFFERENT = {
    "authors": (record(year=2020), record(by="Bo Reed", year=2020)),
    "dois": (record(ids=DOI), record(ids=("10.1000/b",))),
    "arxiv ids": (record(ids=ARXIV), record(ids=("arxiv:2101.00002", *DOI), venue="Tides")),
    "parts": (record(f"{TITLE} I", year=2020), record(f"{TITLE} II", year=2020)),
    "introductions": (
        record("Introduction", year=2020, venue="Tides"),
        record("Introduction", year=2020, venue="Kelp quarterly"),
    ),
    "anonymous editorials": (
        record("Editorial", by="", year=2020, venue="Tides"),
        record("Editorial", by="", year=2020, venue="Kelp"),
    ),
    "introductions to like books": (
        record("Introduction", year=2020, venue="The handbook of tides"),
        record("Introduction", year=2020, venue="The handbook of ice"),
    ),
    "anonymous first pages": (
        record("Preface", by="", year=2020, venue="Tides", pages="1"),
        record("Preface", by="", year=2020, venue="Kelp", pages="1"),
    ),
    "a volume's editorials": (
        record("Editorial", year=2020, pages="1-2"),
        record("Editorial", year=2020, pages="101-102"),
    ),
    "special issues": (
        record("Introduction to the special issue", year=2020),
        record("Introduction to the special issue", year=2021),
    ),
    "first and second volume": (record(volume="1"), record(volume="2")),
    "one title in two parts": (record(volume="3", pages="1-20"), record(volume="3", pages="21-40")),
    "parts with one doi": (record(f"{TITLE} I", ids=DOI), record(f"{TITLE} 2", ids=DOI)),
    "a monograph's chapters": (
        record(ids=DOI, kind="chapter"),
        record("Kelp", ids=DOI, kind="chapter"),
    ),
    "a stray id on two papers": (
        record(ids=(*DOI, "pmid:1")),
        record("Kelp", ids=("10.1000/b", "pmid:1")),
    ),
    "a column's issues": (record(year=2020, pages="10-12"), record(year=2020, pages="80-82")),
    "years": (record(year=2010), record(year=2020)),
    "thesis and article": (record(kind="thesis", year=2020), record(kind="article", year=2020)),
    "chapters with the book's doi": (record(ids=DOI), record("Kelp", by="Bo Reed", ids=DOI)),
}


@pytest.mark.parametrize("case", [*SAME, *DIFFERENT])
def test_two_records(catalogue, case):
    one, other = (SAME | DIFFERENT)[case]
    catalogue.add([bib(one), bib(other, name="/other.ris", format="ris")])
    assert len(papers(catalogue)) == (1 if case in SAME else 2)


@pytest.mark.parametrize("links", ["X01-0002 ==> X01-0001\n", "citing,cited\nX01-0002,X01-0001\n"])
def test_anthology_ids_are_cited_without_their_prefix(catalogue, tmp_path, links):
    (tmp_path / "links").write_text(links)
    (tmp_path / "metadata").write_text(
        "id = {X01-0001}\ntitle = {Tides}\n\nid = {X01-0002}\ntitle = {Kelp}\n"
    )
    for name in ("links", "metadata"):
        catalogue.add(loaders.read([tmp_path / name]))
    titles = {id_: paper["title"] for id_, paper in papers(catalogue).items()}
    assert [(titles[a], titles[b]) for a, b in cites(catalogue)] == [("Kelp", "Tides")]
    assert not papers(catalogue, stubs=True)


def test_own_ids_stay_apart_but_for_a_preprint(catalogue):
    twins = [record(id=id_, ids=DOI, venue="Tides") for id_ in ("p1", "p2")]
    catalogue.add([own(*twins, record(id="p3", venue="arXiv"))])
    assert {id_: paper["aliases"] for id_, paper in papers(catalogue).items()} == {
        "p1": ["10.1000/a", "p3"],
        "p2": [],
    }


def test_a_vague_record_does_not_bridge_two_papers(catalogue):
    catalogue.add([bib(record(ids=DOI), record(ids=("10.1000/b",)), record(abstract="Vague"))])
    assert list(papers(catalogue)) == ["10.1000/a", "10.1000/b"]


def test_the_published_version_speaks_and_the_preprint_fills_gaps(catalogue):
    preprint = record(
        id=ARXIV[0], abstract="Text", year=2019, date="2019-05", references=("x",), retracted=True
    )
    published = record(by="A. Quill", ids=DOI, year=2021, venue="Tides", references=("y",))
    citing = record("Citing", id="pmid:1", references=ARXIV)
    catalogue.add([bib(preprint, published, citing)])
    paper = papers(catalogue)["10.1000/a"]
    assert (paper["year"], paper["date"], paper["abstract"]) == (2021, None, "Text")
    assert paper["retracted"]
    assert cites(catalogue) == {("10.1000/a", "x"), ("10.1000/a", "y"), ("pmid:1", "10.1000/a")}
    assert set(catalogue.tables().authors["name"]) == {"Ada Quill"}


@pytest.mark.parametrize(
    ("citation", "found"),
    [
        (Citation("Quill A", 2020, TITLE.lower()), True),
        (Citation("Quill, A.", 2019, TITLE), True),
        (Citation("QUILL AB", 2020, venue="TIDES", volume="7", page="101"), True),
        (Citation("Quill A", 2020, venue="TIDES", volume="7", page="300"), False),
        (Citation("Reed B", 2020, TITLE), False),
    ],
)
def test_reference_strings(catalogue, citation, found):
    target = record(ids=DOI, year=2020, volume="7", pages="101-110")
    catalogue.add([bib(record("Citing", id="pmid:1", cited=(citation,)))])
    [stub] = papers(catalogue, stubs=True)
    catalogue.add([bib(target, name="/later.bib")])
    assert cites(catalogue) == {("pmid:1", "10.1000/a" if found else stub)}
    assert (stub in papers(catalogue)["10.1000/a"]["aliases"]) == found


def test_equal_reference_strings_share_a_stub(catalogue):
    strings = [
        Citation("Reed B", 1999, venue="KELP Q", volume="3", page="12"),
        Citation("Reed, B.", 1999, "Kelp forests", "Kelp Quarterly", "3", "12"),
        Citation("B. Reed", 1999, "KELP FORESTS"),
        Citation(year=1999),  # says too little to be anything
    ]
    catalogue.add([bib(*(record(f"Citing {n}", cited=(c,)) for n, c in enumerate(strings)))])
    assert (len(papers(catalogue, stubs=True)), len(cites(catalogue))) == (1, 3)


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_loading_does_not_matter(tmp_path, seed):
    rng = random.Random(seed)
    corpus = [replace(p, ids=(f"10.1000/{p.id}",)) for p in synthetic.papers(80, seed)]

    def copy(paper):
        return replace(
            paper,
            id=None,
            ids=rng.choice([(), paper.ids]),
            abstract=rng.choice(["", paper.abstract, "Another abstract"]),
            authors=tuple(
                Person(rng.choice([a.name, a.name[0] + "." + a.name[a.name.index(" ") :]]))
                for a in paper.authors
            ),
        )

    sources = [own(*corpus[:40])]
    sources += [bib(*map(copy, rng.sample(corpus, 50)), name=f"/{n}.bib") for n in range(3)]
    together, in_turn = Catalogue(tmp_path / "a"), Catalogue(tmp_path / "b")
    together.add(sources)
    issued = set()
    for source in reversed(sources):
        in_turn.add([Source(source.name, source.format, source.items[::-1])])
        issued |= {*papers(in_turn), *in_turn.tables().authors["id"]}
    one, other = together.tables(), in_turn.tables()
    assert len(papers(together)) == len({(p.title, p.date) for s in sources for p in s.items})
    assert one.papers.equals(other.papers)
    assert one.authors["id", "name"].equals(other.authors["id", "name"])
    for name in ["cites", "wrote", "coauthored", "has_keyword"]:
        assert getattr(one, name).equals(getattr(other, name))
    nodes = [*other.papers["id", "aliases"].rows(), *other.authors["id", "aliases"].rows()]
    known = [key for id_, aliases in nodes for key in (id_, *aliases)]
    assert issued <= set(known)
    assert len(known) == len(set(known))


def test_one_export_in_three_layouts_is_one_set_of_papers(catalogue, shared):
    files = sorted((shared / "exports").glob("wos-*/wosfile*"))
    catalogue.add(loaders.read(files[:1]))
    alone = catalogue.tables()
    report = catalogue.add(loaders.read(files[1:]))
    assert (len(files), report.new, report.merged, len(papers(catalogue))) == (3, 0, 100, 50)
    assert catalogue.tables().wrote.equals(alone.wrote)
    assert catalogue.tables().cites.equals(alone.cites)
