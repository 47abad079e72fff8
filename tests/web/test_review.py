"""People, progress and downloads, as pages and in the API."""

from lxml import html


def test_people(generated, web):
    assert "Nobody to suggest" in web.get("/people").text
    generated.readers.add("me", authors="invented-0")
    title = generated.get_paper("syn9").title
    for asked, expected in [
        ({}, generated.people(reader="me")),
        ({"author": "invented-1"}, generated.people("invented-1")),
        ({"like": "syn9", "reviewers": True}, generated.people(like="syn9", reviewers=True)),
        ({"about": title}, generated.people(about=title)),
    ]:
        names = [entry.author.name for entry in expected]
        shown = html.fromstring(web.get("/people", params=asked).text).xpath(
            "//article/h3/a/text()"
        )
        entries = web.get("/api/people", params=asked).json()["entries"]
        assert shown[:10] == [entry["author"]["name"] for entry in entries[:10]] == names != []
    assert web.get("/api/people?author=invented-1&about=x").status_code == 400


def test_progress_and_downloads_are_ones_own(generated, people):
    ada, bob = people
    ada.post("/api/marks", json={"papers": ["syn1", "syn2"]})
    ada.post("/api/marks", json={"papers": ["syn3"], "mark": "irrelevant"})
    found = ada.get("/api/progress?upcoming=2").json()
    assert (found["read"], found["relevant"], len(found["upcoming"])) == (3, 2, 2)
    page = ada.get("/progress").text
    assert "Keep going" in page and found["upcoming"][0]["title"] in page
    links = html.fromstring(ada.get("/marks").text).xpath("//a[@download]/@href")
    files = [ada.get(link).text for link in links]
    assert files == [generated.export_papers("ada", f) for f in ("bibtex", "ris", "csv")]
    assert ada.get("/api/marks/download?format=ris&mark=irrelevant").text.count("TY  -") == 1
    for path in ("progress?", "people?", "marks/download?format=csv&"):
        assert bob.get(f"/api/{path}reader=ada").status_code == 404
    assert ada.get("/api/progress?source=papers.jsonl").status_code == 404


def test_the_owner_screens_a_source(generated, generated_home, web):
    generated.add([{"title": "Kelp after storms"}], train=False)
    generated.readers.add("me")
    assert web.get("/api/progress?source=python").json()["papers"] == 1
    page = web.get("/progress?source=papers.jsonl").text
    assert "Read, of 600" in page and str(generated_home.parent) not in page


def test_an_empty_answer_is_still_an_answer(generated, web):
    for path in ("/ask", "/people"):
        heading = html.fromstring(web.get(path, params={"about": "zzzzq"}).text).findtext(".//h1")
        assert "zzzzq" in heading
    files = {"draft": ("blind.md", f"# On it\n\n{generated.get_paper('syn5').abstract}")}
    assert "Read blind.md" in web.post("/people", files=files).text
