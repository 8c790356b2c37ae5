"""A recipe's steps and its yield, whose form changes from page to page of one site."""

import pytest

from tests.learn.fields.test_present_day import NAMES, column, script, shop, url


def steps(n):
    return [
        f"Warm the pot, and then add {n + 2} spoons of {NAMES[n]} to it.",
        f"Heat the water to {70 + n}°C and pour it over the leaves.",
        f"Wait for {n + 3} minutes, and strain it into the cups.",
    ]


def declared(n, step, in_sections):
    items = [step(text, k) for k, text in enumerate(steps(n))]
    if in_sections:
        parts = {"Get ready": items[:2], "Serve": items[2:]}.items()
        items = [{"@type": "HowToSection", "name": k, "itemListElement": v} for k, v in parts]
    recipe = {"@type": "Recipe", "name": NAMES[n], "recipeInstructions": items}
    return f"<h1>{NAMES[n]}</h1>{script(recipe)}"


STEPS = {
    "texts": lambda text, k: text,
    "names": lambda text, k: {"@type": "HowToStep", "name": text},
    "both": lambda text, k: {"@type": "HowToStep", "name": text, "text": text},
    "titled": lambda text, k: {"@type": "HowToStep", "text": text, "name": f"Part {'ABC'[k]}"},
}


@pytest.mark.parametrize("form", STEPS)
@pytest.mark.parametrize("taught", [0, 1])
def test_declared_steps_are_read_with_and_without_sections(store, form, taught):
    db = shop(store, lambda n: declared(n, STEPS[form], n % 2), 3)
    rule = db.learn([{"url": url(taught), "steps": steps(taught)}])
    assert column(db, rule, "steps") == {n: steps(n) for n in range(3)}


@pytest.mark.parametrize("is_declared", [True, False])
def test_headings_that_no_path_gives_with_the_steps_are_left_out(store, is_declared):
    def page(n):
        if is_declared:
            return declared(n, STEPS["titled"], False)
        first, *rest = (f"<li class=step>{it}</li>" for it in steps(n))
        parts = f"<h3>Part A</h3><ol>{first}</ol><h3>Part B</h3><ol>{''.join(rest)}</ol>"
        return f"<h1>{NAMES[n]}</h1><div class=method>{parts}</div>"

    db = shop(store, page, 3)
    first, *rest = steps(0)
    rule = db.learn([{"url": url(0), "steps": ["Part A", first, "Part B", *rest]}])
    assert column(db, rule, "steps") == {n: steps(n) for n in range(3)}
    assert rule.warnings and not rule.unlearned


def test_a_numbered_step_keeps_its_bold_part(store):
    def page(n):
        lines = (f"<p><span class=n>{k + 1}</span>{it}</p>" for k, it in enumerate(steps(n)))
        method = "".join(lines).replace("72°C", "<b>72°C</b>")
        return f"<h1>{NAMES[n]}</h1><div class=method>{method}</div>"

    db = shop(store, page, 3)
    rule = db.learn([{"url": url(0), "steps": steps(0)}])
    assert column(db, rule, "steps") == {n: steps(n) for n in range(3)}


YIELDS = ["4 Cups", "6", "12 small muffins", "8-10 slices", "1 1/2 pints"]


@pytest.mark.parametrize("stored", [1, 2, 5])
@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("Makes {}", ["4", "6", "12", "8-10", "1 1/2"]),
        ("{}", ["4", "6", "12", "8-10", "1 1/2"]),
        ("Takes 20 minutes. Yield: {}", ["4", "6", "12", "8-10", "1 1/2"]),
        ("Makes {}", YIELDS),
    ],
)
def test_a_yield_is_read_whatever_its_noun(store, stored, line, values):
    def page(n):
        amount = f"<p class=yield>{line.format(YIELDS[n])}</p>"
        return f"<h1>{NAMES[n]}</h1>{amount}<p class=step><b>4</b> Enjoy it.</p>"

    rule = shop(store, page, stored).learn([{"url": url(0), "servings": values[0]}])
    assert column(shop(store, page, 5), rule, "servings") == dict(enumerate(values))
