"""Finding sources by what a user calls them."""

from collections.abc import Sequence
from pathlib import Path

from graphrec.catalogue.manifest import SourceInfo
from graphrec.errors import AmbiguousError, NotFoundError


def find_sources(sources: Sequence[SourceInfo], name: str) -> list[SourceInfo]:
    """The one source with this name, or those in this folder. Raises if there is none."""
    known = sorted({source.name for source in sources})
    found = sources_named(known, name)
    if not found:
        listed = ", ".join(known[:20]) or "none"
        raise NotFoundError(f'No source goes by "{name}". Loaded sources: {listed}.')
    if len(found) > 1 and all(Path(source).name == name for source in found):
        raise AmbiguousError(f'Several sources go by "{name}": {", ".join(found)}.')
    return [source for source in sources if source.name in found]


def sources_named(known: list[str], name: str) -> list[str]:
    """By exact name, by path, as the files in a folder, or by file name alone."""
    if name in known or not name.strip():
        return [name] if name in known else []
    path = Path(name).expanduser().resolve()
    files = [source for source in known if Path(source).is_absolute()]
    below = [source for source in files if Path(source).resolve().is_relative_to(path)]
    return below or [source for source in files if Path(source).name == name]
