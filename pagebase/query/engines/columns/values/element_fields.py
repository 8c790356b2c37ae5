"""The fields of constructed elements, read from what the elements were built from."""

from collections.abc import Iterator
from typing import NamedTuple

from pagebase.arrays import Ints
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.atoms import or_empty_string
from pagebase.query.engines.columns.values.column import STRING, Strings
from pagebase.query.engines.columns.values.constructed import Attributes, Constructed, Template
from pagebase.rows.elements import Form
from pagebase.rows.tabular import ARRAY_MARK
from pagebase.store.index.nodes import Kind
from pagebase.xml_names import key_of


class Field(NamedTuple):
    name: str
    form: Form
    texts: Strings


def fields_of(elements: Constructed) -> list[Field] | None:
    """None unless all have the same attributes and children, each once and with only text in it.

    Also None if a column is not simply named as its field is.
    """
    if not (template := _plain_template(elements)):
        return None
    fields = []
    for field in _fields(template, elements.places):
        if field is None or field.name == ARRAY_MARK or key_of(field.name) != field.name:
            return None
        fields.append(field)
    return fields if len({field.name for field in fields}) == len(fields) else None


def one_text(strings: Strings) -> str | None:
    """The text that all have, if there is one."""
    distinct = strings.dictionary if len(strings.dictionary) == 1 else strings.distinct()[1]
    return distinct[0].as_py() if len(distinct) == 1 else None


def _plain_template(elements: Constructed) -> Template | None:
    template = elements.construction.template
    is_plain = elements.kind == Kind.ELEMENT and template and not template.has_namespaces
    return template if is_plain else None


def _fields(template: Template, places: Ints) -> Iterator[Field | None]:
    for attributes in template.attributes:
        yield _attribute(attributes, places)
    for part in template.content:
        own = part.gather(places)
        yield _child(own.items) if own.is_single and isinstance(own.items, Constructed) else None


def _attribute(attributes: Attributes, places: Ints) -> Field | None:
    values = attributes.values.gather(places)
    if not (values.is_single and isinstance(values.items, Strings)):
        return None
    name = one_text(attributes.names.take(attributes.values.offsets.take(places)))
    return Field(name, "attribute", values.items) if name else None


def _child(children: Constructed) -> Field | None:
    name, places = one_text(children.names), children.places
    if not (name and (template := _plain_template(children))):
        return None
    if (text := _text(template, places)) is None:
        return None
    match name, [_attribute(each, places) for each in template.attributes]:
        case _, []:
            return Field(name, "element", text)
        case "cell", [Field("name", _, labels)] if label := one_text(labels):
            return Field(label, "cell", text)
    return None


def _text(template: Template, places: Ints) -> Strings | None:
    parts = []
    for part in template.content:
        own = part.gather(places)
        if not len(own.items):
            continue
        if not (isinstance(own.items, Strings) and own.items.type == STRING):
            return None
        parts.append(
            Strings(texts.join_runs(own.items.texts, own.offsets))
            if own.has_several
            else or_empty_string(own)
        )
    return parts[0] if len(parts) == 1 else texts.concatenated(parts, len(places))
