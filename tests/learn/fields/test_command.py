"""The command, and the examples of docs/learning.md."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import pagebase
from pagebase.cli import main
from tests.learn.fields.sites import BASE
from tests.manual import ROOT

MANUAL = (ROOT / "docs" / "learning.md").read_text(encoding="utf-8")
SENCHA = f"{BASE}sencha.html"


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [sencha] = blocks("html")
    pages = {
        "sencha": sencha,
        "assam": sencha.replace("Sencha", "Assam").replace("Japan", "India").replace("4.50", "12"),
        "blend": sencha.replace("Sencha", "House Blend").replace("<dt>Origin<dd>Japan", ""),
        "about": "<h1>About us</h1><p>We sell tea.</p>",
    }
    Path("site").mkdir()
    for name, page in pages.items():
        Path("site", f"{name}.html").write_text(page)
    with pagebase.Database("shop.pb") as db:
        db.add("site", base_url=BASE)


def learn(*words):
    return CliRunner().invoke(main, ["learn", *words], catch_exceptions=False)


def values(query):
    with pagebase.Database("shop.pb") as db:
        return [tuple(row.values())[1:] for row in db.query(query).rows()]


def test_the_manual():
    pages, facts = (learn(*shlex.split(command)[2:]) for command in blocks("sh"))
    assert (pages.exit_code, [pages.stderr]) == (0, blocks("text"))
    assert pages.stdout.endswith(blocks("xquery")[0])
    assert values(pages.stdout) == [
        ("Assam", "India", "$12"),
        ("House Blend", None, "$4.50"),
        ("Sencha", "Japan", "$4.50"),
    ]
    assert values(facts.stdout)[:3] == [("Origin", "India"), ("Leaf", "Green"), ("Leaf", "Green")]
    scope = {"pagebase": pagebase}
    exec(blocks("python")[0], scope)
    assert [row["origin"] for row in scope["rows"]] == ["India", "Japan"]


def test_a_file_gives_what_the_short_form_gives():
    Path("examples.csv").write_text(f"url,name\n{SENCHA},Sencha\n{BASE}assam.html,Assam\n")
    typed = learn(
        "shop.pb", "--page", SENCHA, "name=Sencha", f"--page={BASE}assam.html", "name=Assam"
    )
    assert learn("shop.pb", "examples.csv").stdout == typed.stdout
    assert values(typed.stdout) == [("Assam",), ("House Blend",), ("Sencha",)]


def test_a_repeated_name_is_a_field_with_several_values():
    result = learn("shop.pb", "--page", SENCHA, "facts=Japan", "facts=Green")
    assert values(result.stdout)[0] == (["India", "Green"],)


def test_the_other_fields_are_printed_when_one_is_missed():
    result = learn("shop.pb", "--page", SENCHA, "origin=Japan", "leaf=Greem")
    assert (result.exit_code, values(result.stdout)) == (1, [("India",), ("Japan",)])
    assert "leaf: 'Greem' is not on" in result.stderr
    assert "the nearest text there is 'Green'" in result.stderr


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["shop.pb"], 2, "either one EXAMPLES file, or --page"),
        (["shop.pb", "a.csv", "--page", SENCHA, "a=b"], 2, "either one EXAMPLES file, or --page"),
        (["shop.pb", "absent.csv"], 2, "cannot read the examples absent.csv"),
        (["shop.pb", "--page", SENCHA], 2, "no value to learn from"),
        (["shop.pb", "--page", SENCHA, "name=House", "Blend"], 2, "put quotes around"),
        (["shop.pb", "--page", SENCHA, "a=b", "--type", "a"], 2, "NAME=TYPE"),
        (["shop.pb", "--none", "a", "--page", SENCHA, "a=b"], 2, "or --page URL"),
        (["shop.pb", "--page", SENCHA, "url=x"], 2, "another name"),
        (["--page", SENCHA, "a=b"], 2, "name the database first"),
        (["shop.pb", "--page", f"{BASE}x", "a=b"], 1, "there is no page"),
        (["shop.pb", "--page", SENCHA, "a=Oolong"], 1, "no field could be learned"),
    ],
)
def test_wrong_use_names_the_remedy(words, status, cause):
    result = learn(*words)
    assert (result.exit_code, result.stdout) == (status, "")
    assert cause in result.stderr
