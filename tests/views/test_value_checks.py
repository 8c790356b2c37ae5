import random
from decimal import Decimal

import pytest

from pagebase import ChecksFailedError, UsageError
from pagebase.views.checks.shapes import shape_of

FIRMS = [
    ("Alder", "Retail", "$1,200.50", "310", "1921"),
    ("Birch and Sons", "Oil", "$980.00", "4,200", "1950"),
    ("Cedar", "Banks", "$45.25", "77", "1987"),
    ("Dogwood Mills", "Retail", "$310.10", "1,530", "2004"),
    ("Elm", "Software", "$28.00", "12", "1899"),
    ("Fir Group", "Steel", "$760.99", "980", "1962"),
]
RULE = """//tr ! map {
  'url': pb:url(.), 'name': string(td[1]), 'trade': string(td[2]), 'revenue': string(td[3]),
  'staff': string(td[4])
}"""


def table(rows):
    return "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows)


def with_column(place, values, rows=FIRMS):
    return [(*row[:place], new, *row[place + 1 :]) for row, new in zip(rows, values, strict=True)]


@pytest.fixture
def firms(shop):
    shop.put({"firms": table(FIRMS)})
    shop.db.view_save("firms", RULE, key="name")
    shop.db.view_run("firms")
    return shop


def messages(shop, name="firms"):
    with pytest.raises(ChecksFailedError) as failure:
        shop.db.view_run(name)
    assert {problem.kind for problem in failure.value.run.problems} == {"values"}
    return [problem.message for problem in failure.value.run.problems]


@pytest.mark.parametrize(
    ("revenues", "said"),
    [
        (["Tea", "Ore", "Gas", "Toys", "Ink", "Salt"], "held numbers, and now holds words"),
        (["1950"] * 6, "had varied values, and now has the same one in every row"),
        ([row[4] for row in FIRMS], "changed its shape, from “$99” to “99”"),
        (
            ["$120,050", "$98,000", "$4,525", "$31,010", "$2,800", "$76,099"],
            "has numbers about 100 times larger than before",
        ),
        (
            ["$12.01", "$9.80", "$0.45", "$3.10", "$28.00", "$760.99"],
            "has numbers about 100 times smaller than before",
        ),
    ],
)
def test_a_column_that_changes_its_nature_fails(firms, revenues, said):
    firms.put({"firms": table(with_column(2, revenues))})
    assert messages(firms) == [f"firms: the column 'revenue' {said}"]
    firms.db.view_run("firms", accept=True)
    assert firms.db.view_run("firms").status == "good"


def test_swapped_columns_fail_even_after_the_rows_were_erased(firms):
    firms.db.compact(drop_runs=True)
    firms.put({"firms": table((b, a, *rest) for a, b, *rest in FIRMS[1:])})
    assert messages(firms) == [
        "firms: the column 'name' has the values that 'trade' had",
        "firms: the column 'trade' has the values that 'name' had",
    ]


def test_a_column_that_becomes_a_copy_of_another_fails(firms):
    firms.put({"firms": table(with_column(1, [row[0] for row in FIRMS]))})
    assert messages(firms) == ["firms: the column 'trade' has the values that 'name' had"]


def test_a_sale_with_round_prices_and_one_discount_passes(shop):
    prices = range(20, 60, 2)
    shop.put({"sale": table((f"n{n}", f"{n % 3}0%", f"${n}.99") for n in prices)})
    shop.db.view_save("sale", RULE, key="name")
    shop.db.view_run("sale")
    shop.put({"sale": table((f"n{n}", "50%", f"${n // 2}") for n in prices)})
    assert shop.db.view_run("sale").status == "good"


COSTS = ["$4.99", "$5.99", "$12.50", "$3.00", "$7.25", "$9.10"] * 4
COUNTS = ["3", "12", "140", "7", "25", "61"] * 4


@pytest.mark.parametrize(
    ("column", "old", "new", "passes"),
    [
        ("stock", COUNTS, "0", True),
        ("unitsInStock", COUNTS, "Sold out", True),
        ("shipping", COSTS, "Free", True),
        ("delivery_cost", COSTS, "FREE delivery", True),
        ("Versand", COSTS, "0,00 €", True),
        ("shippingPrice", COSTS, "No charge", True),
        ("Lagerbestand", COUNTS, "0", True),
        ("qty", COUNTS, "Currently unavailable.", True),
        ("stock", COUNTS, "No reviews yet", False),
        ("discounted_price", COSTS, "$0.00", False),
        ("price_with_shipping", COSTS, "$0.00", False),
        ("stockCode", COUNTS, "0", False),
        ("villagers", COUNTS, "0", False),
        ("stock", COUNTS, "1950", False),
        ("shipping", COSTS, "Add to cart", False),
        ("price", COSTS, "Free", False),
        ("stock_price", COSTS, "$0.00", False),
        ("reviews", COUNTS, "0", False),
    ],
)
def test_only_stock_and_charges_may_become_nothing(shop, column, old, new, passes):
    def run(values):
        shop.put({"one": table((f"n{n}", it) for n, it in enumerate(values))})
        return shop.db.view_run("one")

    shop.put({"one": "<p>"})
    rule = f"//tr ! map {{ 'name': string(td[1]), '{column}': string(td[2]) }}"
    shop.db.view_save("one", rule, key="name")
    run(old)
    if not passes:
        with pytest.raises(ChecksFailedError, match=column):
            run([new] * len(old))
        return
    warning = f"one: the column {column!r} is now 0, free or sold out in every row"
    assert run([new] * len(old)).warnings == (warning,)
    assert run([new] * len(old)).warnings == ()
    assert run(old).status == run([new] * 22 + old[:2]).status == run(old).status == "good"


def test_a_flag_that_is_mostly_no_is_not_stock_that_ran_out(shop):
    shop.put({"one": table((f"n{n}", it) for n, it in enumerate(COUNTS))})
    shop.db.view_save("one", "//tr ! map { 'name': string(td[1]), 'stock': string(td[2]) }")
    shop.db.view_run("one")
    shop.put({"one": table((f"n{n}", it) for n, it in enumerate(["No", "No", "Yes"] * 8))})
    with pytest.raises(ChecksFailedError, match="'stock' held numbers"):
        shop.db.view_run("one")


@pytest.mark.parametrize("has_other_host", [False, True])
def test_a_slipped_column_is_repaired(firms, has_other_host):
    if has_other_host:
        others = table((f"{name} Two", *rest) for name, *rest in FIRMS)
        (file := firms.db.path.with_name("other.html")).write_text(others)
        firms.db.add(file, url="https://other.test/")
    good = sorted(map(str, firms.db.view_run("firms")))
    firms.put({"firms": table((*row[:2], "1950", *row[2:]) for row in FIRMS)})
    assert messages(firms)
    assert firms.db.view_repair("firms", save=True).problems == ()
    assert sorted(map(str, firms.db.view_run("firms"))) == good


@pytest.mark.parametrize(
    ("value", "old", "new", "leaps"),
    [
        ("string(.)", "1.299,50 €", "12.995,00 €", True),
        ("string(.)", "2,5", "25", True),
        ("string(.)", "999", "1,200", False),
        ("xs:double(.)", "2.5e7", "2.5e9", True),
        ("xs:decimal(.)", "-0.5", "-50", True),
        ("xs:integer(.)", "50", "300", False),
    ],
)
def test_a_leap_is_found_however_the_number_is_written(shop, value, old, new, leaps):
    rule = f"//tr ! map {{ 'name': string(td[1]), 'n': td[2] ! {value} }}"
    shop.db.view_save("one", rule, key="name")
    for rows in [("a", old), ("b", old), ("c", old)], [("c", old), ("d", old), ("a", new)]:
        shop.put({"one": table(rows)})
        warnings = shop.db.view_run("one").warnings
    assert ["name='a'" in each for each in warnings] == [True] * leaps


def test_one_row_s_leap_is_a_warning_that_names_it(firms):
    firms.put({"firms": table(FIRMS).replace("$28.00", "$2,800.00")})
    assert firms.db.view_run("firms").warnings == (
        "firms: 'revenue' went from $28.00 to $2,800.00 in the row name='Elm'",
    )


def test_a_fault_on_one_host_or_in_a_view_that_is_read_is_named(firms):
    for host in ("south", "west"):
        firms.put({"firms": table((f"{name} {host}", *rest) for name, *rest in FIRMS)}, host)
    firms.db.view_save("total", "map { 'n': count(pb:view('firms')) }")
    firms.db.view_run("total")
    firms.put({"firms": table(with_column(3, ["Ltd", "Inc", "AG", "SA", "Oy", "AB"]))})
    assert messages(firms, "total") == [
        "firms, on north.test: the column 'staff' held numbers, and now holds words"
    ]


def test_a_new_host_may_write_its_values_in_another_way(firms):
    rows = [(f"Haus {n}", "Handel", f"{n},50 €", "viele") for n in range(40)]
    firms.put({"firms": table(rows)}, "south")
    assert firms.db.view_run("firms").status == "good"


def test_ordinary_change_passes(shop):
    chance = random.Random(5)
    prices = [Decimal(chance.randrange(500, 90_000)) / 100 for _ in range(30)]
    shop.db.view_save(
        "stock",
        "//tr ! map { 'id': string(td[1]), 'price': pb:number(td[2]), 'was': pb:number(td[3]),"
        " 'stock': string(td[4]), 'left': number(td[5]), 'seen': string(td[6]) }",
        key="id",
    )
    was = prices
    for day in range(24, 36):
        now = [round(price * chance.choice([5, 7, 10, 10]) / 10, 2) for price in prices]
        counts = [chance.randrange(1, 4) if day % 2 else chance.randrange(40, 90) for _ in now]
        seen = f"Jan {day}, 2024" if day < 32 else f"February {day - 31}, 2024"
        rows = [
            (str(n), f"${now[n]}", f"${was[n]}", f"Only {left} left" if left < 4 else "In stock")
            for n, left in enumerate(counts)
        ]
        shop.put({"stock": table((*row, str(counts[int(row[0])]), seen) for row in rows)})
        run, was = shop.db.view_run("stock"), now
        assert (run.status, run.warnings) == ("good", ())


@pytest.mark.parametrize(
    ("text", "kind", "size"),
    [
        *(("$1,299.50", "numbers", 1299.5), ("1.299,50 €", "numbers", 1299.5)),
        *(("1 299 kr", "numbers", 1299), ("1.299", "numbers", None), ("-3%", "numbers", 3)),
        *(("5. Januar 2024", "dates", None), ("3 hours ago", "dates", None)),
        *(("/a/1", "links", None), ("Only 3 left", "words", None), ("9" * 500, "numbers", 1e200)),
    ],
)
def test_shapes(text, kind, size):
    shape = shape_of(text)
    assert (shape.kind, shape.size) == (kind, size)


@pytest.mark.parametrize(
    "rule",
    [
        "//tr ! map { 'name': string(td[1]), 'staff': td[4] }",
        "//tr ! <row><name>{string(td[1])}</name><staff>{string(td[4])}</staff></row>",
    ],
)
def test_a_condition_names_the_rows_that_fail_it(firms, rule, view, tmp_path):
    view("save", "own", rule, "--key", "name", "--check", "?staff > 50", "--check", "?name")
    said = view("run", "own", status=3).stderr
    assert "own: 3 of 6 rows fail the check ?staff > 50 (it raised an error; pb:number" in said
    assert "; see (name='Birch and Sons', staff=" in said
    assert "the check ?name" not in said
    firms.db.view_dump(tmp_path / "views")
    view("save", "own", rule, "--no-checks")
    view("run", "own")
    firms.db.view_load(tmp_path / "views")
    assert firms.db.view_show("own").checks == ("?staff > 50", "?name")


def test_a_mistyped_column_in_a_condition_is_named(firms):
    firms.db.view_save("own", RULE, check="?stuff > 0")
    with pytest.raises(ChecksFailedError, match="there is no column 'stuff'; there are url, name"):
        firms.db.view_run("own")
    firms.db.view_save("own", RULE, check=["not(?stuff <= 0)", "map:size(.) = 5", "?('staff')"])
    [warning] = firms.db.view_run("own").warnings
    assert "there is no column 'stuff'" in warning


def test_a_condition_sees_parameters_and_is_refused_if_it_is_wrong(firms):
    db, rule = firms.db, "(1 to xs:integer($most)) ! map { 'n': . }"
    db.view_save("counted", f"{rule}\n(: @check ?n lt xs:integer($most) :)")
    with pytest.raises(ChecksFailedError, match=r"1 of 3 rows .*\(n='3'\)"):
        db.view_run("counted", variables={"most": 3})
    for wrong in ("?n >", "1) or (2", ""):
        with pytest.raises(UsageError, match="is wrong"):
            db.view_save("counted", rule, check=wrong)
