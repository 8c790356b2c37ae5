"""An article in several pages is one row, and nothing else is."""

import json

import pytest

from tests.learn.articles.support import add, bodies, marked_up, page, paragraphs
from tests.loading import run
from tests.sites import crawl, stored

TITLE = "The bridge opens again"
PARTS = [paragraphs(seed) for seed in (1, 2, 3)]
WHOLE = [line for part in PARTS for line in part]
PATHS = ["/bridge", "/bridge?page=2", "/bridge?page=3"]


def numbers(paths, at):
    marks = (
        f"<b>{n + 1}</b>" if n == at else f'<a href="{path}">{n + 1}</a>'
        for n, path in enumerate(paths)
    )
    return f"<p>Pages: {' '.join(marks)}</p>"


def onward(link):
    return lambda paths, at: "".join(link.format(path) for path in paths[at + 1 : at + 2])


def paged(paths=PATHS, pager=numbers, titles=(TITLE,) * 3, parts=PARTS):
    return {
        path: page(title, part).replace("</div></div>", f"{pager(paths, at)}</div></div>")
        for at, (path, title, part) in enumerate(zip(paths, titles, parts, strict=True))
    }


def add_all(db, pages, **options):
    for path, html in pages.items():
        add(db, f"a.example{path}", html, **options)


REL = onward('<a rel="next" href="{}">Next</a>')
COUNTED = (f"{TITLE} (1/3)", f"{TITLE} – Page 2 of 3", f"{TITLE}（3）")


@pytest.mark.parametrize(
    ("paths", "pager", "titles"),
    [
        (PATHS, numbers, (TITLE, "What it cost", "Conclusion")),
        (PATHS, onward('<link rel="next" href="{}">'), COUNTED),
        (["/bridge/", "/bridge/2/", "/bridge/3/"], numbers, None),
        (["/bridge/", "/bridge/2/", "/bridge/3/"], REL, COUNTED),
        (["/b/81.html", "/b/81_2.html", "/b/81_3.html"], onward('<a href="{}">下一页</a>'), None),
        (["/b/81.html", "/b/81_1.html", "/b/81_2.html"], numbers, None),
        (["/a.php?id=7", "/a.php?id=7&p=2", "/a.php?p=3&id=7"], numbers, None),
        (["/b", "/b/seite-2", "/b/seite-3"], onward('<a href="{}">Weiter »</a>'), None),
        (["/b/1", "/b/2", "/b/3"], onward('<a href="{}">Page suivante</a>'), None),
        (["/b/xq", "/b/ab", "/b/k"], onward('<a href="{}">Next page: the cost</a>'), None),
        (["/b/xq", "/b/ab", "/b/k"], numbers, None),
        (["/b/4711", "/b/4711/2", "/b/4711/3"], REL, None),
    ],
    ids=range(12),
)
def test_the_pages_are_one_row_in_whatever_order_they_came(db, paths, pager, titles):
    add_all(db, dict(reversed(paged(paths, pager, titles or (TITLE,) * 3).items())))
    [row] = db.articles()
    assert (row["url"], row["title"]) == (f"https://a.example{paths[0]}", TITLE)
    assert row["body"].split("\n") == WHOLE


@pytest.mark.parametrize(
    ("paths", "pager", "titles"),
    [
        (["/bridge", "/ferry", "/tunnel"], REL, ("Bridge", "Ferry", "Tunnel")),
        (["/?p=1", "/?p=2", "/?p=3"], REL, ("Bridge", "Ferry", "Tunnel")),
        (["/post/1", "/post/2", "/post/3"], numbers, ("Bridge", "Ferry", "Tunnel")),
        (["/rome", "/rome-2", "/rome-3"], REL, ("Rome", "Rome, part 2", "Rome, part 3")),
        (["/letters", "/letters-2", "/letters-3"], REL, ("Letters",) * 3),
        (["/a", "/b", "/c"], onward('<a href="{}">Next page</a>'), ("Setup", "Usage", "Index")),
        (["/forum/t", "/forum/t?page=2", "/forum/t?page=3"], numbers, ("Help",) * 3),
        (["/", "/page/2/", "/page/3/"], numbers, ("Diary",) * 3),
    ],
    ids=range(8),
)
def test_different_articles_stay_apart(db, paths, pager, titles):
    add_all(db, paged(paths, pager, titles))
    assert list(bodies(db).values()) == PARTS


@pytest.mark.parametrize(
    "entry",
    [
        '<h2><a href="/{0}">Story {0}</a></h2><p>{1}</p>',
        "<article><h2>Story {0}</h2><p>{1}</p></article>",
        '<h2>Story {0}</h2><p>{1}</p><p><a href="/{0}">Read more</a></p>',
        '<li><a href="/{0}">Story {0}</a> {1}</li>',
    ],
    ids=range(4),
)
def test_the_pages_of_an_index_stay_apart(db, entry):
    paths = ["/valley", "/valley?page=2", "/valley?page=3"]
    for at, (path, part) in enumerate(zip(paths, PARTS, strict=True)):
        entries = "".join(entry.format(f"s{at}{n}x", text) for n, text in enumerate(part))
        add(db, f"a.example{path}", page("The valley", [], below=entries + numbers(paths, at)))
    assert len(db.articles()) == 3


@pytest.mark.parametrize("stored_pages", [1, 2, 3])
def test_a_page_with_all_of_it_does_not_double_it(db, stored_pages):
    add(db, "a.example/print/7", page(f"{TITLE} (full text)", WHOLE))
    add(db, "a.example/bridge?page=all", page(TITLE, WHOLE))
    add(db, "a.example/bridge?page=1", paged()["/bridge"])
    add_all(db, dict(list(paged().items())[:stored_pages]))
    assert bodies(db) == {"a.example/bridge": WHOLE}


def test_what_each_page_repeats_comes_once(db):
    summary, note = paragraphs(9, 2)
    add_all(db, paged(parts=[[summary, "Page 1 of 3", *part, note] for part in PARTS]))
    assert bodies(db) == {"a.example/bridge": [summary, *WHOLE, note]}


def test_a_page_of_figures_does_not_end_the_article(db):
    pages = paged(parts=[PARTS[0][:1], [], PARTS[2]])
    table = "<table>" + "".join(f"<tr><td>Pier {n}<td>{n}0 m" for n in range(9)) + "</table>"
    pages[PATHS[1]] = pages[PATHS[1]].replace("</h1>", f"</h1>{table}")
    add_all(db, pages)
    [body] = bodies(db).values()
    assert (body[0], body[-4:]) == (PARTS[0][0], PARTS[2])


def test_the_row_follows_each_of_its_pages(db):
    pages = paged()
    add_all(db, {path: pages[path] for path in PATHS[::2]})
    assert bodies(db) == {"a.example/bridge": PARTS[0] + PARTS[2]}
    add_all(db, pages, collection="other")
    assert bodies(db, collection="pages") == {"a.example/bridge": PARTS[0] + PARTS[2]}
    add_all(db, paged(parts=[PARTS[0], paragraphs(7), PARTS[2]]), collection="other")
    assert bodies(db, collection="other") == {
        "a.example/bridge": PARTS[0] + paragraphs(7) + PARTS[2]
    }


def test_saved_files_are_joined(db, tmp_path):
    (folder := tmp_path / "saved").mkdir()
    for name, html in paged(["b.html", "b_2.html", "b_3.html"]).items():
        (folder / name).write_text(html)
    for at, (path, html) in enumerate(paged(titles=["Ferry"] * 3, parts=PARTS[::-1]).items()):
        canonical = f'<link rel="canonical" href="https://a.example{path}">'
        (folder / f"ferry {'abc'[at]}.html").write_text(
            html.replace("<head>", "<head>" + canonical)
        )
    db.add(folder)
    assert list(bodies(db).values()) == [WHOLE, PARTS[2] + PARTS[1] + PARTS[0]]


@pytest.fixture
def newspaper(site):
    site.routes |= paged(pager=onward('<a href="{}">Next page</a>'))
    site.routes["/bridge"] += '<a rel="next" href="/ferry">Next</a>'
    site.routes["/"] = '<a class="story" href="/bridge">Bridge</a> <a href="/?page=2">2</a>'
    return site


@pytest.mark.parametrize("rule", [{"follow": "//a[@class = 'story']"}, {"depth": 1}])
def test_a_crawl_fetches_the_later_pages_and_keeps_them(db, newspaper, rule):
    for _ in range(2):
        assert not crawl(db, newspaper.url, articles=True, keep="//h1", **rule).removed
        assert stored(db, newspaper) == PATHS
        assert "/ferry" not in newspaper.asked()


def test_a_resumed_crawl_goes_on_with_the_later_pages(db, newspaper):
    for cap in (1, 5):
        crawl(db, f"{newspaper.url}/bridge", articles=True, depth=0, max_pages=cap)
    assert stored(db, newspaper) == PATHS


def test_a_job_fetches_the_later_pages(db, newspaper, tmp_path):
    (job := tmp_path / "job.xml").write_text(
        f'<job name="news" database="{db.path.name}"><source delay="0">'
        f'<start>{newspaper.url}/bridge</start><articles markdown="true"/></source></job>'
    )
    db.run(job)
    assert list(db.query("pb:view('news')?body")) == ["\n\n".join(WHOLE)]


def test_the_command_fetches_the_later_pages_of_a_url(newspaper):
    ran = run("articles", f"{newspaper.url}/bridge", "--markdown", "--format", "jsonl")
    assert json.loads(ran.stdout)["body"] == "\n\n".join(WHOLE)


def test_pages_that_link_in_a_circle(db):
    for own, other, part in (("x", "y", PARTS[0]), ("y", "x", PARTS[1])):
        link = f'<a href="/{other}">Next page</a>'
        add(db, f"a.example/{own}", f"<h1>{TITLE}</h1><div>{marked_up(part)}</div>{link}")
    assert bodies(db) == {"a.example/x": PARTS[0] + PARTS[1]}
