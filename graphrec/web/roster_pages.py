"""Importing a roster, which only the home's owner may do."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Form, Query, Request, UploadFile
from starlette.responses import Response

from graphrec.errors import InputError, NotFoundError, ServiceError, UsageError
from graphrec.roster.results import Outcome, Plan
from graphrec.web import files
from graphrec.web.rendering import page
from graphrec.web.uploads import MAX_BODY
from graphrec.web.visitor import Visiting, Visitor


def _owner(visitor: Visiting) -> Visitor:
    if not visitor.sign_in.is_owner:
        raise NotFoundError("only whoever runs this server can import a roster")
    return visitor


_Owner = Annotated[Visitor, Depends(_owner)]
router, api = APIRouter(), APIRouter()


@dataclass(frozen=True)
class Import:
    plan: Plan
    outcome: Outcome | None  # if the plan was carried out


@router.get("/roster")
def choose(request: Request, owner: _Owner) -> Response:
    return _page(request, owner)


@router.post("/roster", max_body_size=MAX_BODY)
def preview(
    request: Request,
    owner: _Owner,
    file: UploadFile,
    jobs: Annotated[tuple[str, ...], Form()] = (),
    invite: Annotated[bool, Form()] = False,
) -> Response:
    """The newest plan is kept, so that just what was shown is carried out."""
    try:
        plan = _plan(owner, file, jobs, invite)
    except (InputError, ServiceError, UsageError) as error:
        return _page(request, owner, mistake=str(error))
    key = secrets.token_hex()
    request.app.state.roster_plans = {key: plan}
    return _page(request, owner, plan=plan, key=key)


@router.post("/roster/apply")
def apply(request: Request, owner: _Owner, key: Annotated[str, Form()]) -> Response:
    if not (plan := getattr(request.app.state, "roster_plans", {}).pop(key, None)):
        return _page(request, owner, "this plan was carried out or replaced; choose the file again")
    with _without_paths(owner):
        return _page(request, owner, outcome=owner.library.roster.apply(plan))


@api.post("/roster", max_body_size=MAX_BODY)
def import_roster(
    owner: _Owner,
    file: UploadFile,
    jobs: Annotated[list[str] | None, Query(description="By default, the only open job.")] = None,
    invite: Annotated[bool, Query(description="Mail each person their sign-in link.")] = False,
    apply: Annotated[bool, Query(description="Carry the plan out.")] = False,
) -> Import:
    """Plan the import of a spreadsheet of people. For the owner alone."""
    plan = _plan(owner, file, tuple(filter(None, jobs)) if jobs else None, invite)
    with _without_paths(owner):
        return Import(plan, owner.library.roster.apply(plan) if apply else None)


def _plan(owner: Visitor, file: UploadFile, jobs: tuple[str, ...] | None, invite: bool) -> Plan:
    with _without_paths(owner), files.saved(file) as path:
        return owner.library.roster.plan(path, jobs=jobs, invite=invite)


@contextmanager
def _without_paths(owner: Visitor) -> Iterator[None]:
    """Errors name the jobs file without saying where the home is."""
    try:
        yield
    except (InputError, NotFoundError) as error:
        raise InputError(str(error).replace(f"{owner.library.settings.home}/", "")) from None


def _page(
    request: Request,
    owner: Visitor,
    mistake: str = "",
    plan: Plan | None = None,
    key: str = "",
    outcome: Outcome | None = None,
) -> Response:
    with _without_paths(owner):
        jobs = owner.library.roster.open_jobs()
    shown = {"jobs": jobs, "mistake": mistake, "plan": plan, "key": key, "outcome": outcome}
    return page(request, "roster", 400 if mistake else 200, **shown)
