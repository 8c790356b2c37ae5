"""The body as Markdown."""

import json

import pytest

from pagebase.errors import QueryError
from tests.learn.articles.support import APPEAL, add, marked_up, page, paragraphs

A, B, C, D = paragraphs(1)


def markdown(db, html):
    add(db, "a.example/news/bridge", html)
    return db.articles(markdown=True).rows()[-1]["body"]


def test_it_keeps_the_structure_and_nothing_but_the_body(db):
    inner = (
        f'<h1>Bridge</h1><p>By Ann Lee</p><p>{A} <a href="../plan">A <b>plan</b></a>, 2*3.</p>'
        '<div class="share"><img src="/x.png">Share this</div><h2>Cost</h2>'
        '<figure><img data-src="b.jpg" alt="Piers"></figure>'
        f"<ol><li>One<ul><li>Inner</ul><li>Two</ol><p>{B}<br>Advertisement<br>{C}</p>"
        '<pre><code class="language-py">a:\n\n  b</code></pre>'
        f"<table><tr><th>Year<th>By<th>Cost<tr><td>2020<td><td>5</table><blockquote>{D}</blockquote>"
    )
    assert markdown(db, f"<nav>Home</nav><div>{inner}</div><footer>End</footer>") == (
        f"{A} [A **plan**](https://a.example/plan), 2\\*3.\n\n## Cost\n\n"
        "![Piers](https://a.example/news/b.jpg)\n\n"
        f"1. One\n   - Inner\n2. Two\n\n{B}  \n{C}\n\n```py\na:\n\n  b\n```\n\n"
        f"| Year | By | Cost |\n| --- | --- | --- |\n| 2020 |  | 5 |\n\n> {D}"
    )


@pytest.mark.parametrize(
    "wrapper", ["form", 'div style="display: none"', "noscript", "table><tr><td"]
)
def test_a_wrapper_hides_nothing(db, wrapper):
    html = f"<body><h1>Bridge</h1><{wrapper}>{marked_up([A, B, C])}"
    assert markdown(db, html) == f"{A}\n\n{B}\n\n{C}"


def test_what_the_site_repeats_is_left_out(db):
    for seed in (2, 3):
        add(db, f"a.example/{seed}", page(f"Story {seed}", [*paragraphs(seed), APPEAL]))
    assert markdown(db, page("Bridge", [A, B, APPEAL])) == f"{A}\n\n{B}"


def test_a_declared_body_stays_text(db):
    data = json.dumps({"@type": "Article", "articleBody": f"# {A} {B}"})
    assert markdown(db, f'<script type="application/ld+json">{data}</script>') == f"\\# {A} {B}"


def test_a_query_asks_for_it(db):
    markdown(db, page("Bridge", [A, B]))
    query = "pb:articles((), true())?body, pb:articles('pages', false())?body, pb:articles()?body"
    assert list(db.query(query)) == [f"{A}\n\n{B}", f"{A}\n{B}", f"{A}\n{B}"]
    with pytest.raises(QueryError, match=r"true\(\) for Markdown"):
        db.query("pb:articles('pages', 1 = 1)")
