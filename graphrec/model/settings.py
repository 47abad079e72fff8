"""Where the data lives. Read from the environment once, then passed around."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

import platformdirs

from graphrec.errors import UsageError


@dataclass(frozen=True)
class Neo4jSettings:
    uri: str
    username: str = "neo4j"
    password: str = field(default="", repr=False)
    database: str | None = None


@dataclass(frozen=True)
class Settings:
    home: Path
    neo4j: Neo4jSettings | None = None  # None selects the embedded store
    link_resolver: str | None = None  # a library's OpenURL address
    embeddings: str | None = None  # a Hugging Face model name, or a folder
    cluster: str | None = None  # a Dask scheduler's address

    @classmethod
    def from_env(cls, home: str | Path | None = None) -> Settings:
        env = {name: value for name, value in os.environ.items() if value}
        home = home or env.get("GRAPHREC_HOME") or platformdirs.user_data_dir("graphrec")
        neo4j = None
        if uri := env.get("NEO4J_URI"):
            neo4j = Neo4jSettings(
                uri,
                env.get("NEO4J_USERNAME", "neo4j"),
                env.get("NEO4J_PASSWORD", ""),
                env.get("NEO4J_DATABASE"),
            )
        return cls(
            Path(home).expanduser().absolute(),
            neo4j,
            env.get("GRAPHREC_LINK_RESOLVER"),
            env.get("GRAPHREC_EMBEDDINGS"),
            env.get("GRAPHREC_CLUSTER"),
        )


def checked_url(url: str) -> str:
    """`url` as a browser would send it in Origin."""
    scheme, _, rest = url.strip().lower().rstrip("/").partition("://")
    if scheme not in ("http", "https") or not host_in(f"//{rest}") or set(rest) & set("/?#@ "):
        raise UsageError(
            f"the app's address is http(s)://NAME or http(s)://NAME:PORT, with no path; got {url!r}"
        )
    return f"{scheme}://{rest.removesuffix(':443' if scheme == 'https' else ':80')}"


def host_in(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
