"""The format `turtle`: RDF with one subject for each row, and one property for each column."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from json.encoder import encode_basestring
from urllib.parse import quote

from pagebase.rows.formats.by_type import Conversion, boolean_texts, by_type, integer_texts
from pagebase.rows.formats.cells import cell_text, cell_texts
from pagebase.rows.formats.options import Options
from pagebase.rows.items import Atomic, Item, Node, Value, atomic_text, members
from pagebase.rows.spool import Spool
from pagebase.rows.tabular import with_text_keys

_XSD = "http://www.w3.org/2001/XMLSchema#"
# RDF 1.1 says not to use these as datatypes.
_PLAIN_TEXT = {"untypedAtomic", "QName", "NOTATION", "ID", "IDREF", "ENTITY"}


def write_turtle(items: Iterable[Item], options: Options) -> Iterator[str]:
    rows, origin = Spool.of(items), options.origin
    base = f"urn:pagebase:view:{quote(origin.view, safe='')}" if origin else "urn:pagebase:query"
    yield f"@prefix : <{base}#> .\n@prefix xsd: <{_XSD}> .\n"
    starts = [f" ;\n  {_property(name)} " for name in rows.names]
    subjects = iter(_subjects(rows, base, origin.key if origin else ()))
    for columns in rows.columns_in_batches():
        statements = [
            [
                objects and start + objects
                for objects in by_type(each.values(), _CONVERSIONS, _objects)
            ]
            for start, each in zip(starts, columns, strict=True)
        ]
        texts = map("".join, zip(*statements, strict=True))
        yield "".join([f"\n{next(subjects)} a <{base}>{text} .\n" for text in texts])


def _subjects(rows: Spool, base: str, key: Sequence[str]) -> list[str]:
    """A key names a row across runs. Rows that it does not tell apart must not merge."""
    parts = [[quote(text, safe="") for text in cell_texts(rows.values(name))] for name in key]
    named = [f"<{base}:row:{'/'.join(each)}>" for each in zip(*parts, strict=True)]
    return named if len(set(named)) == len(rows) else ["[]"] * len(rows)


@lru_cache(maxsize=4096)
def _property(name: str) -> str:
    local = quote(name, safe="").replace(".", "%2E").replace("~", "%7E")
    return f":%2D{local[1:]}" if local.startswith("-") else f":{local}"


def _objects(value: Value) -> str:
    return ", ".join(map(_term, members(value)))


def _term(item: Item) -> str:
    if isinstance(item, dict):
        entries = with_text_keys(item).items()
        fields = [f"{_property(k)} {_objects(value)}" for k, value in entries if value is not None]
        return f"[ {' ; '.join(fields)} ]"
    if isinstance(item, list):
        return f"( {' '.join(map(_member, item))} )"
    if isinstance(item, Atomic) and item.type not in _PLAIN_TEXT:
        return f"{encode_basestring(item.text)}^^xsd:{item.type}"
    if isinstance(item, str | Node | Atomic):
        return encode_basestring(cell_text(item))
    if isinstance(item, Decimal | float):
        return f'"{atomic_text(item)}"^^xsd:{"double" if isinstance(item, float) else "decimal"}'
    return atomic_text(item)


def _member(value: Value) -> str:
    items = members(value)
    return _term(items[0] if len(items) == 1 else list(items))


_CONVERSIONS: dict[type, Conversion] = {
    str: lambda texts: map(encode_basestring, texts),
    int: integer_texts,
    bool: boolean_texts,
}
