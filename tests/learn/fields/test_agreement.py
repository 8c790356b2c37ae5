"""What the learner believes a path gives is what the engines give."""

import random

import pytest

from pagebase.learn.fields import proposals
from pagebase.learn.fields.cuts import cuts_for
from pagebase.learn.fields.extractors import VISIBLE, Extractor
from pagebase.learn.fields.labels import Labels
from pagebase.learn.fields.occurrences import Occurrence
from pagebase.learn.page.reading import TEXT, element_at, positional_path, read_page, visible_text
from pagebase.learn.page.tree import Tree, Unit

TEXTS = ["Size:", "Cost: $4.50 (net)", "a - b - c", "12 kg", "&nbsp;", " ", "x\u200by", "<!--c-->"]
TAGS = ["div", "p", "b", "span", "li", "h1", "table><tr><th>H<th>I<tr><td", "td", "script", "br"]
MARKS = ["", "", " class=a", " class='a b'", " id=c", " hidden", " style='DISPLAY:none'"]


def markup(rng, depth):
    if not depth or rng.random() < 0.3:
        return rng.choice(TEXTS)
    tag = rng.choice(TAGS)
    inside = "".join(markup(rng, depth - 1) for _ in range(rng.randint(0, 4)))
    return f"<{tag}{rng.choice(MARKS)}>{inside}</{tag.partition('>')[0]}>"


@pytest.fixture(params=range(3))
def pages(request, store):
    rng = random.Random(request.param)
    db = store(**{name: "".join(markup(rng, 4) for _ in range(6)) for name in "abc"})
    with db._store.snapshot() as snapshot:
        return db, rng, [read_page(snapshot, version) for version in snapshot.current().tolist()]


def test_visible_text_and_positional_paths(pages):
    db, _, read = pages
    elements = [(page, element) for page in read for element in page.root.iter("*")]
    assert [visible_text(element) for _, element in elements] == list(db.query("//*/pb:text(.)"))
    assert all(element_at(page, positional_path(each)) is each for page, each in elements)


def test_extractors(pages):
    db, rng, read = pages
    units = [Unit(Tree(page).document) for page in read]
    labels, extractors = Labels(units), []
    for unit in units:
        for text in rng.sample(unit.all(TEXT), 4):
            node = rng.choice([text, text.parent])
            whole = node.text
            start = whole.find(word := rng.choice([*whole.split(), whole]))
            occurrence = Occurrence(node, VISIBLE, whole, start, start + len(word))
            paths = [
                *proposals.structural_paths(unit, node),
                *proposals.anchored_paths(unit, node, labels),
                *proposals.paths_by_content(unit, occurrence, labels),
            ]
            cuts = cuts_for(whole, occurrence.start, occurrence.stop)
            extractors += [Extractor(path, VISIBLE, rng.choice(cuts)) for path in paths if cuts]
    extractors = rng.sample(extractors, 120)
    believed = [
        "|".join(hit.value for hit in extractor.read(unit, 1000))
        for unit in units
        for extractor in extractors
    ]
    each = (f'string-join((({r.write("$page")}) ! pb:text(.))[. != ""], "|")' for r in extractors)
    query = f"for $page in collection() return ({', '.join(each)})"
    assert list(db.query(query, engine="columns")) == believed
    assert list(db.query(query, engine="saxon")) == believed
