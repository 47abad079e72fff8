"""Markup, dates, cited references and lists of names, whatever format they come in."""

import json

import pytest

from graphrec.loaders import bylines, references, text, values
from graphrec.loaders.dates import parse_date
from graphrec.model.readings import Unread
from graphrec.model.records import Citation, Described, Record
from tests.loaders.samples import SICI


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
    ("source", "clean"),
    [
        ("$N=2$ strings in $(1+1)$ dimensions", "N=2 strings in (1+1) dimensions"),
        *((money, money) for money in ["$5-$10 a day", "US$/t or A$/t", "in $/t, not $/kg"]),
    ],
)
def test_formulas_are_told_from_money_where_tex_is_not_expected(source, clean):
    assert text.from_markup(source) == clean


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
        Citation("Doe J", 1999, None, "TIDES", "3", "14"),
        Described(SICI, Citation("Roe K", 2000, None, "X")),
        Unread("reference", "[Anonymous], 2001, REPORT"),
        Described("10.5555/b", Citation("Poe E", 2002, None, "Y")),
        Described("arxiv:1901.00001", Citation("Moe", 2019, None, "arXiv:1901.00001")),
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


def test_a_reference_that_ends_in_its_year_has_a_title():
    cited = references.free_text("Quill, A. & Reed, B. Urchins eat the kelp. Tides 3, 14 (2001).")
    assert (cited.title, cited.year) == ("Urchins eat the kelp", 2001)


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Quill A.B., Reed B.", ["Quill, A.B.", "Reed, B."]),
        ("Quill AB; Reed B; Monika", ["Quill, AB", "Reed, B", "Monika"]),
        ("Ada LI, Bo WU", ["Ada LI", "Bo WU"]),
        ("Quill, A., Reed, B., Tide Group", ["Quill, A.", "Reed, B.", "Tide Group"]),
        ("Quill, Ada, Bo Reed, and Cy Tern", ["Quill, Ada", "Bo Reed", "Cy Tern"]),
        ("Mar Sol, Ada Luz and Rio Mar, Bo Li", ["Mar Sol, Ada Luz", "Rio Mar, Bo Li"]),
        ("Prof. Dr. rer. nat. Ada Quill, Dr.-Ing. Bo Reed", ["Ada Quill", "Bo Reed"]),
        ("Ada Quill, MD, PhD, Bo Reed, M.Sc.", ["Ada Quill", "Bo Reed"]),
        ("Quill, DR; Reed, MD; Drew Msuya", ["Quill, DR", "Reed, MD", "Drew Msuya"]),
        ("Ada M&uuml;ller\nBo Reed", ["Ada Müller", "Bo Reed"]),
        ("A Quill, B Reed…", ["A Quill", "B Reed"]),
        ("Ada Quill, et al.", ["Ada Quill"]),
        ("Quill, A., Reed, B., et al.", ["Quill, A.", "Reed, B."]),
        ("Ada Quill, Bo Reed Jr.", ["Ada Quill", "Bo Reed Jr."]),
        ("Quill, A., Reed, B., Jr.", ["Quill, A.", "Reed, B., Jr."]),
        ("van der Quill, Ada B", ["van der Quill, Ada B"]),
    ],
)
def test_names_between_commas(cell, names):
    assert bylines.names_in(cell) == names


@pytest.mark.parametrize(
    "name",
    [
        *("García López, Ana M.", "Mar Sol, Ada Luz", "Quill, III, A. B.", "Quill, Jr., Ada"),
        *("Quill, Ada, Jr.", "DE LA MAR, JO A", "Food and Tide Administration"),
        *("Department of Kelp, Crabs, and Tides", "Quill, Reed, Tern", "van der Quill, A. B."),
    ],
)
def test_one_name_is_not_taken_for_several(name):
    assert bylines.several(name) == [name]


@pytest.mark.parametrize(
    "names",
    [
        ["Ada R. Quill", "B. Marsh", "Émile Ó. Tern-Fenn"],
        ["DeHao Quill", "WenGuang Marsh", "Cy DeTern", "An Le", "Di McFenn Gull", "Ed LeGull"],
        ["Ada Quill 海", "Bo Marsh K. A.", "Cy TERN", "Di Fenn"],
    ],
)
def test_names_that_run_together(names):
    assert bylines.run_together("".join(names)) == names


def test_titles_and_degrees_end_names_that_run_together():
    cell = "Prof. Dr. med. Ada QuillDr. Bo MarshCy Tern PhD, MDDi Fenn M.D.Ed MA"
    assert bylines.run_together(cell) == ["Ada Quill", "Bo Marsh", "Cy Tern", "Di Fenn", "Ed MA"]


@pytest.mark.parametrize(
    ("doi", "spellings"),
    [
        (
            "10.5555/kelp_1",
            [
                *("DOI 10.5555/KELP_1.", r"10.5555/kelp{\_}1", "10.5555/kelp_1 [doi]"),
                *("https://example.org/doi/10.5555/kelp_1/full", "10.5555/kelp_1.full.pdf+html"),
                *("https://doi.org/10.5555/kelp_1?via=x#top", "10.5555/kelp_1;10.5555/b"),
                *("http://example.org/?id=doi:10.5555%2Fkelp_1&atitle=K", "<a>10.5555/kelp_1</a>"),
                "10.5555/kelp_1   LK  - https://example.org/?id=10.5555%2Fb",
            ],
        ),
        (SICI, [SICI, SICI.replace("<", "%3C"), SICI.replace("<", "&lt;"), SICI.replace("-", "‐")]),
        ("10.5555/a:1<3::x>3.0.co;2-#", ["10.5555/a%3A1%3C3::x%3E3.0.CO%3B2-%23"]),
        ("10.1101/2020.01.02.000001", ["10.1101/2020.01.02.000001v2.abstract"]),
    ],
)
def test_a_doi_has_no_tail_and_no_escapes(doi, spellings):
    assert {values.find_dois(spelling)[0] for spelling in spellings} == {doi}


@pytest.mark.parametrize("nothing", ["NA", "n/a", "[No abstract available]", "No abstract.", "-"])
def test_a_placeholder_is_no_value(read, nothing):
    lines = "".join(f"{tag}  - {nothing}\n" for tag in ("AB", "AU", "VL", "SP", "JO"))
    assert read(f"TY  - GEN\nTI  - Kelp\n{lines}ER  - \n").only == Record("Kelp")
    own = json.dumps({"title": "Kelp", "abstract": nothing})
    assert (
        read(f"{own}\n{own}\n").records == read(f"[{own}, {own}]").records == [Record("Kelp")] * 2
    )


@pytest.mark.parametrize("pages", ["1-9", "1 – 9", "1-Sep", "Jan-09", "2026-09-01"])
def test_pages_that_a_spreadsheet_took_for_a_date(pages):
    assert values.page_range(pages, "9") == "1-9"


@pytest.mark.parametrize(
    ("year", "date", "kept"),
    [
        *[(2020, bad, None) for bad in ("01/02/2020", "2020-13-45", "12345", "3/5/20")],
        *[
            (None, "01/02/2020", None),
            (None, "43954", "2020-05-03"),
            (2020, "25/2/20", "2020-02-25"),
        ],
    ],
)
def test_a_bad_date_costs_no_record_that_has_a_year(read, year, date, kept):
    paper = read({"title": "Kelp", "year": year, "date": date}).only
    assert (paper.year, paper.date) == (2020, kept)
    assert [value.field for value in paper.unread] == ["date"] * (not kept)


@pytest.mark.parametrize("author", ["Doe JA", "Doe, JA", "Doe, J. A.", "van Doe, Jo, Jr"])
def test_web_of_science_cites_authors_with_or_without_a_comma(author):
    cited = Citation(author, 1999, None, "TIDES", "3", "14")
    assert references.web_of_science(f"{author}, 1999, TIDES, V3, P14") == [cited]


def test_whole_numbers_as_spreadsheets_write_them():
    spellings = ["1770", "1,770", "1.770", "1 770", "1770.0", "1,770.00", "1.77E+03", "１７７０"]
    assert set(map(values.in_digits, spellings)) == {"1770"}
    for other in ("2.96E+07", "3.5", "12A", "1,2"):
        assert values.in_digits(other) == other
