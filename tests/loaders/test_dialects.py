"""The habits of particular producers."""

import json

import pytest

from graphrec.loaders import references, text
from graphrec.loaders.dates import parse_date
from graphrec.loaders.formats import native
from graphrec.records import Citation, Person, Record
from tests.loaders import samples

SICI = "10.5555/(sici)1097(1999)5:1<3::aid-x>3.0.co;2-h"


@pytest.mark.parametrize(
    ("source", "clean"),
    [
        (
            r"{M}{\"u}ller, \v{S}imon, Gar\c cia, Mart\'{\i}n, Wei{\ss}",
            "Müller, Šimon, Garçia, Martín, Weiß",
        ),
        (
            r"\emph{In vivo} \textbf{A\&B} at 50% of~it --- ``so''",
            "In vivo A&B at 50% of it — “so”",
        ),
        (
            r"$\alpha$-decay in $\mathcal{N}=\frac{1}{2}$ \mymacro{} (~5 km)",
            "α-decay in N=1/2 mymacro (~5 km)",
        ),
        ("From $5 to $10", "From $5 to $10"),
        (
            "<jats:p>One.</jats:p><jats:p>CO<jats:sub>2</jats:sub> &amp;lt; 5</jats:p>",
            "One. CO2 < 5",
        ),
        ("if a<b and c>d, R&D <script>", "if a<b and c>d, R&D <script>"),
        (r"a {\textbackslash}emph\{single\} pool", "a single pool"),
        ("\x1b[31mred\x1b[0m \u202eand\0\tplain\n", "red and plain"),
    ],
)
def test_markup_becomes_text(source, clean):
    assert text.from_latex_and_html(source) == clean


@pytest.mark.parametrize(
    ("date", "spellings"),
    [
        ("2020", ["2020", " 2020 ", "2020///"]),
        ("2020-05", ["2020-5", "05/2020", "May 2020", "2020 may", "2020-05-00"]),
        ("2020-05-03", ["2020/5/3", "20200503", "3.5.2020", "May 3rd, 2020", "03-May-2020"]),
        ("2020-05-13", ["13/05/2020", "5/13/2020 10:00 PM", "Wed, 13 May 2020 01:00:00 GMT"]),
        ("2020-05-05", ["5/5/2020", "2020-05-05T10:00:00+02:00"]),
    ],
)
def test_dates_as_people_spell_them(date, spellings):
    assert {parse_date(spelling) for spelling in spellings} == {date}


@pytest.mark.parametrize(
    ("spelling", "cause"),
    [
        ("01/02/2020", "day/month or month/day"),
        ("3/5/20", "no four-digit year"),
        *((wrong, "not a date") for wrong in ["", "soon", "2020-13", "2021-02-29", "Ma 2020"]),
    ],
)
def test_an_unclear_date_says_why(spelling, cause):
    with pytest.raises(ValueError, match=cause):
        parse_date(spelling)


@pytest.mark.parametrize(
    "listed",
    [
        "Doe, J., Roe, K.-L., Pools, at night (1999) Tides, 3 (2), pp. 14-20",
        "Doe J., Et al., Pools, at night, Tides, 3, 2, pp. 14-20, (1999)",
        "Doe J.; van Roe K., Pools, at night, Tides, 3, pp. 14-20, (1999)",
        "Doe, Jane M., Pools, at night, Tides, 3, pp. 14-20, (1999)",
    ],
)
def test_scopus_references_in_each_dialect(listed):
    first, second = references.scopus(f"{listed}; {listed}")
    assert first == second
    assert first.author.startswith("Doe")
    assert first == Citation(first.author, 1999, "Pools, at night", "Tides", "3", "14")


def test_web_of_science_references():
    listed = (
        f"Doe J, 1999, TIDES, V3, P14; Roe K, 2000, X, DOI [10.5555/a, DOI {SICI.upper()}]; "
        "[Anonymous], 2001, REPORT; Poe E, 2002, Y, DOI DOI 10.5555/B; Moe, 2019, arXiv:1901.00001"
    )
    assert references.web_of_science(listed) == [
        *(Citation("Doe J", 1999, None, "TIDES", "3", "14"), SICI, None),
        *("10.5555/b", "arxiv:1901.00001"),
    ]


@pytest.mark.parametrize(
    "reference",
    [
        "Doe, J., & Roe, K. (1999). Tide pools seen at night. Tides, 3(2), 14-20.",
        "Doe J, Roe K. Tide pools seen at night. Tides. 1999;3(2):14-20.",
        "Doe, J. and Roe, K., “Tide pools seen at night,” Tides 3, 14 (1999)",
    ],
)
def test_references_in_journal_styles(reference):
    found = references.free_text(reference)
    assert found.author.startswith("Doe")
    assert found == Citation(found.author, 1999, "Tide pools seen at night", None, "3", "14")


def test_own_format_takes_what_people_write(read):
    line = {
        **{"ID": 7, "Title": " Kelp\n$x^2$ ", "year": "2020", "date": "3 May 2020", "venue": None},
        **{"DOI": "https://doi.org/10.5555/A", "url": "javascript:alert(1)", "volume": 3},
        **{"authors": ['K\\"ahler', {"id": 0, "name": "Bo"}, None], "keywords": "a; b"},
        **{"references": [8, None, {"id": "p9"}], "abstract": float("nan")},
    }
    assert read(line).only == Record(
        **{"title": "Kelp $x^2$", "id": "7", "ids": ("10.5555/a",), "volume": "3"},
        **{"year": 2020, "date": "2020-05-03", "keywords": ("a", "b"), "references": ("8", "p9")},
        authors=(Person("Kähler"), Person("Bo", "0")),
    )


@pytest.mark.parametrize(
    "change",
    [
        *({}, {"title": "a  b"}, {"title": "<i>a</i>"}, {"venue": ""}, {"abstract": " a\n&amp;"}),
        *({"date": "2020-02-29"}, {"year": None, "date": "2020-05"}, {"doi": "10.5555/UP"}),
        *({"url": "ftp://x"}, {"keywords": [""]}, {"references": [" p1"]}, {"retracted": True}),
        *({"cited": [{"title": "a\tb", "year": 1}]}, {"Pages": "1-9"}),
        *({"mine": [1]}, {"authors": [{"name": "A", "orcid": "0000-0000-0000-0001"}]}),
    ],
)
def test_the_quick_way_through_own_lines_agrees_with_the_thorough_one(read, change):
    entry = samples.own(samples.Sample(0)) | change
    assert read(f"{json.dumps(entry)}\n" * 2).records == [native.paper(entry)] * 2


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
    first, keyless, repeated, _ = found.records
    assert not found.skipped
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


@pytest.mark.parametrize(
    "content",
    [
        [{"key": "A", "data": {"key": "A", "itemType": "note", "note": "x"}}],
        [{"key": "A", "data": {"key": "A", "itemType": "book", "title": "x", "deleted": 1}}],
        "Key,Item Type,Title\nA,attachment,Full Text PDF\n",
        "@incollection{a, title = {Front Matter}}",
        '<dblp><www key="homepages/1"><title>Home Page</title></www></dblp>',
        "Title,Document Type,EID\nShore Days 2020,Conference Review,2-s2.0-1\n",
    ],
)
def test_what_is_no_paper_is_passed_over(read, content):
    found = read(content)
    assert (found.records, [skipped.bad for skipped in found.skipped]) == ([], [False])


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


def test_scopus_rows_with_more_funding_columns_than_the_header(read):
    record = read(
        "Authors,Author(s) ID,Title,Funding Text 1,References,EID\n"
        '"Doe J.A., Roe Jr. K.",1;2;,Kelp,Thanks,More,"Poe, E., (1999) Tides, 3",2-s2.0-9\n'
    ).only
    assert record.authors == (Person("Doe, J.A.", "scopus:1"), Person("Roe Jr., K.", "scopus:2"))
    assert (record.id, record.cited[0].venue) == ("scopus:2-s2.0-9", "Tides")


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


def test_a_list_of_ids(read):
    found = read(
        f"DOI\n# mine\n- doi: 10.5555/A.\n{SICI}\n\narXiv:1901.00001v2, hep-th/9901001\nkelp\n"
    )
    ids = ["10.5555/a", SICI, "arxiv:1901.00001", "arxiv:hep-th/9901001"]
    assert found.records == [Record(ids=(id_,)) for id_ in ids]
    assert [(skipped.place, skipped.bad) for skipped in found.skipped] == [("line 7", True)]
