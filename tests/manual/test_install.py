"""The README's `pip install .`, in a new environment that borrows this one's libraries."""

import os
import shutil
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.manual.pages import ROOT

pytestmark = pytest.mark.xdist_group("install")

USE = """
import sys
import graphrec
from graphrec import Library, synthetic
from pathlib import Path

with Library() as library:
    library.load(synthetic.write(Path(sys.argv[1]), 30), train=False)
    assert library.recommend("invented-0").entries
print(graphrec.__file__, graphrec.loaders.__file__, graphrec.cypher.__file__, sep="\\n")
"""


def run(*command, cwd):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder with a `clone`, and the `env` into which that was installed."""
    folder = tmp_path_factory.mktemp("installed")
    files = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in (name for name in files if (ROOT / name).is_file()):
        (folder / "clone" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / "clone" / name)
    venv.create(folder / "env", symlinks=True)
    # Python runs no .pth files of a folder that is added so, which leaves out the editable install.
    site = sysconfig.get_path("purelib", "venv", {"base": folder / "env"})
    Path(site, "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    offline = "--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"
    pip = folder / "env/bin/python", "-m", "pip"
    run(*pip, "install", *offline, "--no-compile", ".", cwd=folder / "clone")
    return folder


@pytest.mark.parametrize(("started_in", "code_in"), [("clone", "clone"), (".", "env")])
def test_the_library_works_wherever_python_starts(installed, tmp_path, started_in, code_in):
    python, papers = installed / "env/bin/python", tmp_path / "papers.jsonl"
    modules = run(python, "-c", USE, papers, cwd=installed / started_in)
    assert [Path(file).relative_to(installed).parts[0] for file in modules] == [code_in] * 3
