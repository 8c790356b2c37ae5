"""The worked examples and the manual's job, as the docs give them."""

import json
import shutil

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
        manual.check_console(manual.page("examples.md"))

    stories = list(map(json.loads, (examples / "news/news.jsonl").read_text().splitlines()))
    assert stories[0]["body"].startswith("The night ferry")
    assert "bicycles" not in stories[0]["body"]


def test_the_job_in_the_manual_is_valid(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SHOP_TOKEN", "t")
    monkeypatch.setenv("DB_PASSWORD", "p")
    (tmp_path / "job.xml").write_text(manual.blocks(manual.page("jobs.md"), "xml"))
    manual.check_console('```console\n$ pagebase run job.xml --check\n(: ..."price": ...\n```')
    assert not (tmp_path / "shop.pb").exists()
