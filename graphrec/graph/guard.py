"""The limits on Cypher that users type."""

import re

from graphrec.errors import UsageError

QUERY_SECONDS = 120
QUERY_ROWS = 1_000_000

# A read-only database still runs clauses that read or write files, or load code.
_REFUSED = (
    "ALTER|ATTACH|BEGIN|CHECKPOINT|COPY|CREATE|DELETE|DENY|DETACH|DROP|EXPORT|FOREACH|GRANT|IMPORT"
    "|INSERT|INSTALL|LOAD|MERGE|REMOVE|REVOKE|SET|TERMINATE|UNINSTALL|UPDATE|USE"
)
_INERT = re.compile(
    r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|`[^`]*`|//[^\r\n]*|/\*.*?\*/|(?<=[^\W\d])\.\w+|\$[^\W\d]\w*""",
    re.DOTALL,
)
_CLAUSE = re.compile(rf"(?<![a-z_])(?:{_REFUSED}|CALL(?!\s*[{{(]))\b", re.IGNORECASE)


def check_read_only(text: str) -> None:
    """Refuse anything but one statement that only reads the graph."""
    code = _INERT.sub(" ", text).strip().rstrip(";")
    if not code:
        raise UsageError("the query is empty")
    if clause := _CLAUSE.search(code):
        raise UsageError(
            f"queries only read the graph, so {clause[0].upper()} is refused; "
            "if it is a name, put it in backticks"
        )
    if ";" in code:
        raise UsageError("give one statement at a time")
