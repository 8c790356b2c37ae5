"""A real `pagebase serve`, and a small shop for it to show."""

import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

PASSWORD = "correct horse"
SHOP = "https://shop.example/"
PRODUCTS = [("Cup", "3"), ("Jar", "5"), ("Pot", "12"), ("Pan", "20"), ("Tin", "2")]
PRICES = """
for $page in collection('shop')[.//h1]
return map { 'url': pb:url($page), 'name': pb:text($page//h1), 'price': pb:number($page//b) }
"""
# Saxon takes hours over this, in little memory.
ENDLESS = "count((1 to 1000000000)[count((. to 2000000000)[. mod 7 = 9]) = 1])"


def product(name, price):
    return (
        f"<title>{name} - Shop</title><ul class=menu><li><a href=/>Home</a></ul><h1>{name}</h1>"
        f"<p class=stock>In stock</p><p class=price>Price: <b>{price}</b></p>"
    )


def add_pages(db, folder, collection, pages, base_url=SHOP):
    folder.mkdir(exist_ok=True)
    for name, text in pages.items():
        (folder / name).write_text(text)
    report = db.add([folder / name for name in pages], collection=collection, base_url=base_url)
    assert not report.failed


def add_shop(db, folder):
    add_pages(db, folder, "shop", {f"{name}.html": product(name, it) for name, it in PRODUCTS})


def version_of(db, url):
    return next(row["version"] for row in db.list() if row["url"] == url)


@dataclass
class Server:
    process: subprocess.Popen
    address: str
    log: Path

    @property
    def url(self):
        return f"http://127.0.0.1:{httpx.URL(self.address).port}"

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(
            base_url=f"{self.url}/api", headers=headers, timeout=60, trust_env=False
        )

    def owner(self):
        return self.client(httpx.URL(self.address).params["token"])

    def signed_in(self, name):
        with self.client() as stranger:
            answer = stranger.post("session", json={"name": name, "password": PASSWORD})
        return self.client(answer.json()["token"])

    def descendants(self):
        """The ids of the processes that it has started, and that those have."""
        found = [self.process.pid]
        for pid in found:
            for children in Path(f"/proc/{pid}/task").glob("*/children"):
                found += map(int, read_if_there(children).split())
        return found[1:]


def is_running(pid):
    return read_if_there(Path(f"/proc/{pid}/stat")).rpartition(") ")[2][:1] not in ("", "Z")


def read_if_there(file):
    try:
        return file.read_text()
    except OSError:
        return ""


@contextmanager
def serving(database, *options, env=None):
    log = database.with_suffix(".log")
    command = [sys.executable, "-m", "pagebase", "serve", database, "--port", "0", *options]
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=errors, text=True, env=env, cwd=database.parent
        ) as process,
    ):
        try:
            address = process.stdout.readline().strip()
            assert address, log.read_text()
            yield Server(process, address, log)
        finally:
            process.terminate()
    assert "Traceback" not in log.read_text(), log.read_text()


def eventually(condition):
    for _ in range(1200):
        if found := condition():
            return found
        time.sleep(0.05)
    raise AssertionError("it never happened")


def finished(client, started):
    assert started.status_code == 202, started.text

    def ended():
        load = client.get(f"loads/{started.json()['id']}").json()
        return load["state"] != "running" and load

    return eventually(ended)
