import random
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphrec.errors import InputError
from graphrec.loaders import manuscripts
from graphrec.loaders.manuscripts import parts, prose
from tests.asking import documents
from tests.core.conftest import ids
from tests.support import paper


@pytest.mark.parametrize("write", documents.WRITERS)
def test_each_format_gives_the_same_draft(reefs, tmp_path, write):
    (draft,) = manuscripts.read(path := write(tmp_path))
    assert (draft.record.title, draft.record.abstract) == (documents.TITLE, documents.ABSTRACT)
    assert [person.name for person in draft.record.authors] == documents.AUTHORS
    assert documents.BODY in draft.body and "Nobody" not in draft.body

    found = reefs.recommend(draft=path, all=True)
    assert {"p2", "p3", "p4"} <= set(ids(found)) and not {"p1", "p5"} & set(ids(found))
    assert found.remarks[1].startswith("Recognised 2 of its 3 references")
    assert "A paper that is nowhere" in found.remarks[2] and len(found.remarks) == 3


def test_what_cannot_be_read_is_named(tmp_path):
    path = tmp_path / "a.tex"
    path.write_text(r"\title{Kelp} \input{gone} \cite{reefs,typo} \bibliography{refs}")
    (tmp_path / "other.bib").write_text(documents.BIB + "@article{broken, title={")
    assert manuscripts.read(path)[0].remarks == (
        "Could not open what it includes: gone.",
        "Could not open its bibliography, refs.bib; give that with it.",
    )
    (draft,) = manuscripts.read(path, tmp_path / "other.bib")
    assert [record.id for record in draft.bibliography] == ["local:reefs"]
    assert draft.remarks[1].startswith("other.bib: 1 could not be read (line 5")
    assert draft.remarks[2] == "Cited, but not in the bibliography: typo."


def test_alone_it_opens_no_other_file(tmp_path):
    (draft,) = manuscripts.read(documents.write_tex(tmp_path), alone=True)
    assert not draft.bibliography and "fish" not in draft.body


def test_a_bib_is_all_cited_by_a_draft_without_keys(tmp_path):
    (bib := tmp_path / "refs.bib").write_text(documents.BIB)
    assert len(manuscripts.read(documents.write_txt(tmp_path), bib)[0].bibliography) == 4


def test_pandoc_keys_find_csl_items(tmp_path):
    (path := tmp_path / "a.md").write_text("# Kelp\n\nAs [@b] found.")
    items = ", ".join(f'{{"id": "{key}", "type": "book", "title": "Book {key}"}}' for key in "ab")
    (bib := tmp_path / "refs.json").write_text(f"[{items}]")
    assert [record.title for record in manuscripts.read(path, bib)[0].bibliography] == ["Book b"]


def test_a_bbl_file_is_the_reference_list(reefs, tmp_path):
    (path := tmp_path / "a.tex").write_text(r"\title{Coral and heat}\cite{x}\bibliography{refs}")
    item = (
        r"\bibitem[{Li(2017)}]{x} \bibinfo{person}{Bo Li}. \newblock {\em Ocean Heat Waves}, 2017."
    )
    (tmp_path / "a.bbl").write_text(rf"\begin{{thebibliography}}{{1}}{item}\end{{thebibliography}}")
    assert "your draft cites it" in reefs.explain("p3", draft=path).note


@pytest.mark.parametrize(
    "entry",
    [
        "Z. Other. Ocean heat waves. 2017.",
        "B. Li. Ocean heat waves. 1980.",
        "B. Li. Waves of ocean heat. 2017.",
    ],
)
def test_a_similar_reference_is_another_work(reefs, tmp_path, entry):
    (path := tmp_path / "a.txt").write_text(f"Coral and heat\n\nReferences\n{entry}")
    assert reefs.explain("p3", draft=path).note is None


def zipped(path, name, content):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return path.read_bytes()


def test_useless_files_are_refused_by_name(tmp_path):
    for name, content, cause in [
        ("scan.pdf", documents.pdf([]), "no text, so it may be a scan"),
        ("locked.pdf", documents.pdf(["x"], encrypted=True), "encrypted"),
        ("cut.pdf", documents.pdf(["x"])[:60], "damaged"),
        ("long.pdf", documents.pdf(["x"], parts.MAX_PAGES + 1), "limit of 600 pages"),
        ("locked.docx", b"\xd0\xcf\x11\xe0" + bytes(99), "encrypted"),
        ("cut.docx", documents.write_docx(tmp_path).read_bytes()[:999], "damaged"),
        ("other.docx", zipped(tmp_path / "z", "a.txt", "a"), "no Word document"),
        ("big.docx", zipped(tmp_path / "z", "a.xml", bytes(31 * 10**6)), "unpacked"),
        ("long.tex", b"word " * 500_000, "limit of 2,000,000 characters"),
        ("empty.tex", b"% nothing", "no text"),
        ("front.md", b"---\ntitle: a: b\n---\nText", "line 2: the front matter"),
        ("old.doc", b"x", "save it as"),
    ]:
        (tmp_path / name).write_bytes(content)
        with pytest.raises(InputError, match=f"{name}.*{cause}"):
            manuscripts.read(tmp_path / name)


TOKENS = (
    r"\cite \title \author \input \thanks \iffalse \fi \bibitem \begin{abstract} { } [ ] % $ \ @ #"
)
PIECES = [*TOKENS.split(), "\n", " ", "word", "---\n", "Abstract", "\nReferences\n", "[1]", "\0"]


@given(st.lists(st.sampled_from(PIECES), max_size=30), st.sampled_from(["tex", "md", "txt"]))
def test_any_text_is_read_or_refused(tmp_path, pieces, suffix):
    (path := tmp_path / f"a.{suffix}").write_text("".join(pieces))
    try:
        (draft,) = manuscripts.read(path)
    except InputError as error:
        assert path.name in str(error)
    else:
        assert len(draft.record.title) <= prose.MAX_TITLE


@pytest.mark.parametrize(
    "byline",
    [
        r"\authororcid{Zo\"e Strau\ss}{0000-0001-9446-041X}, Mary Ann Li, and Bo van Dam",
        r"\au{Zo{\"e} Strau{\ss}}{Leeds}\au{\textbf{Mary Ann Li}}\orcidname{Bo van Dam}{0-1}",
        r"\fnm{Zoë} \sur{Strauß}, \fnm{Mary Ann} \sur{Li}\and\who{Bo}{van Dam}",
        r"Zoë Strauß\mark{MIT} Mary Ann {\sc Li}\equal\quad Bo \textsc{van Dam}\orcidlink{0-1}",
        r"\name Zoë Strauß \email z@b.c \\ \Large Mary Ann Li\dag \AND Bo van Dam\corref{a}",
    ],
)
def test_no_macro_loses_an_author(tmp_path, byline):
    (path := tmp_path / "a.tex").write_text(rf"\title{{Kelp}}\author{{{byline}}}")
    names = [person.name for person in manuscripts.read(path)[0].record.authors]
    assert names == ["Zoë Strauß", "Mary Ann Li", "Bo van Dam"]


@pytest.mark.parametrize("suffix", ["tex", "md", "txt"])
def test_random_bytes_are_refused(tmp_path, suffix):
    for seed in range(5):
        (path := tmp_path / f"a.{suffix}").write_bytes(random.Random(seed).randbytes(3000))
        with pytest.raises(InputError, match=path.name):
            manuscripts.read(path)


def test_a_short_title_is_recognised_however_its_index_is_written(library, tmp_path):
    titles = {"d3": "D³ Driven Documents", "co2": "CO_2 in kelp forests"}
    papers = [paper(id_, title, ["Bo Li"], year=2011) for id_, title in titles.items()]
    library.add(papers, train=False)
    cited = [("D$^3$ Driven Documents", "D3 Driven Documents"), ("CO₂ in kelp forests",) * 2]
    (bib := tmp_path / "a.bib").write_text(
        "".join(
            f"@article{{k{n}, title={{{title}}}, author={{Li, Bo}}, year=2012}}\n"
            for n, (title, _) in enumerate(cited)
        )
    )
    (path := tmp_path / "a.txt").write_text("Driven kelp")
    assert "Recognised 2 cited works." in library.recommend(draft=path, bib=bib).remarks
    for year, remark in ((2012, "Recognised 2 cited"), (2014, "Recognised 0 of")):
        listed = "".join(f"[{n}] B. Li. {title}. {year}.\n" for n, (_, title) in enumerate(cited))
        path.write_text(f"Driven kelp\n\nReferences\n{listed}")
        assert library.recommend(draft=path).remarks[1].startswith(remark)
