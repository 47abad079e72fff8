"""`reader import`: rosters as people save them, and running it again."""

import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from graphrec.cli import main
from graphrec.errors import InputError
from graphrec.roster import people, rows
from graphrec.roster.rows import Row
from graphrec.state.roster import Listing
from tests.jobs.servers import PASSWORD
from tests.jobs.support import MONDAY, body, day, linked, token_in
from tests.loaders.packing import workbook
from tests.support import paper

ORCID = "0000-0002-1825-0097"
SUBJECTS = """albatross badger cheetah dolphin eagle falcon gecko heron iguana jackal koala lemur
marmot narwhal ocelot penguin quail raccoon salmon tapir urchin vulture walrus yak zebra beaver
cobra ferret gibbon hyena""".split()  # noqa: SIM905
NAMES = [f"Pat {subject.capitalize()}son" for subject in SUBJECTS]


def orcid(number):
    return f"0000-0001-0000-{number:04}"


def by(id_, title, name, author, orcid=None, **fields):
    author = {"id": author, "name": name} | ({"orcid": orcid} if orcid else {})
    return paper(id_, title, **{"year": 2015} | fields) | {"authors": [author]}


def department():
    """Each of 30 people wrote on one animal, on which one new paper has come."""
    for n, (subject, name) in enumerate(zip(SUBJECTS, NAMES, strict=True)):
        yield by(f"old{n}", f"The {subject}", name, f"a{n}", orcid(n) if n < 10 else None)
        new = {"date": "2024-06-01", "url": f"https://example.org/papers/{subject}"}
        yield paper(subject, f"More about the {subject}", [f"Writer {n}"], [f"old{n}"], **new)
    yield by("w1", "Kelp forests", "Wei Wang", "wei-1")
    yield by("w2", "Quantum dots", "Wei Wang", "wei-2", year=2019)


@pytest.fixture
def lab(library_of, monkeypatch):
    monkeypatch.setenv("SMTP_PASSWORD", PASSWORD)
    return library_of(list(department()))


@pytest.fixture
def roster(tmp_path):
    def write(*lines, header="name,email,orcid,topics,author id"):
        (tmp_path / "roster.csv").write_text("\n".join([header, *lines]), "utf-8")
        return tmp_path / "roster.csv"

    return write


@pytest.fixture
def take(lab, open_job, roster):
    """Import these rows with invitations; gives the plan."""
    open_job()

    def run(*lines):
        plan = lab.roster.plan(roster(*lines), invite=True)
        assert not lab.roster.apply(plan).failures
        return plan

    return run


def test_from_30_rows_to_30_first_digests(cli, lab, smtp, open_job, roster):
    open_job()
    assert (smtp.security, smtp.settings["password_env"]) == ("starttls", "SMTP_PASSWORD")
    lines = [f"{NAMES[n]};p{n}@example.org;https://orcid.org/{orcid(n)};" for n in range(10)]
    lines += [f"{NAMES[n]};p{n}@example.org;;" for n in range(10, 20)]
    lines += [f"Student {n};p{n}@example.org;;{SUBJECTS[n]}" for n in range(20, 30)]
    path = roster(*lines, header="Zoology;;;\n\nFull Name;E-mail;ORCID iD;Research interests")

    shown = cli("reader", "import", path, "--invite", input="n\n", status=1)
    assert "30 to add" in shown.stderr and "Pat Koalason (1 paper, 2015" in shown.stdout
    assert (lab.readers.all(), smtp.raw) == ([], [])
    cli("reader", "import", path, "--invite", input="y\n")
    assert "nothing to do" in cli("reader", "import", path, "--invite", "--yes").stderr
    assert lab.jobs.run("weekly", now=MONDAY).report.sent == {"email": 30}
    for n, subject in enumerate(SUBJECTS):
        invitation, digest = smtp.mails(f"p{n}@example.org")
        (sign_in,) = lab.access.find([token_in(invitation)]).values()
        assert (sign_in.person, sign_in.loads) == (NAMES[n] if n < 20 else f"Student {n}", False)
        assert linked(digest)[0] == subject and "graphrec " not in body(invitation) + body(digest)
    status = lab.jobs.status(now=MONDAY)
    assert (status.problems, status.unserved, len(smtp.connections)) == ((), (), 2)


@pytest.mark.parametrize(
    "text",
    [
        f'name,email,orcid,topics\n"Lovelace, Zoë",z@example.org,{ORCID},kelp; crabs',
        f"Staff\n\nSURNAME\tFirst_Name\tWork Email\tORCID\tKeywords\n\t\t\t\t\n"
        f"Lovelace\tZoë\tZoë L <z@EXAMPLE.org>\torcid.org/{ORCID}/\tkelp;crabs;",
        f"Name;Vorname;E-Mail;ORCID;Topic 1;Topic 2\n"
        f"Lovelace;Dr. Zoë;mailto:z@example.org\u200b;{ORCID.replace('-', '')};kelp;crabs",
        f"Name,Surname,Address,Email,ORCID,Topics\nZoë,Lovelace,1 High St,z@example.org,n/a,kelp\n"
        f"zoë,LOVELACE,,Z@example.org,{ORCID},crabs\nzoë,lovelace,,z@example.org,-,kelp",
        f"Name,Last name,Email,ORCID,Topics\nProf. Dr. Zoe\u0308\u00a0Lovelace,Lovelace,"
        f"z@example.org;,{ORCID},kelp; crabs",
    ],
)
def test_a_roster_as_people_save_it(roster, text):
    table = rows.read(roster(header=text))
    (row,) = table.rows
    assert not table.left_out
    assert row == Row(row.line, "Zoë Lovelace", "z@example.org", f"orcid:{ORCID}", "kelp; crabs")


def test_a_workbook(cli, lab, tmp_path):
    sheet = [
        ["Staff"],
        [],
        ["First name", "Last name", "Email", "Room"],
        ["Pat", "Yakson", "y@example.org"],
    ]
    (tmp_path / "staff.xlsx").write_bytes(workbook(Notes=[["Updated in May"]], Staff=sheet))
    assert (
        "No one is subscribed" in cli("reader", "import", tmp_path / "staff.xlsx", "--yes").stdout
    )
    assert "Columns that were not read: Room." in lab.roster.plan(tmp_path / "staff.xlsx").notes
    assert lab.readers.get("Pat Yakson").authors == ("a23",)
    assert "Needs attention: no papers are sent to Pat Yakson" in cli("status", status=1).stdout


def test_rows_that_cannot_be_used_are_named_and_the_rest_go_on(cli, lab, roster, monkeypatch):
    lines = [f"Ada,ada@example.org,{ORCID}", "Bo,", ",cy@example.org", "Di,di@example"]
    lines += ["Ed,ADA@example.org", f"Fay,fay@example.org,{ORCID}", "Gus,g@example.org,1825"]
    said = cli("reader", "import", roster(*lines), "--yes", status=1).stderr
    causes = ["no e-mail", "no name", "not one e-mail", "to Ada", "this ORCID", "does not look"]
    for line, (cause, told) in enumerate(zip(causes, said.splitlines(), strict=False), 3):
        assert f"roster.csv, line {line}: " in told and cause in told
    assert [reader.name for reader in lab.readers.all()] == ["Ada"]

    for arguments, message in (
        ([roster("Ada", header="name"), "--yes"], "no column is named 'email'"),
        ([roster("Ada", header="name"), "--invite"], "jobs.toml"),
    ):
        assert message in cli("reader", "import", *arguments, status=1).stderr
    monkeypatch.setattr(rows, "MAX_ROWS", 6)
    with pytest.raises(InputError, match="line 8: a roster has at most 6 rows"):
        lab.roster.plan(roster(*lines))


def test_the_job_must_be_open_and_clear(cli, lab, smtp, configure, roster):
    path, jobs = roster("Ada,ada@example.org"), {"a": {"open": True}, "b": {"open": True}}
    configure(smtp, {"app_url": "https://example.org", "jobs": jobs | {"c": {"html": "out"}}})
    assert "several jobs are open" in cli("reader", "import", path, status=2).stderr
    assert "open = true" in cli("reader", "import", path, "--job", "c", status=2).stderr
    for chosen, expected in (("", []), ("b", ["b"])):
        shown = cli("reader", "import", path, "--job", chosen, "--dry-run", "--format", "json")
        assert json.loads(shown.stdout)["steps"][0]["jobs"] == expected


def test_an_ambiguous_name_is_shown_with_evidence_and_never_guessed(cli, lab, take, roster):
    wei, initial = "Wei Wang,w@example.org", "P. Yakson,y@example.org"
    other_orcid, twins = f"{NAMES[0]},o@example.org,{ORCID}", f"{NAMES[15]},t%s@example.org"
    lines = [wei, initial, other_orcid, twins % 1, twins % 2]
    shown = cli("reader", "import", roster(*lines), "--dry-run").stdout
    assert "Wei Wang (1 paper, 2019, newest “Quantum dots”)" in shown
    candidates = [[c.id for c in step.candidates] for step in take(*lines).steps]
    assert candidates == [["wei-1", "wei-2"], ["a23"], [], ["a15"], ["a15"]]
    assert [reader.authors for reader in lab.readers.all()] == [()] * 5

    for ids, expected in (
        ("wei-1; wei-2", ("wei-1", "wei-2")),
        ("wei-2", ("wei-2",)),
        ("none", ()),
    ):
        take(f"{wei},,,{ids}")
        assert lab.readers.get("Wei Wang").authors == expected
    assert "no author in the library has the id wei-3" in take(f"{wei},,,wei-3").steps[0].remarks


def test_a_changed_address_moves_the_digests_and_the_link(lab, smtp, take):
    take("Pat Yakson,typo@example.org", "Ada King,ada@example.org,,kelp")
    plan = take("Pat Yakson,pat@example.org", "Ada Lovelace,ADA@example.org,,zebra")
    assert "address pat@example.org, in place of typo@example.org" in plan.steps[0].changes
    first, _, second = map(token_in, smtp.mails())
    assert list(lab.access.find([first, second])) == [second]
    assert [(r.name, r.about) for r in lab.readers.all()] == [
        ("Ada King", "zebra"),
        ("Pat Yakson", ""),
    ]
    places = [destination.place for destination in lab.jobs.destinations("weekly")]
    assert places == ["ada@example.org", "pat@example.org"]

    plan = take("Cy Om,pat@example.org")
    assert "is the address of Pat Yakson" in plan.left_out[0]
    assert "Ada King, Pat Yakson" in plan.notes[-1]


def test_running_it_again_undoes_nothing_that_people_chose(lab, smtp, take):
    lines = [f"{NAMES[n]},p{n}@example.org,,kelp" for n in range(10, 16)]
    take(*lines)
    stopped, left, deleted, revoked, moved, edited = NAMES[10:16]
    lab.jobs.unsubscribe(stopped)
    lab.jobs.leave(left, "weekly")
    lab.readers.remove(deleted)
    lab.access.revoke(revoked)
    lab.jobs.set_address(moved, "home@example.org")
    lab.jobs.confirm(token_in(smtp.mails()[-1]))
    lab.readers.edit(edited, authors=(), about="zebra")
    before = lab.readers.all()
    assert not take(*lines).has_work
    take(*(line.replace("kelp", "yak") for line in lines[-1:]))
    assert (lab.readers.all(), len(smtp.raw)) == (before, 7)
    lab.jobs.run("weekly", now=day(1))
    assert [mail["To"] for mail in smtp.mails()[7:]] == ["home@example.org", "p15@example.org"]


def test_people_of_the_jobs_file_are_not_made_twice(lab, smtp, take, open_job):
    lab.readers.add("py", about="zebra")
    open_job(email={"py": "Pat <pat@example.org>"})
    take("Pat Yakson,pat@example.org")
    assert [(r.name, r.authors, r.about) for r in lab.readers.all()] == [("py", ("a23",), "zebra")]
    assert lab.jobs.run("weekly", now=MONDAY).report.sent == {"email": 1}


def test_links_that_were_not_mailed_go_with_the_next_run(cli, lab, smtp, open_job, roster):
    open_job()
    path = roster("Ada,ada@example.org", "Bo,bo@example.org")
    command = "reader", "import", path, "--invite", "--yes"
    smtp.stop()
    assert "2 links not mailed" in cli(*command, status=1).stderr
    smtp.start()
    smtp.on_recipient = lambda to: "550 unknown" if to.startswith("ada") else None
    assert "line 2: ada@example.org was not accepted" in cli(*command, status=1).stderr
    assert [link.person for link in lab.access.listed()] == ["Bo"]
    smtp.on_recipient = lambda _: None
    stale = lab.roster.plan(path, invite=True)
    cli(*command)
    assert lab.roster.apply(stale).invited == 0
    assert [mail["To"] for mail in smtp.mails()] == ["bo@example.org", "ada@example.org"]


_people = st.lists(
    st.tuples(st.sampled_from(["Wei Wang", "Wei Li", "Ada Li"]), st.sampled_from("abcde")),
    unique_by=lambda person: person[1],
)


@given(_people, _people)
def test_no_two_rows_get_one_person_and_an_unchanged_row_keeps_its_own(before, after):
    known = {
        f"{name} {box}": people.Known(f"{name} {box}", Listing(name, box)) for name, box in before
    }
    found = people.matched([Row(1, name, box) for name, box in after], known)
    assert len({each.person for each in found.values()}) == len(found)
    for name, box in set(before) & set(after):
        assert found[Row(1, name, box)].person == f"{name} {box}"


def test_the_plan_gives_every_id_that_keeps_two_records(lab, take):
    lab.add([by("late", "Koalas again", "Pat Q. Koalason", "koala-2")])
    (step,) = take("Pat Koalason,p@example.org,,,").steps
    assert [c.id for c in step.candidates] == ["koala-2"]
    assert step.remarks[0].endswith("together with a10")
    (step,) = take("Pat Q. Koalason,p@example.org,,,koala-2; a10").steps
    assert step.remarks == ["the app and mails still call them Pat Koalason"]
    assert set(lab.readers.get("Pat Koalason").authors) == {"a10", "koala-2"}


def test_a_digest_with_nothing_to_start_from_links_to_the_start(lab, smtp, take):
    take("Nora Nobody,n@example.org,,,")
    lab.jobs.run("weekly", now=MONDAY)
    digest = smtp.mails("n@example.org")[-1]
    for kind in ("plain", "html"):
        assert "/start?reader=Nora+Nobody" in digest.get_body((kind,)).get_content()


def test_accented_names_are_printed_in_an_ascii_locale(lab, roster):
    arguments = ["reader", "import", str(roster("Zoë Gröller,z@example.org,,,")), "--dry-run"]
    result = CliRunner(charset="ascii").invoke(main, arguments)
    assert result.exit_code == 0 and "Zoë Gröller" in result.stdout_bytes.decode()
