"""Loads: what they store, what they replace, and what they report."""

import pytest

from graphrec import loaders
from graphrec.catalogue import Catalogue
from graphrec.catalogue.report import MAX_LISTED
from graphrec.errors import InputError, UsageError
from graphrec.model.records import MAX_COAUTHORS, Record, Skipped, Source
from graphrec.model.tables import SCHEMAS
from tests.catalogue.support import TITLE, bib, cites, own, papers, record, resolve, written


def broken(name="/broken.ris"):
    def items():
        yield record("Read before the fault")
        raise InputError(f"{name}: cut short")

    return Source(name, "ris", items())


def test_an_empty_catalogue_has_empty_tables_and_no_revision(catalogue):
    assert catalogue.add([own()]).read == 0
    assert catalogue.revision() is None
    for name, schema in SCHEMAS.items():
        assert dict(getattr(catalogue.tables(), name).schema) == schema


def test_own_ids_stay_as_given_and_match_in_any_spelling(catalogue):
    citing = record("Other", id="p2", references=("arXiv:hep-th/9201001v2", "doi:10.1000/X", "p2"))
    catalogue.add([own(record(id="hep-th/9201001"), citing)])
    assert papers(catalogue)["hep-th/9201001"]["aliases"] == ["arxiv:hep-th/9201001"]
    assert cites(catalogue) == {("p2", "hep-th/9201001"), ("p2", "10.1000/x")}
    assert papers(catalogue, stubs=True)["10.1000/x"]["doi"] == "10.1000/x"


def test_loading_twice_writes_nothing(catalogue):
    sources = [own(record(id="p1")), bib(record("No id"), record("Keyed", id="local:k"))]
    first = catalogue.add(sources)
    files = sorted(catalogue.folder.iterdir())
    again = Catalogue(catalogue.folder).add(sources)
    assert (again.new, again.merged, again.unchanged, again.papers) == (0, 0, 3, first.papers)
    assert sorted(catalogue.folder.iterdir()) == files
    assert Catalogue(catalogue.folder).tables().revision == catalogue.revision()


def test_a_reloaded_record_replaces_its_old_self_and_a_missing_one_stays(catalogue):
    old = record(id="p1", by="A Oak=a; B Elm=b", abstract="Old", references=("x",), year=2001)
    catalogue.add([own(old, record("Stays", id="p2", by="A Oak=a; B Elm=b", year=1999))])
    assert catalogue.tables().coauthored.rows() == [(0, 1, 2, 2001)]
    report = catalogue.add([own(record(id="p1", by="A Oak=a; C Ash=c", year=2002))])
    assert (report.new, report.merged) == (0, 1)
    assert papers(catalogue)["p1"]["abstract"] is None
    assert cites(catalogue) == set()
    assert catalogue.tables().coauthored.rows() == [(0, 1, 1, 1999), (0, 2, 1, 2002)]


def test_a_version_from_another_source_wins_in_the_fields_that_it_has(catalogue):
    first = own(record(id="p1", abstract="Kept", year=2001, references=("x",), retracted=True))
    catalogue.add([first])
    catalogue.add([own(record(id="p1", year=2002, references=("y",)), name="/new.jsonl")])
    paper = papers(catalogue)["p1"]
    assert (paper["abstract"], paper["year"], paper["retracted"]) == ("Kept", 2002, True)
    assert cites(catalogue) == {("p1", "y")}
    catalogue.add([first])
    assert papers(catalogue)["p1"]["year"] == 2001


def test_an_edited_entry_keeps_its_id_but_a_reused_key_overwrites_nothing(catalogue):
    [id_] = catalogue.add([bib(record("Tidal mixng under ice, part I", id="local:1"))]).papers
    catalogue.add([bib(record("Tidal mixing under ice, part I", id="local:1"))])
    assert {i: p["title"] for i, p in papers(catalogue).items()} == {
        id_: "Tidal mixing under ice, part I"
    }
    catalogue.add([bib(record("Tidal mixing under ice, part II", id="local:1"))])
    catalogue.add([bib(record("Kelp forests", id="local:1"))])
    assert len(papers(catalogue)) == 3


def test_an_id_resolves_after_its_doi_is_added_and_then_corrected(catalogue):
    issued = []
    for ids in [(), ("10.1000/wrong",), ("10.1000/right",)]:
        issued += catalogue.add([bib(record(id="local:k", ids=ids, year=2020))]).papers
    assert list(papers(catalogue)) == ["10.1000/right"]
    assert {resolve(catalogue.tables().papers, id_) for id_ in issued} == {"10.1000/right"}


def test_a_stub_fills_in_and_a_bare_id_erases_nothing(catalogue):
    catalogue.add([own(record("Citing", id="p1", references=("10.1000/x",)))])
    report = catalogue.add([bib(record(id="openalex:W1", ids=("10.1000/X",)), Record(id="pmid:7"))])
    assert (report.new, report.stubs, report.papers) == (1, 1, ("10.1000/x",))
    catalogue.add([bib(Record(id="openalex:W1"))])
    assert papers(catalogue)["10.1000/x"]["title"] == TITLE
    assert cites(catalogue) == {("p1", "10.1000/x")}


def test_local_keys_resolve_in_their_file_then_in_their_load(catalogue):
    def table(name, *titles, **first):
        rows = [
            record(title, id=f"local:{n}", ids=(f"10.1000/{title}",), **(first if n == 1 else {}))
            for n, title in enumerate(titles, 1)
        ]
        return bib(*rows, name=name, format="csv")

    links = bib(
        Record(id="local:3", references=("local:4",)),
        Record(id="local:3", references=("local:9",)),
        Record(id="local:8", references=("local:4",)),
        name="/links.csv",
        format="csv",
    )
    report = catalogue.add(
        [table("/a.csv", *"abcd"), table("/b.csv", *"ef", references=("local:2",)), links]
    )
    [stub] = papers(catalogue, stubs=True)
    assert cites(catalogue) == {
        ("10.1000/e", "10.1000/f"),
        ("10.1000/c", "10.1000/d"),
        ("10.1000/c", stub),
    }
    assert [entry.place for entry in report.skipped] == ["key 8"]
    with pytest.raises(InputError, match="together with its papers"):
        catalogue.add([links])


def test_an_overwritten_paper_keeps_its_fields_only_if_it_is_corrected(catalogue):
    catalogue.add([own(*(record(id=id_, abstract="Old") for id_ in ("p1", "p2")))])
    new = record("Kelp", id="p1"), record("Kelp", id="p2", by="Bo Reed")
    catalogue.add([own(*new, name="/other.jsonl")], overwrite=True)
    found = papers(Catalogue(catalogue.folder))
    assert [(found[id_]["title"], found[id_]["abstract"]) for id_ in ("p1", "p2")] == [
        ("Kelp", "Old"),
        ("Kelp", None),
    ]


def test_unrelated_ids_are_refused_unless_namespaced_or_overwritten(catalogue):
    catalogue.add([own(record(id="p1", by="Ada Quill=a1"))])
    before = catalogue.revision()
    other = own(
        record("Kelp forests", id="p1", by="Bo Reed=a1", references=("p0", "10.1000/x")),
        name="/other.jsonl",
    )
    with pytest.raises(InputError, match=r"/other\.jsonl.*p1.*--namespace.*--overwrite"):
        catalogue.add([other])
    with pytest.raises(InputError, match="author ids"):
        catalogue.add([own(record("Sea ice", id="p9", by="Bo Reed=a1"), name="/people.jsonl")])
    assert catalogue.revision() == before
    catalogue.add([other], namespace="lab")
    assert written(catalogue) == {"a1": {"p1"}, "lab:a1": {"lab:p1"}}
    assert cites(catalogue) == {("lab:p1", "lab:p0"), ("lab:p1", "10.1000/x")}
    catalogue.add([other], overwrite=True)
    assert papers(catalogue)["p1"]["title"] == "Kelp forests"


def test_unrelated_ids_are_refused_within_one_load(catalogue):
    with pytest.raises(InputError, match=r"/b\.jsonl"):
        catalogue.add([own(record(id="p1")), own(record("Kelp", id="p1"), name="/b.jsonl")])


def test_an_id_that_one_file_gives_to_two_papers_is_reported(catalogue):
    report = catalogue.add([own(record(id="p1", abstract="Tides"), record("Kelp", id="p1"))])
    assert [(entry.place, TITLE in entry.cause) for entry in report.skipped] == [("id p1", True)]
    assert papers(catalogue)["p1"]["abstract"] is None


@pytest.mark.parametrize("name", ["", "two words", "a:b", "doi"])
def test_a_bad_namespace_is_a_wrong_call(catalogue, name):
    with pytest.raises(UsageError):
        catalogue.add([own(record(id="p1"))], namespace=name)


def test_bad_entries_and_files_do_not_cost_the_others(catalogue):
    bad = [Skipped("/library.bib", f"line {n}", "no title") for n in range(MAX_LISTED + 5)]
    note = Skipped("/library.bib", "line 999", "a note", bad=False)
    good = record(abstract="Text")
    report = catalogue.add([broken(), bib(*bad, note, Record(), record("\ud800"), good)])
    assert [paper["title"] for paper in papers(catalogue).values()] == [TITLE]
    assert (report.read, report.bad, report.ignored) == (1, MAX_LISTED + 7, 1)
    assert len(report.skipped) == MAX_LISTED + 1
    assert report.failed == ("/broken.ris: cut short",)
    assert (report.abstract_share, report.reference_share) == (1, 0)
    assert ["references" in note for note in report.advice] == [True]


@pytest.mark.parametrize("fault", [broken, lambda: bib(Skipped("/x.bib", "line 3", "no title"))])
def test_strict_or_unreadable_loads_store_nothing(catalogue, fault):
    with pytest.raises(InputError):
        catalogue.add([own(record(id="p1")), fault()], strict=True)
    with pytest.raises(InputError):
        catalogue.add([fault()])
    assert not catalogue.folder.exists()


def test_a_huge_byline_makes_no_coauthor_edges(catalogue):
    byline = "; ".join(f"Member {n}=m{n}" for n in range(MAX_COAUTHORS + 1))
    catalogue.add([own(record(id="p1", by=byline))])
    assert catalogue.tables().wrote.height == MAX_COAUTHORS + 1
    assert catalogue.tables().coauthored.is_empty()


def test_keywords_that_differ_in_case_are_one(catalogue):
    spellings = [("Sea ice", "sea  ice"), ("Sea ice", " ")]
    catalogue.add([own(*(record(id=f"p{n}", keywords=k) for n, k in enumerate(spellings)))])
    assert catalogue.tables().keywords.rows() == [("sea ice", "Sea ice")]
    assert catalogue.tables().has_keyword.rows() == [(0, 0), (1, 0)]


@pytest.mark.parametrize(
    ("corpus", "counts"),
    [("hepth", (29555, 8659, 352768)), ("vis", (4561, 8318, 110961)), ("cf", (1239, 2062, 25445))],
)
def test_real_corpora_keep_every_paper(catalogue, shared, corpus, counts):
    catalogue.add(loaders.read([shared / "corpora" / f"{corpus}.jsonl.gz"]))
    tables = catalogue.tables()
    assert ((~tables.papers["stub"]).sum(), tables.authors.height, tables.cites.height) == counts
