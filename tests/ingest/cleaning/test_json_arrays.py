"""The quick reader of JSON may decline, and may never differ from the plain one."""

import random

import pytest

from pagebase.errors import InputError
from pagebase.ingest.cleaning.json_input import by_arrays, by_values
from tests.test_json_trees import random_json

ROUNDS = 1500
DAMAGE = [*'{}[]",: \n\t\\01e.-xn<\x1e\x00', "", "", "\\u0031", "\\u002B", "null", '"a":', "[]"]


def damaged(rng, text):
    for _ in range(rng.choice([0, 1, 1, 2])):
        place = rng.randrange(len(text) + 1)
        text = text[:place] + rng.choice(DAMAGE) + text[place + rng.randrange(2) :]
    return text


@pytest.mark.parametrize("is_lines", [False, True])
def test_it_gives_the_same_bytes_or_declines(is_lines):
    rng, answered = random.Random(5), 0
    for _ in range(ROUNDS):
        values = [random_json(rng, 3) for _ in range(rng.randint(1, 3))]
        text = "\n".join(it.replace("\n", "") for it in values) if is_lines else values[0]
        text = damaged(rng, text)
        if (xml := by_arrays(text, is_lines=is_lines)) is not None:
            answered += 1
            try:
                assert xml == by_values(text, is_lines=is_lines), text
            except InputError:
                pytest.fail(f"it takes {text!r}")
    assert answered > ROUNDS / 10


@pytest.mark.parametrize("text", ["[1\n2]", "[1\n2]\n3,4", '"a\nb"', "1,2", "1]\n[2"])
def test_a_line_holds_one_whole_value(text):
    assert by_arrays(text, is_lines=True) is None
