import random

import numpy as np
import pytest
from lxml import etree

from pagebase.errors import DamagedSegmentError
from pagebase.store.index.indexer import index_pages
from pagebase.store.index.nodes import Kind
from pagebase.store.index.segment import Segment

TEXTS = ["a", " ", '"', "&amp;lt;", "&lt;&gt;", "&#13;", "é𠀀", "x/"]
VALUES = ["", "v", "a b=", "&quot;&#9;&#10;", "/", "&amp;"]
REMARKS = ['<!-- <a b="> -->', "<!---->", "<!--<?x ?>-->", "<?go?>", "<?go a > <!-- b/?>"]


def random_element(rng, depth=0):
    name = rng.choice(["a", "b", "p:c"])
    attributes = {key: rng.choice(VALUES) for key in rng.sample(["k", "p:k", "xml:lang"], 2)}
    if depth == 0 or rng.random() < 0.2:
        attributes["xmlns:p"] = rng.choice(["urn:1", "urn:2"])
    if rng.random() < 0.2:
        attributes["xmlns"] = rng.choice(["urn:1", ""])
    head = name + "".join(f' {key}="{value}"' for key, value in attributes.items())
    makers = [
        lambda: rng.choice(TEXTS),
        lambda: rng.choice(REMARKS),
        lambda: random_element(rng, depth + 1),
    ]
    content = "".join(rng.choice(makers)() for _ in range(rng.randrange(6 - depth)))
    return f"<{head}>{content}</{name}>" if content else f"<{head}/>"


def outline_of_element(element):
    if element.tag is etree.Comment:
        return ("", element.text)
    if element.tag is etree.ProcessingInstruction:
        return (element.target, element.text or "")
    content = [element.text]
    for child in element:
        content += [outline_of_element(child), child.tail]
    return (element.tag, list(element.attrib.items()), [part for part in content if part])


def outline_of_row(segment, row):
    name = segment.names[segment.name_codes(row)]
    clark = f"{{{name.uri}}}{name.local}" if name.uri else name.local
    content = segment.column("content")
    if name.kind == Kind.TEXT:
        return segment.column("heap")[content[row] : content[row + 1]].tobytes().decode()
    if name.kind == Kind.ATTRIBUTE:
        return (clark, segment.values[content[row]].as_py())
    if name.kind in (Kind.COMMENT, Kind.INSTRUCTION):
        return (clark, segment.remarks[segment.column("remark_rows").searchsorted(row)].as_py())
    below = np.arange(row + 1, segment.ends(np.array([row]))[0])
    below = below[segment.parents(below) == row]
    kinds = segment.kinds(below)
    return (
        clark,
        [outline_of_row(segment, each) for each in below[kinds == Kind.ATTRIBUTE]],
        [outline_of_row(segment, each) for each in below[kinds < Kind.ATTRIBUTE]],
    )


@pytest.mark.parametrize("seed", range(40))
def test_the_index_holds_the_tree_that_an_xml_parser_reads(seed, tmp_path):
    rng = random.Random(seed)
    pages = [random_element(rng).encode() for _ in range(5)]
    index_pages(pages).write(tmp_path / "segment")
    segment = Segment.open(tmp_path / "segment")
    found = [outline_of_row(segment, root + 1) for root in segment.column("roots")]
    assert found == [outline_of_element(etree.fromstring(page)) for page in pages]


def test_distances_past_two_bytes():
    segment = index_pages([b"<a>" + b"<b/>" * 70_000 + b"</a>"])
    assert segment.ends(np.array([0, 1, 2])).tolist() == [70_002, 70_002, 3]
    assert set(segment.parents(np.arange(2, 70_002)).tolist()) == {1}


def test_sizes_around_one_byte():
    segment = index_pages([b"<a>" + b"<b/>" * count + b"</a>" for count in range(250, 260)])
    elements = segment.column("roots") + 1
    assert (segment.ends(elements) - elements).tolist() == list(range(251, 261))


def test_no_pages():
    assert index_pages([]).page_count == 0


def test_a_changed_byte_is_noticed_or_harmless(tmp_path):
    path = tmp_path / "segment"
    good = index_pages([b'<a k="v">text<!--c--></a>'])
    good.write(path)
    original = path.read_bytes()
    noticed = 0
    for place in random.Random(1).sample(range(len(original)), 600):
        damaged = tmp_path / str(place)
        damaged.write_bytes(original[:place] + bytes([original[place] ^ 4]) + original[place + 1 :])
        try:
            segment = Segment.open(damaged)
            segment.verify()
            outline = outline_of_row(segment, 0)
        except DamagedSegmentError:
            noticed += 1
        else:
            assert outline == outline_of_row(good, 0)
    assert noticed > 100
