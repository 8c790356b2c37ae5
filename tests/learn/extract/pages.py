"""Pages for `extract`, and a way to read many at once."""

import json

CART = "<form><button>Add to cart</button></form>"


def declaring(**thing):
    data = json.dumps({"@context": "https://schema.org", **thing}).replace('"type"', '"@type"')
    return f'<script type="application/ld+json">{data}</script>'


def offer(price, name="Sencha tea", **more):
    offers = {"type": "Offer", "price": price, "priceCurrency": "EUR"}
    return declaring(type="Product", name=name, **{"offers": offers, **more})


def tiles(count=4, button=""):
    cards = "".join(
        f'<li class="c"><a href="/p/{n}"><img src="/{n}.jpg" alt="Cup {n}"><h3>Cup {n}</h3></a>'
        f'<p class="price">${n + 5}.00</p>{button}</li>'
        for n in range(count)
    )
    return f"<ul>{cards}</ul>"


def page(body, name="Sencha tea", lang="en", head=""):
    return (
        f'<!doctype html><html lang="{lang}"><head><title>{name} | Leaf</title>{head}</head><body>'
        '<header><a href="/">Leaf</a><p>Free shipping over $50</p><a href=/cart>$0.00</a></header>'
        f"<main><div><h1>{name}</h1>{body}</div></main><footer><p>Gift cards: $25</p></footer>"
    )


def store(db, folder, pages, **keywords):
    """`pages` has the HTML for each URL."""
    for url, html in pages.items():
        (file := folder / "page.html").write_text(html, encoding="utf-8")
        db.add(file, url=url, **keywords)


def by_url(result):
    return {row["url"]: row for row in result.rows()}
