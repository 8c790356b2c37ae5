"""What the cleaning tests share: the html5lib cases, random pages and the canonical form."""

import random
import re
from xml.parsers import expat

from lxml import etree

_REFERENCE = r"&(?:amp|lt|gt|quot|\#9|\#10|\#13);"
_NAME = r"""[^\s<>/="'&!?]+"""
_CANONICAL = re.compile(
    rf"""(?: <!--.*?--> | <\?(?!xml[ ?]).*?\?> | </{_NAME}>
           | <{_NAME}(?:\ {_NAME}="(?:[^<>&"\t\n\r]|{_REFERENCE})*+")*+/?>
           | (?<=>)(?:[^<>&\r]|{_REFERENCE})++(?=<) )++""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)


def read_canonical(xml):
    """The root element, after checking the form, and the names against the narrower parser."""
    assert _CANONICAL.fullmatch(xml.decode()), xml
    expat.ParserCreate(namespace_separator="\n").Parse(xml, True)
    return etree.fromstring(xml, etree.XMLParser(huge_tree=True))


def sections(file):
    """Each case of an html5lib file, as a dict from heading to bytes."""
    for case in re.split(rb"(?:^|\n)(?=#data\n)", file.read_bytes())[1:]:
        parts = re.split(
            rb"(?m)^#(data|errors|new-errors|document\S*|script-o\w+|encoding)\n", case
        )
        yield {
            heading.decode(): body.removesuffix(b"\n")
            for heading, body in zip(parts[1::2], parts[2::2], strict=True)
        }


def whole_feeds(folder):
    """Five of the published feeds are cut off."""
    feeds = {file.name: file.read_bytes() for file in (folder / "pages").iterdir()}
    return {name: it for name, it in feeds.items() if re.search(rb"</(rss|feed|rdf:RDF|html)>", it)}


def whole_documents(folder):
    """The tree cases that a parser with scripting off applies to: name, source, expected tree."""
    return [
        (f"{file.stem}-{number}", case["data"], case["document"].decode())
        for file in sorted((folder / "tree-construction").glob("*.dat"))
        for number, case in enumerate(sections(file))
        if "document-fragment" not in case and "script-on" not in case
    ]


_TAGS = """
    p b a div table tr td template svg math mi foreignObject clippath title desc script style
    textarea select option noscript image html body br o:p me@x aé a\u2070 ö--0 my-tag x_y P SVG
    annotation-xml
"""
_ATTRIBUTES = """
    class id viewbox data-x _a a.b @click :class x-on:tap 1a -a .a " ' < = é ö--0 xmlns XMLNS
    xmlns:xlink xmlns:o xlink:href xlink:x xml:id xml:lang xml:base [a] \U00010000
"""
_VALUES = [
    *(
        "",
        "=v",
        '="a  b"',
        "='<p @a>'",
        '="&#9;&#10;&#13;&quot;&amp;"',
        '=" xmlns="',
        " = v",
        "=a/",
    ),
    *('="http://www.w3.org/2000/svg"', '="http://www.w3.org/1999/xlink"', '="text/html"'),
]
_TEXTS = [
    *(
        "text",
        " ",
        "\n",
        "\r\n",
        "é𠀀",
        "&amp;",
        "&",
        "<",
        ">",
        '"',
        "'",
        "]]>",
        "&#13;",
        "--",
        "-",
    ),
    *("<!--", "-->", "<?pi ", "?>", "<![CDATA[", '<svg xmlns="">', ' xmlns=""', "<!doctype html>"),
]
_FORBIDDEN = ["\x0c", "\x01", "\x00", "\uffff", "&#1;", "&#12", "&#x0B;", "&#xFFFE;", "&#0031;"]


def random_pages(seed, count):
    """Tag soup in which most pieces are plain, so that one odd piece decides the path taken."""
    chance = random.Random(seed)
    tags, names = _TAGS.split(), _ATTRIBUTES.split()

    def pick(choices, plain):
        return chance.choice(choices if chance.random() < 0.4 else choices[:plain])

    def piece():
        kind = chance.random()
        if kind < 0.5:
            attributes = "".join(
                pick([" ", "\n", "", "/"], 1) + pick(names, 5) + pick(_VALUES, 3)
                for _ in range(chance.choice([0, 0, 1, 1, 3]))
            )
            return f"<{pick(tags, 22)}{attributes}{pick(['>', '/>', ' >', ''], 1)}"
        if kind < 0.65:
            return f"</{pick(tags, 22)}>"
        return chance.choice(_FORBIDDEN if kind > 0.99 else _TEXTS)

    for _ in range(count):
        yield ("<html>" + "".join(piece() for _ in range(chance.randrange(1, 16)))).encode()
