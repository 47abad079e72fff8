"""Neo4j Community with Browser, on loopback and without Docker: `make neo4j`.

Tests and benchmarks use the same server as `with Server(folder) as server:`.
"""

import os
import secrets
import shlex
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import click
import platformdirs

from graphrec.model.settings import Neo4jSettings
from tools.neo4j_release import RELEASES, Release, ServerError, run

HOST = "127.0.0.1"
_START_SECONDS = 180
_JVM_FLAGS = (
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
    "--enable-native-access=ALL-UNNAMED",
    "-Dfile.encoding=UTF-8",
    "-XX:+ExitOnOutOfMemoryError",
)
# Less compiling and no collector threads: best for a process that lives for seconds.
_SHORT_LIVED_FLAGS = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


class Server:
    """One server, with its data, settings and logs in `folder`."""

    def __init__(
        self,
        folder: Path,
        release: Release = RELEASES["lts"],
        *,
        password: str | None = None,
        bolt_port: int | None = None,
        http_port: int | None = None,
        heap: str = "2g",
        page_cache: str = "1g",
        short_lived: bool = False,
    ) -> None:
        """Ports default to free ones. A new folder gets `password`, or else a random one."""
        self.folder = folder.absolute()
        self.release = release
        self.bolt_port = bolt_port or free_port()
        self.http_port = http_port or free_port()
        self._heap = heap
        self._page_cache = page_cache
        self._flags = _SHORT_LIVED_FLAGS if short_lived else ("-XX:+UseParallelGC",)
        self._java = [str(release.java()), *_JVM_FLAGS, "-cp", str(release.jars() / "*")]
        self._process: subprocess.Popen[bytes] | None = None
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._write_settings()
        self.password_file = self.folder / "password"
        if not self.password_file.exists():
            self._set_password(password or secrets.token_hex(16))
        self.password = self.password_file.read_text("utf-8")

    @property
    def settings(self) -> Neo4jSettings:
        return Neo4jSettings(f"bolt://{HOST}:{self.bolt_port}", password=self.password)

    @property
    def browser_url(self) -> str:
        return f"http://{HOST}:{self.http_port}/browser/"

    def start(self) -> None:
        """Return once the server takes queries."""
        for port in (self.bolt_port, self.http_port):
            try:
                socket.create_server((HOST, port)).close()
            except OSError as error:
                raise ServerError(f"Port {port} is in use. Is Neo4j running already?") from error
        command = [*self._java, *self._flags, f"-Xmx{self._heap}", self.release.main_class]
        command += [f"--home-dir={self.folder}", f"--config-dir={self.folder / 'conf'}"]
        command.append("--console-mode")
        log = self.folder / "console.log"
        with log.open("wb") as output:
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.STDOUT
            )
        deadline = time.monotonic() + _START_SECONDS
        while "Started." not in (said := log.read_text("utf-8", "replace")):
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise ServerError(f"Neo4j did not start; {log} ends:\n{said[-3000:]}")
            time.sleep(0.05)

    def wait(self) -> int:
        """Block until the server ends, and return its exit status."""
        return self._process.wait() if self._process else 0

    def stop(self) -> None:
        """Shut down cleanly."""
        if self._process:
            self._process.terminate()
            self.wait()

    def kill(self) -> None:
        """End at once, as in a crash. The next start recovers."""
        if self._process:
            self._process.kill()
            self.wait()

    def restart(self) -> None:
        self.stop()
        self.start()

    def import_files(self, arguments: Path) -> None:
        """Fill a new folder, before its first start, from `graphrec sync --import-files`."""
        if (self.folder / "data" / "databases" / "neo4j").exists():
            raise ServerError(f"{self.folder} holds a database already; import into a new folder.")
        self._admin(["database", "import", "full", "neo4j", f"@{arguments.absolute()}"])

    def _admin(self, arguments: Sequence[str]) -> None:
        env = {"NEO4J_HOME": str(self.folder), "NEO4J_CONF": str(self.folder / "conf")}
        command = [*self._java, *self._flags, "org.neo4j.cli.AdminTool", *arguments]
        run(command, "neo4j-admin", self.folder, os.environ | env)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _set_password(self, password: str) -> None:
        # An argument file keeps the password out of the process list.
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            arguments = Path(scratch, "arguments")
            escaped = password.replace("\\", "\\\\").replace('"', '\\"')
            arguments.write_text(f'-- "{escaped}"', "utf-8")
            self._admin(["dbms", "set-initial-password", f"@{arguments}"])
        self.password_file.touch(mode=0o600)
        self.password_file.write_text(password, "utf-8")

    def _write_settings(self) -> None:
        settings = {
            "server.default_listen_address": HOST,
            "server.default_advertised_address": HOST,
            "server.bolt.enabled": "true",
            "server.bolt.listen_address": f":{self.bolt_port}",
            "server.bolt.advertised_address": f":{self.bolt_port}",
            "server.http.enabled": "true",
            "server.http.listen_address": f":{self.http_port}",
            "server.http.advertised_address": f":{self.http_port}",
            "server.directories.import": "import",
            "server.memory.pagecache.size": self._page_cache,
            "dbms.security.auth_enabled": "true",
            "dbms.usage_report.enabled": "false",
            "client.allow_telemetry": "false",
            "db.tx_log.preallocate": "false",
            "db.tx_log.rotation.retention_policy": "256M size",
            "db.checkpoint": "volume",  # logs are pruned only at a checkpoint
            "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",  # else a stop takes 10 s
            **self.release.settings,
        }
        (self.folder / "conf").mkdir(exist_ok=True)
        lines = "".join(f"{name}={value}\n" for name, value in settings.items())
        (self.folder / "conf" / "neo4j.conf").write_text(lines, "utf-8")


@click.command(context_settings={"show_default": True})
@click.option("--release", type=click.Choice(list(RELEASES)), default="lts")
@click.option("--folder", type=click.Path(file_okay=False, path_type=Path), help="Keeps the data.")
@click.option("--bolt-port", default=7687)
@click.option("--http-port", default=7474)
@click.option("--heap", default="2g")
@click.option("--page-cache", default="1g")
@click.option(
    "--import-files",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="First import what `graphrec sync --import-files` wrote there.",
)
def main(
    release: str,
    folder: Path | None,
    bolt_port: int,
    http_port: int,
    heap: str,
    page_cache: str,
    import_files: Path | None,
) -> None:
    """Run Neo4j on loopback until Ctrl-C. The first start sets NEO4J_PASSWORD, or a random one."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    click.echo(f"Starting Neo4j {RELEASES[release].version} …", err=True)
    try:
        server = Server(
            folder or platformdirs.user_data_path("graphrec-neo4j") / release,
            RELEASES[release],
            password=os.environ.get("NEO4J_PASSWORD"),
            bolt_port=bolt_port,
            http_port=http_port,
            heap=heap,
            page_cache=page_cache,
        )
        if import_files:
            server.import_files(import_files / "import.args")
        try:
            with suppress(KeyboardInterrupt):
                server.start()
                _say_how_to_connect(server)
                if server.wait():
                    raise ServerError(f"Neo4j stopped; see {server.folder / 'console.log'}.")
        finally:
            server.stop()
    except ServerError as error:
        raise click.ClickException(str(error)) from error


def _say_how_to_connect(server: Server) -> None:
    click.echo(f"Neo4j runs until Ctrl-C. Browser: {server.browser_url} (user neo4j)", err=True)
    click.echo("In another terminal:", err=True)
    click.echo(f"export NEO4J_URI={server.settings.uri}")
    click.echo(f'export NEO4J_PASSWORD="$(cat {shlex.quote(str(server.password_file))})"')


if __name__ == "__main__":
    main()
