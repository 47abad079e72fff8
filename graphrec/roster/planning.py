"""From a roster's rows to steps. A row counts only where it differs from the last import's.

So whatever people have changed for themselves in the app stays as they left it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from graphrec.jobs.config import Config
from graphrec.jobs.services import Services
from graphrec.model.readers import MAX_NAME
from graphrec.model.text import plural, short_title, some
from graphrec.roster import authors, people
from graphrec.roster.authors import MAX_CANDIDATES, Finding
from graphrec.roster.people import Known
from graphrec.roster.results import Candidate, Plan, Step
from graphrec.roster.rows import Row, Table, name_key
from graphrec.state.roster import Listing


class Planner:
    def __init__(
        self, services: Services, configs: Mapping[str, Config], jobs: Sequence[str], invite: bool
    ) -> None:
        self._services, self._configs, self._jobs, self._invite = services, configs, jobs, invite
        self._index = services.home.index()
        self._people = people.everyone(services, configs)
        self._invited = services.access.invited()
        self._joined = services.subscriptions.joined()
        self._stopped = services.subscriptions.stopped()
        readers = (reader.name for known in self._people.values() for reader in known.readers)
        self._records: dict[str, Candidate] = {}
        self._taken = {name.casefold() for name in [*self._people, *readers]}

    def plan(self, table: Table) -> Plan:
        matched, left_out = people.matched(table.rows, self._people), dict(table.left_out)
        listed = {known.person for known in matched.values()}
        absent = [k for k in self._people.values() if k.person not in listed and not k.revoked]
        holders = {address: known.person for known in absent for address in known.addresses}
        rows = []
        for row in table.rows:
            if row not in matched and (holder := holders.get(row.address.lower())):
                left_out[row.line] = (
                    f"{row.address} is the address of {holder}; give {row.name} another, "
                    f"or revoke the access of {holder} first"
                )
            else:
                rows.append(row)
        findings = authors.find(self._index, rows)
        wanted = (id_ for f in findings.values() for id_ in f.authors + f.others[:MAX_CANDIDATES])
        self._records = authors.described(self._services.home, self._index, wanted)
        return Plan(
            tuple(self._step(row, matched.get(row), findings[row]) for row in rows),
            tuple(f"line {line}: {left_out[line]}" for line in sorted(left_out)),
            tuple(self._notes(table, [known.person for known in absent if known.listing])),
        )

    def _notes(self, table: Table, absent: list[str]) -> list[str]:
        orcids, topics = (sum(bool(getattr(r, f)) for r in table.rows) for f in ("orcid", "topics"))
        notes = [f"Names: {len(table.rows):,}, with an ORCID: {orcids:,}, with topics: {topics:,}."]
        if table.unread:
            notes.append(f"Columns that were not read: {some(table.unread, 20)}.")
        if table.repeats:
            notes.append(f"Merged into an earlier row: {plural(table.repeats, 'repeated row')}.")
        if absent:
            notes.append(f"Only in earlier rosters, and left as they are: {some(absent, 20)}.")
        if not self._jobs:
            notes.append("No one is subscribed, as no open job was chosen.")
        for job in self._jobs:
            if self._configs[job].jobs[job].readers:
                notes.append(f"The job {job} serves only the readers that the jobs file lists.")
        return notes

    def _step(self, row: Row, known: Known | None, finding: Finding) -> Step:
        is_new, known = known is None, known or Known(self._free_name(row.name))
        before = known.listing or Listing("", "")
        listing = replace(before, name=row.name, address=row.address, orcid=row.orcid)
        step = Step(row.line, known.person, listing)
        if known.revoked:
            step.remarks.append("their access was revoked, so nothing is done")
            return step
        if is_new and known.person != row.name:
            step.remarks.append(f"taken for a second {row.name}, as the addresses differ")
        elif not (is_new or known.listing):
            step.remarks.append(f"{row.name} is taken for this person, who is here already")
        elif known.listing and name_key(row.name) != known.name:
            step.changes.append(f"now listed as {row.name}")
            if row.name != known.person:
                step.remarks.append(f"the app and mails still call them {known.person}")
        self._address(step, known, before)
        if known.reader or not known.listing:
            step.creates = not known.reader
            step.reader = known.reader.name if known.reader else self._reader_name(known, is_new)
            self._authors(step, known, finding)
            self._topics(step, known, row.topics)
            self._subscriptions(step, known)
        else:
            step.remarks.append("their interests were deleted, and none is made again")
        self._invitation(step)
        if step.listing != known.listing:
            step.action = "add" if is_new else "change"
            step.changes = step.changes or ["the row is remembered; no setting changes"]
        return step

    def _free_name(self, wanted: str) -> str:
        names = (wanted if n == 1 else f"{wanted[: MAX_NAME - 6]} {n}" for n in count(1))
        name = next(name for name in names if name.casefold() not in self._taken)
        self._taken.add(name.casefold())
        return name

    def _reader_name(self, known: Known, is_new: bool) -> str:
        """The person's own name, unless someone else's reader has it."""
        taken = not is_new and known.person in self._services.readers
        return self._free_name(known.person) if taken else known.person

    def _address(self, step: Step, known: Known, before: Listing) -> None:
        address = step.listing.address
        if address.lower() == before.address.lower():
            step.listing = replace(step.listing, address=before.address)
        elif not known.address:
            step.readdress = True
            step.changes.append(f"address {address}")
        elif known.address.lower() != address.lower():
            step.readdress = bool(known.listing)
            if known.listing:
                step.changes.append(f"address {address}, in place of {known.address}")
            else:
                step.remarks.append(f"they keep the address that they confirmed, {known.address}")
        for job, written in known.mailed.items():
            if written.lower() != address.lower():
                step.remarks.append(f"the jobs file has {job} mail them at {written}")

    def _authors(self, step: Step, known: Known, finding: Finding) -> None:
        current = known.reader.authors if known.reader else ()
        given = [author.id for author in self._services.lookup.find_authors(step.listing.authors)]
        settled = set(finding.authors) == set(given) if finding.by_id else bool(current or given)
        if settled:
            if finding.remark and not finding.authors and finding.others:
                step.remarks.append(finding.remark)
            return
        kept = [id_ for id_ in current if id_ not in given]
        step.listing = replace(step.listing, authors=finding.authors)
        if set(chosen := tuple(dict.fromkeys([*kept, *finding.authors]))) != set(current):
            step.authors = chosen
            how = "author" if finding.by_id else "by name, author"
            step.changes += (f"{how} {self._records[id_].summary()}" for id_ in finding.authors)
            if dropped := [id_ for id_ in current if id_ not in chosen]:
                step.changes.append(f"no longer the author {some(dropped)}")
        others = [id_ for id_ in finding.others[:MAX_CANDIDATES] if id_ not in chosen]
        step.candidates = [self._records[id_] for id_ in others]
        step.remarks += filter(None, [finding.remark])
        fits = plural(len(finding.others), "author record")
        if others and chosen:
            beside = f"to add one, give its id together with {'; '.join(chosen)}"
            step.remarks.append(f"not taken: {fits} that may be theirs too; {beside}")
        elif others:
            step.remarks.append(f"the name is ambiguous: it may mean {fits}, and none is taken")

    def _topics(self, step: Step, known: Known, topics: str) -> None:
        listed, about = step.listing.topics, known.reader.about if known.reader else ""
        step.listing = replace(step.listing, topics=topics)
        if topics not in (listed, about):
            if about in ("", listed):
                step.about = topics
                step.changes.append(f"topics “{short_title(topics)}”" if topics else "no topics")
            else:
                step.remarks.append("they keep the description that they wrote")
        if step.creates and not (topics or step.authors):
            step.remarks.append("with no papers or topics, their lists have nothing to start from")

    def _subscriptions(self, step: Step, known: Known) -> None:
        """Once for each job, and not to one that any of their interests has joined or left."""
        new = [job for job in self._jobs if job not in step.listing.jobs]
        step.listing = replace(step.listing, jobs=(*step.listing.jobs, *new))
        decided = {job for reader in known.readers for job in self._joined.get(reader.name, ())}
        step.jobs = tuple(job for job in new if job not in decided and job not in known.mailed)
        step.changes += (f"subscribe to {job}" for job in step.jobs)
        if step.jobs and step.reader in self._stopped:
            step.remarks.append("they have stopped their mails, which stay stopped")

    def _invitation(self, step: Step) -> None:
        earlier = self._invited.get(step.person)
        if earlier == step.listing.address:
            return
        if self._invite:
            step.invite = True
            ending = f", and end the one mailed to {earlier}" if earlier else ""
            step.changes.append(f"mail a sign-in link{ending}")
        elif earlier:
            step.remarks.append(f"the link mailed to {earlier} works until a new one is mailed")
