import random
import re
import time
from datetime import date
from decimal import Decimal
from pathlib import Path
from threading import Event, Thread

import pytest

from pagebase import Database
from pagebase.deadline import Deadline
from pagebase.errors import QueryError, QueryTimeoutError, UsageError
from pagebase.query.engines.basex.address import PASSWORD_VARIABLE
from pagebase.query.engines.basex.engine import answer_on_basex
from pagebase.query.language.prepare import prepare
from pagebase.rows.items import Atomic
from tests.manual import ROOT
from tests.query.engines.basex.compare import DIFFERENCES, cases
from tests.query.engines.columns.compare import exact
from tests.query.language.library.test_manual import EXAMPLES, FUNCTIONS
from tests.query.language.library.test_table_kernel import random_table
from tests.query.language.library.test_text import random_page

SITE = "https://university.example/"
ENDLESS = "count((1 to 100000000000)[string(.) = 'x'])"

QUERIES = Path(__file__).with_name("queries.txt").read_text("utf-8").splitlines()


def same(db, query=None, **options):
    ours, theirs = (db.query(query, engine=e, **options).items for e in ("basex", "saxon"))
    assert exact(ours) == exact(theirs)
    return ours


@pytest.mark.parametrize("query", QUERIES)
def test_answers_are_saxons(site, query):
    assert same(site, query)


@pytest.mark.parametrize("file", sorted((ROOT / "queries").glob("*.xq")), ids=lambda f: f.stem)
def test_the_sample_queries(site, file):
    if "pb:history" in file.read_text():
        with pytest.raises(QueryError, match="a mirror holds no history"):
            site.query(file=file, engine="basex")
    else:
        assert same(site, file=file)


def test_random_queries(address, tmp_path):
    judged = list(cases(tmp_path, str(address), 1, 40))
    assert [case for case in judged if case[1] in DIFFERENCES] == []
    assert sum(kind == "same" for _, kind, _ in judged) > 30


def test_variables_of_every_type(site):
    atoms = [
        "a\r\n\"'&<\x85😀",
        1,
        1.5,
        Decimal("2.0"),
        True,
        date(2024, 3, 5),
        Atomic("gYear", "2024"),
    ]
    variables = {"v": [*atoms, {"z": [1, (2, 3)], "a": None, 1: {"y": 1, "b": 2}}]}
    assert len(same(site, "$v", variables=variables)) == 8
    typed = "declare variable $n as xs:integer external; $n + 1"
    assert same(site, typed, variables={"n": Atomic("untypedAtomic", "2")}) == [3]


def test_a_variable_can_hold_nodes(site):
    """Only a view's rows can bring them, so this goes below the public method."""
    made = """document { <a xmlns:p="urn:p" b="1">t<p:c/><!--d--></a> } ! (., .//node(), .//@b)"""
    nodes = site.query(made).items
    query, store = prepare("$v", variables=["v"]), site._store
    with store.snapshot() as pages:
        items, _ = answer_on_basex(store, query, {"v": tuple(nodes)}, pages, Deadline(), False)
    assert items == nodes


def test_a_query_can_set_its_context(site):
    query = f"declare context item := doc('{SITE}news.xml'); count(//item)"
    assert site.query(query, engine="basex").items == [2]


def test_the_examples_of_the_pb_functions(db, address, tmp_path):
    url, html = re.search(r"stored as `(.*?)`:\n\n```html\n(.*?)```", FUNCTIONS, re.S).groups()
    (file := tmp_path / "page.html").write_text(html, "utf-8")
    db.add(file, url=url)
    db.sync(str(address))
    queries = [f"[{query}]" for query, result in EXAMPLES if not result.startswith("error")]
    assert same(db, ", ".join(query for query in queries if "pb:history" not in query))


def test_a_user_who_may_only_read_can_query(address, server, tmp_path, monkeypatch):
    server.ask("user:create('writer', 'pw', 'create')")
    monkeypatch.setenv(PASSWORD_VARIABLE, "pw")
    with Database(tmp_path / "own.pb") as db:
        db.add(ROOT / "examples/university")
        db.sync(f"basex://writer@{address.server}")
        # The server changes no user's rights until it has seen them leave.
        while "writer" in server.command("SHOW SESSIONS"):
            time.sleep(0.05)
        server.ask("user:grant('writer', 'read')")
        assert same(db, "//title ! (pb:url(), pb:text(.))")


def test_file_urls_are_found_in_any_spelling(db, address, tmp_path):
    (file := tmp_path / "é ~^.xml").write_text("<r/>")
    db.add(file)
    db.sync(str(address))
    spellings = [f"{tmp_path.as_uri()}/{name}.xml" for name in ("é ~^", "%c3%a9%20%7E%5e", "e")]
    assert same(db, "$urls ! doc-available(.)", variables={"urls": spellings}) == [
        True,
        True,
        False,
    ]


def test_modules_keep_their_own_prefixes(site, tmp_path):
    (tmp_path / "m.xqm").write_text("""module namespace m = 'urn:m';
        declare namespace p = 'urn:theirs'; declare default element namespace 'urn:d';
        declare variable $m:v := map { 'z': 1, 'a': 2 };
        declare %private function m:hidden() { <p:a p:b="1"><c/></p:a>, element p:d {} };
        declare function m:f() { m:hidden(), namespace-uri-from-QName(xs:QName('p:x')) };
        declare function m:fail($x) {
          xs:integer($x) };""")
    main = tmp_path / "main.xq"
    start = "import module namespace n = 'urn:m' at 'm.xqm'; declare namespace p = 'urn:ours';"
    main.write_text(f"{start} n:f(), $n:v, <p:a><c/></p:a>")
    same(site, file=main)
    main.write_text(f"{start} n:hidden()")
    with pytest.raises(QueryError, match="XPST0017"):
        site.query(file=main, engine="basex")
    main.write_text(f"{start} n:fail((//title)[1])")
    with pytest.raises(QueryError, match=r"(?s)FORG0001.*m\.xqm, line 7"):
        site.query(file=main, engine="basex")


def test_views_and_articles(db, address):
    db.add(ROOT / "examples/university", base_url=SITE)
    db.sync(str(address))
    db.view_save("titles", "//title ! map { 'url': pb:url(), 'title': string(), 'a': 1 }")
    assert same(db, "pb:view('titles')") == db.view_run("titles", engine="basex").items
    assert same(db, "pb:articles('pages')")


def test_extracted_rows(db, address, tmp_path):
    (page := tmp_path / "tea.html").write_text("<h1>Tea</h1><p>$4.50<p><button>Buy now</button>")
    db.add(page)
    db.sync(str(address))
    assert same(db, "pb:extract('products') ! (?name, ?price * 2, ?sku)") == ["Tea", 9]


@pytest.mark.parametrize(
    ("expression", "code", "message"),
    [
        ("xs:integer((//title)[1])", "FORG0001", "xs:integer"),
        ("pb:number('1', 'nowhere')", "pb:unknown-locale", "nowhere"),
        ("error(QName('urn:a', 'a:mine'), 'said')", "mine", "^said$"),
        ("$missing", "XPST0008", "pass --var missing=VALUE"),
        ("nope(1)", "XPST0017", "no function nope"),
        ("collection('nope')", "FODC0002", "no collection 'nope'"),
        (f"doc('{SITE}nope')", "FODC0002", "no stored page has the URL"),
        ("count#1", "SENR0001", "holds a function"),
    ],
)
def test_errors_name_the_users_line(site, expression, code, message):
    with pytest.raises(QueryError) as caught:
        site.query(f"1,\n{expression},\n3", engine="basex")
    assert caught.value.code == code
    assert re.search(message, caught.value.message)
    assert code == "SENR0001" or caught.value.position.line == 2


def test_a_mirror_has_no_past(site):
    with pytest.raises(UsageError, match="only the current pages"):
        site.query("1", engine="basex", as_of="2024-01-01")


@pytest.mark.parametrize(
    "query",
    [
        "Q{http://expath.org/ns/file}read-text($file)",
        "Q{http://expath.org/ns/file}read-text#1($file)",
        "Q{http://basex.org/modules/db}list()",
        "Q{http://basex.org/modules/xquery}eval('collection(\"private\")')",
        "Q{java:java.nio.file.Files}readString(Q{java:java.nio.file.Path}of($file))",
        "declare function Q{http://expath.org/ns/file}read-text($f) { 1 };"
        " Q{http://expath.org/ns/file}read-text($file)",
        "function-lookup(QName('http://expath.org/ns/file', 'read-text'), 1)($file)",
        "(# Q{http://basex.org/modules/db}xinclude true #) { doc($file) }",
        "unparsed-text($file)",
        "unparsed-text-lines#1($file)",
        "json-doc($file)",
        "doc($file)",
        "doc('private/a.xml')",
        "collection('private')",
        "environment-variable('PATH') ! 'secret'",
        "('secret')[unparsed-text-available($file) or doc-available($file)]",
        "put(<a/>, $file)",
        "parse-xml('<!DOCTYPE a [<!ENTITY e SYSTEM \"' || $file || '\">]><a>&amp;e;</a>')",
        "parse-xml('<!-- --><!DOCTYPE a [<!ENTITY e SYSTEM \"' || $file || '\">]><a>&amp;e;</a>')",
        *(
            f"{parse}(serialize(<a><include xmlns='http://www.w3.org/2001/XInclude'"
            " href='{$file}'/></a>))"
            for parse in ("parse-xml", "parse-xml-fragment")
        ),
    ],
)
def test_a_query_reaches_nothing_but_the_pages(site, server, tmp_path, query):
    (file := tmp_path / "a.xml").write_text("<a>secret</a>")
    server.ask("db:create('private', <a>secret</a>, 'a.xml')")
    variables = {"file": file.as_uri()} if "$file" in query else {}
    try:
        outcome = site.query(query, engine="basex", variables=variables).items
    except QueryError as error:
        outcome = error.message
    assert "secret" not in str(outcome)
    assert file.read_text() == "<a>secret</a>"


def test_external_access_opens_the_servers_modules(site, tmp_path):
    (file := tmp_path / "a.txt").write_text("text")
    query = """Q{http://expath.org/ns/file}read-text($f), unparsed-text($f),
        Q{http://basex.org/modules/csv}parse('a;b', map { 'separator': ';', 'header': false() })
        //entry/string()"""
    result = site.query(query, engine="basex", variables={"f": str(file)}, allow_external=True)
    assert result.items == ["text", "text", "a", "b"]


def test_cancelling_stops_the_work_on_the_server(site, server):
    def await_jobs(count):
        for _ in range(1200):
            if len(server.ask("job:list-details()[@type = 'XQuery']/string(@id)")) == count:
                return True
            time.sleep(0.05)
        return False

    cancel = Event()
    watcher = Thread(target=lambda: (await_jobs(1), cancel.set()))
    watcher.start()
    with pytest.raises(QueryTimeoutError, match="cancelled"):
        site.query(ENDLESS, engine="basex", cancel=cancel)
    watcher.join()
    assert await_jobs(0)
    with pytest.raises(QueryTimeoutError, match="time limit"):
        site.query(ENDLESS, engine="basex", timeout=0.5)
    assert await_jobs(0)


def test_the_library_reads_markup_as_on_saxon(address, db, put):
    tables = "".join(random_table(random.Random(seed)) for seed in range(150))
    put(db, text=random_page(3), tables=f"<all>{tables}</all>")
    db.sync(str(address))
    assert same(db, "//p ! pb:text(.), //table ! <t>{ pb:table(.) }</t>, id('none')")


def test_json_ld_and_its_note(address, db, put, capsys):
    texts = '{"id": 12345678901234567890, "n": "&amp;frac13;", "p": 1.50}', '{"a"', "{} {}"
    scripts = "".join(f'<script type="application/ld+json">{text}</script>' for text in texts)
    put(db, shop=f"<page>{scripts}</page>")
    db.sync(str(address))
    assert len(same(db, "pb:json-ld(collection())")) == 3
    assert capsys.readouterr().err.count("note: http://a.test/shop: a JSON-LD script") == 4


def test_a_server_in_another_time_zone_is_named(
    start_server, db, put, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    put(db, a="<a/>")
    (home := tmp_path / "server").mkdir()
    with start_server(home) as (address, _):
        db.sync(str(address))
        db.query("count(collection())", engine="basex")
        assert not capsys.readouterr().err
        db.query("collection()[pb:fetched(.) > xs:dateTime('2024-01-01T00:00:00')]", engine="basex")
    assert "at the offset PT9H" in capsys.readouterr().err
