"""Finding a home's jobs files."""

import os
from pathlib import Path

from graphrec.errors import GraphrecError
from graphrec.jobs import config
from graphrec.jobs.config import Config
from graphrec.jobs.services import Services

File = str | Path | None  # by default GRAPHREC_JOBS, or else jobs.toml in the home


def path_of(services: Services, file: File) -> Path:
    default = os.environ.get("GRAPHREC_JOBS") or services.home.path / "jobs.toml"
    return Path(file or default).expanduser().absolute()


def known_jobs(services: Services, file: File = None) -> tuple[dict[str, Config], list[str]]:
    """Each job's file, among `file` and those that jobs last ran from; and the files' faults.

    Only a `file` that is given must exist.
    """
    first = path_of(services, file)
    jobs, faults = dict[str, Config](), []
    for path in dict.fromkeys([first, *services.history.files().values()]):
        if path.exists() or (file and path == first):
            try:
                found = config.read(path)
                jobs |= {name: found for name in found.jobs if name not in jobs}
            except GraphrecError as error:
                faults.append(str(error))
    return jobs, faults
