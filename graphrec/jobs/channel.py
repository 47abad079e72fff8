"""What the ways of delivering a digest share."""

import os
from typing import Protocol

from graphrec.errors import ServiceError
from graphrec.state.job_records import Digest

TIMEOUT_SECONDS = 60
MAX_SILENCES = 3  # a server that gives no answer this often in a row is left alone for the run


class DownError(ServiceError):
    """No digest can go this way in this run."""


class Channel(Protocol):
    def send(self, digest: Digest, place: str, slug: str) -> None:
        """Deliver to an address, variable or folder, or raise. `slug` names the reader's files."""

    def close(self) -> None: ...


def secret(variable: str) -> str:
    if not (value := os.environ.get(variable)):
        raise ServiceError(f"the environment variable {variable} is not set")
    return value
