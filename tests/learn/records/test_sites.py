"""What the other pages of a site change, and crawling with the suggested rules."""

import pytest

import pagebase
from tests.learn.records.pages import cards, each, framed
from tests.sites import crawl, serving, stored


def pages_of(rows):
    return sorted({row["url"].rpartition("test/")[2] for row in rows})


def test_the_lists_other_pages_give_rows_and_fields(site):
    site.put("1", framed(f'<main>{cards()}<a class="next" href="2">Next</a></main>'))
    last = cards(1, 4).replace("</span>", '</span><i class="badge">New</i>')
    site.put("2", framed(f"<main>{last}</main>"))
    site.put("about", framed("<main><ul><li><h3>Ann</h3><span>Buyer</span></ul></main>"))
    rows = site.rows("1")
    assert pages_of(rows) == ["1", "2"]
    assert [row["badge"] for row in rows] == [None] * 4 + ["New"]


@pytest.mark.parametrize("place", ['<section class="more">{}</section>', "{}"])
def test_the_same_cards_on_a_detail_page_give_no_row(site, place):
    site.put("1", framed(f'<main><h1>Teas</h1>{cards()}<p class="pager">1 2</p></main>'))
    site.put("2", framed(f"<main><h1>Teas</h1>{cards(2, 4)}</main>"))
    for number in range(6):
        more = place.format(cards(2, number + 1))
        site.put(f"tea/{number}", framed(f'<main><h1>Tea</h1><p class="story">Good{more}</main>'))
    assert pages_of(site.rows("1")) == ["1", "2"]


def test_a_table_with_other_headers_gives_no_row(site):
    rows = each(lambda n, tea: f"<tr><td>{tea}<td>{n}")
    for name, header in (("1", "Tea"), ("2", "Tea"), ("staff", "Person")):
        site.put(name, f"<table><tr><th>{header}<th>Age{rows}</table>")
    assert pages_of(site.rows("1")) == ["1", "2"]


def test_a_block_that_every_page_has_is_navigation(site):
    words = "All about it. " * 30
    teasers = each(lambda n, tea: f'<div class="box"><h4>{tea} {n}</h4><p>{words}</div>', 9)
    site.put("1", f"<div>{teasers}</div>{cards()}")
    assert site.records("1").region.count == 9
    site.put("about", f"<div>{teasers}</div><p>About us")
    assert site.records("1").region.count == 4


def test_other_blocks_are_listed_and_can_be_picked(site):
    staff = each(lambda n, tea: f"<li><b>Dr {tea}</b> <i>Room {n}</i>", 3)
    site.put("", f'<main>{cards(6)}</main><div><ol id="staff">{staff}</ol></div>')
    assert [(it.number, it.count, it.path, it.sample) for it in site.records("").regions] == [
        (1, 6, "/html[1]/body[1]/main[1]/ul[1]", "Sencha 0 $0.50"),
        (2, 3, "/html[1]/body[1]/div[1]/ol[1]", "Dr Sencha Room 0"),
    ]
    assert site.values("", region=2)[2] == ("Dr Oolong", "Room 2")
    with pytest.raises(pagebase.UsageError, match="choose from 1 to 2"):
        site.records("", region=3)


def test_the_titled_parts_of_a_list_are_blocks_too(site):
    site.put("", f"<main><h2>Green</h2>{cards(3)}<h2>Black</h2>{cards(2, 3)}</main>")
    assert [region.count for region in site.records("").regions] == [5, 3, 2]
    assert [row[0] for row in site.values("", region=3)] == ["Rooibos 3", "Assam Gold 4"]


def test_a_collection_bounds_the_query(site):
    site.put("1", cards(), collection="old")
    site.put("2", cards(), collection="new")
    assert pages_of(site.rows("2", collection="new")) == ["2"]
    with pytest.raises(pagebase.NotFoundError, match="add it first"):
        site.records("1", collection="new")


def test_a_page_without_a_list(site):
    site.put("", "<h1>Hello</h1><p>Nothing repeats.")
    with pytest.raises(pagebase.NotFoundError, match="has no list of records"):
        site.records("")


PAGERS = {
    "rel": '<a rel="next nofollow" href="?page={}">On</a>',
    "words": '<a href="/">Home</a> <a href="?page={}">Weiter »</a>',
    "label": '<a aria-label="Go to next page" href="?page={}"><svg></svg></a>',
    "class": '<ul><li class="pager-next"><a href="?page={}">⟩</a></ul>',
    "numbers": '<div class="pages"><b>{1}</b> <a href="?page={0}">{0}</a></div>',
    "bare numbers": '<p>{1} <a href="?page={0}">{0}</a></p>',
}
LISTS = {
    "cards": cards,
    "siblings": lambda count, start: "<dl>{}</dl>".format(
        each(lambda n, tea: f'<dt>{tea} {n}<dd><a href="/tea/{n}">Read on {n}</a>', count, start)
    ),
}


@pytest.mark.parametrize(
    ("pager", "layout"), [*((pager, "cards") for pager in PAGERS), ("words", "siblings")]
)
def test_the_suggested_rules_crawl_the_list_and_its_details(db, pager, layout):
    with serving() as server:
        for page in (1, 2, 3):
            way_on = PAGERS[pager].format(page + 1, page) if page < 3 else ""
            listed = LISTS[layout](3, 3 * page)
            server.routes[f"/list?page={page}"] = framed(f"<main>{listed}{way_on}</main>")
        server.routes |= {f"/tea/{n}": framed(f"<h1>Tea {n}</h1>") for n in range(3, 12)}
        start = f"{server.url}/list?page=1"
        crawl(db, start, depth=0)
        found = db.records(start)
        server.asked()
        crawl(db, start, follow=found.follow)
        assert server.asked() == sorted(stored(db, server)) == sorted(server.routes)
    assert len(db.query(found.query, engine="columns")) == 9


def test_another_site_with_the_same_markup_gives_no_row(site):
    site.put("1", f"<main>{cards()}</main>")
    site.base = "https://other.test/"
    site.put("2", framed(f"<main>{cards()}</main>"))
    assert pages_of(site.rows("2")) == ["2"]


def test_a_table_in_one_record_is_not_the_list(site):
    table = "<table><tr><th>Tea<th>Note" + each(lambda n, tea: f"<tr><td>{tea}<td>No. {n}", 40)
    post = '<div class="post"><h3><a href="/{0}">Post {0}</a></h3><p>{1}</p><div>{2}</div></div>'
    story = "A long story about tea. " * 4
    site.put("", each(lambda n, _: post.format(n, story, f"{table}</table>" * (n == 3) or "-"), 10))
    assert site.records("").region.count == 10


def test_a_label_that_only_a_later_page_has_is_not_lost(site):
    card = "<div><h3>{1}</h3><ul><li>Size: {0} g<li>Year: 200{0}<li>Lot: A{0}{2}</ul></div>"
    site.put("1", each(lambda n, tea: card.format(n, tea, "")))
    query = site.records("1").query
    site.put("2", card.format(7, "Pu-erh", "<li>Age: 9"))
    last = site.db.query(query, engine="columns").rows()[-1]
    assert (last["Size"], last["details"]) == ("7 g", "Size: 7 g Year: 2007 Lot: A7 Age: 9")
