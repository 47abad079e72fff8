"""The Neo4j releases that graphrec is tested on: their jars, and a Java that runs them."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs
from filelock import FileLock

BROWSER_VERSION = "5.24.0"
_COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies"
_POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>graphrec</groupId><artifactId>neo4j-server</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{server}</version>
    </dependency>
    <dependency>
      <groupId>org.neo4j.client</groupId><artifactId>neo4j-browser</artifactId>
      <version>{browser}</version>
    </dependency>
  </dependencies>
</project>
"""
_JDK_FOLDERS = (
    "/usr/lib/jvm",
    "/usr/java",
    "/opt",
    "/Library/Java/JavaVirtualMachines",
    "~/.jdks",
    "~/.sdkman/candidates/java",
)


class ServerError(Exception):
    """The server cannot be fetched or run."""


class MissingToolError(ServerError):
    """Java or Maven is not installed."""


@dataclass(frozen=True)
class Release:
    version: str
    oldest_java: int
    main_class: str
    settings: dict[str, str] = field(default_factory=dict)

    def java(self) -> Path:
        """The oldest installed Java that is new enough, as the nearest to what Neo4j supports."""
        fitting = [jdk for jdk in _installed_jdks() if jdk[0] >= self.oldest_java]
        if not fitting:
            raise MissingToolError(
                f"Neo4j {self.version} needs Java {self.oldest_java} or later. "
                "Install it, or point JAVA_HOME at it."
            )
        return min(fitting)[1] / "bin" / "java"

    def jars(self) -> Path:
        """The folder of jars in the user's cache; Maven fills it on first use."""
        cache = platformdirs.user_cache_path("graphrec", ensure_exists=True)
        folder = cache / f"neo4j-{self.version}-browser-{BROWSER_VERSION}"
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                self._fetch(folder)
        return folder

    def _fetch(self, folder: Path) -> None:
        maven = shutil.which("mvn")
        if not maven:
            raise MissingToolError("Fetching Neo4j needs Maven, and `mvn` is not on the PATH.")
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            pom = _POM.format(server=self.version, browser=BROWSER_VERSION)
            Path(scratch, "pom.xml").write_text(pom, "utf-8")
            options = ["-DincludeScope=runtime", "-Dmdep.prependGroupId", "-DoutputDirectory=jars"]
            run([maven, "--batch-mode", "--quiet", _COPY_JARS, *options], "Maven", Path(scratch))
            Path(scratch, "jars").rename(folder)


RELEASES = {
    "lts": Release("5.26.30", 17, "org.neo4j.server.CommunityEntryPoint"),
    "current": Release(
        "2026.10.2",
        21,
        "org.neo4j.server.Neo4jCommunity",
        # Discovery broadcasts on the local network.
        {"server.fleet_discovery.enabled": "false", "dbms.fleet_manager.enabled": "false"},
    ),
}


def run(command: list[str], name: str, folder: Path, env: dict[str, str] | None = None) -> None:
    """Run a program quietly; if it fails, the error holds the end of its output."""
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    if done.returncode:
        raise ServerError(f"{name} failed:\n{(done.stdout + done.stderr)[-3000:]}")


def _installed_jdks() -> Iterator[tuple[int, Path]]:
    """The major version and home of each Java in JAVA_HOME*, on the PATH or in a usual place."""
    homes = [Path(value) for name, value in os.environ.items() if name.startswith("JAVA_HOME")]
    if on_path := shutil.which("java"):
        homes.append(Path(on_path).resolve().parents[1])
    for folder in _JDK_FOLDERS:
        for pattern in ("*", "*/Contents/Home"):
            homes.extend(Path(folder).expanduser().glob(pattern))
    for home in homes:
        if shutil.which("java", path=home / "bin") and (home / "release").is_file():
            about = (home / "release").read_text("utf-8")
            if version := re.search(r'^JAVA_VERSION="(\d+)', about, re.MULTILINE):
                yield int(version[1]), home
