"""Random databases: HTML and XML pages, in several segments, some replaced and some removed."""

from xml.sax.saxutils import escape

SITE = "https://site.test/d/"
NUMBERS = ("1", "2", "2", "3", "10", "-4", "0", " 7 ", "007")
PRICES = ("1.5", "2.50", "0.1", "-0.5", "2", "1000000", "0.000001")
WORDS = (
    *("a", "b", "ab", "a b", " a  b ", "B", "abab", "x-1", "1", "2", "2.5", "", " ", "\n\t"),
    *("é", "É ß", "\xa0", "a\xa0b", "𠀀", "a😀b", "\uff5e", "\u200b", "İ", "a&b", '<">', "]]>"),
)
LINKS = (
    *("0.html", "1.html", "2.html#a", "../d/3.html", f"{SITE}1.html", f"{SITE}4.xml", "#a", ""),
    *("?q=1", "/x y", "//other.test/", "../../../up", "./a/../b", " 1.html ", "mailto:a@b.test"),
)
_HTML_NAMES = ("div", "div", "div", "span", "span", "b", "a", "p", "li", "ul", "br", "script")
_XML_NAMES = ("div", "div", "span", "b", "a", "p", "li", "x:div", "x:b", "y:b")
_DECLARATIONS = ("", "", "", "", ' xmlns="urn:x"', ' xmlns=""', ' xmlns:y="urn:x"', ' xmlns:z="z"')
_ATTRIBUTES = (
    ("class", ("a", "a", *WORDS[:6]), 0.7),
    ("id", ("a", "a", "b", "b", *WORDS), 0.6),
    ("n", NUMBERS, 0.7),
    ("price", PRICES, 0.6),
    ("href", LINKS, 0.5),
    ("hidden", ("",), 0.03),
    ("style", ("display: none", "color: red"), 0.05),
)


def _element(random, budget, is_xml):
    name = random.choice(_XML_NAMES if is_xml else _HTML_NAMES)
    attributes = [(n, random.choice(v)) for n, v, share in _ATTRIBUTES if random.random() < share]
    if is_xml and random.random() < 0.2:
        attributes.append((random.choice(("x:n", "xml:lang")), "1"))
    random.shuffle(attributes)
    written = "".join(f' {n}="{escape(v, {chr(34): "&quot;"})}"' for n, v in attributes)
    declaration = random.choice(_DECLARATIONS) if is_xml else ""
    return f"<{name}{declaration}{written}>{_content(random, budget - 1, is_xml)}</{name}>"


def _content(random, budget, is_xml):
    parts = []
    is_wide = random.random() < 0.2
    while budget > 0 or random.random() < 0.4:
        roll = random.random()
        if roll < 0.55 and budget > 0:
            share = random.randint(1, min(budget, 3) if is_wide else budget)
            parts.append(_element(random, share, is_xml))
            budget -= share
        elif roll < 0.93:
            parts.append(escape(random.choice(WORDS)))
        elif roll < 0.97 or not is_xml:
            parts.append(f"<!--{random.choice(WORDS)}-->")
        else:
            parts.append(random.choice(("<?a b?>", "<?pi?>", "a&#13;")))
    return "".join(parts)


def _page(random, size, is_xml):
    content = _content(random, random.randint(size // 3, size), is_xml)
    if is_xml:
        before = random.choice(("", "", "<!--a-->", "<?a 1?>"))
        root = '<feed xmlns:x="urn:x" xmlns:y="urn:y">'
        return f'<?xml version="1.0" encoding="UTF-8"?>{before}{root}{content}</feed>{before}'
    base = random.choice(("", "", "", '<base href="../e/">'))
    title = random.choice(WORDS[:5])
    return f"<!doctype html><meta charset=utf-8>{base}<title>{title}</title>{content}"


def fill(db, random, page_size):
    """Six pages, of which the last two are XML in the collection `feeds`."""
    names = ["0.html", "1.html", "2.html", "3.html", "4.xml", "5.xml"]
    batches = [names[:2], names[4:], names[2:4], [random.choice(names)], [random.choice(names)]]
    random.shuffle(batches)
    for day, batch in enumerate(batches, start=1):
        is_xml = batch[0].endswith(".xml")
        folder = db.path.with_name(f"{db.path.name}-{day}")
        folder.mkdir()
        for name in batch:
            (folder / name).write_text(_page(random, page_size, is_xml), "utf-8")
        at = f"2024-03-0{day}T10:00:00.{random.choice(('0', '5', '25'))}"
        report = db.add(folder, base_url=SITE, collection="feeds" if is_xml else "pages", at=at)
        assert not report.failed
    if random.random() < 0.6:
        db.remove(SITE + random.choice(names[2:]))
    if random.random() < 0.2:
        db.compact()
