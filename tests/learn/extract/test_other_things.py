from datetime import date
from decimal import Decimal

import pytest

from pagebase import Database
from tests.learn.extract.pages import CART, by_url, declaring, offer, page, store

INGREDIENTS, STEPS = ["200 g flour", "2 eggs", "a pinch of salt"], ["Mix well.", "Fry in butter."]


def items(texts, tag="ul"):
    return f"<{tag}>{''.join(f'<li>{text}</li>' for text in texts)}</{tag}>"


LISTS = f"<h2>Ingredients</h2>{items(INGREDIENTS)}<h2>Method</h2>{items(STEPS, 'ol')}"
PAGES = {
    "declared-recipe": page(
        declaring(
            type="Recipe",
            name="Pancakes",
            author={"type": "Person", "name": "Ann Lee"},
            recipeIngredient=INGREDIENTS,
            recipeInstructions=[
                {"type": "HowToSection", "name": "Batter", "itemListElement": [{"text": it}]}
                for it in STEPS
            ],
            prepTime="PT10M",
            cookTime="PT1H5M",
            recipeYield="4 servings",
            aggregateRating={"ratingValue": 4.5},
            image=[{"url": "/p.jpg"}],
        ),
        "The best pancakes ever",
    ),
    "shown-recipe": page(
        '<p class="byline">By Ann Lee</p><p>Total time: 1 hr 15 mins</p><p>Serves: 4</p>'
        f"{LISTS}<h2>Notes</h2>{items(['Keeps for a day.', 'Freezes well.'])}",
        "Pancakes",
    ),
    "grouped-recipe": page(
        f"<h2>Zutaten</h2><h3>Teig</h3>{items(INGREDIENTS[:2])}<h3>Dazu</h3>{items(INGREDIENTS[2:])}"
        f"<h2>Zubereitung</h2>{''.join(f'<p>{it}</p>' for it in STEPS)}<h2>Mehr</h2><p>Werbung</p>",
        "Pancakes",
    ),
    "boxed-recipe": page(
        f'<div><h2>Ingredients</h2><div class="ingredients">{items(INGREDIENTS[:2])}</div></div>'
        f'<div><div class="ingredients">{items(INGREDIENTS[2:])}</div></div>'
        f"<h2>Method</h2>{items(STEPS, 'ol')}",
        "Pancakes",
    ),
    "lined-recipe": page(
        f"<p><b>Ingredients:</b></p><p>{'<br>'.join(INGREDIENTS)}</p>"
        f"<p><b>Directions:</b></p>{items(STEPS, 'ol')}",
        "Pancakes",
    ),
    "badly-declared-recipe": page(
        declaring(type="Recipe", name="Pancakes", recipeIngredient="Eggs") + LISTS, "Pancakes"
    ),
    "published-recipe": page(
        declaring(
            type="Recipe",
            name="Pancakes",
            publisher={"name": "Leaf | Good food"},
            recipeIngredient=[
                {"type": "PropertyValue", "value": 200, "unitText": "g", "name": "flour"},
                *INGREDIENTS[1:],
            ],
            recipeInstructions=STEPS * 2,
        ),
        "Pancakes",
    ),
    "headed-recipe": page(
        "<p>by Ann Lee on May 3, 2020</p>"
        + LISTS.replace(
            "<ul>", "<ul><li><b>Batter</b></li><li class=group-header>Dry</li>"
        ).replace("<h2>Method", f"<h2>You'll need</h2>{items(['A pan', 'A bowl'])}<h2>Method"),
        "Pancakes",
    ),
    "named-recipe": page(
        "<a rel=author href=/ann>Ann Lee</a>"
        f"<div class=ingredients>{''.join(f'<p>{it}</p>' for it in INGREDIENTS)}</div>"
        f"<h2>Method</h2>{items(STEPS, 'ol')}",
        "Pancakes",
    ),
    "unmeasured-recipe": page(
        declaring(type="Recipe", name="Pancakes", recipeIngredient=["flour", "eggs"]) + LISTS,
        "Pancakes",
    ),
    "shampoo": page(f"{offer(5, 'Shampoo')}{CART}{LISTS}", "Shampoo"),
    "declared-job": page(
        declaring(
            type="JobPosting",
            title="Baker",
            hiringOrganization={"name": "Crust Ltd"},
            jobLocation={"address": {"addressLocality": "Leeds", "addressRegion": "Yorkshire"}},
            baseSalary={
                "currency": "GBP",
                "value": {"minValue": 12, "maxValue": 14, "unitText": "HOUR"},
            },
            employmentType="FULL_TIME",
            datePosted="2024-03-05T10:00:00Z",
        ),
        "Baker",
    ),
    "shown-job": page(
        "<p>Company: Crust Ltd</p><p>Location: Leeds</p><p>Posted: 5 March 2024</p>"
        "<p>Closing date: 03/04/24</p><a href=/a>Apply now</a>",
        "Baker",
    ),
    "declared-event": page(
        declaring(
            type="MusicEvent",
            name="Jazz night",
            startDate="2024-06-01T20:00",
            location={"name": "Town Hall", "address": "1 High Street"},
            offers={"price": "0", "priceCurrency": "GBP"},
        ),
        "Jazz night",
    ),
    "shown-event": page(
        "<p>When: Saturday 1 June 2024, 8pm</p><p>Where: Town Hall</p><p>Tickets: £15</p>"
        "<a href=/t>Buy tickets</a>",
        "Jazz night",
    ),
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    folder = tmp_path_factory.mktemp("things")
    with Database(folder / "things.pb") as db:
        store(db, folder, {f"https://{name}.test/a": html for name, html in PAGES.items()})
        return {
            vocabulary: {
                url.removeprefix("https://").removesuffix(".test/a"): row
                for url, row in by_url(db.extract(vocabulary)).items()
            }
            for vocabulary in ("products", "recipes", "jobs", "events")
        }


def values(row, *columns):
    return [row[column] for column in columns]


def test_each_vocabulary_takes_its_own_pages(found):
    for vocabulary, ending in (("recipes", "recipe"), ("jobs", "job"), ("events", "event")):
        assert list(found[vocabulary]) == [name for name in PAGES if name.endswith(ending)]
    assert list(found["products"]) == ["shampoo"]


@pytest.mark.parametrize("name", [name for name in PAGES if name.endswith("recipe")])
def test_a_recipe_has_its_lists(found, name):
    row = found["recipes"][name]
    assert values(row, "name", "ingredients", "instructions") == ["Pancakes", INGREDIENTS, STEPS]


@pytest.mark.parametrize(
    ("name", "author"),
    [("headed", "Ann Lee"), ("named", "Ann Lee"), ("published", "Leaf"), ("lined", None)],
)
def test_a_recipe_is_by_whom_it_names_or_else_its_publisher(found, name, author):
    assert found["recipes"][f"{name}-recipe"]["author"] == author


def test_a_recipes_facts(found):
    declared, shown = found["recipes"]["declared-recipe"], found["recipes"]["shown-recipe"]
    assert values(shown, "author", "minutes", "yield") == ["Ann Lee", 75, "4"]
    assert values(declared, "author", "minutes", "yield") == ["Ann Lee", 75, "4 servings"]
    assert declared["rating"] == Decimal("4.5")
    assert declared["image"] == "https://declared-recipe.test/p.jpg"


def test_jobs(found):
    declared, shown = found["jobs"].values()
    for row in declared, shown:
        assert values(row, "title", "employer", "posted") == [
            "Baker",
            "Crust Ltd",
            date(2024, 3, 5),
        ]
    assert values(declared, "location", "salary") == ["Leeds, Yorkshire", "12–14 GBP per HOUR"]
    assert values(shown, "location", "salary") == ["Leeds", None]


def test_a_date_that_may_be_read_in_two_ways_is_a_gap(found):
    assert found["jobs"]["shown-job"]["closes"] is None


def test_events(found):
    declared, shown = found["events"].values()
    for row in declared, shown:
        assert values(row, "name", "start", "venue") == [
            "Jazz night",
            date(2024, 6, 1),
            "Town Hall",
        ]
    assert declared["address"] == "1 High Street"
    assert values(shown, "price", "currency") == [15, "GBP"]


def test_a_site_teaches_its_lists_and_does_not_mistake_other_lists_for_them(db, tmp_path):
    def lists(first, second):
        return f"<h2>{first}</h2>{items(INGREDIENTS)}<h2>{second}</h2>{items(STEPS, 'ol')}"

    data = declaring(
        type="Recipe", name="Crepes", recipeIngredient=INGREDIENTS, recipeInstructions=STEPS
    )
    pages = {
        "https://a.test/1": page(data + lists("Grab", "Go"), "Crepes"),
        "https://a.test/2": page(lists("Grab", "Go").replace("eggs", "plums"), "Dumplings"),
        "https://a.test/about": page(lists("Our team", "Our story"), "About"),
    }
    store(db, tmp_path, pages)
    assert [row["ingredients"][1] for row in db.extract("recipes").rows()] == ["2 eggs", "2 plums"]
