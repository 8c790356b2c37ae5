"""A server for other machines, one behind a TLS proxy, and its limit on memory."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect

from pagebase import Database
from tests.sites import require_program
from tests.web.screens import button, column, downloaded, run_query, sign_in, stored
from tests.web.servers import PASSWORD, PRICES, add_shop, eventually, serving

NAME = "workbench.example"
PROXY = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
  access_log off;
  client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t;
  scgi_temp_path t;
  server {{
    listen 127.0.0.1:{port} ssl;
    ssl_certificate certificate.pem; ssl_certificate_key key.pem;
    location / {{ proxy_pass {target}; proxy_set_header Host $http_host; }}
  }}
}}
"""


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    folder = tmp_path_factory.mktemp("public")
    with Database(folder / "shop.pb") as database:
        add_shop(database, folder / "pages")
        database.user_add("editor1", PASSWORD, role="editor")
    options = ["--host=0.0.0.0", f"--allow-host={NAME}", "--max-memory=400"]
    with serving(database.path, *options) as server:
        yield server


@contextmanager
def tls_proxy(folder, target):
    """Gives the port of an nginx that is set up as the manual says."""
    for program in ("nginx", "openssl"):
        require_program(program)
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem"
    subprocess.run(
        [*request.split(), "-out", "certificate.pem", "-subj", f"/CN={NAME}"],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "nginx.conf").write_text(PROXY.format(port=port, target=target))

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    command = [shutil.which("nginx"), "-p", f"{folder}{os.sep}", "-c", "nginx.conf", "-e", "stderr"]
    with subprocess.Popen(command) as proxy:
        try:
            eventually(is_listening)
            yield port
        finally:
            proxy.terminate()


def use_as_an_editor(page, address):
    page.goto(address)
    sign_in(page, "editor1")
    expect(stored(page).locator("h1")).to_have_text(["Cup"])
    page.get_by_role("link", name="Query").click()
    run_query(page, PRICES)
    expect(column(page, 2)).to_have_count(5)
    assert len(downloaded(page)[1]) == 5
    button(page, "Sign out").click()
    expect(button(page, "Sign in")).to_be_visible()


def test_the_screens_work_over_plain_http_under_another_name(page, public):
    """The browser takes that for an insecure context, and withholds some of its functions."""
    use_as_an_editor(page, f"http://{NAME}:{httpx.URL(public.url).port}/")


def test_the_screens_work_behind_a_tls_proxy(browser, public, tmp_path):
    with (
        tls_proxy(tmp_path, public.url) as port,
        browser.new_context(ignore_https_errors=True) as context,
    ):
        page = context.new_page()
        use_as_an_editor(page, f"https://{NAME}:{port}/")
        assert page.goto(f"https://other.{NAME}:{port}/").status == 403


def test_a_query_that_takes_too_much_memory_is_stopped(public):
    greedy = "let $all := (1 to 40000000) ! string() return count(reverse(sort($all)))"
    with public.signed_in("editor1") as editor:
        refused = editor.post("query", json={"query": greedy, "engine": "saxon"})
        assert "memory limit of 400 MiB" in refused.json()["error"]
        assert editor.post("query?format=text", json={"query": "1 + 1"}).text == "2\n"
