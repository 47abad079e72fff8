"""Host, Origin, sign-in, isolation and signed links."""

import re

import pytest

from graphrec.errors import NotFoundError, StoreError, UsageError
from graphrec.model.settings import checked_url
from graphrec.readers.links import mail_links
from graphrec.web.site import Site
from tests.web.conftest import marks_of

PUBLIC = "https://papers.example.org"
MARK = {"paper": "syn1", "mark": "known"}
READER_PAGES = "/ /marks /digests /interests /start /why /you /fetch"
READER_API = "list list/download why marks taste digests"


def test_hosts():
    hosts = [
        "localhost:1",
        "[::1]:8000",
        "192.0.2.1",
        "papers.example.org",
        "other.example",
        "",
        "[",
    ]
    assert list(filter(Site().answers_to, hosts)) == hosts[:3]
    assert list(filter(Site(url=PUBLIC).answers_to, hosts)) == hosts[:4]


def test_public_address():
    assert checked_url("HTTPS://Papers.example.org:443/") == PUBLIC
    for wrong in ("papers.example.org", f"{PUBLIC}/app", "ftp://x", "http://", "http://a@b"):
        with pytest.raises(UsageError, match="no path"):
            checked_url(wrong)


def test_foreign_hosts_and_origins_are_refused(generated, web):
    assert web.get("/start", headers={"Host": "other.example"}).status_code == 400
    assert web.get("/healthz", headers={"Host": "web:8000"}).text == "ok"
    for headers in (
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert web.post("/mark", data=MARK, headers=headers).status_code == 403
        assert web.post("/api/marks/undo", headers=headers).status_code == 403
    del web.headers["Origin"]
    assert web.post("/mark", data=MARK).status_code == 403
    assert generated.readers.all() == []
    assert web.post("/api/marks", json={"papers": ["syn1"]}).json() == {"changed": 1}
    assert "frame-ancestors 'none'" in web.get("/").headers["Content-Security-Policy"]


def test_redirects_stay_in_the_app(web):
    for back in ("//other.example", "/\\other.example", "https://other.example", "/\t/x.example"):
        reply = web.post("/mark", data=MARK | {"back": back}, follow_redirects=False)
        assert reply.next_request.url.host == "127.0.0.1"


def test_every_route_needs_sign_in(generated, serve, connect):
    address = serve(generated)
    paths = connect(address, generated.access.issue("ada")[1]).get("/openapi.json").json()["paths"]
    calls = [(method, path) for path, methods in paths.items() for method in methods]
    calls += [("get", path) for path in [*READER_PAGES.split(), "/status", "/openapi.json"]]
    calls += [("post", path) for path in ("/mark", "/upload", "/relation", "/interests/delete")]
    for stranger in (connect(address, ""), connect(address, "wrong")):
        assert {stranger.request(*call).status_code for call in calls} == {401}
    assert connect(address, "").get("/static/base.css").status_code == 200


def test_behind_a_proxy(generated, serve, connect):
    client = connect(serve(generated, Site(url=PUBLIC)), "")
    token = generated.access.issue("ada")[1]
    client.headers.update({"Origin": PUBLIC, "X-Forwarded-For": "192.0.2.1"})
    assert "set-cookie" not in client.get(f"/sign-in/{token}").headers
    cookie = client.post(f"/sign-in/{token}", follow_redirects=False).headers["set-cookie"]
    assert {"HttpOnly", "Secure", "SameSite=lax"} <= set(cookie.split("; "))
    del client.headers["Origin"]
    opened = client.get(f"/sign-in/{generated.access.owner_token()}", follow_redirects=False)
    assert "Secure" in opened.headers["set-cookie"].split("; ")


def test_another_persons_reader_is_as_good_as_absent(generated, people, digest):
    _, bob = people
    generated.readers.add("secret project", person="ada")
    generated.mark("secret project", "syn1")
    digest()
    calls = [("get", path, {}) for path in READER_PAGES.split()]
    calls += [("get", f"/api/{path}", {}) for path in READER_API.split()]
    calls += [
        ("post", "/mark", {"data": MARK}),
        ("post", "/relation", {"data": {"author": "invented-0", "relation": "muted", "on": 1}}),
        ("post", "/mark/steps", {"json": {"shown": ["syn1"]}}),
        ("post", "/you", {"data": {"author": "invented-0"}}),
        ("post", "/subscription", {"data": {"on": 0}}),
        ("post", "/interests/delete", {}),
        ("post", "/upload", {"files": {"file": b'{"id": "syn2"}'}}),
        ("post", "/api/marks", {"json": {"papers": ["syn2"]}}),
        ("post", "/api/marks/undo", {}),
        ("patch", "/api/reader", {"json": {"muted": ["invented-0"]}}),
        ("put", "/api/subscription", {"json": {"on": False}}),
        ("delete", "/api/reader", {}),
    ]
    for method, path, body in calls:
        real, unreal = (
            bob.request(
                method, path, params={"reader": n, "paper": "syn2", "format": "ris"}, **body
            )
            for n in ("secret project", "secret projekt")
        )
        assert real.status_code == unreal.status_code == 404, path
        assert real.text == unreal.text.replace("projekt", "project")
    generated.readers.add("bob")
    (cookie,) = bob.get("/marks").cookies
    generated.readers.remove("bob")
    bob.cookies.clear()
    bob.cookies.set(cookie, "secret%20project")
    assert bob.get("/api/marks").status_code == 404
    assert bob.get("/api/readers").json() == []
    assert not any("secret" in bob.get(path).text for path in ("/start", "/interests", "/status"))
    assert marks_of(generated, "secret project") == {"syn1": "relevant"}
    assert generated.jobs.is_subscribed("secret project")


def test_interests_of_two_people_do_not_collide(generated, people):
    generated.readers.add("bob", person="carol")
    for client in people:
        assert client.post("/api/readers", json={"label": "thesis"}).status_code == 201
        assert client.post("/api/readers", json={}).status_code == 201
        assert client.post("/api/readers", json={"label": "Thesis"}).status_code == 400
        assert client.post("/api/readers", json={"label": "a/b"}).status_code == 400
        assert client.post("/api/readers", json={"person": "carol"}).status_code == 422
    owners = {reader.name: reader.person for reader in generated.readers.all()}
    assert owners == {
        **{"ada": "ada", "ada/thesis": "ada"},
        **{"bob": "carol", "bob 2": "bob", "bob/thesis": "bob"},
    }


def test_signed_links_are_scoped_and_revocable(generated, serve, connect, digest):
    for name in ("ada", "bob"):
        generated.readers.add(name, authors="invented-0")
    digest()
    address = serve(generated)
    ada, bob = (mail_links(generated.access, address, name) for name in ("ada", "bob"))
    scanner = connect(address, "")
    del scanner.headers["Origin"]
    for link in (ada.mark("syn1"), ada.unsubscribe()):
        assert scanner.get(link).status_code == scanner.head(link).status_code == 200
    assert not generated.marks("ada")
    assert generated.jobs.is_subscribed("ada")
    assert scanner.get("/marks").status_code == 401

    for altered in (
        ada.mark("syn1").replace("relevant", "known"),
        ada.mark("syn1").replace(f"/mail/{ada.reader_id}.", f"/mail/{bob.reader_id}."),
        ada.mark("syn1")[:-1],
        ada.mark("syn1") + "é",
        ada.feed().replace("/feed/", "/mail/"),
    ):
        assert scanner.post(altered).status_code == 404
    assert scanner.get(ada.mark("syn1").replace("/mail/", "/feed/")).status_code == 404

    assert (
        scanner.post(ada.unsubscribe(), data={"List-Unsubscribe": "One-Click"}).status_code == 200
    )
    assert [generated.jobs.is_subscribed(name) for name in ("ada", "bob")] == [False, True]
    assert scanner.get(ada.feed()).text == generated.jobs.feed("ada")

    generated.access.revoke("ada")
    assert scanner.post(ada.mark("syn1")).status_code == scanner.get(ada.feed()).status_code == 404
    assert scanner.post(bob.mark("syn1")).status_code == 200
    with pytest.raises(NotFoundError, match="revoked"):
        mail_links(generated.access, address, "ada")
    generated.access.issue("ada")
    assert scanner.post(ada.mark("syn1")).status_code == 404
    assert (
        scanner.post(mail_links(generated.access, address, "ada").mark("syn2")).status_code == 200
    )
    assert marks_of(generated, "ada") == {"syn2": "relevant"}

    generated.readers.edit("bob", name="robert")
    assert scanner.get(bob.feed()).status_code == 200
    generated.readers.edit("robert", person="carol")
    assert scanner.get(bob.feed()).status_code == 404


def test_server_paths_stay_on_the_server(generated, web, home, monkeypatch):
    (home / "jobs.toml").write_text("broken [")
    assert web.get("/api/status").json()["problems"] == 1
    assert str(home) not in web.get("/status").text + web.get("/api/status").text
    assert web.get("/static/%2e%2e/app.py").status_code == 404

    def fail():
        raise StoreError(f"cannot use {home}")

    monkeypatch.setattr(generated._home, "index", fail)
    for path in ("/search?q=tides", "/api/search?q=tides"):
        reply = web.get(path)
        assert reply.status_code == 503
        assert str(home) not in reply.text


def test_access_commands(cli, library, home):
    library.readers.add("Ada")
    link = cli("access", "add", "ada", "--url", PUBLIC, "--loads").stdout.strip()
    token = re.fullmatch(rf"{PUBLIC}/sign-in/([\w-]{{43}})", link)[1]
    assert (
        library.access.find([token]).get(token).person,
        library.access.find([token]).get(token).loads,
    ) == ("Ada", True)
    assert not any(token.encode() in file.read_bytes() for file in home.glob("state.db*"))
    assert "Ada" in cli("access", "list").stdout
    assert "1 sign-in link" in cli("access", "revoke", "ada").stderr
    assert library.access.find([token]).get(token) is None
    assert cli("access", "list", "--format", "json").stdout == "[]\n"
    assert "no digests: Ada" in cli("access", "list").stderr
    assert "no links" in cli("access", "revoke", "nobody", status=1).stderr
    assert "no path" in cli("access", "add", "ada", "--url", "x", status=2).stderr
