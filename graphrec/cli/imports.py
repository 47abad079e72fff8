"""Spares a command the modules that its libraries import and never use."""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import LazyLoader
from types import ModuleType

DEFERRED = {"numpy.f2py", "numpy.testing"}  # SciPy asks NumPy for every name that it has
HIDDEN = {"pandas"}  # PyArrow imports it wherever it is installed


class _Finder(PathFinder):
    @classmethod
    def find_spec(
        cls, fullname: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = None if fullname in HIDDEN else super().find_spec(fullname, path, target)
        if fullname in DEFERRED and spec and spec.loader:
            spec.loader = LazyLoader(spec.loader)
        return spec


def trim() -> None:
    """For the rest of this process, so only for one that is graphrec's own."""
    sys.meta_path[:] = [_Finder if finder is PathFinder else finder for finder in sys.meta_path]
