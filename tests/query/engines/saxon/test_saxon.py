import http.server
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path

import pytest

from pagebase import Database
from pagebase.deadline import Deadline
from pagebase.errors import QueryError, QueryTimeoutError
from pagebase.query.engines.saxon.batch import Batch
from pagebase.query.engines.saxon.engine import Saxon
from pagebase.query.language.prepare import prepare
from pagebase.query.language.syntax.names import Name
from pagebase.rows.items import Atomic, Node
from pagebase.store.store import Store

SITE = "https://site.test/"
ENDLESS = "count((1 to 2000000000)[string-length(string(.)) = 11][. mod 7 = 9])"


class Bench:
    """A database and one Saxon engine on it."""

    def __init__(self, folder):
        self.folder = folder
        self.store = Store(folder / "db")
        self.saxon = Saxon()

    def add(self, name, content, **options):
        (self.folder / name).write_text(content)
        with Database(self.folder / "db") as database:
            database.add(self.folder / name, base_url=SITE, **options)

    def __call__(self, text, *, timeout=None, external=False, **variables):
        file = self.folder / "query.xq"
        query = prepare(text, file=file, variables=variables, allow_external=external)
        with self.store.snapshot() as snapshot:
            deadline = Deadline(timeout)
            return self.saxon.run(query, snapshot, variables, deadline, allow_external=external)

    def error(self, text, **options):
        with pytest.raises(QueryError) as caught:
            self(text, **options)
        return caught.value

    @property
    def worker(self):
        return self.saxon._workers[False]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    bench = Bench(tmp_path_factory.mktemp("saxon"))
    bench.add("a.html", "<h1>old</h1>", at="2024-01-01T00:00:00Z")
    bench.add("b é.html", "<h1>B</h1><a href='a.html#top'>", at="2024-01-02T00:00:00Z")
    bench.add("c.xml", "<feed xml:base='other/'><h1>C</h1></feed>", collection="feeds")
    bench.add("a.html", "<h1>A</h1>", at="2024-01-03T00:00:00Z")
    yield bench
    bench.saxon.close()
    bench.store.close()


@pytest.fixture
def fresh(run):
    """The same database, with no worker started."""
    run.saxon.close()
    return run


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("//h1/string()", ["B", "C", "A"]),
        ("collection('pages')//h1/string()", ["B", "A"]),
        ("('fe' || 'eds') ! collection(.)//h1/string()", ["C"]),
        ("('feeds' => fn:collection())//h1/string()", ["C"]),
        ("count(collection#0()), count(collection(?)('feeds'))", [3, 1]),
        ("pb:history('pages')//h1/string(), count(pb:history())", ["old", "B", "A", 4]),
        (f"doc('{SITE}a.html#x')//h1/string(), doc(())", ["A"]),
        ("doc('HTTPS://SITE.test:443/x/../' || 'b é.html')//h1/string()", ["B"]),
        (f"count((1 to 900) ! doc('{SITE}' || . || '/../a.html')//h1)", [900]),
        ("//a/doc(pb:link(@href))//h1/string()", ["A"]),
        ("uri-collection() ! (doc(.) is doc#1(.))", [True] * 3),
        (f"('a', 'z') ! doc-available('{SITE}' || . || '.html')", [True, False]),
        ("try { collection('none') } catch err:FODC0002 { 'caught' }", ["caught"]),
        ("//feed/h1/(base-uri(), base-uri#0(), pb:url()) ! string()", [f"{SITE}c.xml"] * 3),
        ("//feed/(document-uri(..), document-uri(.))", [Atomic("anyURI", f"{SITE}c.xml")]),
        ("pb:url(()), pb:url(<a/>), pb:fetched(<a/>), pb:checked(())", []),
        ("//a/@href/(pb:fetched(.), pb:checked(.)) ! string()", ["2024-01-02T00:00:00Z"] * 2),
    ],
)
def test_pages_are_reached_in_every_spelling(run, text, expected):
    assert run(text) == expected


def test_only_reachable_pages_are_built_and_their_order_holds(fresh):
    assert fresh("1") == [1]
    assert len(fresh.worker._built) == 0
    assert fresh("doc($url)//h1/string()", url=f"{SITE}a.html") == ["A"]
    assert len(fresh.worker._built) == 1
    assert fresh("count(collection('feeds'))") == [1]
    assert fresh("(reverse(pb:history())/.)//h1/string()") == ["old", "B", "C", "A"]


def test_pages_past_the_default_parser_limits_load(tmp_path):
    bench = Bench(tmp_path)
    attributes = " ".join(f"a{n}='1'" for n in range(300))
    name = "n" * 1100
    text = "&amp;" * 120_000
    bench.add("a.xml", f"<{name} {attributes}>{'<d>' * 1500}{text}{'</d>' * 1500}</{name}>")
    *counts, root = bench("count(//@*), count(//d), string-length(/), /*")
    assert counts == [300, 1500, 120_000]
    assert root.content.count("<d>") == 1500


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "for $p in (1, 0, 2) for tumbling window $w in 1 to $p start at $s when true()"
            " order by $s descending return $p * 10 + $w",
            [22, 11, 21],
        ),
        ("for $x in ('z', 'a', 'm', 'a', 'b') group by $x return $x", ["z", "a", "m", "b"]),
        ("for $x in 1 to 6 order by $x mod 2 descending return $x", [1, 3, 5, 2, 4, 6]),
        ("string(<a>{try { <b/>, 1 div count(//none) } catch * { 2 }}</a>)", ["2"]),
        ("string(implicit-timezone())", ["PT0S"]),
        ("declare context item := collection()[1]; count(/*)", [1]),
        ("exists(base-uri#0)", [True]),
    ],
)
def test_saxon_is_corrected(fresh, monkeypatch, text, expected):
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    assert fresh(text) == expected


def test_columns_keep_the_order_written(run):
    keys = list("zambqckyef")
    [row] = run("map {" + ", ".join(f"'{key}': 1" for key in keys) + "}")
    assert list(row) == keys


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("'', 'a:b', ',', xs:token('é𠀀')", ["", "a:b", ",", "é𠀀"]),
        ("xs:byte(1), 1.0, 1e0, true(), -1 div 0e0", [1, Decimal(1), 1.0, True, float("-inf")]),
        ("123456789012345678901234567890", [123456789012345678901234567890]),
        ("data(<a>1</a>), xs:float(1.5)", [Atomic("untypedAtomic", "1"), Atomic("float", "1.5")]),
        ("xs:QName('xs:a')", [Atomic("QName", "xs:a")]),
        ("map { 1: (), 'b': (1, 2), 'c': [[], map {}] }", [{1: None, "b": (1, 2), "c": [[], {}]}]),
        ("<html><br></br></html>", [Node("element", "html", "<html><br/></html>")]),
        (
            "<a b='\"&#9;&#133;'>\"&#13;&#8232;&amp;#9;<!--&#34;--></a>",
            [Node("element", "a", '<a b="&quot;&#9;\x85">"&#13;\u2028&amp;#9;<!--&#34;--></a>')],
        ),
        ("<p:a xmlns:p='u'/>", [Node("element", "p:a", '<p:a xmlns:p="u"/>')]),
        ("document { 'a', <b/> }", [Node("document", "", "a<b/>")]),
        (
            "attribute a { '<' }, text { ' b' }, <!--c-->, <?d e?>",
            [
                Node("attribute", "a", "<"),
                Node("text", "", " b"),
                Node("comment", "", "c"),
                Node("processing-instruction", "d", "e"),
            ],
        ),
    ],
)
def test_results_are_exactly_typed(run, text, expected):
    assert repr(run(text)) == repr(expected)


def test_a_large_result_comes_back_whole(run):
    assert run("1 to 100000") == list(range(1, 100_001))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[abs#1]", "holds a function"),
        ("map { 1: 1, true(): 2 }", "booleans and numbers"),
        ("fold-left(1 to 300, (), function($a, $b) { [$a] })", "nests more than"),
        ("declare function local:f() { 1 + local:f() }; local:f()", "recursion"),
        ("collection('none')", "'feeds', 'pages'"),
        ("declare variable $n external; $n", "--var n="),
        ("$n", "--var n="),
        ("('no' || 'ne') ! doc(.)", "no stored page has the URL none"),
        ("doc()", "one argument"),
    ],
)
def test_failures_name_their_cause(run, text, cause):
    assert cause in run.error(text).message


@pytest.mark.parametrize(
    "value",
    [
        'O\'Brien & <Co> "{$x}" \\u0041 𠀀\r\n',
        10**30,
        Decimal("0.000000001"),
        1e300,
        False,
        Atomic("date", "2024-03-05"),
        {"a": (1, 2), 2: [None, {"b": "c"}]},
    ],
)
def test_variables_arrive_as_data(run, value):
    assert repr(run("$v", v=value)) == repr([value])


def test_untyped_variables_are_cast_to_their_declared_type(run):
    text = "declare variable $n as xs:integer external := 7; $n"
    assert run(text) == [7]
    assert run(text, n=Atomic("untypedAtomic", "41")) == [41]
    assert "$n is not xs:integer" in run.error(text, n=Atomic("untypedAtomic", "x")).message


def test_a_batch_gives_one_result_for_each_row(run):
    query = prepare("pb:number($a), $b")
    batch = Batch(query, (Name("", "a"), Name("", "b")))
    tables = [[["$1,299.50"], [], ["1 or 2"]], [[1, "x"], [], []]]
    *results, error = run.saxon.evaluate_each(batch, tables, Deadline())
    assert results == [[1299.5, 1, "x"], []]
    assert "ambiguous" in error.description


@pytest.mark.parametrize(
    ("line", "code", "marked"),
    [
        ("2 + nope($h)", "XPST0017", "nope("),
        ("2 + $nope", "XPST0008", "$nope"),
        ("2 + xs:integer($h)", "FORG0001", "$h)"),
        ("(1, pb:number($h || ' 1 or 2'))", "pb:ambiguous", "pb:number"),
        ("(1, doc($h))", "FODC0002", "doc("),
    ],
)
def test_errors_point_into_the_query(run, line, code, marked):
    error = run.error(f"for $h in //h1\nreturn\n{line}")
    assert (error.code, error.position.line) == (code, 3)
    assert line[error.position.column - 1 :].startswith(marked)


def test_library_modules_keep_their_own_context_and_lines(run):
    (run.folder / "m.xqm").write_text(
        "module namespace m = 'm'; import module namespace n = 'n' at 'n.xqm';\n"
        "declare variable $m:titles := //h1 ! pb:text(.);\n"
        "declare %private function m:hidden() { 1 };\n"
        "declare function m:share($a) { 1 div $a };\n"
        "declare function m:down($a) { if ($a) then n:down($a) else 'é' };"
    )
    (run.folder / "n.xqm").write_text(
        "module namespace m = 'n'; import module namespace o = 'm' at 'm.xqm';"
        "declare function m:down($a) { o:down($a - 1) };"
    )
    prolog = "import module namespace m = 'm' at 'm.xqm';"
    assert run(prolog + "$m:titles, m:down(2)") == ["B", "C", "A", "é"]
    assert run.error(prolog + "m:hidden()").code == "XPST0017"
    position = run.error(prolog + "m:share(count(//none))").position
    assert (position.file, position.line) == (str(run.folder / "m.xqm"), 4)


def test_trace_goes_to_standard_error(run, capsys):
    assert run("trace(41, 'seen') + 1") == [42]
    assert "seen" in (first := capsys.readouterr().err)
    run("trace(41, 'seen') + 1")
    assert capsys.readouterr().err == first


@pytest.fixture(scope="module")
def server():
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.requests += 1
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"<a>hunter2</a>")

        def log_message(self, *_):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as listening:
        listening.url = f"http://127.0.0.1:{listening.server_port}/a.xml"
        threading.Thread(target=listening.serve_forever, daemon=True).start()
        yield listening
        listening.shutdown()


@pytest.mark.parametrize(
    "text",
    [
        "doc('URL')",
        "doc-available('URL')[.]",
        "unparsed-text('URL')",
        "unparsed-text-lines('URL')",
        "unparsed-text-available('URL')[.]",
        "json-doc('URL')",
        "collection('URL')",
        "uri-collection('URL')",
        "parse-xml('<!DOCTYPE a [<!ENTITY e SYSTEM \"URL\">]><a>&amp;e;</a>')/*/node()",
        "parse-xml('<!DOCTYPE a SYSTEM \"URL\"><a/>')/*/node()",
        "parse-xml('<!DOCTYPE a [<!ENTITY % e SYSTEM \"URL\">%e;]><a/>')/*/node()",
        "serialize((), <output:serialization-parameters><output:parameter-document value='URL'/>"
        "</output:serialization-parameters>)[.]",
        "import schema 'u' at 'URL'; 1",
        "declare option output:parameter-document 'URL'; 1",
        "serialize((), map { 'parameter-document': 'URL' })[.]",
        "Q{http://saxon.sf.net/}doc('URL', map {})",
        "Q{http://expath.org/ns/file}read-text('URL')",
    ],
)
def test_a_query_reaches_no_file_or_server(run, server, text):
    (run.folder / "secret.xml").write_text("<a>hunter2</a>")
    server.requests = 0
    for url in (run.folder / "secret.xml").as_uri(), server.url:
        relative = f"declare base-uri '{url}';" + text.replace("URL", url.rpartition("/")[2])
        for query in text.replace("URL", url), relative:
            try:
                assert run(query) == []
            except QueryError as error:
                assert "hunter2" not in str(error)
                assert error.code != "XPST0003"
    assert server.requests == 0


def test_a_query_sees_no_environment(fresh, monkeypatch):
    monkeypatch.setenv("PAGEBASE_TEST", "hunter2")
    text = "environment-variable('PAGEBASE_TEST')"
    assert fresh(text, external=True) == ["hunter2"]
    assert fresh(text + ", available-environment-variables()") == []
    assert str(fresh.folder) not in fresh("string(static-base-uri())")[0]


def test_external_access_reads_what_is_not_stored(run, server):
    (run.folder / "near.xml").write_text("<a>near</a>")
    server.requests = 0
    text = f"(doc('{server.url}'), doc('near.xml'), doc('{SITE}a.html')) ! string()"
    assert run(text, external=True) == ["hunter2", "near", "A"]
    assert server.requests == 1


def test_external_access_prefers_a_stored_page_whose_url_is_computed(tmp_path, server):
    bench = Bench(tmp_path)
    (tmp_path / "a.xml").write_text("<a>stored</a>")
    with Database(tmp_path / "db") as database:
        database.add(tmp_path / "a.xml", url=server.url)
    server.requests = 0
    assert bench("string(doc($url))", url=server.url, external=True) == ["stored"]
    assert server.requests == 0
    assert bench("string(doc($url || '?b'))", url=server.url, external=True) == ["hunter2"]
    assert server.requests == 1


def test_a_timeout_kills_the_worker_and_the_next_query_runs(run):
    assert run("1") == [1]
    worker = run.worker
    with pytest.raises(QueryTimeoutError):
        run(ENDLESS, timeout=0.2)
    assert not worker.is_running
    assert run("count(//h1)") == [3]


def test_an_interrupt_kills_the_worker(run):
    assert run("1") == [1]
    threading.Timer(0.2, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        run(ENDLESS)
    assert not run.worker.is_running


def test_a_killed_worker_is_a_clear_error(run):
    assert run("1") == [1]
    threading.Timer(0.2, os.kill, [run.worker.pid, signal.SIGKILL]).start()
    assert "memory" in run.error(ENDLESS).message
    assert run("count(//h1)") == [3]


def test_threads_share_one_engine(fresh):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda n: fresh("$n + count(//h1)", n=n), range(12)))
    assert results == [[n + 3] for n in range(12)]
    assert fresh.worker.is_running


ORPHANING = """
import os, signal, sys, threading
from pagebase.deadline import Deadline
from pagebase.query.engines.saxon.process import SaxonProcess
worker = SaxonProcess(False)
worker.ask(Deadline(), "drop", [])
print(worker.pid, flush=True)
threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGKILL]).start()
worker.ask(Deadline(), "run", sys.argv[1], "urn:query", {})
"""


def test_a_busy_worker_dies_with_its_parent():
    parent = subprocess.run([sys.executable, "-c", ORPHANING, ENDLESS], capture_output=True)
    assert parent.returncode == -signal.SIGKILL
    pid = int(parent.stdout)

    def is_running():
        try:
            os.kill(pid, 0)
            # Where nothing reaps orphans, a dead process lingers as a zombie.
            return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
        except (ProcessLookupError, FileNotFoundError):
            return False

    for _ in range(200):
        if not is_running():
            return
        time.sleep(0.05)
    os.kill(pid, signal.SIGKILL)
    pytest.fail("the worker outlived its parent")
