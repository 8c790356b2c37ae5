"""The columns that a query's rows have, as far as its text says."""

from pagebase.query.language.syntax import tree


def row_columns(body: tree.Expr | None) -> list[str]:
    """The literal keys of the map that it ends in."""
    match body:
        case tree.MapConstructor(entries):
            return [it.key.text for it in entries if isinstance(it.key, tree.Literal)]
        case tree.Flwor(_, last) | tree.SimpleMap(_, last) | tree.Path(_, last):
            return row_columns(last)
        case tree.Filter(base, _):
            return row_columns(base)
        case tree.If(_, then, otherwise):
            return row_columns(then) or row_columns(otherwise)
    return []
