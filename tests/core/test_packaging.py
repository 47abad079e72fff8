"""The package works outside the checkout."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).parents[2]
INSTALLED_AS = {"graphrec": "graphrec", "loaders": "graphrec/loaders", "cypher": "graphrec/cypher"}


def run(*call, **options):
    result = subprocess.run(call, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_a_wheel_built_from_a_git_url_holds_everything_and_runs(tmp_path):
    pip, site = (sys.executable, "-m", "pip"), tmp_path / "site"
    run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, f"git+{ROOT.as_uri()}")
    run(*pip, "install", "--no-deps", "--no-compile", "--target", site, *tmp_path.glob("*.whl"))

    for file in run("git", "ls-tree", "-r", "--name-only", "HEAD", *INSTALLED_AS, cwd=ROOT).split():
        top, rest = file.split("/", 1)
        assert (site / INSTALLED_AS[top] / rest).exists(), f"{file} is not packaged"

    # -S leaves out the editable install's hooks; the libraries come through PYTHONPATH.
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    env = os.environ | {"PYTHONPATH": path, "HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    listed = run(sys.executable, "-S", "-m", "graphrec", "demo", cwd=tmp_path, env=env)
    assert "Journal of Invented" in listed
