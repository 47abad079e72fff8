"""The Digests and Status pages in Chromium, with a real mail server."""

import re

import pytest
from playwright.sync_api import expect

from tests.jobs.conftest import (  # noqa: F401  (fixtures)
    configure,
    load,
    open_job,
    small,
    small_home,
    smtp,
)
from tests.jobs.support import MONDAY, body, day, reef, token_in

# ruff: noqa: F811
ADA = "ada@example.org"


@pytest.fixture
def app(small, serve):
    return serve(small)


@pytest.fixture
def signed_in(small, app, visit):
    """Open a page as this person, or as the owner."""

    def open_(person, path):
        token = small.access.issue(person)[1] if person else small.access.owner_token()
        page = visit(app, f"/sign-in/{token}")
        if person:
            press(page, "Sign in")
        page.goto(path)
        return page

    return open_


def press(page, button):
    with page.expect_navigation():
        page.get_by_role("button", name=button, exact=True).click()


def says(page, text, place="main"):
    expect(page.locator(place)).to_contain_text(text)
    assert not re.search(r"graphrec [a-z]+", page.locator("main").inner_text())


def test_from_subscribing_to_stopping(small, smtp, open_job, app, signed_in, visit, load):
    open_job(app, timezone="Europe/Paris")
    page = signed_in("ada", "/digests")
    says(page, "At 07:00 on Monday (Europe/Paris). Next: Monday")
    expect(page.get_by_role("button", name="Stop the mails")).to_have_count(0)
    page.get_by_label("Your e-mail address").fill("ada@example")
    press(page, "Subscribe")
    says(page, "not one e-mail address", "[role=alert]")
    expect(page.get_by_label("Your e-mail address")).to_have_value("ada@example")
    page.get_by_label("Your e-mail address").fill(ADA)
    press(page, "Subscribe")
    says(page, f"Open the link that was mailed to {ADA}", "#address")
    says(page, "Mails start once you have confirmed")

    phone = visit(app, f"/mail/confirm/{token_in(smtp.mails(ADA)[0])}")  # not signed in
    assert small.jobs.subscription("ada").address is None
    press(phone, "Confirm")
    says(phone, "Your address is confirmed")
    small.jobs.run("weekly", now=MONDAY)
    page.reload()
    says(page, f"Mailed to {ADA}")
    expect(page.locator("article")).to_have_count(3)

    phone.goto(re.search(r"To stop these mails, open (\S+)", body(smtp.mails(ADA)[1]))[1])
    press(phone, "Unsubscribe")
    load(reef("r4"))
    small.jobs.run("weekly", now=day(7))
    page.reload()
    says(page, f"Not mailed to {ADA}, as you stopped the mails")
    says(page, "part r4", "details[open]")
    assert "part r4" in phone.request.get(page.get_by_label("feed reader").input_value()).text()
    assert len(smtp.mails(ADA)) == 2
    press(page, "Start the mails again")
    says(page, "Digest mails are on", "#notice")

    small.readers.add("ada/stars", person="ada")
    page.goto("/digests?reader=ada/stars")
    press(page, "Subscribe")
    says(page, f"Mailed to {ADA}")
    press(page, "Leave this job")
    assert [d.reader for d in small.jobs.destinations("weekly")] == ["ada"]
    for _ in range(4):
        page.locator("#address input").fill("stranger@example.org")
        press(page, "Mail me a link to confirm it")
    says(page, "at most 3 confirmation mails", "[role=alert]")
    assert len(smtp.mails("stranger@example.org")) == 3


def test_the_pages_promise_nothing_that_no_job_does(small, smtp, configure, signed_in, home):
    configure(smtp, email={"bob": "bob@example.org", "cy": "cy@example.org"})
    small.readers.add("cy")
    page = signed_in("ada", "/digests")
    says(page, "No job makes digests for this interest")
    expect(page.locator("#subscription button")).to_have_count(0)
    page.goto("/status")
    assert not re.search("bob|cy|attention", page.locator("main").inner_text())

    owner = signed_in(None, "/status")
    expect(owner.locator("#unserved tr:has(td)")).to_have_text(
        [re.compile("^cy.*nothing to start from.*attention"), re.compile("^ada.*No job has their")]
    )
    owner.goto("/digests?reader=bob")
    says(owner, "Mailed to bob@example.org, the address set by whoever runs this server")

    (home / "jobs.toml").write_text("broken [")
    page.reload()
    says(page, "tell whoever runs this server")
    page.goto("/digests")
    says(page, "cannot be read")
    assert str(home) not in page.content()
    page.context.clear_cookies()
    page.reload()
    says(page, "Open your sign-in link")


def test_the_owner_imports_a_roster(small, smtp, open_job, app, signed_in, connect, home):
    open_job(app)
    roster = {"name": "staff.csv", "mimeType": "text/csv"}
    roster["buffer"] = b"Name,Email\n<b>Cy</b> Om,cy@example.org\nA. Reef,ar@example.org\nDi,\n"
    page = signed_in(None, "/status")
    page.get_by_role("link", name="import a roster").click()
    page.get_by_label("A spreadsheet").set_input_files(roster)
    page.get_by_label("Mail each person").check()
    press(page, "Show what will be done")
    for text in ("2 to add", "<b>Cy</b> Om", "may be ada-reef Ada Reef (1 paper, 2015", "line 4"):
        says(page, text)
    assert (len(small.readers.all()), smtp.raw) == (2, [])
    press(page, "Go ahead")
    says(page, "Added 2, changed 0, and mailed 2 sign-in links")
    page.reload()
    says(page, "carried out or replaced")

    cy, files = connect(app, token_in(smtp.mails()[0])), {"file": ("a.csv", roster["buffer"])}
    assert "Mailed to <b>cy@example.org" in cy.get("/digests").text
    assert {cy.post(p, files=files).status_code for p in ("/roster", "/api/roster")} == {404}
    again = connect(app).post("/api/roster?invite=1&apply=1", files=files).json()
    assert (again["outcome"]["invited"], len(smtp.raw)) == (0, 2)
    (home / "jobs.toml").write_text("broken [")
    assert connect(app).post("/api/roster", files=files).json()["detail"].startswith("jobs.toml:")


def test_the_api_subscribes_a_persons_own_interest(small, smtp, open_job, app, connect):
    open_job(app)
    ada, bob = (connect(app, small.access.issue(name)[1]) for name in ("ada", "bob"))
    wish = {"job": "weekly", "address": ADA}
    assert bob.post("/api/subscription/join?reader=ada", json=wish).status_code == 404
    assert ada.post("/api/subscription/join", json=wish).json()["unconfirmed"] == ADA
    again = [ada.put("/api/subscription/address", json={"address": ADA}) for _ in range(3)]
    assert [reply.status_code for reply in again] == [200, 200, 429]
    connect(app, "").post(f"/mail/confirm/{token_in(smtp.mails()[0])}").raise_for_status()
    assert ada.get("/api/subscription").json()["jobs"][0]["address"] == ADA
    assert ADA not in bob.get("/api/subscription").text + bob.get("/digests").text
    assert ada.post("/api/subscription/leave", json={"job": "weekly"}).status_code == 204
    assert "No job mails this interest" in ada.post("/subscription", data={"on": 1}).text
    assert ada.get("/api/status").json()["unserved"] == []
