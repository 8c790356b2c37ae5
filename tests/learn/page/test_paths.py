"""Steps select on the learners' tree what their text selects in the engines."""

import random

import pytest

from pagebase.learn.page.outline import outline
from pagebase.learn.page.paths import Step, select, written
from pagebase.learn.page.reading import TEXT, read_page
from pagebase.learn.records import predicates

TEXTS = ["Size:", "12 kg", "a - b", "&nbsp;", " ", "\u200b", "<!--c-->"]
MARKS = ["", "", " class=price", " class='price old'", " id=main", " hidden"]


def markup(rng, depth):
    if not depth or rng.random() < 0.2:
        return rng.choice(TEXTS)
    name = rng.choice(["div", "section", "span", "b"])
    inside = "".join(markup(rng, depth - 1) for _ in range(rng.randint(0, 4)))
    return f"<{name}{rng.choice(MARKS)}>{inside}</{name}>"


def step_like(node, rng):
    if node.name == TEXT:
        tests = [predicates.HAS_TEXT]
    else:
        test = rng.choice([*predicates.marks_of(node), *predicates.neighbours_of(node)])
        tests = rng.choice([[], [test], [predicates.negated(test)]])
    return Step("child", node.name, *tests, position=rng.choice([None, None, 1, 2]))


@pytest.mark.parametrize("seed", range(3))
def test_child_and_deep_steps(db, tmp_path, seed):
    rng = random.Random(seed)
    file = tmp_path / "page.html"
    file.write_text("".join(markup(rng, 4) for _ in range(12)), encoding="utf-8")
    db.add(file)
    with db._store.snapshot() as snapshot:
        document = outline(read_page(snapshot, snapshot.current().tolist()[0]))
    paths = []
    for node in rng.choices(list(document.tree.named("body")[0].walk()), k=60):
        last = step_like(node, rng)
        paths.append([step_like(node.parent, rng).deep(), rng.choice([last, last.deep()])])
    believed = ["|".join(node.text for node in select(path, document)) for path in paths]
    each = (f'string-join(collection(){written(path)} ! pb:text(.), "|")' for path in paths)
    assert any(believed)
    assert list(db.query(f"({', '.join(each)})", engine="saxon")) == believed
