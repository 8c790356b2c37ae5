import random

import pytest

from pagebase import QueryError


def test_known_distances(ask):
    query = """pb:distance('kitten', 'sitting'), pb:distance('', 'abc'), pb:distance('', ''),
        pb:distance('ab', 'ba'), pb:distance('北京', '南京'), pb:distance('a𠀀', 'A'),
        pb:distance((), 'a'), pb:distance(<b>Procter</b>, 'Proctor')"""
    assert ask(query, ("saxon", "columns")).items == [3, 3, 0, 2, 1, 2, 1]


def test_the_kernel_equals_the_definition(ask):
    draw = random.Random(1)
    texts = ["".join(draw.choices("abé𠀀", k=draw.randrange(9))) for _ in range(25)]
    query = "for $a in $texts, $b in $texts return pb:distance($a[. != 'a'], $b)"
    assert len(set(ask(query, ("saxon", "columns"), texts=texts))) > 5


def test_long_texts(ask):
    assert ask("pb:distance($a, $b)", a="ab" * 200, b="ba" * 200).items == [2]


@pytest.mark.parametrize("engine", ["saxon", "auto"])
def test_it_takes_one_text_on_each_side(ask, engine):
    for arguments in "1, 'a'", "('a', 'b'), 'a'":
        with pytest.raises(QueryError, match="XPTY0004"):
            ask(f"pb:distance({arguments})", [engine])
