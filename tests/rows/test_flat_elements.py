import random

from pagebase.rows.flat_elements import flat_columns
from pagebase.rows.items import Node, escape_attribute, escape_text
from pagebase.rows.tabular import Rows


def test_flat_elements_give_the_columns_that_a_parser_does():
    generator = random.Random(1)
    shapes = [
        '<r a="{a}" b="{a}"/>',
        '<r xmlns:x="u" x:a="{a}"><x:b>{t}</x:b><c>{t}</c></r>',
        '<r><cell name="A b">{t}</cell><cell>{t}</cell></r>',
        '<r a="{a}"><a>{t}</a></r>',
        "<r><b>{t}</b>{t}</r>",
        "<r><b>{t}<i>{t}</i></b></r>",
        '<r><b c="{a}">{t}</b></r>',
        "<r><!--<b/>--><c>{t}</c></r>",
        "<r/>",
    ]
    taken = 0
    for _ in range(600):
        own, items = generator.sample(shapes, generator.choice([1, 1, 2])), []
        for _ in range(3):
            text = "".join(
                generator.choices(["x", "<", '"', "\r", "\n", "&lt;", " "], k=len(items))
            )
            xml = generator.choice(own).format(a=escape_attribute(text), t=escape_text(text))
            items.append(Node("element", "r", xml.replace("<c></c>", "<c/>")))
        if (columns := flat_columns(items)) is not None:
            taken += 1
            # An item of another kind among them makes Rows parse each.
            rows = Rows([{}, *items])
            parsed = [values[1:] for values in rows.columns()]
            assert list(columns.items()) == list(zip(rows.names, parsed, strict=True))
    assert taken > 100
