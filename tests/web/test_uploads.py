import gzip
import json
import tempfile

import pytest

from graphrec.loaders import entries
from graphrec.web import uploads
from tests.loaders.packing import archive, workbook
from tests.web.conftest import marks_of

RIS = "TY  - JOUR\nTI  - {}\nAU  - Lee, Kim\nDO  - 10.1000/new\nER  - \n"


def send(client, content, name="library.ris"):
    content = content.encode() if isinstance(content, str) else content
    return client.post("/api/upload", files={"file": (name, content)})


def test_a_second_upload_updates_the_first(generated, web, cli):
    assert send(web, RIS.format("Tidal mixing"), "C:\\Users\\kim\\library.ris").json()["new"] == 1
    generated.mark("me", "10.1000/new", "known")
    assert send(web, RIS.format("Tidal mixing revisited"), "../library.ris").json()["new"] == 0
    assert generated.get_paper("10.1000/new").title == "Tidal mixing revisited"
    assert marks_of(generated, "me") == {"10.1000/new": "known"}
    names = {source.name for source in generated._home.catalogue.sources()}
    assert {name for name in names if "library" in name} == {"upload:me:library.ris"}
    cli("remove", "--source", "upload:me:library.ris")
    assert web.get("/api/paper?id=10.1000/new").status_code == 404
    assert "10.1000/new (removed)" in web.get("/marks").text
    web.post("/mark", data={"paper": "10.1000/new", "mark": "none"}).raise_for_status()
    assert marks_of(generated, "me") == {}


@pytest.mark.parametrize("may_load", [True, False])
def test_an_uploads_tags_stay_private(generated, web, people, may_load):
    entry = f"@article{{k, title={{{generated.get_paper('syn1').title}}}, keywords={{weak-paper}}}}"
    assert send(web if may_load else people[0], entry, "mine.bib").json()["papers"] == 1
    assert "weak-paper" not in str(generated.query("MATCH (k:Keyword) RETURN k.name"))


def test_a_signed_in_upload_only_marks(generated, people):
    before = generated._home.catalogue.revision()
    papers = [
        {"id": "syn1", "title": generated.get_paper("syn1").title, "retracted": True},
        {"title": generated.get_paper("syn2").title.upper()},
        {"id": "other", "title": "Buy now", "authors": [{"id": "invented-0", "name": "X"}]},
    ]
    taken = send(people[0], "\n".join([*map(json.dumps, papers), "{broken"])).json()
    assert [taken[count] for count in ("papers", "new", "unknown", "unreadable")] == [2, 0, 1, 1]
    assert "line 4" in taken["faults"][0]
    assert marks_of(generated, "ada") == {"syn1": "relevant", "syn2": "relevant"}
    assert generated._home.catalogue.revision() == before
    assert send(people[1], RIS.format("Unheard of")).json()["private"] == 1
    assert generated._home.catalogue.revision() == before


def test_a_trusted_person_loads(generated, serve, connect):
    token = generated.access.issue("ada", loads=True)[1]
    client = connect(serve(generated), token)
    assert send(client, RIS.format("Tidal mixing")).json()["new"] == 1
    assert marks_of(generated, "ada") == {"10.1000/new": "relevant"}


def test_an_archive_of_several_formats_says_what_it_did_not_read(generated, web):
    sheet = workbook(Papers=[["Title", "Outlet"], ["Limpets after winter storms", "Tides"]])
    content = archive({"README": "Mine", "a.ris": RIS.format("Tidal mixing"), "b.xlsx": sheet})
    taken = send(web, content, "mine.zip").json()
    assert (taken["new"], taken["unreadable"]) == (2, 0)
    assert taken["remarks"][0] == "Columns read in mine.zip/b.xlsx: Title. Not read: Outlet."
    page = web.post("/upload", files={"file": ("b.xlsx", sheet)}, follow_redirects=True)
    assert "rename it to venue" in page.text


def test_useless_files_are_refused_by_name(generated, web, monkeypatch):
    monkeypatch.setattr(entries, "MAX_ENTRIES", 2)
    for content, cause in [
        (b"", "empty"),
        (b"%PDF-1.7", "a PDF"),
        (b"Dear diary,\ntoday it rained.", "not in a format"),
        (gzip.compress(RIS.format("Tides").encode() + b" " * 5_000_000), "unpack"),
        (RIS.format("Tides") * 3, "limit of 2 entries"),
    ]:
        detail = send(web, content, "mine.bib").json()["detail"]
        assert detail.startswith("mine.bib")
        assert cause in detail
        assert tempfile.gettempdir() not in detail
    page = web.post("/upload", files={"file": ("<b>mine", b"%PDF-")})
    assert page.status_code == 400
    assert "&lt;b&gt;mine: a PDF" in page.text
    assert generated.readers.all() == []


@pytest.mark.parametrize("chunked", [False, True])
def test_size_limits(web, chunked):
    def post(path, size):
        start = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n%PDF-'
        body = start + b" " * size + b"\r\n--b--\r\n"
        headers = {"Content-Type": "multipart/form-data; boundary=b"}
        return web.post(path, content=iter([body]) if chunked else body, headers=headers)

    assert post("/api/upload", uploads.MAX_MEGABYTES * 10**6).status_code == 400
    assert post("/api/upload", uploads.MAX_BODY).status_code == 413
    assert post("/mark", 300_000).status_code == 413
