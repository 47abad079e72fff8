import re

import lxml.html

from tests.asking import documents
from tests.web.conftest import marks_of


def listed(reply):
    return [entry["paper"]["id"] for entry in reply.raise_for_status().json()["entries"]]


def test_the_api_takes_any_who(generated, people):
    ada, title = people[0], generated.get_paper("syn5").title
    for who in ({"about": title}, {"author": "invented-0"}, {"like": ["syn1", "syn2"]}):
        expected = [entry.paper.id for entry in generated.recommend(**who, top=20).entries]
        assert listed(ada.get("/api/list", params=who)) == expected
        assert listed(ada.post("/api/list", json=who)) == expected
        assert ada.get("/api/why", params=who | {"paper": "syn9"}).json()["contributions"]
    draft = {"draft": {"abstract": title, "references": ["syn5"]}}
    assert "syn5" not in listed(ada.post("/api/list", json=draft))
    assert "cites it" in ada.post("/api/why?paper=syn5", json=draft).json()["note"]
    assert all(ada.post(path, json=draft).is_success for path in ("/api/map", "/api/people"))
    assert ada.post("/api/list", json={"about": "a", "author": "b"}).status_code == 400
    assert ada.post("/api/list", json={"draft": __file__}).status_code == 422
    assert ada.get("/api/list", params={"like": __file__}).status_code == 404
    page = ada.get("/ask", params={"about": f"<b>{title}"}).text
    assert "<b>" not in page
    why = re.search(r'href="(/why[^"]+)"', page)[1].replace("&amp;", "&")
    assert "your description" in ada.get(why).text
    assert generated.readers.all() == []


def test_files_are_answered_and_not_kept(generated, people, tmp_path):
    ada, cited, before = people[0], generated.get_paper("syn5"), generated.stats()
    (own := tmp_path / "own.tex").write_text(r"\cite{inside}")
    tex = rf"\title{{On {cited.title}}} \cite{{k}} \input{{{own}}}"
    bib = "my.bib", f"@article{{k, title={{{cited.title}}}}}"
    files = {"draft": ("my paper.tex", tex), "bib": bib}
    reply = ada.post("/api/ask", files=files)
    assert listed(reply) and "syn5" not in listed(reply)
    said = " ".join(reply.json()["remarks"])
    assert "Could not open what it includes" in said and "inside" not in said
    assert "cites it" in ada.post("/api/ask/why?paper=syn5", files=files).json()["note"]
    assert "data-author=" in ada.post("/people", files=files).raise_for_status().text
    page = lxml.html.fromstring(ada.post("/ask", files={"like": bib}).text)
    form = {"entry": page.xpath("//input[@form='download']/@value"), "format": "ris"}
    assert ada.post("/download", data=form).text.count("TY  -") == len(form["entry"]) > 0
    scan = ada.post("/ask", files={"draft": ("<b>scan.pdf", documents.pdf([]))})
    assert scan.status_code == 400 and "&lt;b&gt;scan.pdf: the PDF holds no text" in scan.text
    assert ada.post("/api/ask", files={"bib": bib}).status_code == 400
    assert generated.stats() == before


def test_private_papers_are_one_persons(generated, people):
    (ada, bob), words = people, generated.get_paper("syn5").abstract
    entry = f"@article{{k, title={{Hidden study}}, abstract={{{words}}}}}"
    page = ada.post("/upload", files={"file": ("mine.bib", entry)}).text
    assert "1 private paper" in page and "“Hidden study” from your library" in page
    assert "/marks/private" in ada.get("/marks").text and marks_of(generated, "ada") == {}
    assert "Hidden study" in ada.get("/marks/private").text

    assert "your description" in bob.post("/about", data={"about": words}).text
    (number,) = (paper["number"] for paper in ada.get("/api/private").json())
    assert bob.get("/api/private").json() == []
    assert bob.get("/api/private?reader=ada").status_code == 404
    assert not any("Hidden" in bob.get(path).text for path in ("/", "/search?q=study"))
    bob.delete("/api/private", params={"number": number}).raise_for_status()
    assert generated.private.count("ada") == 1
    ada.post("/marks/private/remove", data={"number": number}).raise_for_status()
    assert generated.private.count("ada") == 0
