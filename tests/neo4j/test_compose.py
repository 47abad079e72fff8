"""docker-compose.yml, as Compose itself reads it."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def compose(tmp_path):
    """Run `config` on a copy, with .env.example and the given lines as its .env."""
    if not shutil.which("docker-compose"):
        pytest.skip("checking docker-compose.yml needs docker-compose on PATH")
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)

    def config(lines=""):
        (tmp_path / ".env").write_text((ROOT / ".env.example").read_text() + lines)
        command = ["docker-compose", "config", "--format", "json"]
        env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    return config


def test_there_is_no_built_in_password(compose):
    result = compose()
    assert result.returncode
    assert "choose a password" in result.stderr


def test_the_services_are_private_and_share_one_home(compose, cli):
    result = compose("NEO4J_PASSWORD=chosen-here\nSMTP_PASSWORD=for-mail\n")
    assert result.stderr == ""
    services = json.loads(result.stdout)["services"]
    neo4j, web, scheduler = services["neo4j"], services["web"], services["scheduler"]
    ports = [port for service in services.values() for port in service.get("ports", [])]
    assert sorted((port["host_ip"], port["target"]) for port in ports) == [
        ("127.0.0.1", port) for port in (7474, 7687, 8000)
    ]
    assert neo4j["environment"]["NEO4J_AUTH"] == "neo4j/chosen-here"
    assert neo4j["environment"]["NEO4J_dbms_usage__report_enabled"] == "false"
    assert neo4j["environment"]["NEO4J_client_allow__telemetry"] == "false"
    assert "SMTP_PASSWORD" not in neo4j["environment"]
    assert neo4j["healthcheck"]["test"]
    assert web["volumes"] == scheduler["volumes"] != neo4j["volumes"]
    for service in (web, scheduler):
        assert service["environment"]["NEO4J_PASSWORD"] == "chosen-here"
        assert service["environment"]["SMTP_PASSWORD"] == "for-mail"
        assert service["depends_on"]["neo4j"]["condition"] == "service_healthy"
        assert "Usage:" in cli(*service["command"], "--help").stdout
