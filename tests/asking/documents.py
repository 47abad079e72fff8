"""One invented manuscript, written in each format."""

import docx

TITLE = "Heat tolerance of transplanted coral"
AUTHORS = ["Ada Núñez", "Flo Marsh"]
ABSTRACT = "We moved coral between reefs and followed its bleaching through two heat waves."
BODY = "Bleaching spread along the reef. The fish left the bleaching reef."
REFERENCES = [  # by title, by DOI, and one that is not loaded
    "A. Núñez and B. Li. Coral reefs under heat. Reefs, 2018.",
    "D. Roy. Kelp Letters, 2022. doi:10.5555/k.",
    "Q. Nobody. A paper that is nowhere. 1999.",
]
BIB = """\
@article{reefs, title={Coral Reefs under Heat}, author={N{\\'u}{\\~n}ez, Ada and Li, Bo}, year=2018}
@article{kelp, doi={10.5555/k}}
@article{nowhere, title={A paper that is nowhere}, author={Nobody, Q.}, year=1999}
@article{uncited, title={Ocean heat waves}, author={Li, Bo and Okoye, Cy}, year=2017}
"""


def write_tex(folder):
    (folder / "parts").mkdir()
    (folder / "parts/body.tex").write_text(BODY + r" \citep[see][p.~2]{reefs, kelp}\input{paper}")
    (folder / "refs.bib").write_text(BIB)
    (folder / "paper.tex").write_text(
        r"""\documentclass{article}\newcommand{\animal}{coral}
\title[Short]{Heat tolerance of \\ transplanted \animal\thanks{Funded by {us}.}}
\author{Ada N\'u\~nez\thanks{Reef Lab} \and Flo Marsh \\ University of Somewhere}
\begin{document}\begin{abstract}ABSTRACT\end{abstract}
\input{parts/body} 5\% \textcite{nowhere} % \cite{uncited}
\iffalse \ifx a b \else \fi \cite{uncited} \fi
\bibliography{refs}\end{document} \cite{uncited}""".replace("ABSTRACT", ABSTRACT)
    )
    return folder / "paper.tex"


def write_md(folder):
    (folder / "refs.bib").write_text(BIB)
    front = f"title: {TITLE}\nauthor: [{', '.join(AUTHORS)}]\nbibliography: refs.bib"
    body = f"{BODY} [@reefs; @kelp], @nowhere. `@uncited` ada@uncited <!-- @uncited -->"
    text = f"---\n{front}\n---\n## Abstract\n\n{ABSTRACT}\n\n## Results\n\n{body}\n"
    (folder / "paper.md").write_text(text, "utf-8")
    return folder / "paper.md"


def write_txt(folder):
    blocks = [TITLE, ", ".join(AUTHORS), f"Abstract: {ABSTRACT}", BODY, "References"]
    (folder / "paper.txt").write_text("\n\n".join([*blocks, "\n".join(REFERENCES)]), "utf-8")
    return folder / "paper.txt"


def write_docx(folder):
    document = docx.Document()
    document.add_heading(TITLE, 0)
    document.add_paragraph(" and ".join(AUTHORS))
    for heading, texts in [
        ("Abstract", [ABSTRACT]),
        ("Results", [BODY]),
        ("References", REFERENCES),
    ]:
        document.add_heading(heading)
        for text in texts:
            document.add_paragraph(text)
    document.save(folder / "paper.docx")
    return folder / "paper.docx"


def write_pdf(folder):
    lines = ["Preprint, not reviewed", (18, "Heat tolerance of"), (18, "transplanted coral")]
    lines += [", ".join(AUTHORS), "Abstract", ABSTRACT, "1 Introduction", BODY, "References"]
    listed = "\n".join(f"[{number}] {text}" for number, text in enumerate(REFERENCES, 1))
    lines += listed.replace("under", "un-\nder").replace("5555/", "5555/\n").splitlines()
    (folder / "paper.pdf").write_bytes(pdf(lines))
    return folder / "paper.pdf"


def pdf(lines, pages=1, encrypted=False):
    """A PDF with these lines, each a text or (size, text), on every page."""
    sized = (line if isinstance(line, tuple) else (10, line) for line in lines)
    shown = "".join(
        f"/F {size} Tf 0 -{size + 3} Td <{t.encode('cp1252').hex()}> Tj " for size, t in sized
    )
    stream = f"BT 50 780 Td {shown}ET"
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    fonts = f"/Resources<</Font<</F{font}>>>>"
    page = f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 3 0 R{fonts}>>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {pages}/Kids[{''.join(f'{4 + n} 0 R ' for n in range(pages))}]>>",
        f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream",
        *[page] * pages,
    ]
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>/ID[<aa><aa>]"
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{lock * encrypted}>>\n%%EOF".encode()


WRITERS = [write_tex, write_md, write_txt, write_docx, write_pdf]
