import json
import random

import pytest
from lxml import etree

from pagebase.errors import InputError
from pagebase.json_trees.to_json import tree_json
from pagebase.json_trees.to_tree import element_xml
from pagebase.json_trees.values import MAX_DEPTH, read_json
from pagebase.xml_names import has_portable_names, key_name, key_of

PIECES = [
    *'aaA_ _-.:@$1<>&"\\/,[]{}\t\n\r\0\x0c\x7fé⁰日😀\ud800\uffff',
    *("", "AT", "_AT_", "U0041", "EMPTY", "item", "true", "null", "12", "]]>", "xmlns"),
]
NUMBERS = ["0", "-0", "1.10", "1E+400", "-2.5e-3", "123456789012345678901234567890"]


def random_string(rng):
    return "".join(rng.choices(PIECES, k=rng.choice([1, 1, 1, 2, 5])))


def random_json(rng, depth=4):
    def space():
        return rng.choice(["", "", " ", "\r\n\t"])

    def string(text):
        return json.dumps(text, ensure_ascii="\ud800" in text or rng.random() < 0.5)

    choice, count = rng.randrange(7 if depth else 3), rng.randrange(4)
    if choice == 0:
        return rng.choice([*NUMBERS, "true", "false", "null"])
    if choice < 3:
        return string(rng.choice([random_string(rng)] * 3 + [rng.choice(NUMBERS)]))
    values = [space() + random_json(rng, depth - 1) + space() for _ in range(count)]
    if choice < 5:
        return f"[{','.join(values)}{space()}]"
    keys = [string(rng.choice(["a", random_string(rng)])) + space() for _ in values]
    return f"{{{space()}{','.join(map(':'.join, zip(keys, values, strict=True)))}}}"


def exactly(text):
    def number(digits):
        return {"number": digits}

    return repr(json.loads(text, object_pairs_hook=tuple, parse_int=number, parse_float=number))


def tree(text):
    return element_xml("json", read_json(text, members=tuple))


def test_any_json_comes_back_equal():
    rng = random.Random(1)
    for _ in range(3000):
        text = random_json(rng)
        xml = tree(text).encode()
        assert etree.tostring(etree.fromstring(xml), encoding="utf-8") == xml
        assert exactly(tree_json(xml).encode()) == exactly(text)


def test_each_key_has_a_name_of_its_own():
    rng = random.Random(2)
    for key in {random_string(rng) + random_string(rng) for _ in range(5000)}:
        assert has_portable_names(f"<{key_name(key)}/>".encode())
        assert key_of(key_name(key)) == key


@pytest.mark.parametrize(
    ("key", "name"),
    [
        ("@type", "_AT_type"),
        ("_AT_type", "_U005F_AT_type"),
        ("CREATED_AT", "CREATED_AT"),
        ("__NEXT_DATA__", "__NEXT_DATA__"),
        ("", "_EMPTY_"),
        ("a b", "a_U0020_b"),
    ],
)
def test_names(key, name):
    assert key_name(key) == name


@pytest.mark.parametrize(
    ("text", "content"),
    [
        ('{"a": [1.10, "x<y"], "b": {"c": true}}', "<a>1.10</a><a>x&lt;y</a><b><c>true</c></b>"),
        ('{"a": ["1"], "b": null}', '<a array="true" kind="string">1</a><b kind="null"/>'),
        ('{"a": [], "b": {}}', '<?empty-array a?><b kind="object"/>'),
        ('{"a": [[1], []]}', '<a kind="array"><item>1</item></a><a kind="array"/>'),
        ('{"a": 1, "a": 2}', '<a>1</a><a repeated="true">2</a>'),
    ],
)
def test_shapes(text, content):
    assert tree(text) == f"<json>{content}</json>"


@pytest.mark.parametrize(("start", "end"), [("[", "]"), ('{"a":', "}")])
def test_depth(start, end):
    deepest = start * MAX_DEPTH + "1" + end * MAX_DEPTH
    assert tree_json(tree(deepest)) == deepest
    for depth in (MAX_DEPTH + 1, 10**6):
        with pytest.raises(InputError, match="deeper than the limit of 500"):
            tree(start * depth + "1" + end * depth)
