"""Writes docs/api.md from the public names and their docstrings: python -m scripts.api_reference"""

import ast
import dataclasses
import inspect
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pagebase

FILE = Path(__file__).resolve().parents[1] / "docs" / "api.md"
_LINE_WIDTH = 100
_INTRODUCTION = """# Python API

Every class on this page is imported from `pagebase`. Each [command](cli.md) is a method of
[`Database`](#database) (`view save` is `view_save`), and each flag is a keyword.

```python
import pagebase

with pagebase.Database("site.pb") as db:
    db.add("pages/")
    rows = db.query("//h1 ! map { 'url': pb:url(.), 'title': pb:text(.) }").rows()
```

The methods return [results and reports](#results-and-reports), and raise [errors](#errors) that
have one base class. `python -m scripts.api_reference` writes this page from the docstrings.

| In a signature | Stands for |
|---|---|
| `Location` | a path, as a `str` or a path object; where the method reads pages, also a URL |
| `Time` | a `datetime`, a `date` or ISO 8601 text |
| `Progress` | a function that is called with the number done, and the total or `None` |
| `Failure` | an input that could not be loaded, with its `source` and the `cause` |
| `User` | an account, with its `name` and `role` |
| `Confinement` | what a database may reach for its callers; import it from `pagebase.confinement` |
"""
# Only other parts of the package use these.
_INTERNAL = {"holds_records", "origin", "stream", "with_items"}


def reference() -> str:
    classes = _public_classes()
    errors = [cls for cls in classes if issubclass(cls, Exception)]
    others = [cls for cls in classes if cls not in errors and cls is not pagebase.Database]
    sections = [_INTRODUCTION, *_class(pagebase.Database, "##"), "## Results and reports\n"]
    sections += [part for cls in others for part in _class(cls, "###")]
    sections.append("## Errors\n")
    errors.sort(key=lambda error: error is not pagebase.PagebaseError)
    sections += [part for cls in errors for part in _class(cls, "###")]
    return "\n".join(sections)


def undocumented() -> list[str]:
    """The classes and methods that have no docstring. A property's name and type may say enough."""
    classes = _public_classes()
    return [cls.__name__ for cls in classes if not cls.__doc__] + [
        f"{cls.__name__}.{name}"
        for cls in classes
        for name, member in _members(cls)
        if inspect.isfunction(member) and not member.__doc__
    ]


def _public_classes() -> list[type]:
    return [getattr(pagebase, name) for name in pagebase.__all__]


def _public_bases(cls: type) -> list[type]:
    return [base for base in cls.__mro__[1:] if base in _public_classes()]


def _members(cls: type) -> Iterator[tuple[str, Any]]:
    """Its methods and properties by name, less those listed under a base class."""
    for name, member in inspect.getmembers(cls):
        is_inherited = any(hasattr(base, name) for base in _public_bases(cls))
        is_public = not name.startswith("_") and name not in _INTERNAL
        if is_public and not is_inherited:
            if inspect.isfunction(member) or isinstance(member, property):
                yield name, member


def _class(cls: type, level: str) -> Iterator[str]:
    yield f"{level} `{cls.__name__}`\n"
    for base in _public_bases(cls)[:1]:
        yield f"A subclass of [`{base.__name__}`](#{base.__name__.lower()}).\n"
    if cls is pagebase.Database:
        yield _code(_signature("Database", cls.__init__))
    yield f"{inspect.getdoc(cls)}\n"
    if attributes := list(_attributes(cls)):
        yield _code("\n".join(attributes))
    for name, member in _members(cls):
        if inspect.isfunction(member):
            yield f"{level}# `{cls.__name__}.{name}`\n"
            yield _code(_signature(name, member))
            yield f"{inspect.getdoc(member)}\n"


def _attributes(cls: type) -> Iterator[str]:
    """Its fields and properties, with their types as the source spells them."""
    if dataclasses.is_dataclass(cls) or issubclass(cls, tuple):
        for statement in _definition(cls).body:
            if isinstance(statement, ast.AnnAssign):
                name = ast.unparse(statement.target)
                if not name.startswith("_"):
                    yield f"{name}: {ast.unparse(statement.annotation)}"
    for name, member in _members(cls):
        if isinstance(member, property):
            comment = " ".join((member.__doc__ or "").split())
            line = f"{name}: {ast.unparse(_definition(member.fget).returns)}"
            yield f"{line}  # {comment}" if comment else line


def _definition(source: Any) -> Any:
    """Its syntax tree. `inspect.signature` words types differently in each version of Python."""
    return ast.parse(textwrap.dedent(inspect.getsource(source))).body[0]


def _signature(name: str, method: Any) -> str:
    definition = _definition(method)
    types = {node.arg: node for node in ast.walk(definition.args) if isinstance(node, ast.arg)}
    parameters: list[str] = []
    has_star = False
    for parameter in list(inspect.signature(method).parameters.values())[1:]:
        if parameter.name.startswith("_"):
            continue
        text = ast.unparse(types[parameter.name]) + _default(parameter.default)
        if parameter.kind is parameter.VAR_POSITIONAL:
            text, has_star = f"*{text}", True
        elif parameter.kind is parameter.KEYWORD_ONLY and not has_star:
            parameters.append("*")
            has_star = True
        parameters.append(text)
    result = "" if name == "Database" else f" -> {ast.unparse(definition.returns)}"
    line = f"{name}({', '.join(parameters)}){result}"
    if len(line) <= _LINE_WIDTH:
        return line
    return "\n".join([f"{name}(", *(f"    {parameter}," for parameter in parameters), f"){result}"])


def _default(value: Any) -> str:
    if value is inspect.Parameter.empty:
        return ""
    return f" = {value.__name__.replace('<lambda>', '...') if callable(value) else repr(value)}"


def _code(text: str) -> str:
    return f"```text\n{text}\n```\n"


if __name__ == "__main__":
    FILE.write_text(reference(), encoding="utf-8")
