"""What each rewrite does by itself."""

from importlib import import_module
from inspect import getmembers, isfunction
from pathlib import Path
from pkgutil import iter_modules

import pytest

from pagebase.errors import QueryError
from pagebase.query.language import prepare, rewrites
from pagebase.query.language.rewrites.library import as_library
from pagebase.query.language.rewrites.references import on_context_item
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import Name
from tests.query.rewrite_fixtures import each_fixture, parsed, rules_shown_at_work

FIXTURES = Path(__file__).with_name("fixtures")
MODULES = [
    import_module(it.name) for it in iter_modules(rewrites.__path__, f"{rewrites.__name__}.")
]
RULES = {
    **{
        name: function
        for module in MODULES
        for name, function in getmembers(module, isfunction)
        if function.__module__ == module.__name__ and not name.startswith("_")
    },
    **{rule.__name__: rule for rule in prepare._RULES},
    "as_library": lambda module: as_library(module, Name("urn:rows", "rows")),
    "on_context_item": lambda module: tree.Module(
        (), on_context_item(module.body.name, module.body.arity, module.body)
    ),
}


@each_fixture(FIXTURES)
def test_a_rule_does_what_its_fixture_shows(fixture):
    rule, before = RULES[fixture.rule], parsed(fixture.before)
    if fixture.verb == "fails":
        with pytest.raises(QueryError) as caught:
            rule(before)
        assert fixture.after in str(caught.value)
    else:
        assert rule(before) == parsed(fixture.after)


def test_every_rule_has_a_fixture_and_every_fixture_a_rule():
    assert rules_shown_at_work(FIXTURES) == set(RULES)
