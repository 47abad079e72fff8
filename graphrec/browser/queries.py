"""The ready queries for exploring, and the style sheet that goes with them."""

import re
import shutil
import zipfile
from pathlib import Path

from graphrec import cypher
from graphrec.errors import UsageError
from graphrec.system.files import replacing

EXPLORE = cypher.FOLDER / "explore"
STYLE = EXPLORE / "graphrec.grass"
_PARAMETER = re.compile(r"\$(\w+)")
_PARAMETER_HINT = re.compile(r"^// *:param .*\n", re.MULTILINE)


def queries() -> dict[str, str]:
    """The queries for exploring, by name."""
    return {path.stem: path.read_text("utf-8") for path in sorted(EXPLORE.glob("*.cypher"))}


def filled(name: str, **values: str) -> str:
    """A query for exploring, with its parameters written in: a link can carry nothing else."""
    if name not in queries():
        raise UsageError(f"no query is called {name!r}; there are {', '.join(queries())}")
    text = _PARAMETER_HINT.sub("", queries()[name])
    if missing := sorted(set(_PARAMETER.findall(text)) - values.keys()):
        raise UsageError(f"the query {name} also needs: {', '.join(missing)}")
    return _PARAMETER.sub(lambda parameter: _literal(values[parameter[1]]), text)


def _literal(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def write_kit(folder: Path) -> list[Path]:
    """Write the style sheet, and the queries as favourites: two files to drop on Browser."""
    style, favourites = folder / STYLE.name, folder / "graphrec-favourites.zip"
    with replacing(style) as scratch:
        shutil.copyfile(STYLE, scratch)
    with replacing(favourites) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, text in queries().items():
            archive.writestr(f"graphrec/{name}.cypher", text)
    return [style, favourites]
