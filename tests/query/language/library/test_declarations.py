"""The column engine parses single declarations of the library."""

from pathlib import Path

import pytest

from pagebase.query.language import library
from pagebase.query.language.syntax.tree import VariableDeclaration

FOLDER = Path(library.__file__).with_name("xquery")


@pytest.mark.parametrize("file", sorted(FOLDER.rglob("*.xqm")), ids=lambda file: file.stem)
def test_each_declaration_is_the_same_alone_as_in_its_module(file):
    for declaration in library._module(str(file.relative_to(FOLDER))).prolog:
        lexical = "$" * isinstance(declaration, VariableDeclaration) + str(declaration.name)
        assert (declaration,) in [module.prolog for module in library.declaring(file, lexical)]
