import json

BEERS = [
    {"style": "Ale", "Unit price": 3.5, "maker": {"style": "craft"}, "tags": ["pale"]},
    {"style": "Stout", "Unit price": 4, "maker": {"style": "craft"}, "tags": []},
    {"Unit price": None, "maker": {"style": "works"}, "tags": ["new"]},
    {"maker": {"style": "works"}, "Unit price": 2, "style": "Lager", "tags": []},
]
STYLES = ["Ale", "Stout", None, "Lager"]


def test_learn_goes_by_the_keys(db, tmp_path):
    for number, beer in enumerate(BEERS):
        (file := tmp_path / f"{number}.json").write_text(json.dumps(beer))
        db.add(file, url=f"http://a.test/{number}")
    rule = db.learn([{"url": "http://a.test/0", "style": "Ale", "maker": "craft"}])
    assert "$page/json/maker/style" in rule.query
    assert [row["style"] for row in db.query(rule.query).rows()] == STYLES


def test_a_list_in_json(db, tmp_path):
    (file := tmp_path / "a.json").write_text(json.dumps({"items": BEERS}))
    db.add(file, url=(url := "http://a.test/"))
    rule = db.learn([{"url": url, "style": "Ale", "maker": "craft"}], list=True)
    assert [row["style"] for row in db.query(rule.query).rows()] == STYLES
    rows = db.query(db.records(url).query).rows()
    assert list(rows[0]) == ["url", "style", "Unit price", "maker_style", "tags"]
    assert [row["style"] for row in rows] == STYLES


def test_a_list_in_csv(db, tmp_path):
    (file := tmp_path / "a.csv").write_text("style;price\nAle;3,50\nStout;4\n;1\nLager;2\n")
    db.add(file, url=(url := "http://a.test/"))
    rule = db.learn([{"url": url, "style": "Stout", "price": "4"}], list=True)
    assert [row["style"] for row in db.query(rule.query).rows()] == STYLES
    assert [row["price"] for row in db.query(db.records(url).query).rows()] == ["3,50", *"412"]
