"""A sitting behind nginx with TLS, on loopback, under a public address."""

import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest
import trustme
from playwright.sync_api import expect

from graphrec.web.server import listen
from tests.web.conftest import AUTHOR, button, listed, marks_of, serving

HOST = "papers.localhost"  # browsers take it for loopback, and ask no name server
CONFIG = """
daemon off; master_process off; pid nginx.pid;
events {{}}
http {{
  access_log off;
  client_body_temp_path body; proxy_temp_path proxy;
  fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
  server {{
    listen 127.0.0.1:{port} ssl;
    ssl_certificate site.pem; ssl_certificate_key site.pem;
    client_max_body_size 71m;
    location / {{ proxy_pass http://127.0.0.1:{upstream}; }}
  }}
}}
"""


@contextmanager
def nginx(folder, port, upstream):
    if not shutil.which("nginx"):
        pytest.skip("this test needs nginx on PATH")
    trustme.CA().issue_cert(HOST).private_key_and_cert_chain_pem.write_to_path(folder / "site.pem")
    (folder / "nginx.conf").write_text(CONFIG.format(port=port, upstream=upstream))
    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            while not (folder / "nginx.pid").exists():  # written once it listens
                assert proxy.poll() is None
                time.sleep(0.02)
            yield
        finally:
            proxy.terminate()


def test_a_sitting_behind_a_tls_proxy(generated, visit, tmp_path):
    with listen("127.0.0.1", 0) as one, listen("127.0.0.1", 0) as other:
        port, upstream = one.getsockname()[1], other.getsockname()[1]
    public, token = f"https://{HOST}:{port}", generated.access.issue("ada")[1]
    generated.readers.add("ada", authors=AUTHOR)
    with (
        nginx(tmp_path, port, upstream),
        serving("--port", str(upstream), "--url", public) as (printed, _),
    ):
        assert printed == public
        # `visit` fails on a request to any other address, such as the app's own port.
        page = visit(public, f"/sign-in/{token}", ignore_https_errors=True)
        button(page, "Sign in").click()
        page.wait_for_url(f"{public}/?reader=ada")
        ids = listed(page)
        for key in "jrxw":
            page.keyboard.press(key)
        expect(page.locator(".lead")).to_have_attribute("data-paper", ids[2])
        page.get_by_role("link", name="Back to the list").click()
        expect(page.locator(".paper:focus")).to_have_attribute("data-paper", ids[2])
        page.keyboard.press("u")
        expect(page.locator("#basis")).to_contain_text("1 mark.")
        assert marks_of(generated, "ada") == {ids[0]: "relevant"}
        with page.expect_download() as download:
            button(page, "RIS").click()
        assert download.value.path().read_text().count("TY  -") == len(listed(page))

        page.goto("/start")
        page.get_by_label("Upload your library").set_input_files(
            {"name": "mine.bib", "mimeType": "text/plain", "buffer": b"@misc{k, title={Tides}}"}
        )
        expect(page.get_by_role("status")).to_contain_text("1 kept private")
        page.get_by_role("link", name="Digests").click()
        assert page.locator("#feed").input_value().startswith(f"{public}/feed/")
        assert {cookie["secure"] for cookie in page.context.cookies()} == {True}
        page.get_by_label("Switch interest").click()
        button(page, "Sign out ada").click()
        expect(page.get_by_role("heading")).to_have_text("Sign in")
        assert page.context.cookies() == [] and page.evaluate("sessionStorage.length") == 0
