"""The habits of particular producers."""

import pytest

from graphrec.model.records import Citation, Person, Record
from tests.loaders import samples
from tests.loaders.samples import SICI

ORCID = "0000-0002-1825-0097"


def test_bibtex_as_people_keep_it(read):
    found = read(r"""
        % @article{old, title = {Commented out}}
        @comment{jabref-meta: x;}
        @inproceedings(a, title = "The {"}Pool{"}", crossref = {Conf}, month = may, cites = {b},
          % year = {1900},
          author = {{Kelp and Sons} and family=Dyke, given=Ada, prefix=van and others},
          pages = {1 -- 9}, doi = {10.5555/a\_b}, howpublished = {\url{https://example.org/~a}})
        @article{title = {No key}, journal = {arXiv preprint arXiv:1901.00001}}
        @article{a, title = {Same key}, title = {Second title}, note = {Extends arXiv:1901.00002}}
        @proceedings{conf, title = {Shore Days}, year = 2020}
    """)
    first, keyless, repeated = found.records
    assert [skipped.bad for skipped in found.skipped] == [False]  # the volume
    assert first == Record(
        **{"title": 'The "Pool"', "id": "local:a", "ids": ("10.5555/a_b",), "kind": "conference"},
        **{"year": 2020, "date": "2020-05", "venue": "Shore Days", "pages": "1-9"},
        **{"url": "https://example.org/~a", "references": ("local:b",)},
        authors=(Person("Kelp and Sons"), Person("van Dyke, Ada")),
    )
    assert (keyless.ids, keyless.kind) == (("arxiv:1901.00001",), "preprint")
    assert (repeated.title, repeated.ids) == ("Same key", ())


def test_bibtex_from_web_of_science_keeps_references(read):
    record = read(
        "@article{ WOS:01,\nAuthor = {Doe, J.},\nTitle = {{Kelp}},\nYear = {{2020}},\n"
        "Keywords = {{a; b}},\nCited-References = {{Roe K, 1999, TIDES, V3, P14.\n"
        "   Poe E, 2000, X, DOI {[}10.5555/a\\_1, 10.5555/A\\_1].}},\nUnique-ID = {{WOS:01}},\n}"
    ).only
    assert (record.ids, record.keywords, record.year) == (("wos:01",), ("a", "b"), 2020)
    assert record.references == ("10.5555/a_1",)
    assert record.cited == (Citation("Roe K", 1999, None, "TIDES", "3", "14"),)


def test_web_of_science_bibtex(read):
    paper = read(
        "@article{ WOS:1,\nAuthor = {Quill, Ada and\n   Reed, Bo},\nTitle = {{Kelp}},\n"
        "Type = {{Article; Retracted Publication}},\nEarlyAccessDate = {{JAN 2024}},\n"
        f"ORCID-Numbers = {{Other, Cy/0000-0001-5109-3700\n   Reed, Bo/{ORCID}}},\n}}\n"
    ).only
    assert (paper.retracted, paper.date) == (True, "2024-01")
    assert [author.ids for author in paper.authors] == [(), (f"orcid:{ORCID}",)]


def test_ris_from_ovid_and_endnote(read):
    found = read(
        "<1. >\nTY  - JOUR\nT1\xa0\xa0- Kelp\n"
        "A1  - Doe, J.\nA2  - Editor, E.\nY1  - 2020//\nDA  - Feb 3\n"
        "KW  - a\nb\nN2  - One\ntwo\nDB  - Ovid MEDLINE\nAN  - 12\nER  -\nLink to the text\n"
        "<2. >\nTY  - JOUR\nT1  - Cut o"
    )
    assert found.records == [
        Record(
            **{"title": "Kelp", "ids": ("pmid:12",), "abstract": "One two", "kind": "article"},
            **{"year": 2020, "date": "2020-02-03", "keywords": ("a", "b")},
            authors=(Person("Doe, J."),),
        )
    ]
    assert "ends inside this record" in found.skipped[0].cause


def test_ovid_ris(read):
    paper = read(
        "1.\nTY  - JOUR\nDB  - Ovid MEDLINE(R)\nID  - 7\nT1  - Kelp\nA1  - Quill, null\n"
        "A1  - 12 others\nKW  - *Algae\nL1  - https://dx.doi.org/10.5555/a\nER  -\n"
    ).only
    assert (paper.ids, paper.keywords) == (("10.5555/a", "pmid:7"), ("Algae",))
    assert paper.authors == (Person("Quill"),)


def test_quotes_in_web_of_science_tables(read):
    title = '"Kelp" and "crabs"'
    assert read(f"PT\tTI\tUT\nJ\t{title}\tWOS:1\n").only.title == title
    saved_again = samples.table(["PT", "TI", "UT"], [["J", title, "WOS:1"]], delimiter="\t")
    assert read(saved_again).only.title == title


def test_other_tables_from_pubmed_and_web_of_science(read):
    pubmed = read('PMID,Title,Authors,Journal/Book\n12,Kelp,"Doe JA, Roe K.",Tides\n').only
    assert (pubmed.id, pubmed.authors) == ("pmid:12", (Person("Doe, J. A."), Person("Roe, K.")))
    sheet = read("Article Title;Publication Year;UT (Unique WOS ID)\nKelp;2020;WOS:1\n").only
    assert sheet == Record("Kelp", "wos:1", year=2020)


def test_scopus_rows_with_more_funding_columns_than_the_header(read):
    record = read(
        "Authors,Author(s) ID,Title,Funding Text 1,References,EID\n"
        '"Doe J.A., Roe Jr. K.",1;2;,Kelp,Thanks,More,"Poe, E., (1999) Tides, 3",2-s2.0-9\n'
    ).only
    assert record.authors == (Person("Doe, J.A.", "scopus:1"), Person("Roe Jr., K.", "scopus:2"))
    assert (record.id, record.cited[0].venue) == ("scopus:2-s2.0-9", "Tides")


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


def test_openalex_placeholders_and_flags(read):
    work = samples.openalex(samples.Sample(0)) | {"is_retracted": True, "title": None}
    work["authorships"][1]["author"] = {"id": "https://openalex.org/A9999999999"}
    work["referenced_works"].append(work["id"])
    work["locations"] = [{"landing_page_url": "http://arxiv.org/abs/1901.00001"}]
    found = read([work, work | {"type": "paratext"}])
    (stub,) = found.records
    assert (stub.title, stub.retracted, stub.references) == ("", True, ("openalex:W2",))
    assert stub.authors == (Person("Ada Müller", "openalex:A1"), Person("Bo Chen"))
    assert "arxiv:1901.00001" in stub.ids
    assert [skipped.bad for skipped in found.skipped] == [False]


def test_crossref_retractions_and_preprints(read):
    work = samples.crossref(samples.Sample(0))
    update = [{"type": "retraction", "DOI": "10.5555/other"}]
    relation = {"has-preprint": [{"id-type": "doi", "id": "10.5555/Pre"}]}
    paper, notice = read(
        [work | {"updated-by": update, "relation": relation}, work | {"update-to": update}]
    ).records
    assert (paper.retracted, paper.ids, notice.retracted) == (True, ("10.5555/pre",), False)


def test_semantic_scholar_references_without_an_id_and_from_its_datasets(read):
    cited = {"paperId": None, "title": "Tides", "year": 1999, "authors": [{"name": "J. Doe"}]}
    record = read({"paperId": "a", "title": "Kelp", "references": [cited]}).only
    assert record.cited == (Citation("J. Doe", 1999, "Tides"),)
    link = read({"citingcorpusid": 1, "citedcorpusid": 2}).only
    assert link == Record(ids=("corpusid:1",), references=("corpusid:2",))


def test_aminer_13_is_a_mongo_dump(read):
    entry = (
        '{ \n    "_id" : "%s", \n    "year" : NumberInt(2020), \n    "n_citation" : NumberInt(0)\n}'
    )
    found = read(f"[\n{entry % 'a'},\n{entry % 'b'}\n]")
    assert found.records == [Record(id=f"aminer:{id_}", year=2020) for id_ in "ab"]


def test_aminer_gives_a_doi_as_a_link(read):
    urls = ["db/conf/x.html", "http://dx.doi.org/10.5555/A"]
    paper = read({"_id": "a", "title": "Kelp", "n_citation": 0, "volume": "null", "url": urls}).only
    assert (paper.ids, paper.volume) == (("10.5555/a",), None)


def test_a_list_of_ids(read):
    found = read(
        f"DOI\n# mine\n- doi: 10.5555/A.\n{SICI}\n\narXiv:1901.00001v2, hep-th/9901001\nkelp\n"
    )
    ids = ["10.5555/a", SICI, "arxiv:1901.00001", "arxiv:hep-th/9901001"]
    assert found.records == [Record(ids=(id_,)) for id_ in ids]
    assert [(skipped.place, skipped.bad) for skipped in found.skipped] == [("line 7", True)]


def test_listed_links_lose_their_queries(read):
    found = read("https://doi.org/10.5555/a?via=hub\nhttps://arxiv.org/abs/2101.00001?context=cs\n")
    assert [stub.ids for stub in found.records] == [("10.5555/a",), ("arxiv:2101.00001",)]


@pytest.mark.parametrize(
    "content",
    [
        [{"key": "A", "data": {"key": "A", "itemType": "note", "note": "x"}}],
        [{"key": "A", "data": {"key": "A", "itemType": "book", "title": "x", "deleted": 1}}],
        "Key,Item Type,Title\nA,attachment,Full Text PDF\n",
        "Key,Item Type,Title,Volume\nTotal,,,471\n",
        "@incollection{a, title = {Front Matter}}",
        '<dblp><www key="homepages/1"><title>Home Page</title></www></dblp>',
        "Title,Document Type,EID\nShore Days 2020,Conference Review,2-s2.0-1\n",
    ],
)
def test_what_is_no_paper_is_passed_over(read, content):
    found = read(content)
    assert (found.records, [skipped.bad for skipped in found.skipped]) == ([], [False])
