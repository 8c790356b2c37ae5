"""The table of functions says what their definitions say."""

from pathlib import Path

import pytest

from pagebase.query.engines.shared import host
from pagebase.query.language import library
from pagebase.query.language.library.functions import (
    FUNCTIONS,
    HOST_FUNCTIONS,
    REWRITE,
    Visibility,
)
from pagebase.query.language.library.signature import parse_signature
from pagebase.query.language.syntax.parser import parse
from pagebase.query.language.syntax.source import Source
from pagebase.query.language.syntax.tree import FunctionDeclaration

FOLDER = Path(library.__file__).with_name("xquery")


def declared_in(file):
    """Each function's declarations by its local name, the longest last."""
    found = {}
    prolog = parse(Source(file.read_text("utf-8"))).prolog
    functions = (each for each in prolog if isinstance(each, FunctionDeclaration))
    for function in sorted(functions, key=lambda each: each.arity):
        found.setdefault(function.name.local, []).append(function)
    return found


def assert_same_types(function, declaration):
    signature = function.signature
    assert [(each.name, each.type) for each in signature.parameters] == [
        (each.name.local, each.type.span.text) for each in declaration.parameters
    ]
    assert signature.result == declaration.type.span.text


def test_the_table_has_each_function_of_the_modules_as_it_is_declared():
    unseen = {n.local: f for n, f in FUNCTIONS.items() if n not in HOST_FUNCTIONS}
    for file in FOLDER.rglob("*.xqm"):
        for local, declarations in declared_in(file).items():
            is_private = bool(declarations[0].annotations)
            if is_private and local not in unseen:
                continue
            function = unseen.pop(local)
            assert FOLDER / function.defined_in == file
            assert (function.visibility is Visibility.PRIVATE) == is_private
            assert list(function.signature.arities) == [each.arity for each in declarations]
            assert_same_types(function, declarations[-1])
    assert {function.defined_in for function in unseen.values()} == {REWRITE}


def test_the_host_declares_just_the_functions_that_the_table_gives_it():
    declared = declared_in(host.FILES[host.PAGES])
    public = {local: each for local, (each,) in declared.items() if not each.annotations}
    assert set(public) == {name.local for name in HOST_FUNCTIONS}
    for name, function in HOST_FUNCTIONS.items():
        assert_same_types(function, public[name.local])


def test_a_signature_has_types_and_defaults():
    signature = parse_signature("map:f($a, $b as node()? := ., $c as map(*) := ()) as item()?")
    assert signature.parameters == (
        ("a", "item()*", None),
        ("b", "node()?", "."),
        ("c", "map(*)", "()"),
    )
    assert (list(signature.arities), signature.result) == ([1, 2, 3], "item()?")


@pytest.mark.parametrize("text", ["f", "f(a)", "f($a,$b)", "f($a) xs:string"])
def test_a_miswritten_signature_is_refused(text):
    with pytest.raises(ValueError, match="signature"):
        parse_signature(text)
