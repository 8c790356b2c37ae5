"""Every relative link in the docs leads to a file, and every anchor to a heading."""

import re

import pytest

from tests.manual import ROOT

PAGES = sorted(
    page
    for folder in (".", "docs", "benchmarks", "examples")
    for page in ROOT.glob(f"{folder}/*.md")
)


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """Those that GitHub gives the headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    targets = re.findall(r"\]\(([^):]+)\)", re.sub(r"`.*?`", "", prose(page)))
    for file, _, anchor in (target.partition("#") for target in targets):
        yield (page.parent / file if file else page).resolve(), anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_resolve(page):
    assert [
        (file, anchor)
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ] == []


def test_the_readme_links_to_every_page():
    assert set(ROOT.glob("docs/*.md")) <= {file for file, _ in links(ROOT / "README.md")}


@pytest.mark.parametrize("name", ["CONTRIBUTING.md", "docs/architecture.md", "docs/conformance.md"])
def test_the_modules_and_folders_that_are_named_exist(name):
    """A name may leave out the folders above it."""
    files = [path for top in ("pagebase", "tests") for path in (ROOT / top).rglob("*.*")]
    paths = [f"/{path.relative_to(ROOT)}" for path in files if "__pycache__" not in path.parts]
    paths += [f"/{path.name}/" for path in ROOT.iterdir()]
    guide = prose(ROOT / name).partition("## Test data")[0]
    named = re.findall(r"`([\w/]+(?:\.py|/))`", guide)
    assert named
    assert [each for each in named if not any(f"/{each}" in path for path in paths)] == []
