"""Plain links, numbers and dates take shortcuts, which must give what the long way gives."""

import random
from itertools import product

import pytest

BOTH = ("saxon", "columns")


def sent_to_saxon(ask, query, **variables):
    """The result, and whether columns had to call Saxon for it."""
    result = ask(query, ["columns"], **variables)
    return [str(item) for item in result], "batch" in result.plan


def test_references_resolve_as_the_full_parser_has_them(ask):
    chance = random.Random(6)
    starts = ["", "", "/", "//", "./", "../", "?", "#", "http://", "https://", "mailto:", "tel:"]
    hosts = ["x.test", "localhost", "a", "10.0.0.1", "1.2.3.256", "01.2.3.4", "1.2.3", "0x", "X.y"]
    ports = ["", "", "", ":80", ":443", ":8080", ":080", ":0", ":", ":64999", ":65536"]
    pieces = ["/", "/", "../", "a", "b.c", ".", "?", "#", "%2e", ":", "@", "'", "\\", "é"]

    def url(start):
        host = chance.choice(hosts) + chance.choice(ports) if start.endswith("//") else ""
        return start + host + "".join(chance.choices(pieces, k=chance.randint(0, 4)))

    bases = [
        "http://localhost:8000/a/b?q=/c",
        "https://10.0.0.1/",
        "file:///a/b",
        "http://x.test/#f",
    ]
    pairs = [
        [url(chance.choice(starts)), chance.choice([*bases, url("http://"), "mailto:a"])]
        for _ in range(5000)
    ]
    variables = dict(zip(("references", "bases"), map(list, zip(*pairs, strict=True)), strict=True))
    query = """
        for $reference at $i in $references
        return string(pb:resolve-url($pad || $reference, $pad || $bases[$i]))
    """
    short = ask(query, BOTH, pad="", **variables)
    assert short.items == ask(query, ["saxon"], pad=" ", **variables).items


def test_common_links_stay_on_columns(page):
    links = {
        "/x?y": "http://localhost:8000/x?y",
        "/": "http://localhost:8000/",
        "./x": "http://localhost:8000/a/x",
        "../../x": "http://localhost:8000/x",
        "?p=2": "http://localhost:8000/a/b?p=2",
        "": "http://localhost:8000/a/b?p=1",
        "//cdn.test/x": "http://cdn.test/x",
        "https://x.test": "https://x.test/",
        "http://10.0.0.1:81/x": "http://10.0.0.1:81/x",
        "mailto:a@x.test": "mailto:a@x.test",
    }
    ask = page("".join(f'<a href="{link}"></a>' for link in links), "http://localhost:8000/a/b?p=1")
    assert sent_to_saxon(ask, "pb:link(//a)") == (list(links.values()), False)
    assert sent_to_saxon(ask, "pb:link(<a href='http://É.test'/>)")[1]


def test_xml_base_stays_on_columns(page):
    ask = page(
        '<?xml version="1.0"?><feed xml:base="/news/"><link>a</link><e xml:base="2024/">'
        '<link href="b"/><link xml:base="https://x.test/c/">d</link></e></feed>'
    )
    links = ["http://site.test/news/a", "http://site.test/news/2024/b", "https://x.test/c/d"]
    assert sent_to_saxon(ask, "pb:link(//link)") == (links, False)


def test_random_nestings_of_xml_base(page):
    chance = random.Random(7)
    references = ["a/", "../", "/b/c", "", "http://", "data:,", "//y.test:81/", "d e/", "?q", "#f"]

    def element(depth):
        names = [name for name in ("xml:base", "href") if chance.random() < 0.6]
        attributes = "".join(f' {name}="{chance.choice(references)}"' for name in names)
        children = "".join(element(depth - 1) for _ in range(3)) if depth else "t"
        return f"<e{attributes}>{children}</e>"

    ask = page(f'<?xml version="1.0"?><all><base href="/z/"/>{element(5)}</all>')
    assert len(ask("//(e | @* | text()) ! string(pb:link(.))", BOTH)) > 700


def numbers():
    chance = random.Random(8)
    for _ in range(1500):
        groups = [str(chance.randrange(1000)).zfill(chance.choice([1, 3, 3, 4])) for _ in range(4)]
        digits = groups[0] + "".join(
            chance.choice(",,.") + g for g in groups[chance.randint(1, 4) :]
        )
        cents = chance.choice(["", "", ".5", ".50", ".00", ",50"])
        yield (
            chance.choice(["", "", " ", "-", "$", "-€", "£", "\n"])
            + digits
            + cents
            + chance.choice(["", "", "%", " €", " ", "k"])
        )
    yield from ("1.299,50 €", "-€\xa01\xa0299,5", "0,00", "1.299 000,50", "$ 5.25")
    yield from ("-0", "-0.00", "1" * 40 + ".25", "", "none")


def dates():
    times = ["", " ", "T10:30", " 23:59:59.5Z", "T00:00:00-05:00", "T10:30Z"]
    for index, (month, day) in enumerate(product(range(14), (0, 1, 12, 13, 28, 29, 30, 31, 32))):
        for year in (2023, 2024):
            yield f"{year}-{month:02}-{day:02}{times[(index + year) % len(times)]}"


@pytest.mark.parametrize(("name", "texts"), [("number", numbers), ("date", dates)])
def test_plain_values_are_read_as_the_long_way_reads_them(ask, name, texts):
    texts = list(texts())
    query = "$texts ! (try { string(%s) } catch pb:invalid | pb:ambiguous { 'refused' })"
    call = {"number": "pb:number-in(., (), ())", "date": "pb:date-in(., (), (), ())"}[name]
    long_way = list(ask(query % call, ["saxon"], texts=texts))
    assert list(ask(query % f"pb:{name}(.)", ["saxon"], texts=texts)) == long_way
    valid = [text for text, value in zip(texts, long_way, strict=True) if value != "refused"]
    assert len(ask(f"$texts ! pb:{name}(.) ! (., string())", BOTH, texts=valid)) > 200


def test_plain_values_stay_on_columns(page):
    ask = page("<b> $1,299.50 </b><b>-3</b><b>45%</b><time>2024-03-05T23:00:00-05:00</time>")
    assert sent_to_saxon(ask, "sum(//b ! pb:number(.))") == (["1341.5"], False)
    assert sent_to_saxon(ask, "string(pb:number('1.299,50 €'))") == (["1299.5"], False)
    assert sent_to_saxon(ask, "string(pb:date(//time))") == (["2024-03-05"], False)
