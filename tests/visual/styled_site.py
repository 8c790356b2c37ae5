"""A styled site, rendered once for all the tests that read layouts."""

from functools import cache

from pagebase import Database
from tests.sites import crawl, require_program, serving

STYLE = """
    body {margin: 0; font: 16px/20px sans-serif}
    .a {height: 80px; background: #234} .b {background: #eee} .b a {margin: 10px}
    .c {display: flex} .d {width: 240px} .e {flex: 1; min-width: 0} .f {background: #111}
    .g {display: flex; overflow: hidden} .g > div {flex: 0 0 300px} .h > div {margin: 8px}
    .i {position: fixed; bottom: 0; left: 300px; width: 500px; background: #ff0}
    .none {display: none} .unseen {visibility: hidden} .seen {visibility: visible}
    .tip {position: absolute; opacity: 0; transition: opacity 1s}
    .fade {opacity: 0; transition: opacity 1s} .far {position: absolute; left: -9999px}
    .sr {position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0, 0, 0, 0)}
    .fold {max-height: 0; overflow: hidden} .tiny {font-size: 0} .tiny b {font-size: 16px}
    #price {position: absolute; left: 40px; top: 900px; width: 120px; height: 30px;
            font: italic 700 24px/30px monospace; text-decoration: line-through}
"""
STORY = [
    f"The ferry of line {n} will sail twice an hour from May, the harbour board said on Monday."
    for n in range(6)
]
TERMS = "These terms bind every visitor to the site, whether or not they have read them. " * 3


def page(body):
    return f"<!doctype html><title>Harbour</title><link rel=stylesheet href=/s.css>{body}"


def framed(content):
    menu = "".join(f"<a href=#{it}>{it}</a>" for it in ("Home", "Shop", "News"))
    return page(
        f"<div class=a><a href=#top>Harbour</a></div><div class=b>{menu}</div><div class=c>"
        f"<div class=d><p>{TERMS}</p></div><div class=e>{content}</div></div>"
        "<div class=f><p>Quay 1, Portside</p></div><div class=i>We use biscuits.</div>"
    )


def cards(name, count):
    return "".join(
        f"<div><a href=#{name}{n}>{name} {n}</a> <b>${n + 5}.50<span class=tip>with tax</span></b>"
        f"<p>Made by hand in workshop {n}</p></div>"
        for n in range(count)
    )


PAGES = {
    "/hidden": page("""
        <p id=kinds>a <i class=none>x</i><i class=unseen>x</i><i class=tip>x</i><i class=far>x</i>
          <i class=sr>x</i>b</p>
        <div id=nested><div class=fold><p>folded <i class=none>x</i></p></div>
          <p class=unseen><i>x</i><i class=seen>c</i></p><p class=fade>d</p>
          <p class=tiny><b>e</b><i>x</i></p><noscript><p>x</p></noscript>
          <details><summary>f</summary>g</details><select><option>h</select>
          <div style="overflow: hidden; position: relative"><img alt="" src=a.jpg hidden>
          <b style="position: absolute">i</b></div></div>
        <table><tr><th>A<th>B<tr class=none><td>x<td>x<tr><td class=none>x<td>1<td>2
          <tr><td class=unseen>x<td>4</table><p id=price>$19</p>"""),
    "/odd": page("""<p id=host></p><table id=grid></table><a id=link href=#a></a>
        <div id=shadow></div><script>
        const add = (parent, name, text, kind = "") => parent.appendChild(Object.assign(
          document.createElement(name), {textContent: text, className: kind}));
        add(host, "div", "a"); add(add(document.body, "p", "", "none"), "div", "x");
        add(add(grid, "tr", ""), "td", "b"); add(grid, "span", "x", "none");
        add(link, "a", "c "); add(add(document.body, "br", ""), "b", "x");
        shadow.attachShadow({mode: "open"}).innerHTML =
          "<style>i {display: none}</style><i>x</i><u>d</u>";
        add(document.body, "p", "$19").id = "price";
        Array.from = JSON.stringify = null;
        </script>"""),
    "/frames": page("""<iframe src=/in/frame style="margin-left: 100px; border: 0"></iframe>
        <iframe srcdoc="<p>written"></iframe><iframe src=/private></iframe>"""),
    "/shop": framed(f"<div class=g>{cards('Offer', 24)}</div><div class=h>{cards('Cup', 6)}</div>"),
    "/story": framed(
        f"<h1>More ferries</h1><div>{''.join(f'<p>{it}</p>' for it in STORY[:3])}"
        f"<p class=none>{TERMS}</p>{''.join(f'<p>{it}</p>' for it in STORY[3:])}</div>"
    ),
}
ROUTES = PAGES | {
    "/s.css": (200, {"Content-Type": "text/css"}, STYLE),
    "/robots.txt": "User-agent: *\nDisallow: /private",
    "/private": "<p>private",
    "/in/frame": page(
        "<p>inner <i class=none>x</i><a href=next>link</a><iframe src=deep></iframe>"
    ),
    "/in/deep": "<p>deep",
}


@cache
def rendered_database(folder):
    """The database, and the site's address."""
    require_program("chromium")
    db = Database(folder / "rendered.pb")
    with serving() as site:
        site.routes |= ROUTES
        starts = [site.url + path for path in PAGES]
        assert crawl(db, starts, render=True, depth=0, concurrency=5).failed == ()
    return db, site.url


ANSWERS = {
    "pb:text(doc($site || '/hidden')//*[@id = 'kinds'])": ["a b"],
    "pb:text(doc($site || '/hidden')//*[@id = 'nested'])": ["c d e f g h i"],
    "pb:text(doc($site || '/hidden')//*[@class = 'fold'])": ["folded"],
    "pb:text(doc($site || '/hidden')//head)": ["Harbour"],
    "pb:table(doc($site || '/hidden')//table) ! string-join(cell, '|')": ["1|2", "|4"],
    "count(//*[pb:text(.) = 'a b'])": [1],
    "pb:text(<copy>{doc($site || '/hidden')//*[@id = 'kinds']}</copy>)": ["a xxxx xb"],
    "pb:text(doc($site || '/odd'))": ["a b c d $19"],
    "doc($site || '/frames')//frame-content/p ! pb:text(.)": ["inner link", "deep", "written"],
    "pb:number((doc($site || '/shop')//b)[1]) * 2 = 11": [True],
    "pb:box(//*[@id = 'price'])/string-join(@* except @color, ' ')": [
        "40 924 120 30 true false false monospace 24 700 true true"
    ]
    * 2,
    "pb:box(doc($site || '/odd')//(tbody | td | span))/string(@visible)": ["false", "true", "true"],
    "pb:box(doc($site || '/frames')//frame-content/p)[1]/string(@x)": ["100"],
    "count(doc($site || '/shop')//div[a][pb:box(.)/@clipped = 'true'])": [20],
    "pb:blocks(doc($site || '/story'))/string(@role)": [
        *("header", "navigation", "sidebar", "main", "footer", "overlay")
    ],
    "pb:blocks(doc($site || '/story'))[@role = 'main']//block[not(block)] ! pb:text(.)": [
        *("More ferries", *STORY)
    ],
    "count(pb:blocks(doc($site || '/shop'))[@role = 'main']//a)": [30],
    "pb:link(pb:blocks(doc($site || '/shop'))[@role = 'navigation']//a) ! tokenize(., '#')[2]": [
        *("Home", "Shop", "News")
    ],
}
