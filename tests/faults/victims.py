"""Work that runs in a process of its own, so that it can be killed or starved of disk."""

import multiprocessing
import os
import resource
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial

from graphrec import GraphrecError, Library
from graphrec.graph.embedded import amending
from graphrec.model.settings import Settings

CONTEXT = multiprocessing.get_context("forkserver")
# Nothing here may run a Polars query on import: its threads do not survive a fork.
CONTEXT.set_forkserver_preload(
    [
        __name__,
        "chardet",
        "graphrec.graph.embedded.amending",
        "graphrec.graph.embedded.store",
        "graphrec.graph.embedded.writer",
        "graphrec.index.build",
        "graphrec.loaders.formats.native",
        "graphrec.loaders.sources",
        "pandas",  # pyarrow imports it, if it is there
        "rapidfuzz",
    ]
)
MARKED = [f"syn{number}" for number in range(12)]


def load(library, file):
    library.load(file, train=False)


def load_folding(library, file):
    """As if the graph's log were full."""
    amending.LOG_FACTOR = 0
    load(library, file)


def load_until_logging(library, file):
    """The disk fills up just as the graph is to be written."""

    def progress(stage, *_):
        if stage == "Writing the graph":
            resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    library._home.progress = progress
    load(library, file)


def import_(library, backup):
    library.backup.import_(backup)


def build_index(library, _):
    library._home.index()


def mark_stream(library, receipts):
    """Writes a receipt after each mark that was acknowledged."""
    with receipts.open("a", buffering=1) as file:
        for paper in MARKED:
            library.mark("ada", paper)
            file.write(paper + "\n")


def command(*arguments, status=0, prefix=(), cwd=None):
    """Run graphrec in a process of its own, and check its exit status."""
    call = [*prefix, sys.executable, "-m", "graphrec", *arguments]
    result = subprocess.run(call, capture_output=True, text=True, cwd=cwd)
    assert result.returncode == status, result.stdout + result.stderr
    assert "Traceback" not in result.stderr
    return result


@contextmanager
def read_only(home):
    """Yield `command` for a user who cannot write to the home; root gives up its right to."""
    powers = "-dac_override,-fowner"
    prefix = [] if os.getuid() else ["setpriv", f"--bounding-set={powers}", f"--inh-caps={powers}"]
    subprocess.run(["chmod", "-R", "a-w", home], check=True)
    try:
        assert subprocess.run([*prefix, "touch", home / "x"], capture_output=True).returncode
        yield partial(command, prefix=prefix)
    finally:
        subprocess.run(["chmod", "-R", "u+w", home], check=True)


def run(work, home, argument, *, kill_at=None, delay=0, file_limit=None):
    """Returns the number of file operations, the text of a clear error, or None if killed.

    The kill comes `delay` seconds after the operation numbered `kill_at`, which also reaches the
    inside of native code. Past `file_limit` bytes every write fails, as on a full disk.
    """
    receiver, sender = CONTEXT.Pipe(duplex=False)
    arguments = sender, work, home, argument, kill_at, delay, file_limit
    process = CONTEXT.Process(target=_victim, args=arguments, daemon=True)
    with receiver, sender:
        process.start()
        process.join(120)
        assert process.exitcode in (0, -signal.SIGKILL)
        return receiver.recv() if receiver.poll() else None


def _victim(sender, work, home, argument, kill_at, delay, file_limit):
    operations = 0

    def count(_, details):
        nonlocal operations
        if details and isinstance(details[0], str | os.PathLike) and str(home) in str(details[0]):
            operations += 1
            if operations == kill_at:
                timer = threading.Timer(delay, os.kill, (os.getpid(), signal.SIGKILL))
                timer.start()
                timer.join(0 if delay else None)

    if file_limit:
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))
    sys.addaudithook(count)
    try:
        work(Library(settings=Settings(home)), argument)
        sender.send(operations)
    except GraphrecError as error:
        sender.send(str(error))
