"""A field without a label that all pages share."""

import pytest

from tests.learn.fields.test_present_day import NAMES, column, shop, url

MAKERS = ["Acme", "Brahma", "Cedar", "Delta", "Ember", "Fjord", "Grove", "Heath"]


@pytest.mark.parametrize(
    "body",
    [
        "<span>Acme</span><div class=rel><a href=/x>{tea}</a><span>{other}</span></div>",
        "<div><p>Acme</p><p>{tea} tin</p></div><ul><li><a href=/b>{other}</a></ul>",
        "<ul><li>Acme<li>{tea} tin<li>50 g</ul><div><a href=/x>{tea}</a><span>{other}</span></div>",
        "<table><tr><th colspan=2><a href=/acme>Acme</a><tr><th>Leaf<td>{tea}"
        "<tr><th>History<td>First sold by <a href=/b>{other}</a></table>",
    ],
)
def test_the_value_after_the_title_wins_over_one_that_varies(store, body):
    def page(n):
        return f"<h1>{NAMES[n]}</h1>" + body.format(tea=NAMES[n - 1], other=MAKERS[n])

    db = shop(store, page, 8)
    rule = db.learn([{"url": url(0), "name": "Sencha", "brand": "Acme"}])
    assert column(db, rule, "brand") == dict.fromkeys(range(8), "Acme")


def test_an_entry_of_a_menu_loses_to_a_value_that_varies(store):
    def page(n):
        menu = "".join(f"<div><a href=/{it}><span>{it}</span></a></div>" for it in MAKERS)
        maker = f"<h3 class=maker>{MAKERS[n]}{' Sport' * (n == 0)}</h3>"
        return f"{maker}<h1>{NAMES[n]}</h1><p>Good tea.</p><h2>Our top brands</h2><div>{menu}</div>"

    db = shop(store, page, 6)
    rule = db.learn([{"url": url(0), "name": "Sencha", "brand": "Acme"}])
    assert list(column(db, rule, "brand").values()) == MAKERS[:6]
