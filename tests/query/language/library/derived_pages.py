"""Pages and queries for pb:data, pb:state and pb:image, on every engine."""

import json


def shop_page(name, price=1):
    cup = {"@type": "Product", "name": name, "image": "i.png", "tags": [], "at": {"script": " a "}}
    return f"""<!doctype html><script type="application/ld+json">{json.dumps(cup)}</script>
        <p data-cup='{{"id": "{name}"}}'
        itemscope itemtype="https://schema.org/Offer"><b itemprop="price">{price}</b></p>
        <div><script>var shop = {{name: '{name}', at: 1}}</script><script>run()</script>
        <img data-src="{name}.jpg"><noscript><img src="{name}.jpg"></noscript><img src=""></div>"""


def add_shop(db, name, price=1, **options):
    (file := db.path.parent / "shop.html").write_text(shop_page(name, price))
    assert not db.add(file, url=f"http://shop.test/{name}", **options).failed


def fill(db):
    for name in "abc":
        add_shop(db, name)


PICTURES = [f"http://shop.test/{name}.jpg" for name in "abc"]
ANSWERS = {
    "pb:data(collection())[@type = 'Product']/name/string()": ["a", "b", "c"],
    "reverse(collection()) ! pb:data(.)/name ! string()": ["c", "b", "a"],
    "(reverse(collection()) ! pb:data(.))/name ! string()": ["a", "b", "c"],
    "count(//*/pb:data(.))": [6],
    "collection() ! (pb:data(.)[1] is pb:data(.//b)[1])": [True] * 3,
    "pb:data(doc('http://shop.test/b'))/at/script/string()": [" a "],
    "pb:data(collection())[name = 'b'] ! (pb:url(.), pb:link(image), count(pb:data(.)))": [
        "http://shop.test/b",
        "http://shop.test/i.png",
        2,
    ],
    "collection() ! sum(pb:data(.)/price)": [1.0] * 3,
    "//div/pb:state(.)/name/string()": ["a", "b", "c"],
    "//div/script ! count(pb:state(.))": [1, 0] * 3,
    "pb:state(//@*)/id/string()": ["a", "b", "c"],
    "//p/pb:state(@data-cup)/@name/string()": ["data-cup"] * 3,
    "count((pb:state(//p), pb:state(//p/@itemtype), pb:state(collection())/id))": [0],
    "count(pb:state((//@data-cup, //div, //@data-cup)))": [6],
    "count(pb:state((pb:data(collection()), //p)))": [0],
    "pb:image(collection())": PICTURES,
    "//noscript/img ! pb:image(.)": PICTURES,
    "pb:image(//@data-src)": PICTURES,
    "count((pb:data(()), pb:state(()), pb:image(())))": [0],
    "pb:data(collection())/name ! name(pb:page-element(., 4))": ["p"] * 3,
    "count(collection() ! (pb:page-element(., -1), pb:page-element(., 99)))": [0],
}
