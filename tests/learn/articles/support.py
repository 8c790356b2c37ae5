"""A made-up newspaper."""

import json
import random

from pagebase.ingest.cleaning import clean
from pagebase.learn.articles.extraction import extract_page

WORDS = (  # noqa: SIM905
    "harbour council river bridge school market farmers winter railway budget library storm ferry "
    "orchard tunnel mayor repairs opened closed delayed approved counted the of and in a for after"
).split()
MENU = "".join(f'<li><a href="/{word}">{word}</a>' for word in WORDS[:8])
APPEAL = (
    "The Courier has served the valley since its first edition, and it depends on readers who "
    "care about local reporting to keep doing so."
)


def paragraphs(seed, count=4):
    chance = random.Random(seed)
    return [" ".join(chance.choices(WORDS, k=30)).capitalize() + "." for _ in range(count)]


def marked_up(lines):
    return "".join(f"<p>{line}</p>" for line in lines)


def page(title, lines, *, head="", above="", below=""):
    return (
        f"<!doctype html><html><head><title>{title} | The Courier</title>{head}</head><body>"
        f'<ul class="top">{MENU}</ul><div class="column"><h1>{title}</h1>{above}'
        f'<div class="text">{marked_up(lines)}</div>{below}</div>'
        "<footer>© 2031 The Courier</footer></body></html>"
    )


def add(database, url, html, **options):
    file = database.path.parent / "page.html"
    file.write_text(html, encoding="utf-8")
    assert not database.add(file, url=f"https://{url}", **options).failed


def bodies(database, **options):
    return {
        row["url"].removeprefix("https://"): row["body"].split("\n")
        for row in database.articles(**options)
    }


def read(html, url="https://courier.example/story"):
    return extract_page(url, clean(html.encode(), content_type="text/html").xml)


def body(html, **options):
    extract = read(html, **options)
    return [extract.lines[at] for at in extract.body]


def json_ld(**properties):
    data = json.dumps({"@type": "NewsArticle", **properties})
    return f'<script type="application/ld+json">{data}</script>'
