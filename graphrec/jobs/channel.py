"""What the ways of delivering a digest share."""

import os
from collections.abc import Callable

from graphrec.errors import ServiceError
from graphrec.state.job_records import Digest

TIMEOUT_SECONDS = 60
MAX_SILENCES = 3  # a server that gives no answer this often in a row is left alone for the run

# Delivers to an address, variable or folder, or raises. The last text names the reader's files.
Send = Callable[[Digest, str, str], None]


class DownError(ServiceError):
    """No digest can go this way in this run."""


def secret(variable: str) -> str:
    if not (value := os.environ.get(variable)):
        raise ServiceError(f"the environment variable {variable} is not set")
    return value
