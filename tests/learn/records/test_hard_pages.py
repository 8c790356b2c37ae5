"""Small lists beside large menus, XML, and lists whose container changes its id."""

import pytest

from tests.learn.records.pages import each, framed


def links(count, stem):
    return "".join(f'<li><a href="/{stem}{n}">Things of kind {stem}{n}</a>' for n in range(count))


MENUS = [
    f'<div class="top"><ul>{links(60, "a")}</ul></div>',
    "".join(f'<div class="col"><h4>Part {it}</h4><ul>{links(8, it)}</ul></div>' for it in "abcdef"),
]


@pytest.mark.parametrize("menu", MENUS, ids=["long", "in columns"])
def test_two_records_below_a_large_menu(site, menu):
    items = each(lambda n, tea: f'<li><a href="/{n}">{tea}</a> <span>${n}.00</span>', 2)
    site.put("", f"{menu}<div><h1>Results</h1><ul>{items}</ul></div>")
    assert site.values("") == [("Sencha", "/0", "$0.00"), ("Matcha Uji", "/1", "$1.00")]


def test_replies_are_records_too(site):
    def comment(name, replies=""):
        below = replies and f'<ul class="children">{replies}</ul>'
        return f'<li class="comment"><b class="who">{name}</b><p>So says {name}</p>{below}</li>'

    thread = comment("A", comment("B", comment("C")) + comment("D")) + comment("E") + comment("F")
    site.put("", framed(f'<ul class="comments">{thread}</ul>'))
    assert site.values("") == [(name, f"So says {name}") for name in "ABCDEF"]


def test_a_container_with_an_id_of_its_own_on_each_page(site):
    def listing(name, start):
        cards = each(lambda n, tea: f'<div class="p"><b>{tea}</b><i>${n}</i></div>', 3, start)
        return f'<div id="{name}">{cards}</div>'

    site.put("green", framed(listing("green", 0)))
    site.put("black", framed(listing("black", 3)))
    detail = '<h1>Tea</h1><form class="buy"><input></form><table class="facts"><td>1</table>'
    site.put("one", framed(detail + listing("more", 6)))
    assert sorted(price for _, price in site.values("green")) == [f"${n}" for n in range(6)]


@pytest.mark.parametrize(
    ("xml", "second"),
    [
        (
            '<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title>'
            + each(
                lambda n, tea: (
                    f'<entry><title>{tea}</title><link href="/{n}"/><id>urn:{n}</id>'
                    + "<tag>hot</tag>" * (n + 1)
                    + "</entry>"
                )
            )
            + "</feed>",
            {
                "title": "Matcha Uji",
                "link_href": "https://shop.test/1",
                "id": "urn:1",
                "tag": ["hot", "hot"],
            },
        ),
        (
            "<rates>" + each(lambda n, tea: f'<rate of="{tea}" value="1.{n}"/>') + "</rates>",
            {"of": "Matcha Uji", "value": "1.1"},
        ),
        (
            "<teas>"
            + each(lambda n, tea: f"<tea><name>{tea}</name><style>Style {n}</style></tea>")
            + "</teas>",
            {"name": "Matcha Uji", "style": "Style 1"},
        ),
    ],
    ids=["feed", "attributes", "a field with the name of HTML's code"],
)
def test_xml(site, tmp_path, xml, second):
    file = tmp_path / "data.xml"
    file.write_text(xml)
    site.db.add(file, url=site.base)
    rows = site.rows("")
    assert len(rows) == 6
    assert rows[1] == {"url": site.base} | second
