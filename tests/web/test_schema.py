"""Schemathesis against the API, and odd text against the pages."""

import subprocess
import sys

from hypothesis import given, settings
from hypothesis import strategies as st

# Half of the time, parameters name things that exist, so that calls get past the look-ups.
CONFIG = """
[dictionaries]
ids = { values = ["syn1", "syn2", "invented-0", "invented-1"] }
readers = { values = ["ada"] }
[parameters]
id = { dictionary = "ids", probability = 0.5 }
paper = { dictionary = "ids", probability = 0.5 }
source = { dictionary = "ids", probability = 0.5 }
target = { dictionary = "ids", probability = 0.5 }
reader = { dictionary = "readers", probability = 0.8 }
[[operations]]
include-method = "DELETE"
parameters = { reader = "ada/spare" }
"""


def test_schemathesis_finds_no_server_error(generated, serve, tmp_path, digest):
    generated.readers.add("ada", authors="invented-0")
    generated.readers.add("ada/spare", person="ada")
    digest()
    address, token = serve(generated), generated.access.issue("ada")[1]
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{address}/openapi.json"]
    command += ["--header", f"Authorization: Bearer {token}", "--max-redirects", "0"]
    command += ["--checks", "not_a_server_error,response_schema_conformance"]
    command += ["--phases", "fuzzing", "--max-examples", "15", "--seed", "1"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stdout + run.stderr
    assert int(run.stdout.partition("Test cases:")[2].split()[0]) > 200


FIELDS = "id q paper name topic kind skip below author method explore since until words without"
FIELDS += " top format about like"
FORMS = "about paper mark back undo label author relation on entry shown format"
_values = st.one_of(st.text(max_size=12), st.sampled_from(["syn1", "invented-0", "1", "nan", " "]))


def test_pages_take_any_text(generated, web):
    generated.readers.add("me", authors="invented-0")
    pages = "/ /why /paper /author /search /start /marks /you /mail/x /sign-in/x"
    pages += " /ask /marks/private"
    posted = "/mark /about /ask /interests /relation /you /download /map/download"

    @settings(max_examples=25)
    @given(st.dictionaries(st.sampled_from(FIELDS.split()), _values, max_size=3), _values)
    def check(query, text):
        for path in pages.split():
            assert web.get(path, params={"id": text, "paper": text} | query).status_code < 500
        for path in posted.split():
            form = dict.fromkeys(FORMS.split(), text) | {"undo": 0, "on": 1, "relation": "muted"}
            assert web.post(path, params={"reader": "me"}, data=form).status_code < 500
        web.cookies.clear()

    check()
