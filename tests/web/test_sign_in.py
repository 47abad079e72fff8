"""The owner's link, people's links, and homes from before there was an owner's link."""

import hashlib
import json
import sqlite3
from contextlib import closing

from graphrec.state.database import MIGRATIONS
from tests.web.conftest import marks_of, serving
from tests.web.test_pages import texts


def names(client):
    return [reader["name"] for reader in client.get("/api/readers").raise_for_status().json()]


def test_a_plain_server_follows_links_at_once_and_through_a_restart(generated, cli, connect):
    generated.readers.add("me")
    with serving() as (address, token):
        assert "--token" in connect(address, "").get("/api/readers").json()["detail"]
        tab, ada = connect(address, ""), connect(address, "")
        assert tab.get(f"/sign-in/{token}").url.path == "/start"
        link = cli("access", "add", "ada", "--url", address).stdout.strip()
        ada.post(link).raise_for_status()
        ada.post("/mark", data={"paper": "syn1", "mark": "known"}).raise_for_status()
        assert (names(ada), names(tab), marks_of(generated, "me")) == (["ada"], ["ada", "me"], {})
        cli("access", "revoke", "ada")
        assert ada.get("/").status_code == 401
        assert "Access revoked" in tab.get("/digests?reader=ada").text

    with serving() as (address, same):
        assert f"{same}\n" == f"{token}\n" == cli("access", "owner", "--token").stdout
        tab.base_url = ada.base_url = address
        assert names(tab) == names(connect(address, token)) == ["ada", "me"]
        assert ada.get("/").status_code == connect(address, "").get("/").status_code == 401

        link = cli("access", "owner", "--renew", "--url", address).stdout.strip()
        assert tab.get("/").status_code == connect(address, token).get("/").status_code == 401
        assert tab.get(link).status_code == 200


def test_no_name_reaches_the_owners_link(library, cli, serve, connect):
    library.readers.add("ada")
    address, token = serve(library), library.access.owner_token()
    for name in ("me", "owner"):
        assert names(connect(address, library.access.issue(name)[1])) == []
        cli("access", "revoke", name)
    for command in ("add", "revoke"):
        assert "a name needs" in cli("access", command, " ", status=2).stderr
    assert library.access.listed() == []
    assert names(connect(address, token)) == ["ada"]


def test_a_backup_holds_no_token(generated, tmp_path):
    token = generated.access.owner_token().encode()
    generated.backup.export(tmp_path / "backup")
    files = [path for path in (tmp_path / "backup").rglob("*") if path.is_file()]
    assert files
    assert not any(token in path.read_bytes() for path in files)


def test_a_home_of_the_first_release_keeps_readers_marks_and_sign_ins(
    generated, home, serve, connect
):
    readers = {"me": "me", "me/thesis": "me", "Ada Lee": "Ada Lee", "bob": "bob"}
    for path in home.glob("state.db*"):
        path.unlink()
    with closing(sqlite3.connect(home / "state.db")) as db, db:
        db.executescript("".join(m.read_text() for m in MIGRATIONS[:3]) + "PRAGMA user_version = 3")
        for id_, (name, person) in enumerate(readers.items()):
            settings = json.dumps({"person": person})
            db.execute("INSERT INTO readers VALUES (?, ?, ?)", (id_, name, settings))
            mark = (id_, f"syn{id_}", "2024-06-03T07:00:00+00:00")
            db.execute("INSERT INTO marks VALUES (NULL, ?, ?, 'relevant', 1, ?)", mark)
        digest = hashlib.sha256(b"bobs-token").digest()
        db.execute("INSERT INTO sign_in_links VALUES (1, 'bob', ?, 0, '2024-06-03')", (digest,))

    address = serve(generated)
    owner, bob = connect(address, generated.access.owner_token()), connect(address, "")
    assert texts(owner.get("/interests"), "//main/nav/a | //*[@id='readers']//a") == [
        *("me", "thesis", "Ada Lee", "bob")
    ]
    for id_, name in enumerate(readers):
        assert owner.get("/api/marks", params={"reader": name}).json()[0]["paper"] == f"syn{id_}"
    bob.cookies.set("graphrec-sign-in", "bobs-token", "127.0.0.1")
    assert names(bob) == ["bob"]
    assert bob.post("/sign-out").status_code == 401
