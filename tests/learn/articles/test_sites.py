"""What a site repeats goes; what is merely stored twice stays."""

import random

import pytest

from pagebase import Database
from tests.learn.articles.support import APPEAL, add, bodies, page, paragraphs


def add_stories(database, count, shape, host="courier.example", **options):
    for n in range(count):
        add(database, f"{host}/{n}", page(f"Story {n}", shape(n)), **options)


def with_appeal(n):
    return [*paragraphs(n), APPEAL]


@pytest.mark.parametrize("place", [0, 2, 4])
def test_a_block_on_every_page_is_dropped_wherever_it_stands(db, place):
    add_stories(db, 4, lambda n: [*paragraphs(n)[:place], APPEAL, *paragraphs(n)[place:]])
    assert list(bodies(db).values()) == [paragraphs(n) for n in range(4)]


def test_a_template_longer_than_the_articles_is_dropped(db):
    add_stories(db, 8, lambda n: paragraphs(n, 1) + paragraphs("legal", 6))
    assert list(bodies(db).values()) == [paragraphs(n, 1) for n in range(8)]


def test_a_list_of_the_latest_headlines_does_not_shield_the_template(db):
    latest = "".join(f'<li><a href="/{n}">Story {n}</a>' for n in range(4))
    for n in range(4):
        html = page(f"Story {n}", [APPEAL, *paragraphs(n)], below=f"<nav>{latest}</nav>")
        add(db, f"courier.example/{n}", html)
    assert list(bodies(db).values()) == [paragraphs(n) for n in range(4)]


def test_other_sites_and_collections_are_no_witnesses(db):
    add(db, "courier.example/own", page("Own", with_appeal(9)))
    add_stories(db, 3, with_appeal, "other.example")
    add_stories(db, 3, with_appeal, collection="archive")
    assert bodies(db)["courier.example/own"] == with_appeal(9)
    assert bodies(db)["courier.example/0"] == paragraphs(0)


@pytest.mark.parametrize("others", [0, 3])
@pytest.mark.parametrize(("copies", "is_headed_anew"), [(2, 0), (9, 0), (2, 1), (5, 1), (9, 1)])
def test_copies_of_an_article_keep_their_text(db, others, copies, is_headed_anew):
    add_stories(db, others, paragraphs)
    for n in range(copies):
        title = f"The flood, as desk {n} saw it" if is_headed_anew else "The flood"
        note = f"This copy of the report was prepared for the readers of edition number {n}."
        add(db, f"courier.example/copy{n}", page(title, [*paragraphs("flood"), note]))
    found = bodies(db)
    assert [found[f"courier.example/copy{n}"][:4] for n in range(copies)] == [
        paragraphs("flood")
    ] * copies


def test_versions_of_a_page_are_not_witnesses(db):
    for day in range(1, 5):
        html = page(f"Flood, day {day}", paragraphs("flood", 3 + day))
        add(db, "courier.example/live", html, at=f"2024-03-0{day}")
    assert bodies(db) == {"courier.example/live": paragraphs("flood", 7)}


@pytest.mark.parametrize("quoted", [1, 4])
def test_indexes_that_quote_an_article_do_not_take_it_away(db, quoted):
    add_stories(db, 2, paragraphs)
    for n in range(7):
        teaser = ['<a href="/0">Story 0</a>', *paragraphs(0)[:quoted]]
        add(db, f"courier.example/tag{n}", page(f"Tag {n}", teaser))
    assert bodies(db)["courier.example/0"] == paragraphs(0)


def test_background_that_a_few_articles_share_stays(db):
    add_stories(db, 12, lambda n: paragraphs(n) + paragraphs("background", int(n < 3)))
    assert bodies(db)["courier.example/0"] == paragraphs(0) + paragraphs("background", 1)


def test_headings_that_every_article_has_stay(db):
    def shape(n):
        first, second = paragraphs(n, 2)
        return ["</p><h2>Summary</h2><p>", first, "</p><h2>Details</h2><p>", second]

    add_stories(db, 6, shape)
    first, second = paragraphs(0, 2)
    assert bodies(db)["courier.example/0"] == ["Summary", first, "Details", second]


def test_an_earlier_time_sees_only_the_witnesses_of_that_time(db):
    add(db, "courier.example/first", page("First", with_appeal(9)), at="2024-01-01")
    add_stories(db, 3, with_appeal, at="2024-06-01")
    assert bodies(db)["courier.example/first"] == paragraphs(9)
    assert bodies(db, as_of="2024-02-01") == {"courier.example/first": with_appeal(9)}


@pytest.mark.parametrize("seed", range(3))
def test_rows_depend_neither_on_order_nor_on_what_was_kept(tmp_path, seed):
    chance = random.Random(seed)
    pool = [*paragraphs("pool", 12), *[APPEAL] * 6]
    pages = {
        f"courier.example/{n}": page(f"Story {chance.randrange(8)}", chance.sample(pool, 5))
        for n in range(10)
    }
    with Database(tmp_path / "fresh") as fresh, Database(tmp_path / "grown") as grown:
        for url, html in pages.items():
            add(fresh, url, html)
        add(grown, "courier.example/gone", page("Gone", pool))
        for url in chance.sample(sorted(pages), len(pages)):
            add(grown, url, pages[url])
            grown.articles()
        grown.remove("https://courier.example/gone")
        assert bodies(grown) == bodies(fresh)
        assert len(bodies(fresh)) == len(pages)
