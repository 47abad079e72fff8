"""Fields that only some producers write, or that they write in a way of their own."""

import pytest

from graphrec.loaders import references
from graphrec.loaders.formats import native
from graphrec.records import Person

ORCID = "0000-0002-1825-0097"


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Quill A.B., Reed B.", ["Quill A.B.", "Reed B."]),
        ("A Quill, B Reed…", ["A Quill", "B Reed"]),
        ("Ada Quill, et al.", ["Ada Quill"]),
        ("Quill, A., Reed, B., et al.", ["Quill, A.", "Reed, B."]),
        ("Ada Quill, Bo Reed Jr.", ["Ada Quill", "Bo Reed Jr."]),
        ("Quill, A., Reed, B., Jr.", ["Quill, A.", "Reed, B., Jr."]),
        ("van der Quill, Ada B", ["van der Quill, Ada B"]),
    ],
)
def test_names_between_commas(cell, names):
    assert native.names_in(cell) == names


def test_a_count_of_citations_is_no_reference(read):
    assert read("Cites,Authors,Title\n12,A Quill,Kelp\n").only.references == ()


def test_a_plain_table_with_a_source_title_keeps_its_ids(read):
    paper = read("id,title,year,source title,references\np1,Kelp,2020,Tides,p2\n").only
    assert (paper.id, paper.venue, paper.references) == ("p1", "Tides", ("p2",))


def test_a_cell_of_opencitations_is_one_paper(read):
    link = read("citing,cited\nomid:br/1 doi:10.5555/a pmid:1,omid:br/2 pmid:2\n").only
    assert (link.id, link.references) == ("10.5555/a", ("omid:br/2",))


def test_listed_links_lose_their_queries(read):
    found = read("https://doi.org/10.5555/a?via=hub\nhttps://arxiv.org/abs/2101.00001?context=cs\n")
    assert [stub.ids for stub in found.records] == [("10.5555/a",), ("arxiv:2101.00001",)]


def test_ovid_ris(read):
    paper = read(
        "1.\nTY  - JOUR\nDB  - Ovid MEDLINE(R)\nID  - 7\nT1  - Kelp\nA1  - Quill, null\n"
        "A1  - 12 others\nKW  - *Algae\nL1  - https://dx.doi.org/10.5555/a\nER  -\n"
    ).only
    assert (paper.ids, paper.keywords) == (("10.5555/a", "pmid:7"), ("Algae",))
    assert paper.authors == (Person("Quill"),)


def test_web_of_science_bibtex(read):
    paper = read(
        "@article{ WOS:1,\nAuthor = {Quill, Ada and\n   Reed, Bo},\nTitle = {{Kelp}},\n"
        "Type = {{Article; Retracted Publication}},\nEarlyAccessDate = {{JAN 2024}},\n"
        f"ORCID-Numbers = {{Other, Cy/0000-0001-5109-3700\n   Reed, Bo/{ORCID}}},\n}}\n"
    ).only
    assert (paper.retracted, paper.date) == (True, "2024-01")
    assert [author.ids for author in paper.authors] == [(), (f"orcid:{ORCID}",)]


def test_pubmed_xml(read):
    paper = read(
        f"""<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article>
        <ArticleTitle>[Not Available].</ArticleTitle><VernacularTitle>Tang</VernacularTitle>
        <AuthorList><Author ValidYN="N"><LastName>Qiull</LastName></Author>
        <Author><LastName>Quill</LastName><Initials>A</Initials>
        <Identifier Source="ORCID">{ORCID.replace("-", "")}</Identifier></Author></AuthorList>
        </Article><CommentsCorrectionsList>
        <CommentsCorrections RefType="Cites"><PMID>2</PMID></CommentsCorrections>
        <CommentsCorrections RefType="CommentIn"><PMID>3</PMID></CommentsCorrections>
        </CommentsCorrectionsList></MedlineCitation><PubmedData><ReferenceList><Reference>
        <ArticleIdList><ArticleId IdType="pubmed">4</ArticleId>
        <ArticleId IdType="doi">10.5555/a</ArticleId></ArticleIdList>
        </Reference></ReferenceList></PubmedData></PubmedArticle></PubmedArticleSet>"""
    ).only
    assert (paper.title, paper.references) == ("Tang", ("pmid:2", "10.5555/a"))
    assert paper.authors == (Person("Quill, A", None, (f"orcid:{ORCID}",)),)


def test_a_translated_title_loses_its_brackets(read):
    assert read("PMID- 1\nTI  - [Kelp forests].\nTT  - Tangwälder.\n").only.title == "Kelp forests"


def test_aminer_gives_a_doi_as_a_link(read):
    urls = ["db/conf/x.html", "http://dx.doi.org/10.5555/A"]
    paper = read({"_id": "a", "title": "Kelp", "n_citation": 0, "volume": "null", "url": urls}).only
    assert (paper.ids, paper.volume) == (("10.5555/a",), None)


def test_a_reference_that_ends_in_its_year_has_a_title():
    cited = references.free_text("Quill, A. & Reed, B. Urchins eat the kelp. Tides 3, 14 (2001).")
    assert (cited.title, cited.year) == ("Urchins eat the kelp", 2001)
