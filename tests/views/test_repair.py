import pytest

from pagebase.errors import ChecksFailedError, InputError, NotFoundError


def by_text(result):
    return sorted(result.rows(), key=str)


def repairs(db, name, expected):
    with pytest.raises(ChecksFailedError):
        db.view_run(name)
    proposal = db.view_repair(name)
    assert proposal.problems == ()
    assert by_text(db.query(proposal.query)) == expected
    return proposal


def test_proposes_without_saving_and_keeps_the_types(db, shop):
    good = by_text(db.view_run("prices"))
    shop.redesign()
    proposal = repairs(db, "prices", good)
    assert proposal.recovered == {"url": 1, "name": 1, "price": 1}
    assert (proposal.revision, db.view_show("prices").revision) == (None, 1)

    assert db.view_repair("prices", save=True).revision == 2
    assert db.view_show("prices").key == ("url",)
    assert by_text(db.view_run("prices")) == good


def test_the_old_rule_stays_for_the_site_that_did_not_change(db, shop):
    shop.stock(range(6), "south")
    good = by_text(db.view_run("prices"))
    shop.redesign()
    repairs(db, "prices", good)


def test_a_repaired_view_can_be_repaired_again(db, shop):
    shop.stock(range(6), "south")
    good = by_text(db.view_run("prices"))
    shop.redesign()
    db.view_repair("prices", save=True)
    db.view_run("prices")
    shop.stock(range(6), "south", "<i>Now</i> <em id=amount>{} EUR</em>")
    repairs(db, "prices", good)


def test_pages_that_the_view_left_out_stay_out(db, shop):
    shop.stock(range(8))
    row = "map { 'url': pb:url(.), 'name': pb:text(h1), 'price': .//span ! pb:number(.) }"
    db.view_save("v", f"//main[contains(h1, 'n ') or contains(h1, 'ng')] ! {row}")
    good = by_text(db.view_run("v"))
    assert 1 < len(good) < 8
    shop.redesign(range(8))
    assert repairs(db, "v", good).new_pages == ()


def test_a_condition_that_is_lost_is_reported(db, shop):
    shop.stock(range(8))
    row = "map { 'url': pb:url(.), 'name': pb:text(h1), 'price': pb:number(.//span) }"
    db.view_save("v", f"//main[pb:number(.//span) < 9] ! {row}")
    db.view_run("v")
    shop.redesign(range(8))
    proposal = db.view_repair("v")
    assert proposal.new_pages == (shop.url(6), shop.url(7))
    assert any(f"had 6 rows, and none for {shop.url(6)}" in note for note in proposal.notes)


def test_values_that_changed_with_the_layout_are_read_anew(db, shop):
    shop.stock(range(8))
    db.view_run("prices")
    shop.redesign(range(8))
    shop.stock([0, 7], price="<b class=cost>$1{}</b>")
    rows = db.query(db.view_repair("prices").query).rows()
    prices = {row["url"]: float(row["price"]) for row in rows}
    assert (prices[shop.url(0)], prices[shop.url(1)], prices[shop.url(7)]) == (13.5, 4.5, 110.5)


@pytest.mark.parametrize("page", ["'page': pb:url(.),", "'url': pb:link(td/a/@href),", ""])
def test_a_list_whose_rows_vanish(db, shop, page):
    quakes = [("Off Chile", "5.1", 3), ("Honshu", "6.4", 14), ("Crete", "4.8", 25)]
    rows = "".join(
        f"<tr><td><a href='/q{day}'>{place}</a><td>{size}<td>{day} March 2024"
        for place, size, day in quakes
    )
    shop.put({"list": f"<table>{rows}</table>"}, "quakes")
    db.view_save(
        "quakes",
        f"//tr ! map {{ {page} 'place': pb:text(td[1]), 'size': number(td[2]),"
        " 'day': pb:date(td[3]), 'source': 'survey' }",
    )
    good = by_text(db.view_run("quakes"))
    cards = "".join(
        f"<li class=quake><b>M {size}</b><a href='/q{day}'>{place}</a><i>March {day}, 2024</i>"
        for place, size, day in quakes
    )
    shop.put({"list": f"<ul>{cards}</ul>"}, "quakes")
    repairs(db, "quakes", good)


def test_rows_without_their_page(db, shop):
    db.view_save("bare", "//main ! map { 'name': pb:text(h1), 'price': pb:text(p/span) }")
    good = by_text(db.view_run("bare"))
    shop.redesign()
    repairs(db, "bare", good)


def test_says_why_it_cannot_help(db, shop):
    db.view_save("all", "pb:view('prices')")
    with pytest.raises(NotFoundError, match="no good run"):
        db.view_repair("prices")
    db.view_run("prices")
    db.view_run("all")
    with pytest.raises(InputError, match="no stored page"):
        db.view_repair("prices")
    shop.put(dict.fromkeys(range(4), "<p>Please prove that you are human"))
    with pytest.raises(InputError, match="the fault is in the view 'prices'"):
        db.view_repair("all")
    with pytest.raises(InputError, match="no longer on the changed pages"):
        db.view_repair("prices")


@pytest.mark.parametrize(
    "query",
    [
        # It has a prolog and a parameter, and computes a column.
        """xquery version "3.1"; declare variable $least external := 0; (: Tea :)
        //main[string-length(h1) > $least] ! map {
          'URL': pb:url(.), 'the price': string(.//span), 'letters': string-length(h1) }""",
        # It fails on the changed pages.
        "//main ! map { 'url': pb:url(.), 'price': exactly-one(.//span) ! pb:text(.) }",
        "//main ! <row url='{pb:url(.)}'><name>{string(h1)}</name><p>{string(.//span)}</p></row>",
        """<row xsl:version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
          xmlns:pb="urn:pagebase:functions" url="{pb:url(.)}" name="{//h1}" price="{//span}"/>""",
    ],
)
def test_views_of_other_forms(db, shop, query):
    db.view_save("v", query)
    good = by_text(db.view_run("v"))
    shop.redesign()
    db.view_repair("v", save=True)
    assert by_text(db.view_run("v")) == good


@pytest.mark.parametrize(
    "row",
    [
        "<tea url='{pb:url(.)}'><name>{pb:text(.//h1)}</name><price>{PRICE}</price></tea>",
        "<t:tea xmlns:t='urn:t'><t:url>{pb:url(.)}</t:url><name>{pb:text(.//h1)}</name>"
        "<cell name='unit {{price}}'>{PRICE}</cell></t:tea>",
    ],
)
def test_rows_that_were_elements_stay_the_same_elements(db, shop, row):
    shop.stock(host="south")
    db.view_save("v", "collection() ! " + row.replace("PRICE", "pb:text(.//span)"))
    before = db.view_run("v").dumps().splitlines()
    shop.redesign(host="south")
    assert not db.view_repair("v", save=True).problems
    assert sorted(db.view_run("v").dumps().splitlines()) == sorted(before)


def test_plain_values_stay_plain(db, shop):
    db.view_save("v", "//span ! pb:number(.)")
    before = db.view_run("v").items
    shop.redesign()
    db.view_repair("v", save=True)
    assert db.view_run("v").items == before
