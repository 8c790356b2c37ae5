"""The worked examples and the manual's job, as the docs give them."""

import json
import shutil

import openpyxl

from pagebase import Database
from tests import manual
from tests.sites import serving


def test_the_worked_examples_print_what_the_docs_show(tmp_path, monkeypatch):
    for folder in ("examples", "queries"):
        shutil.copytree(manual.ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(examples := tmp_path / "examples")
    with serving() as site:
        for file in (*examples.rglob("*.html"), *examples.rglob("*.json")):
            site.routes[f"/{file.relative_to(examples)}"] = file.read_bytes()
        for file in examples.rglob("*.pdf"):
            answer = 200, {"Content-Type": "application/pdf"}, file.read_bytes()
            site.routes[f"/{file.relative_to(examples)}"] = answer
        monkeypatch.setenv("SITE", site.url)
        monkeypatch.setenv("NOTIFY_URL", site.url.replace("http", "json") + "/hook")
        site.routes["/hook"] = 200
        manual.check_console(manual.page("examples.md"))

        south = "/prices/site/south.html"
        site.routes[south] = site.routes[south].replace(b"57.90", b"49.90")
        with Database("prices/prices.pb") as database:
            database.run("prices/job.xml")
        [told] = [json.loads(each.body) for each in site.requests if each.path == "/hook"]
    assert told["message"].endswith(" (Brühmeister Gooseneck Kettle GK-900): south 57.9 → 49.9")
    header, kettle, *_ = openpyxl.load_workbook("prices/prices.xlsx").active.values
    assert kettle[header.index("south")] == 49.9

    stories = list(map(json.loads, (examples / "news/news.jsonl").read_text().splitlines()))
    assert stories[0]["body"].startswith("The night ferry")
    assert "bicycles" not in stories[0]["body"]


def test_the_job_in_the_manual_is_valid(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SHOP_TOKEN", "t")
    monkeypatch.setenv("DB_PASSWORD", "p")
    monkeypatch.setenv("MAIL_PASSWORD", "m")
    (tmp_path / "job.xml").write_text(manual.blocks(manual.page("jobs.md"), "xml"))
    manual.check_console('```console\n$ pagebase run job.xml --check\n(: ..."price": ...\n```')
    assert not (tmp_path / "shop.pb").exists()
