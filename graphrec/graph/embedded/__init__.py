"""The graph store in a LadybugDB file."""

import sys
from importlib import import_module
from pathlib import Path

from graphrec.errors import StoreError
from graphrec.graph.store import Store

# Ladybug's wheels link to OpenSSL 3, and do not bring it.
_REMEDIES = {
    "win32": "install OpenSSL 3 and copy its libssl-3-x64.dll and libcrypto-3-x64.dll into the "
    "folder of python.exe",
    "darwin": "run `brew install openssl@3`, on macOS 15 or later",
    "linux": "install the package that has libssl.so.3, such as libssl3 or openssl3-libs",
}


def open_store(folder: Path) -> Store:
    """The store in `folder`; a `StoreError` with the remedy if Ladybug cannot run here."""
    try:
        import_module("ladybug").Database.get_version()  # only this loads its native code
    except ModuleNotFoundError:
        raise _unavailable("it is not installed", "run `pip install 'ladybug==0.24.*'`") from None
    except (ImportError, OSError, RuntimeError) as error:
        cause = " ".join(str(error).rpartition("failed to load:")[2].split()).partition(" Ladybug")
        raise _unavailable(cause[0], _REMEDIES.get(sys.platform, "install OpenSSL 3")) from None
    from graphrec.graph.embedded.store import EmbeddedStore

    return EmbeddedStore(folder)


def _unavailable(cause: str, remedy: str) -> StoreError:
    return StoreError(
        f"Ladybug, the embedded graph store, cannot start ({cause}): {remedy}; "
        "or set NEO4J_URI to use Neo4j"
    )
