"""Prices among other words, and values that several places of a page state."""

from decimal import Decimal

import pytest

from pagebase.learn.keys import suggest_key
from tests.learn.fields.sites import BASE
from tests.learn.fields.test_present_day import NAMES, column, product, script, shop, url

BOXES = {
    "${}.50": {
        "<b class=regular-price>$40.99</b> <b class=sale-price>$20.50</b>": "${}.50",
        "<b class=regular-price>$20.50</b> <i>Ships today</i>": "${}.50",
        "<b class=list-price>$40.99</b> $20.50": "${}.50",
        "$20.50 instead of $40.99": "${}.50",
        "Regular price $40.99 Sale price $20.50": "${}.50",
        "<del>$40.99</del> $20.50 Special offer $20 off": "${}.50",
        "$20.50 incl. VAT ($4.10/kg)": "${}.50",
        "Back in 3 weeks": None,
        "Sold out. Free shipping over $50.00": None,
        "<del>$40.99</del> $20<small>50</small>": None,
    },
    "{},50 €": {
        "statt 40,99 € nur 20,50 €": "{},50 €",
        "40,99 € 20,50 €": None,
        "In 3 Tagen": None,
    },
    "CHF {}.50": {"CHF 20.50 statt CHF 1’040.00": "CHF {}.50", "CHF 1’249.00": "CHF 1’249.00"},
    "R$ {},50": {"De R$ 40,00 Por R$ 20,50": "R$ {},50"},
    "{}:-": {"<del>210:-</del> <em>20:-</em>": "{}:-"},
    "{} kr": {"<s>1 499 kr</s> 20 kr": "{} kr", "409 kr 20 kr": None, "Back on 12 May": None},
}


@pytest.mark.parametrize("form", BOXES)
@pytest.mark.parametrize("currency", ["", "$€ krCHFR:-"], ids=["as shown", "as a number"])
def test_a_price_is_one_clear_amount(store, form, currency):
    db = shop(store, lambda n: product(n, f"<p class=price>{form.format(n + 10)}</p>"), 3)
    rule = db.learn([{"url": url(0), "name": "Sencha", "price": form.format(10).strip(currency)}])
    store(**{f"p1{n}": product(0, f"<p class=price>{it}</p>") for n, it in enumerate(BOXES[form])})
    expected = [it and it.format(20).strip(currency) for it in BOXES[form].values()]
    assert [price for n, price in column(db, rule, "price").items() if n > 9] == expected


def test_a_sum_on_every_page_does_not_outvote_the_price(store):
    def page(n):
        price = f"<span data-id=49>(49)</span><p class=price>£{49 + n}.00</p>"
        return product(n, price) + "<footer>Free shipping over £49</footer>"

    db = shop(store, page, 3)
    rule = db.learn([{"url": url(0), "price": "49"}])
    assert column(db, rule, "price") == {0: "49.00", 1: "50.00", 2: "51.00"}


def test_a_number_is_found_before_a_text_that_starts_with_zeros(store):
    db = shop(store, lambda n: product(n, f"<p class=price>${n + 1},299.50<p>00{n}12</p>"), 2)
    rule = db.learn([{"url": url(0), "price": "1299.5"}])
    assert column(db, rule, "price") == {0: "1,299.50", 1: "2,299.50"}


def test_an_amount_is_found_in_data_that_has_no_currency(store):
    db = shop(store, lambda n: script({"price": n + 10.5}, 'type="application/json"'), 2)
    rule = db.learn([{"url": url(0), "price": "$10.50"}])
    assert column(db, rule, "price") == {0: "10.5", 1: "11.5"}


@pytest.mark.parametrize("taught", [0, 1])
def test_declared_values_are_read_in_each_of_their_forms(store, taught):
    def page(n):
        brand = f"Maker {NAMES[n + 4]}"
        offers = {"lowPrice" if n % 2 else "price": f"1{n}.50"}
        brand = brand if n % 2 else {"name": brand, "logo": "/logo.png"}
        return script({"@type": "Product", "name": NAMES[n], "brand": brand, "offers": offers})

    db = shop(store, page, 3)
    values = {"brand": f"Maker {NAMES[taught + 4]}", "price": f"1{taught}.50"}
    rule = db.learn([{"url": url(taught), **values}])
    assert column(db, rule, "brand") == {n: f"Maker {NAMES[n + 4]}" for n in range(3)}
    assert column(db, rule, "price") == {n: f"1{n}.50" for n in range(3)}


def offer(n):
    return script({"@type": "Product", "name": NAMES[n], "offers": {"price": n + 10.5}})


@pytest.mark.parametrize("taught", [0, 1])
def test_the_declared_price_tells_which_of_two_shown_ones_applies(store, taught):
    def page(n):
        price = f"<span class='a {'red' * (n % 2)}'>${n + 10}.50</span>"
        sale = f"<i>{n}5% off</i><div>{price}<div><span class=a>${n + 20}.00</span> VAT</div></div>"
        return offer(n) + product(n, sale if n % 2 else f"<div><div>{price} VAT</div></div>")

    db = shop(store, page, 4)
    rule = db.learn([{"url": url(taught), "price": f"${taught + 10}.50"}])
    assert column(db, rule, "price") == {n: f"${n + 10}.50" for n in range(4)}


def test_a_second_template_that_shows_its_declared_price_teaches_itself(store):
    def page(n):
        other = f"<ul><li>Organic</ul><section><b id=deal>${n + 10}.50</b></section>"
        return offer(n) + product(n, {2: other, 3: ""}.get(n, f"<p class=price>${n + 10}.50</p>"))

    db = shop(store, page, 4)
    rule = db.learn([{"url": url(0), "name": "Sencha", "price": "$10.50"}])
    assert column(db, rule, "price") == {0: "$10.50", 1: "$11.50", 2: "$12.50", 3: None}


def test_a_constant_byline_beats_a_recommendation_that_varies(store):
    def page(n):
        other = f"<div><h3>See also</h3><span>{NAMES[n + 1] if n else 'Acme'}</span></div>"
        return f"<h1>{NAMES[n]}</h1><p class=by>by Acme</p>{other}"

    db = shop(store, page, 4)
    rule = db.learn([{"url": url(0), "name": "Sencha", "brand": "Acme"}])
    assert set(column(db, rule, "brand").values()) == {"Acme"}


def test_a_name_that_only_a_space_ends_is_uncertain(store):
    db = shop(store, lambda n: f"<h1>{NAMES[n]} tin of tea</h1>", 4)
    rule = db.learn([{"url": url(0), "brand": "Sencha"}])
    wrong = {url(n) for n, it in column(db, rule, "brand").items() if it != NAMES[n]}
    assert wrong <= {each.url for each in rule.suggestions}


def test_a_list_keeps_bold_parts_and_leaves_out_groups(store):
    items = ["<li>2 eggs<li>Dip<ul><li>1 cup of milk</ul>", "<li><b>3</b> figs<li>1 lime<li>salt"]
    db = shop(store, lambda n: f"<h1>{NAMES[n]}</h1><ul class=needs>{items[n]}</ul>", 2)
    rule = db.learn([{"url": url(0), "needs": ["2 eggs", "1 cup of milk"]}])
    assert column(db, rule, "needs")[1] == ["3 figs", "1 lime", "salt"]


@pytest.mark.parametrize(
    "value", [lambda n: f"{n + 2}49000", lambda n: Decimal(1234567 + n), "2024-03-0{}".format]
)
def test_a_name_is_a_better_key_than_a_large_sum_or_a_day(value):
    assert suggest_key({"now": value(n), "name": NAMES[n]} for n in range(1, 5)) == ("name",)


def test_a_title_is_not_broken_off_at_a_raised_part(store):
    titles = ["A glossary of terms", "Uptake of Ca<sup>2+</sup> in cells", "Reports", "On sleep"]
    items = "".join(f"<li><a href=/a/{n}>{it}</a><p>Page {n}" for n, it in enumerate(titles))
    db = store(p0=f"<ul>{items}</ul>")
    rule = db.learn([{"url": url(0), "title": titles[0]}], list=True)
    assert db.query(rule.query).rows()[1]["title"].endswith(" in cells")


def test_the_higher_of_two_amounts_that_nothing_marks_is_not_the_price(store):
    def page(n):
        sale = f"<b class=de>$4{n}.00</b><b class=por>$2{n}.50</b>"
        return product(n, f"<div>{sale if n == 3 else f'<b>$2{n}.50</b>'}</div>")

    db = shop(store, page, 4)
    prices = column(db, db.learn([{"url": url(0), "name": "Sencha", "price": "$20.50"}]), "price")
    assert prices[2] == "$22.50"
    assert prices[3] in ("$23.50", None)


def test_a_badge_and_a_tile_are_not_the_picture(store):
    def page(n):
        own = "<img class=badge src=/sale.png>" * (n == 2) + f"<img src=/i/{n}.jpg>" * (n != 3)
        return product(n, f"<div>{own}</div>", "<div><a href=/next><img src=/i/9.jpg></a></div>")

    db = shop(store, page, 4)
    rule = db.learn([{"url": url(0), "name": "Sencha", "image": "/i/0.jpg"}])
    assert column(db, rule, "image") == {n: f"{BASE}i/{n}.jpg" for n in range(3)} | {3: None}


@pytest.mark.parametrize("form", ["{}€50", "Rs. {}.50/-"])
def test_a_price_in_any_spelling_is_typed(store, form):
    db = shop(store, lambda n: product(n, f"<p class=price>{form.format(n + 10)}</p>"), 2)
    rule = db.learn([{"url": url(0), "price": form.format(10)}], typed=True)
    assert column(db, rule, "price") == {0: Decimal("10.5"), 1: Decimal("11.5")}


def test_a_salary_keeps_its_range_and_its_unit(store):
    salaries = ["£30,000", "£28,000", "£24,000 - £26,000", "£14.50 per hour"]
    db = shop(store, lambda n: product(n, f"<dl><dt>Salary<dd>{salaries[n]}</dl>"), 4)
    rule = db.learn([{"url": url(0), "salary": "£30,000"}])
    assert list(column(db, rule, "salary").values()) == salaries


def test_a_missing_link_is_not_the_next_one_of_the_template(store):
    def page(n):
        manual = f"<a href=/d/{n}.pdf>Manual</a>" * (n != 3)
        return f"<a href=/>Home</a><h1>{NAMES[n]}</h1>{manual}<a href=/terms>Terms</a>"

    db = shop(store, page, 4)
    rule = db.learn([{"url": url(0), "name": "Sencha", "manual": "/d/0.pdf"}])
    assert column(db, rule, "manual") == {n: f"{BASE}d/{n}.pdf" for n in range(3)} | {3: None}
