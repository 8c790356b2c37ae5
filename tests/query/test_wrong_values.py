"""Standard functions and operators, where an engine by itself would mislead."""

import resource
import subprocess
import sys

import pytest

from pagebase import Database, QueryError

PAGE = """<base href="/shop/"><p id="footer">a</p><p id="1st">b</p><p id="footer">c</p>
<a href="tea">Tea</a>"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with Database(folder / "db") as database:
        for name, text in ("a.html", PAGE), ("b.xml", '<r xml:base="x/"><s xml:id="k">d</s></r>'):
            (folder / name).write_text(text)
            database.add(folder / name, url=f"http://site.test/pages/{name}")
        yield database


@pytest.mark.parametrize("engine", ["auto", "saxon"])
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('id("footer")', ["a"]),
        ('collection()/id(("k 1st", "footer", "1st"))', ["a", "b", "d"]),
        ('element-with-id("1st", //a)', ["b"]),
        ("//a/resolve-uri(@href, base-uri())", ["http://site.test/shop/tea"]),
        ("pb:resolve-url('y', //s/base-uri())", ["http://site.test/pages/x/y"]),
        ("base-uri(//a)", ["http://site.test/pages/a.html"]),
        ('declare base-uri "http://site.test/pages/"; doc("b.xml")', ["d"]),
        ('declare base-uri "http://site.test/x/"; doc-available("../pages/b.xml")', ["true"]),
    ],
)
def test_ids_and_bases_are_those_of_a_browser(site, engine, query, expected):
    assert site.query(query, engine=engine).dumps("text").splitlines() == expected


def test_references_to_them_are_too(site):
    query = '//a/(id#1("1st"), id#2("1st", .), id(?, .)("1st")) ! string()'
    assert list(site.query(query)) == ["b"]


@pytest.mark.parametrize("engine", ["auto", "saxon"])
@pytest.mark.parametrize("lookup", ["?p", '?("p", "q")', "[?p = 2]", "?(1.5)", " ! ?p"])
def test_an_array_has_no_names(site, engine, lookup):
    with pytest.raises(QueryError, match=r"met an array.*\?\*") as caught:
        site.query('(map{"o":[map{"p":1}]}, map{"o":map{"p":2}})?o' + lookup, engine=engine)
    assert caught.value.code == "XPTY0004" and caught.value.position


def test_an_array_takes_a_position_from_a_page(site):
    assert list(site.query('(["a"], ["b"])?(<n>1</n>)', engine="saxon")) == ["a", "b"]


def test_an_error_quotes_text_as_it_is(site):
    with pytest.raises(QueryError) as caught:
        site.query('xs:integer("března 駅😀 ř[x41]")')
    assert '"března 駅😀 ř[x41]"' in caught.value.message


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
def test_a_limit_on_addresses_is_named(site):
    done = subprocess.run(
        [sys.executable, "-m", "pagebase", "query", site.path, "--engine", "saxon", "1"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (16 * 2**30,) * 2),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode and "`ulimit -v` allows 16.0 GB" in done.stderr
