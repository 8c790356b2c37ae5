import pytest

from pagebase.errors import ChecksFailedError, UsageError
from pagebase.views.runs import evaluation


def failure(db, name="prices", **keywords):
    with pytest.raises(ChecksFailedError) as caught:
        db.view_run(name, **keywords)
    return caught.value.run


def found(run):
    return [(each.view, each.kind, each.column, each.host) for each in run.problems]


def test_an_empty_column_fails_until_it_is_accepted(db, shop):
    assert db.view_run("prices").number == 1
    shop.redesign([1, 2, 3])
    for number in (2, 3):
        run = failure(db)
        assert (run.number, run.previous, run.status, len(run)) == (number, 1, "failed", 4)
        assert found(run) == [("prices", "fill", "price", None)]
        assert run.problems[0].samples == (shop.url(1), shop.url(2), shop.url(3))
    assert db.view_run("prices", accept=True).status == "accepted"
    assert db.view_run("prices").problems == ()
    statuses = [row["status"] for row in db.view_runs("prices")]
    assert statuses == ["good", "failed", "failed", "accepted", "good"]


def test_a_fall_by_exactly_half_passes(db, shop):
    db.view_run("prices")
    shop.redesign([0, 1])
    assert db.view_run("prices").problems == ()
    db.remove(shop.url(0), shop.url(2))
    assert db.view_run("prices").problems == ()


def test_lost_rows_name_the_pages_that_gave_them(db, shop):
    db.view_run("prices")
    shop.put(dict.fromkeys([0, 1, 3], "<p>Prove that you are human"))
    [problem] = failure(db).problems
    assert str(problem) == (
        f"prices: the row count fell from 4 to 1; see {shop.url(0)}, {shop.url(1)}, {shop.url(3)}"
    )


@pytest.mark.parametrize(
    "value",
    [
        "string($it)",
        "concat(' &#160;', $it)",
        "number($it ! substring(., 2))",
        "array { $it ! string() }",
        "<cell>{ string($it) }</cell>",
        "xs:untypedAtomic(string($it))",
        "(string($it), string($it))",
        "map { 'amount': $it ! string() }",
    ],
)
def test_every_way_to_be_empty_counts(db, shop, value):
    db.view_save("v", f"for $p in collection() let $it := $p//span return map {{ 'x': {value} }}")
    assert db.view_run("v").warnings == ()
    shop.redesign()
    assert found(failure(db, "v")) == [("v", "fill", "x", None)]


def test_zero_and_false_are_values(db, shop):
    db.view_save("v", "collection() ! map { 'n': count(.//span), 'has': exists(.//span) }")
    db.view_run("v")
    shop.redesign()
    assert db.view_run("v").problems == ()


def test_a_column_that_vanishes_from_elements(db, shop):
    db.view_save(
        "v", "collection() ! <row url='{pb:url(.)}'>{ .//span ! <price>{.}</price> }</row>"
    )
    db.view_run("v")
    shop.redesign()
    assert "the column 'price' is gone, and was 100% filled" in str(failure(db, "v").problems[0])


@pytest.mark.parametrize("column", ["url", "URL", "source", None])
def test_one_small_host_fails_alone(db, shop, column):
    shop.stock(range(10), "south")
    page = f"'{column}': pb:url(.)," if column else ""
    db.view_save("v", f"//main ! map {{ {page} 'name': string(h1), 'price': string(.//span) }}")
    db.view_run("v")
    shop.redesign()
    run = failure(db, "v")
    assert found(run) == [("v", "fill", "price", "north.test")]
    assert run.problems[0].samples == (shop.url(0), shop.url(1), shop.url(2))
    shop.stock()
    db.view_run("v")
    db.remove(match="north")
    assert found(failure(db, "v")) == [("v", "rows", None, "north.test")]


def test_a_ranking_is_not_counted_by_host(db, shop):
    shop.stock(range(10), "south")
    db.view_save("top", "sort(//h1 ! string())[position() <= 5]")
    db.view_run("top")
    db.remove(match="north")
    assert db.view_run("top").problems == ()


def test_links_to_other_sites_are_not_hosts(db, shop):
    db.view_save("links", "//li/a ! map { 'url': pb:link(@href), 'title': string() }")
    for day in "ab":
        shop.put({"news": "".join(f"<li><a href='https://{day}{n}.test/'>t</a>" for n in range(5))})
        assert db.view_run("links").problems == ()


def test_a_view_that_is_read_is_checked_at_any_depth(db, shop):
    db.view_save("names", "pb:view('prices') ! map { 'name': ?name }")
    db.view_save("count", "count(pb:view('names'))")
    assert db.view_run("count").items == [4]
    assert len(db.view_runs("prices")) == 0
    shop.redesign()
    run = failure(db, "count")
    assert found(run) == [("prices", "fill", "price", None)]
    assert run.problems[0].samples[0] == shop.url(0)
    db.view_run("prices", accept=True)
    assert db.view_run("count").problems == ()


def test_a_first_reader_is_held_against_the_runs_of_what_it_reads(db, shop):
    db.view_run("prices")
    shop.redesign()
    db.view_save("count", "count(pb:view('prices'))")
    assert found(failure(db, "count")) == [("prices", "fill", "price", None)]


def test_a_view_that_is_read_keeps_its_nodes_and_the_column_engine(db, shop):
    db.view_save("headings", "//h1")
    db.view_save("v", "pb:view('headings')[1] ! (pb:url(.), name(..)), count(pb:view('prices'))")
    assert db.view_run("v", engine="columns").items == [shop.url(0), "main", 4]


def test_keys(db, shop):
    db.view_save("v", "//main ! map { 'url': pb:url(.), 'shop': 1, 'n': 2 }", key=["shop", "n"])
    [problem] = failure(db, "v").problems
    assert str(problem) == (
        "v: a key repeats in 'shop', 'n'; "
        f"see shop='1', n='2' in 4 rows (on {shop.url(0)} and {shop.url(1)})"
    )
    db.view_save("v", "(1 to 20000, '17') ! map { 'n': . }", key="n")
    assert failure(db, "v").problems[0].samples == ("n='17' in 2 rows",)
    db.view_save("v", "map { 'n': 1 }", key="N")
    assert "the key 'N' is not a column; the rows have 'n'" in str(failure(db, "v").problems[0])


def test_a_slow_decline_warns(db, shop):
    shop.stock(range(10))
    db.view_run("prices")
    shop.redesign(range(4))
    assert db.view_run("prices").warnings == ()
    shop.redesign(range(6))
    [warning] = db.view_run("prices").warnings
    assert "the column 'price' fell from 100% to 40% filled over several runs" in warning
    db.view_run("prices", accept=True)
    assert db.view_run("prices").warnings == ()


def test_a_first_run_that_is_empty_warns(db, shop):
    db.view_save("none", "//h7")
    assert "has no rows" in db.view_run("none").warnings[0]
    shop.redesign()
    assert db.view_run("prices").warnings == ("prices: the column 'price' is empty in every row",)


def test_runs_are_compared_only_with_their_like(db, shop):
    shop.stock([0], "south", collection="south")
    db.view_save("some", "declare variable $n external := 9; pb:view('prices')[position() <= $n]")
    assert len(db.view_run("some")) == 5
    assert db.view_run("some", variables={"n": 1}).previous is None
    assert db.view_run("some", collection="south").previous is None
    assert db.view_run("some", variables={"n": 1.0}).previous == 2
    assert db.view_diff("some").old.number == 2
    assert [row["run"] for row in db.view_runs("some", variables={"n": "1"})] == [2, 4]
    with pytest.raises(UsageError, match=r"no parameter \$m; it has \$n"):
        db.view_run("some", variables={"m": 1})


def test_as_of_gives_that_days_report_unrecorded(db, shop):
    first = db.view_run("prices")
    shop.redesign()
    db.view_save("prices", "//b ! map { 'url': pb:url(.) }")
    again = db.view_run("prices", as_of=first.time)
    assert (again.number, again.revision, again.items) == (None, 1, first.items)
    assert db.view_run("prices", as_of="2024-03-02", revision=1).items == first.items
    assert db.view_run("prices", as_of="2024-03-02").revision == 2
    assert len(db.view_runs("prices")) == 1


@pytest.mark.parametrize("engine", ["auto", "saxon"])
@pytest.mark.parametrize(
    "query", ["pb:view('prices'), pb:view('big'), pb:view('prices')", "pb:view('big')[last()]"]
)
def test_a_run_gives_what_the_query_does(db, shop, monkeypatch, query, engine):
    monkeypatch.setattr(evaluation, "_MOST_ROWS_HANDED_ON", 10)
    db.view_save("big", "(1 to 20) ! map { 'n': ., 'day': xs:date('2024-03-05') }")
    db.view_save("v", query)
    run = db.view_run("v", engine=engine)
    assert run.items == db.query(query).items == db.view_rows("v").items
    assert ("saxon" in run.plan) == (engine == "saxon")


PRICE = "string(.//span)"


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("<all>{collection() ! <r><n>x</n><p>{PRICE}</p></r>}</all>", "r/p"),
        ("<all>{collection()[.//span or .//h1 = 'Assam north'] ! <r n='x'/>}</all>", "r/n"),
        ("collection() ! <a><b><r n='x' p='{PRICE}'/></b></a>", "b/r/p"),
        ("collection() ! map { 'u': pb:url(.), 'd': map { 'n': 1, 'p': PRICE } }", "d/p"),
        ("array { collection() ! map { 'n': 1, 'p': PRICE } }", "value/p"),
    ],
)
def test_fields_inside_a_row_are_checked(db, shop, query, field):
    db.view_save("v", query.replace("PRICE", PRICE))
    assert db.view_run("v").status == db.view_run("v").status == "good"
    shop.redesign()
    with pytest.raises(ChecksFailedError, match=f"the field '{field}' had 4 values.*north.test"):
        db.view_run("v")


def test_an_inner_field_is_checked_for_each_host(db, shop):
    shop.stock([0], "south")
    db.view_save("v", f"collection() ! <rows><r><n>x</n><p>{{{PRICE}}}</p></r></rows>")
    db.view_run("v")
    shop.redesign([0], "south")
    with pytest.raises(ChecksFailedError, match=r"on south\.test: the field 'r/p'"):
        db.view_run("v")


def test_an_inner_field_that_few_records_have_may_go(db, shop):
    db.view_save("v", "collection() ! map { 'specs': map { string(.//h1): 1, 'all': 1 } }")
    db.view_run("v")
    db.remove([shop.url(0)])
    assert db.view_run("v").status == "good"


def test_as_of_today_does_not_slip_past_the_checks(db, shop):
    db.view_run("prices")
    shop.redesign()
    assert db.view_run("prices", as_of="2024-03-01").status == "good"
    with pytest.raises(ChecksFailedError, match="'price' fell"):
        db.view_run("prices", as_of="2999-01-01")
    assert len(db.view_runs("prices")) == 1
