import os

import pytest

from pagebase.errors import QueryError, UsageError
from pagebase.query.language.prepare import prepare
from pagebase.query.language.syntax.parser import parse
from pagebase.query.language.syntax.source import Source

LIBRARY = "module namespace m = 'm'; declare function m:f() { 1 };"


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("//h1", "collection()//h1"),
        ("html/body", "collection()/html/body"),
        (".//a", "collection()//a"),
        ("count(//a[b]/c[//d])", "count(collection()//a[b]/c[//d])"),
        ("(//a)[b] ! c", "(collection()//a)[b] ! c"),
        ("let $a := 1 return //b", "let $a := 1 return collection()//b"),
        ("for $a in //a return $a[//b]", "for $a in collection()//a return $a[//b]"),
        ("//a ! (for $i in 1 return b)", "collection()//a ! (for $i in 1 return b)"),
        ("declare context item := <a/>; //b", "//b"),
    ],
)
def test_a_path_with_no_context_starts_from_the_collection(text, meaning):
    assert prepare(text).main.body == parse(Source(meaning)).body


@pytest.mark.parametrize(
    "text",
    [
        "for $page in collection() return //h1",
        "for $page in collection(), $h in //h1 return $h",
        "for $page in collection() let $h := count(.//h1) return $h",
        "some $page in collection() satisfies //h1",
        "declare function local:f() { //h1 }; 1",
        "function($page) { //h1 }",
    ],
)
def test_inside_a_loop_or_function_it_is_an_error(text):
    with pytest.raises(QueryError, match=r"\$page//h1, or collection\(\)//h1") as caught:
        prepare(text)
    assert caught.value.code == "XPDY0002"


def test_given_variables_are_declared_once():
    prolog = prepare("declare variable $a external; $a, $b", variables=["a", "b"]).main.prolog
    assert sorted((str(d.name), d.external) for d in prolog) == [("a", True), ("b", True)]


def test_a_value_that_the_query_would_ignore_is_refused():
    with pytest.raises(QueryError, match="external"):
        prepare("declare variable $a := 1; $a", variables=["a"])
    with pytest.raises(UsageError, match="cannot name a variable"):
        prepare("1", variables=["a b"])


@pytest.mark.parametrize(
    "text",
    [
        "transform(map {})",
        "map {} => fn:transform()",
        "Q{http://www.w3.org/2005/xpath-functions}function-lookup#2",
        "load-xquery-module('u')",
    ],
)
def test_functions_that_can_reach_files_need_permission(text):
    with pytest.raises(QueryError, match="--allow-external"):
        prepare(text)
    assert prepare(text, allow_external=True).main.body


def test_modules_are_found_beside_their_importer(tmp_path, monkeypatch):
    (tmp_path / "my lib").mkdir()
    (tmp_path / "my lib/m.xqm").write_text("\ufeff" + LIBRARY.replace("; ", ";\r\n"), newline="")
    (tmp_path / "my lib/n.xqm").write_text(
        "module namespace n = 'n'; import module 'm' at 'm.xqm';"
    )
    text = "import module 'n' at 'my%20lib/n.xqm'; import module 'm' at 'my lib/m.xqm'; 1"
    from_file = prepare(text, file=tmp_path / "query.xq")
    monkeypatch.chdir(tmp_path)
    assert [module.namespace.uri for module in from_file.libraries] == ["n", "m"]
    assert prepare(text) == from_file


@pytest.mark.parametrize(
    "content", [b"password = hunter2", b"hunter2", b"(: hunter2", b"\xffhunter2", b"\x00hunter2"]
)
def test_a_file_that_is_no_module_is_never_quoted(tmp_path, content):
    (tmp_path / "notes").write_bytes(content)
    with pytest.raises(QueryError, match=r"notes( is not|: it is binary)") as caught:
        prepare("import module 'm' at 'notes'; 1", file=tmp_path / "query.xq")
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("location", "cause"),
    [
        ("at 'absent.xqm'", "no module file"),
        ("at 'pipe'", "no module file"),
        ("at 'm.xqm'", "has the namespace m"),
        ("at 'unknown://m.xqm'", "local file"),
        (f"at '{'x' * 300}'", "cannot read"),
        ("", "say where"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_import_names_its_cause(tmp_path, location, cause):
    (tmp_path / "m.xqm").write_text(LIBRARY)
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(QueryError, match=cause):
        prepare(f"import module 'other' {location}; 1", file=tmp_path / "query.xq")


def test_a_library_is_not_a_query():
    with pytest.raises(QueryError, match="library module"):
        prepare(LIBRARY)
