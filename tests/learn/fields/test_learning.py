"""What `Database.learn` makes of single cases."""

import pytest

from pagebase.errors import InputError, NotFoundError
from pagebase.learn.fields import Mark
from tests.learn.fields.sites import BASE

A, B, C = (f"{BASE}{name}.html" for name in "abc")


def values(db, rule, engine="columns"):
    return [tuple(row.values())[1:] for row in db.query(str(rule), engine=engine).rows()]


def test_records_stay_aligned_when_a_field_is_missing(store):
    db = store(a="<li><b>Cup</b><i>3</i><li><b>Jar</b><li><b>Pot</b><i>3</i>")
    rule = db.learn([{"url": A, "name": "Cup", "count": "3"}], list=True)
    assert values(db, rule) == [("Cup", "3"), ("Jar", None), ("Pot", "3")]


def test_two_examples_for_one_page_mean_a_list(store):
    db = store(a="<li><b>Cup</b><i>3</i><li><b>Jar</b><li><b>Pot</b><i>3</i>")
    rule = db.learn([{"url": A, "name": "Jar", "count": ""}, {"url": A, "name": "Pot", "count": 3}])
    assert values(db, rule) == [("Cup", "3"), ("Jar", None), ("Pot", "3")]


def test_a_value_within_another_does_not_shrink_the_record(store):
    db = store(a="<table>" + "".join(f"<tr><td>Room {n}<td>{n % 3}" for n in range(5)))
    rule = db.learn([{"url": A, "room": "Room 1", "beds": "1"}], list=True)
    assert values(db, rule) == [(f"Room {n}", str(n % 3)) for n in range(5)]


def test_a_list_of_one_is_a_warning(store):
    rule = store(a="<h1>Cup</h1>").learn([{"url": A, "name": "Cup"}], list=True)
    assert "no other record" in rule.warnings[0]


def test_a_list_is_not_anchored_on_its_own_values(store):
    record = "<li class=quake><b>M {}</b><a>{}</a>"
    db = store(a="<ul>" + record.format(5.1, "Chile") + record.format(6.4, "Fiji"))
    rule = db.learn([{"url": A, "size": "5.1", "place": "Chile"}], list=True)
    store(a="<ul>" + record.format(4.2, "Peru"))
    assert values(db, rule) == [("4.2", "Peru")]


@pytest.mark.parametrize(
    ("page", "typed", "given"),
    [
        ("<h2>\n Why (not)?&nbsp;</h2>", "Why (not)?", "Why (not)?"),
        ("<h2>Why (not)?</h2>", " why  ( not ) ? ", "Why (not)?"),
        ("<p>It’s <b>ho</b>t – now</p>", "It's hot - now", "It’s hot – now"),
        ("<p>Cafe\u0301</p>", "Café", "Cafe\u0301"),
        ("<p>Net<br>5&nbsp;kg<i hidden>005</i></p>", "Net 5 kg", "Net 5 kg"),
        ("<p>Price: $12 (incl. tax)</p>", "$12", "$12"),
        ("<p>14 or 4.5</p><p>Only 4 left</p>", "4", "4"),
        ("<p>Only $1,299.50</p>", 1299.5, "1,299.50"),
        ("<img alt='A cup'>", "A cup", "A cup"),
        ("<base href='/x/'><a href='y?a=1&amp;b'>go</a>", f"{BASE}x/y?a=1&b", f"{BASE}x/y?a=1&b"),
        ("<p style='display:none'>Hidden</p>", "Hidden", "Hidden"),
    ],
)
def test_a_value_is_found_however_it_is_typed(store, page, typed, given):
    db = store(a=page)
    assert values(db, db.learn([{"url": A, "value": typed}])) == [(given,)]


def test_a_label_leads_to_the_value_on_a_page_that_comes_later(store):
    db = store(a="<dt>Size<dd>M<dt>Cost<dd>4")
    rule = db.learn([{"url": A, "cost": "4"}])
    store(b="<dt>Cost<dd>6<dt>Size<dd>S", c="<dt>Size<dd>L")
    assert values(db, rule) == [("4",), ("6",)]


def test_a_cut_holds_on_pages_that_come_later(store):
    db = store(a="<p>Price: $12 (incl. tax)</p>")
    rule = db.learn([{"url": A, "price": "$12"}])
    store(b="<p>New!</p><p>Price: $1,300.50 (incl. tax)</p>", c="<p>Price: $7</p>")
    assert values(db, rule) == [("$12",), ("$1,300.50",), ("$7",)]


def test_alternatives_are_joined_for_two_templates(store):
    old = "<div class=old><h1>{}</h1><p class=cost>{}</p></div>"
    new = "<h1>Shop</h1><section><h2 class=name>{}</h2><em>{}</em></section>"
    db = store(
        a=old.format("Cup", "$3"),
        b=new.format("Jar", "$4"),
        c=new.format("Pot", "$5"),
        d=old.format("Pan", "$6"),
    )
    examples = [{"url": A, "name": "Cup", "cost": "$3"}, {"url": B, "name": "Jar", "cost": "$4"}]
    rows = [("Cup", "$3"), ("Jar", "$4"), ("Pot", "$5"), ("Pan", "$6")]
    assert values(db, db.learn(examples)) == rows


def test_a_page_of_the_kind_gives_a_row_even_with_just_its_name(store):
    page = "<div class=product><h1>{}</h1>{}</div>"
    cost = "<span class=price>${}</span>"
    db = store(
        a=page.format("Cup", cost.format(3)),
        b=page.format("Jar", ""),
        c=page.format("Pot", cost.format(5)),
        d="<div class=text><h1>About</h1><p>Us</p></div>",
    )
    rule = db.learn([{"url": A, "name": "Cup", "price": "$3"}])
    assert values(db, rule) == [("Cup", "$3"), ("Jar", None), ("Pot", "$5")]
    assert (rule.pages, rule.matched, rule.coverage) == (4, 3, {"name": 1, "price": 2 / 3})
    assert rule.suggestions == [(B, "no price")]


@pytest.mark.parametrize(("place", "other"), [(1, "7"), (2, "8")])
def test_a_mark_settles_which_occurrence_is_meant(store, place, other):
    db = store(a="<p class=x>2</p><p class=y>2</p>", b="<p class=x>7</p><p class=y>8</p>")
    path = f"/html[1]/body[1]/p[{place}]"
    rule = db.learn([{"url": A, "n": Mark("2", path)}])
    assert values(db, rule) == [("2",), (other,)]
    assert db.query(rule.locator, variables={"url": B}).rows() == [{"field": "n", "path": path}]


def test_a_miss_names_the_field_and_the_nearest_text(store):
    db = store(a="<h1>Cup</h1><h2>Why (not)?</h2>")
    rule = db.learn([{"url": A, "name": "Cup", "ask": "Why not!", "blank": ""}])
    assert values(db, rule) == [("Cup",)]
    assert rule.unlearned == {
        "ask": f"'Why not!' is not on {A}; the nearest text there is 'Why (not)?'",
        "blank": "no example gives it a value",
    }
    with pytest.raises(InputError, match=r"ask: .* 'Why \(not\)\?'"):
        db.learn([{"url": A, "ask": "Why not!"}])


def test_an_example_that_is_not_met_is_reported(store):
    db = store(a="<p>x</p><p>y</p>", b="<p>x</p><p>y</p>", c="<p>x</p>")
    rule = db.learn([{"url": A, "v": "x"}, {"url": B, "v": "y"}, {"url": C, "v": "z"}])
    assert len(rule.warnings) == 2
    assert "'z' is not on" in rule.warnings[0]
    assert "the rule does not give" in rule.warnings[1]


def test_text_of_pages_and_users_stays_text(store):
    label, name = "\"a\" &amp; 'b' :) {$x} (:\\:", 'x") :) &'
    db = store(a=f"<dl><dt>{label}<dd>(: 1 :)</dl>", b=f"<dl><dt>Z<dd>3<dt>{label}<dd>(: 2 :)</dl>")
    rule = db.learn([{"url": A, name: "(: 1 :)", "page": "(: 1 :)"}])
    for engine in ("columns", "saxon"):
        row = db.query(rule.query, engine=engine).rows()[1]
        assert row == {"url": B, name: "(: 2 :)", "page": "(: 2 :)"}


def test_a_feed_is_read_by_local_names(db, tmp_path):
    entries = "".join(f"<entry><title>T{n}</title><id>{n}</id></entry>" for n in range(3))
    (tmp_path / "f.xml").write_text(f"<feed xmlns='urn:x'><title>All</title>{entries}</feed>")
    db.add(tmp_path / "f.xml")
    rule = db.learn([{"url": tmp_path / "f.xml", "title": "T1", "id": "1"}], list=True)
    assert values(db, rule) == [("T0", "0"), ("T1", "1"), ("T2", "2")]


def test_a_collection_narrows_the_query(store):
    store("other", b="<h1>Jar</h1>")
    db = store("shop", a="<h1>Cup</h1>")
    assert values(db, db.learn([{"url": A, "name": "Cup"}], collection="shop")) == [("Cup",)]
    with pytest.raises(NotFoundError, match="in the collection 'shop'"):
        db.learn([{"url": B, "name": "Jar"}], collection="shop")


@pytest.mark.parametrize("url", ["HTTPS://Shop.test:443/x/../a.html#top", " shop.test/a.html "])
def test_a_url_may_be_typed_loosely(store, url):
    db = store(a="<h1>Cup</h1>")
    assert values(db, db.learn([{"url": url, "name": "Cup"}])) == [("Cup",)]


@pytest.mark.parametrize("given", [["tea"], ["tea", "japan"], ["green", "japan"]])
def test_some_of_several_values_teach_all_of_them(store, given):
    page = "<h1>{}</h1><ul class=tags>{}</ul><ul><li>Home<li>Help</ul>"
    db = store(a=page.format("A", "<li>tea<li>green<li>japan"), b=page.format("B", "<li>x<li>y"))
    rule = db.learn([{"url": A, "tags": given}])
    assert values(db, rule) == [(["tea", "green", "japan"],), (["x", "y"],)]


def test_the_locator_marks_the_start_of_a_long_list(store):
    db = store(a="<table>" + "".join(f"<tr><td>r{n}<td><a>name {n}</a>" for n in range(1100)))
    rule = db.learn([{"url": A, "key": "r1", "name": "name 1"}], list=True)
    assert rule.rows == 1100
    assert len(db.query(rule.locator, variables={"url": A}).rows()) == 2 * 1000


def test_pages_are_not_told_apart_by_where_their_links_lead(store):
    page = "<div id=place><h1>{}</h1><a href='/town/{}/'>Map</a><p>Open</p></div>"
    db = store(a=page.format("Cup", "ely"), b=page.format("Jar", "ely"), z="<h1>About</h1>")
    rule = db.learn([{"url": A, "name": "Cup"}])
    store(c="<div id=place><h1>Pot</h1><p>Shut</p></div>")
    assert values(db, rule) == [("Cup",), ("Jar",), ("Pot",)]


def test_another_site_with_some_of_the_labels_gives_no_row(store):
    def menu(word):
        return "<ul>" + "".join(f"<li><a>{word} {n}</a>" for n in range(60)) + "</ul>"

    line = "<li class={0}><span class=key>{0}:</span> {1}"
    inns = {
        name: menu("Town")
        + f"<div id=inn><h2 class=inn>{name} Inn</h2><ul class=contact>"
        + "".join(line.format(label, f"{n} {name}") for label in ("Address", "Phone", "Rooms"))
        for n, name in enumerate("abc")
    }
    db = store(**inns, z=menu("Shelf") + "<p><span>Address:</span> 5 z<p><span>Phone:</span> 6 z")
    rule = db.learn([{"url": A, "address": "0 a", "phone": "0 a", "rooms": "0 a", "inn": "a Inn"}])
    assert [row["url"] for row in db.query(rule.query).rows()] == [A, B, C]
