"""A field without a label that all pages share."""

TEAS = ["Sencha", "Matcha", "Oolong", "Rooibos", "Assam", "Darjeeling", "Mint", "Chai"]
MAKERS = ["Acme", "Brahma", "Cedar", "Delta", "Ember", "Fjord", "Grove", "Heath"]


def test_the_value_after_the_title_wins_over_one_that_varies(db, tmp_path):
    file = tmp_path / "page.html"
    for n, tea in enumerate(TEAS):
        other = f"<div class=rel><a href=/x>{TEAS[n - 1]}</a><span>{MAKERS[n]}</span></div>"
        file.write_text(f"<h1>{tea}</h1><span>Acme</span>{other}")
        db.add(file, url=f"https://shop.test/{n}")
    rule = db.learn([{"url": "https://shop.test/0", "name": "Sencha", "brand": "Acme"}])
    assert [row["brand"] for row in db.query(rule.query).rows()] == ["Acme"] * 8
