"""Every query in queries/, with its exact rows on the example site."""

from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

import pagebase
from tests.manual import ROOT

SITE = "https://university.example/"


def media(*names):
    return [f"{SITE}media/{name}" for name in names]


LINKS = {
    "departments/computer-science.html": "departments/physics.html index.html "
    "projects/compilers.html projects/robots.html projects/web-archives.html",
    "departments/physics.html": "departments/computer-science.html index.html "
    "projects/sensors.html",
    "index.html": "departments/computer-science.html departments/physics.html funding.html "
    "reports/annual.xml",
}
# The first row names the columns.
ANSWERS = {
    "broken-links": [
        ("page", "text", "target"),
        (f"{SITE}departments/physics.html", "Observatory", f"{SITE}observatory.html"),
    ],
    "changes": [
        ("project", "sponsor", "before", "now"),
        ("CS-103", "Farming Trust", 310500, 350500),
        ("PH-201", "Optics Society", None, 45000),
    ],
    "css-and-dates": [
        ("project", "start"),
        ("Quantum Sensors", date(2022, 9, 1)),
        ("Verified Compilers", date(2023, 10, 1)),
        ("Web Archives", date(2024, 3, 5)),
        ("Field Robots", date(2025, 1, 15)),
    ],
    "feed-items": [
        ("title", "published", "url"),
        (
            "Robots & weeds: first field trial",
            datetime(2025, 2, 3, 9, tzinfo=UTC),
            f"{SITE}projects/robots.html",
        ),
        (
            "Compiler proofs published",
            datetime(2024, 11, 12, 14, 30, tzinfo=UTC),
            f"{SITE}projects/compilers.html",
        ),
    ],
    "json-ld-events": [
        ("event", "date", "place"),
        ("Night of Science", date(2025, 3, 21), "Observatory"),
        ("Open Day", date(2025, 5, 17), "Main Hall"),
    ],
    "link-graph": [
        ("source", "target", "links"),
        *(
            (SITE + source, SITE + target, 1)
            for source, targets in LINKS.items()
            for target in targets.split()
        ),
    ],
    "links-by-host": [
        ("host", "links", "pages"),
        ("university.example", 15, 4),
        ("library.example", 3, 3),
        ("council.example", 2, 2),
        ("robotics.example", 1, 1),
    ],
    "media-by-kind": [
        ("kind", "count", "files"),
        ("audio", 1, media("lecture.mp3")),
        ("document", 2, media("Prospectus.PDF?download=1", "proofs.pdf")),
        ("image", 5, media("archive.png", "banner.GIF", "campus.jpg", "crest.svg", "new.gif")),
        ("video", 2, media("tour.mp4", "weeding.webm")),
    ],
    "nested-table": [
        ("term", "course", "credits"),
        ("Autumn", "Algorithms", 8),
        ("Autumn", "Database Systems", 6),
        ("Spring", "Compiler Construction", Decimal("7.5")),
    ],
    "projects": [
        ("name", "description", "leader", "funds"),
        ("Web Archives", "Queries over twenty years of saved pages.", "Chair of Databases", 500000),
        (
            "Verified Compilers",
            "Proofs that “optimised” code is right.",
            "Chair of Programming Languages",
            1250000,
        ),
        ("Field Robots", "Machines that weed without herbicide.", "Robotics Laboratory", 310500),
    ],
    "search": [
        ("url", "element", "text"),
        (f"{SITE}departments/computer-science.html", "li", "Compilers"),
        (f"{SITE}projects/compilers.html", "h1", "Verified Compilers"),
    ],
    "value-by-label": [
        ("url", "value"),
        (f"{SITE}projects/compilers.html", "Chair of Programming Languages"),
        (f"{SITE}projects/robots.html", "Robotics Laboratory"),
        (f"{SITE}projects/sensors.html", "Chair of Optics"),
        (f"{SITE}projects/web-archives.html", "Chair of Databases"),
    ],
    "xbrl-facts": [
        ("concept", "date", "value", "unit"),
        ("ResearchIncome", date(2023, 12, 31), 3250000, "EUR"),
        ("ResearchIncome", date(2024, 12, 31), 4060500, "EUR"),
        ("Endowment", date(2024, 12, 31), Decimal("18400000.5"), "EUR"),
    ],
}


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    with pagebase.Database(tmp_path_factory.mktemp("examples") / "site.pb") as database:
        database.add(ROOT / "examples/university", base_url=SITE, at="2025-03-01")
        database.add(ROOT / "examples/university-update", base_url=SITE, at="2025-06-01")
        yield database


def answer(database, name, **options):
    as_of = None if name == "changes" else "2025-03-01"
    rows = database.query(file=ROOT / f"queries/{name}.xq", as_of=as_of, **options).rows()
    return [tuple(rows[0]), *(tuple(row.values()) for row in rows)]


@pytest.mark.parametrize("engine", ["auto", "saxon"])
@pytest.mark.parametrize("name", sorted(file.stem for file in (ROOT / "queries").glob("*.xq")))
def test_rows(database, name, engine):
    assert answer(database, name, engine=engine) == ANSWERS[name]


@pytest.mark.parametrize("engine", ["auto", "saxon"])
@pytest.mark.parametrize(
    ("name", "variables", "last_column"),
    [
        ("projects", {"department": "Physics"}, [2000000]),
        ("search", {"word": "atoms"}, ["Measuring gravity with cold atoms."]),
        ("value-by-label", {"label": "Code"}, ["CS-102", "CS-103", "PH-201", "CS-101"]),
    ],
)
def test_the_variables_that_the_comments_suggest(database, engine, name, variables, last_column):
    _, *rows = answer(database, name, engine=engine, variables=variables)
    assert [row[-1] for row in rows] == last_column
