"""What columns declines goes to Saxon alone, and the rest of the query stays on columns."""

from random import Random
from unittest.mock import patch

import pytest

from benchmarks.growth import peak_bytes
from pagebase import Database
from pagebase.errors import QueryError, QueryTimeoutError
from pagebase.query.engines.columns.declined import Declined
from pagebase.query.engines.columns.engine import ColumnEngine
from pagebase.query.engines.columns.values import output
from pagebase.query.language.syntax import tree
from tests.query.engines.columns import compare, sites
from tests.query.engines.columns.queries import Writer


def declining(choose):
    """Has columns decline the expressions that `choose` picks from those of each query."""
    run, pending = ColumnEngine.run, {}

    def refusing(self, query, *rest):
        if id(self) not in pending:
            exprs = [n for n in tree.walk(query.main) if isinstance(n, tree.Expr) and n.span]
            pending[id(self)] = self, choose(exprs)
        if chosen := pending[id(self)][1]:
            raise Declined("this expression", chosen.pop().span)
        return run(self, query, *rest)

    return patch.object(ColumnEngine, "run", refusing)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for n in range(3):
        (folder / f"{n}.xml").write_text(
            f'<r id="r{n}" xmlns:x="urn:x"><p n="{n}">a<b>{n}</b></p><p x:n="9"><b>z</b></p></r>'
        )
    with Database(tmp_path_factory.mktemp("handing") / "db") as db:
        db.add(folder, base_url="https://site.test/")
        yield db


@pytest.mark.parametrize(
    ("query", "declined", "handed"),
    [
        ("//b ! string-length(.)", "string-length(.)", None),
        ("//p ! reverse(node())/../@n/string()", "reverse(node())", None),
        ("//p ! reverse(@*)/../b", "reverse(@*)", None),
        ("//b ! (for $b in . return $b/../../@id/string())", "for $b in . return", None),
        ("for $p in //p return (for $n in ($p/b, $p, $p) return $n) | $p", "for $n in", None),
        ("let $all := //b return //p ! count(for $b in b return $all[. >> $b])", "for $b", None),
        ("(//p ! map { 'p': ., 'b': [b] })?b?1 ! pb:url(.)", "map { 'p'", None),
        ("//p ! (for $i in 1 to 2 return position() * $i + last())", "for $i", None),
        ("count((//b ! <e><f/></e>)/f)", "<e><f/></e>", None),
        ("//p/@* ! namespace-uri-from-QName(node-name(.))", "node-name(.)", None),
        ("//b ! string(<e>{.}</e>/b/..)", "<e>{.}</e>/b", "string(<e>"),
        ("//b ! <e>{attribute n { . }}</e>", "attribute n", "<e>{attribute n { . }}</e>"),
        ("//b ! count((let $e := <e/> return ($e, $e))/.)", "let $e", "(let $e"),
        ("//b ! for-each(., function($b) { name($b) })", "function($b)", "for-each("),
        (
            "declare variable $k := 2; declare function local:f($n) { $n * $k };"
            "//p/@n ! local:f(.)",
            "local:f(.)",
            None,
        ),
        ("//b ! (try { xs:integer(.) } catch err:FORG0001 { 0 })", "xs:integer(.)", None),
        ("//b ! (if (. = 'z') then 0 else ../@n + .)", "if (", None),
    ],
)
def test_the_smallest_expression_that_can_stand_alone_goes(site, query, declined, handed):
    expected = site.query(query, engine="saxon").items

    def smallest(exprs):
        found = (each for each in exprs if each.span.text.startswith(declined))
        return [min(found, key=lambda each: len(each.span.text))]

    with declining(smallest):
        result = site.query(query)
    assert expected
    assert compare.exact(result.items) == compare.exact(expected)
    assert result.plan.startswith("engine: columns\ncolumns declined this expression in line 1")
    assert f"handed to Saxon: {handed or declined}" in result.plan, result.plan


SHUFFLED = "//p[count(random-number-generator(1)?permute(node())) = 2]/b/string()"


def test_a_declined_function_leaves_the_path_on_columns(site):
    result = site.query(SHUFFLED)
    assert result.items == ["0", "1", "2"]
    assert result.plan.startswith("engine: columns")
    assert "handed to Saxon: random-number-generator(1)?permute(node())" in result.plan


@pytest.mark.parametrize(
    "collation",
    [
        "http://www.w3.org/2005/xpath-functions/collation/html-ascii-case-insensitive",
        "http://www.w3.org/2013/collation/UCA?lang=en;strength=primary",
    ],
)
@pytest.mark.parametrize(
    "body",
    [
        "count(//p[@n > 0][count(b) = 1])",
        "//p[b = 'Z'] ! pb:url(.), //b[. lt 'Y'] ! string(), //r[@id = ('R1', 'x')]/@id/string()",
        "//b[contains(., 'Z') or starts-with(.., 'A1')] ! substring-before(.., 'B')",
        "for $t in ('Z', 'B', 'a', //b) order by $t descending return string($t)",
        "for $t in ('Z', //b) group by $k := string($t) return $k || count($t)",
        "distinct-values(('Z', //b)), index-of(//b, 'Z'), max(('a', 'B')), sort(('B', 'a'))",
        "//b ! (switch (.) case 'Z' return 1 default return 0), default-collation()",
        "let $f := contains#2 return //b ! $f(., 'Z'), array:sort(['B', 'a'])",
        "for $b in //b, $a in ('Z', 'q') where $a = $b return pb:text($b)",
        "declare function local:f($b) { $b eq 'Z' }; //b ! local:f(string())",
        "pb:text(<p>a<SCRIPT>b</SCRIPT></p>), map { 'a': 1 }('A'), //b ! deep-equal(string(), 'Z')",
    ],
)
def test_a_default_collation_leaves_the_paths_on_columns(site, collation, body):
    query = f"declare default collation '{collation}'; {body}"
    result = site.query(query)
    assert compare.exact(result.items) == compare.exact(site.query(query, engine="saxon").items)
    assert result.plan.startswith("engine: columns"), result.plan


@pytest.mark.parametrize(
    "query",
    [
        "for $b in //b return string-length(trace(string($b), 'b' || $b/../@n))",
        "trace((1, 2.5, 1e0, true(), xs:date('2024-03-05'), data((//@n)[1]))), trace((), 'none')",
        "//p[trace(count(@n), 'n') = 1]/@n/string()",
        "//b ! (try { xs:integer(trace(string(), 'tried')) } catch * { -1 })",
        "trace(count(//b), 'once'), json-to-xml('1')/string()",
    ],
)
def test_trace_prints_what_saxon_does(site, query, capsys):
    expected = site.query(query, engine="saxon").items, capsys.readouterr().err
    result = site.query(query)
    assert (result.items, capsys.readouterr().err) == expected
    assert result.plan.startswith("engine: saxon" if "try" in query else "engine: columns")


def test_trace_shows_a_node_and_leaves_it_in_its_page(site, capsys):
    query = "trace((//b)[1], 'b')/../@n/string(), count(<e>{trace((//b)[2])}</e>/b/..)"
    assert site.query(query, engine="columns").items == ["0", 1]
    assert capsys.readouterr().err.startswith("b [1]: element(b): <b")


def test_trace_never_holds_the_whole_xml_of_all_its_nodes(db, tmp_path, monkeypatch, capsys):
    (page := tmp_path / "deep.xml").write_text(f"{'<d>' * 300}{'x' * 50_000}{'</d>' * 300}")
    db.add(page)
    monkeypatch.setattr(output, "_ITEMS_PER_BATCH", 50)
    assert peak_bytes(db, "count(trace(//d, 'd'))") < 300 * 50_000 / 2
    assert capsys.readouterr().err.splitlines()[-1].startswith("d [300]: element(d): <d>xxx")


def test_columns_alone_hands_nothing_over(site):
    with pytest.raises(QueryError, match="the column engine does not run"):
        site.query(SHUFFLED, engine="columns")


def test_a_static_error_is_raised_where_no_iteration_goes(site):
    with pytest.raises(QueryError) as raised:
        site.query("//missing ! no-such-function(.)")
    assert raised.value.code == "XPST0017"


def test_an_error_in_a_handed_expression_names_its_page(site):
    with pytest.raises(QueryError) as raised:
        site.query("//p[@n = 1] ! format-number(b, '#;#;#', ())")
    assert (raised.value.code, raised.value.page) == ("FODF1310", "https://site.test/1.xml")


def test_a_decimal_format_holds_in_what_is_handed_over(site):
    result = site.query(
        "declare default decimal-format decimal-separator = ',' grouping-separator = '.';"
        "//@n ! format-number(. + 0.5, '0,0')"
    )
    assert result.items == ["0,5", "1,5", "2,5"]
    assert result.plan.startswith("engine: columns")


def test_an_expression_of_a_library_goes_with_its_private_functions(site, tmp_path):
    (tmp_path / "m.xqm").write_text(
        "module namespace m = 'urn:m'; declare decimal-format m:f zero-digit = '٠';"
        "declare %private function m:next($n) { $n + 1 };"
        "declare function m:f($n) { format-number(m:next($n), '٠', 'm:f') };"
    )
    result = site.query(f"import module namespace m = 'urn:m' at '{tmp_path}/m.xqm'; //@n ! m:f(.)")
    assert result.items == ["١", "٢", "٣"]
    assert result.plan.startswith("engine: columns")


def test_a_view_can_hold_a_hand_over(site):
    site.view_save("padded", "//@n ! <row><n>{format-number(., '00', ())}</n></row>")
    result = site.query("pb:view('padded')[n != '01']/string()")
    assert result.items == ["00", "02"]
    assert "handed to Saxon" in result.plan


@pytest.mark.parametrize("engine", ["columns", "saxon"])
def test_a_catch_is_told_no_place_in_the_generated_program(site, engine):
    places = "count(($err:module, $err:line-number, $err:column-number, $err:additional))"
    query = f"//b[. = 'z'] ! (try {{ xs:integer(.) }} catch * {{ {places} }})"
    assert site.query(query, engine=engine).items == [0, 0, 0]


@pytest.mark.parametrize("engine", ["auto", "saxon"])
def test_the_code_of_a_lookup_in_an_array_has_its_prefix(site, engine):
    query = "(//b)[1] ! (try { [.]?price } catch * { string($err:code) })"
    assert site.query(query, engine=engine).items == ["err:XPTY0004"]


@pytest.mark.parametrize(
    "collation",
    [
        "http://www.w3.org/2013/collation/UCA?strength=primary",
        "http://www.w3.org/2005/xpath-functions/collation/html-ascii-case-insensitive",
    ],
)
@pytest.mark.parametrize(
    "sort",
    [
        "sort(('b', 'A', '', 'é', 'a', 'B', 'ab', //b), C)",
        "sort((10, 9, 1.5), C)",
        "sort(//p, C, function($p) { $p/b, -count($p/preceding::*), pb:url($p) })",
        "array:sort([('b', 2), 'B', (), ('a', 10), ('A', 9)], C)",
        "array:sort(array { //b }, C, pb:text#1)?* ! pb:url(.)",
    ],
)
def test_a_sort_with_a_collation_stays_on_columns(site, sort, collation):
    query = sort.replace(", C", f", '{collation}'")
    assert site.query(query, engine="columns").items == site.query(query, engine="saxon").items


@pytest.mark.parametrize(
    "step",
    [
        "substring(pb:link($b) || $total, 1, 60)",
        "let $url := pb:url($b) return if ($url = $total) then $total else $url",
        "substring((try { xs:integer($b) } catch * { 'no' }) || $total, 1, 9)",
        "substring($b/../@n/string() || $total, 1, 9)",
    ],
)
def test_a_long_fold_over_nodes_sends_saxon_only_the_values_that_it_reads(site, step):
    query = f"fold-left((1 to 200) ! collection()//b, '', function($total, $b) {{ {step} }})"
    result = site.query(query)
    assert result.items == site.query(query, engine="saxon").items
    assert result.plan.startswith("engine: columns")
    assert "handed to Saxon: fold-left" in result.plan


def test_a_try_around_a_fold_catches_no_error_of_an_item_that_is_skipped(site):
    step = "if ($total lt 0) then xs:integer($b) else ($total * 2 + 1) mod 7"
    fold = f"fold-left((1 to 200) ! collection()//b, 1, function($total, $b) {{ {step} }})"
    assert site.query(f"try {{ {fold} }} catch * {{ 'caught' }}").items == [1]


def test_the_time_limit_ends_a_hand_over(site):
    query = "//@n ! count(random-number-generator(.)?permute(1 to 50000000))"
    with pytest.raises(QueryTimeoutError):
        site.query(query, timeout=0.3)


def random_verdicts(db, seed, count):
    random = Random(seed)
    sites.fill(db, random, 10)
    with (
        patch("pagebase.query.running.blame.needed_pages", return_value=[]),
        declining(lambda exprs: random.sample(exprs, min(len(exprs), random.choice((1, 1, 3))))),
    ):
        for _ in range(count):
            with compare.thresholds(random):
                yield (query := Writer(random).query().query), compare.judge(db, query)


def test_any_expression_of_a_random_query_can_go_alone(db):
    judged = list(random_verdicts(db, 1, 60))
    assert [each for each in judged if each[1].kind in compare.DIFFERENCES] == []
    assert sum(verdict.kind == "same" for _, verdict in judged) > 35
