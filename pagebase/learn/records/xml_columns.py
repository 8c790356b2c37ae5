"""The columns of records in an XML document, whose names already say what is what."""

from collections.abc import Iterator, Sequence
from itertools import islice

from pagebase.learn.page.kinds_of_value import words_of
from pagebase.learn.page.reading import CODE, TEXT, fold_spaces, local_name
from pagebase.learn.page.tree import Node
from pagebase.learn.page.writing import name_test
from pagebase.learn.records.alignment import MOST_FIELDS
from pagebase.learn.records.naming import NamedField, unused
from pagebase.xml_names import key_of

_LINK_ATTRIBUTES = ("@href", "@src", "@url")
_PICTURE_KEYS = frozenset(("image", "images", "img", "picture", "photo", "thumbnail", "src"))
_ADDRESS_KEYS = _PICTURE_KEYS | {"url", "href", "link", "permalink"}
_MOST_DEPTH = 20


_Place = tuple[str, ...]
"""The steps from a record to a value. The last may name an attribute."""


def xml_columns(records: Sequence[Node]) -> list[NamedField]:
    """One for each path to an attribute or a text. A path that repeats gives a list."""
    values: dict[_Place, list[str]] = {}
    for record in records:
        for place, value in dict(_values(record)).items():
            values.setdefault(place, []).append(value)
    is_data = records[0].tree.is_data
    own_name = records[0].name.rpartition(":")[2]
    columns: list[NamedField] = []
    taken = {"url"}
    for place, found in islice(values.items(), MOST_FIELDS):
        words = [step.removeprefix("@").rpartition(":")[2] for step in place] or [own_name]
        words = [key_of(it) or it for it in words] if is_data else words
        name = "_".join(words[-2:])
        path = "/".join(("$record", *place))
        is_link = bool(place) and place[-1] in _LINK_ATTRIBUTES
        if is_link:
            expression = f"{path.rpartition('/')[0]}/pb:link({place[-1]})"
        elif is_data and words_of(name) & _ADDRESS_KEYS and all(map(_is_reference, found)):
            expression, is_link = f"{path}[text()]/pb:link(.)", True
        else:
            expression = f"{path}/normalize-space()" + "[.]" * is_data
        is_link |= all(value.startswith(("http://", "https://")) for value in found)
        is_picture = is_link and is_data and bool(words_of(name) & _PICTURE_KEYS)
        kind = "image" if is_picture else "link" if is_link else "text"
        is_main = kind == "link" and not any(column.is_main_link for column in columns)
        clues = [name, *reversed(words[-2:])]
        columns.append(
            NamedField(
                unused("link" if name == "url" else name, taken),
                expression,
                kind,
                found,
                clues,
                (),
                is_main,
            )
        )
    return columns


def _is_reference(value: str) -> bool:
    return value.startswith(("/", "http://", "https://"))


def _values(record: Node) -> Iterator[tuple[_Place, str]]:
    pending: list[tuple[Node, _Place]] = [(record, ())]
    while pending:
        node, steps = pending.pop()
        # In XML, <style> is a field like any other, though the tree leaves out its text.
        code = fold_spaces(node.source.text or "") if local_name(node.source) in CODE else ""
        if code or any(child.name == TEXT for child in node.children) or len(steps) == _MOST_DEPTH:
            yield steps, code or node.preview
        else:
            pending += ((child, (*steps, child.name)) for child in reversed(node.children))
        # Those of JSON only say how to write it back.
        for name, value in () if node.tree.is_data else node.source.items():
            yield (*steps, f"@{name_test(name)}"), value
