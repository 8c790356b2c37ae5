"""Views that only unite others. A run has evaluated those to check them, so it has the rows."""

from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import PB, Name
from pagebase.query.language.syntax.parser import parse
from pagebase.query.language.syntax.source import source_of
from pagebase.store.catalog.views import View

_VIEW = Name(PB, "view")


def united_views(view: View) -> list[str]:
    """The names in a query that is nothing but `pb:view('a'), pb:view('b')`; otherwise none."""
    if view.language != "xquery" or not view.reads:
        return []
    module = parse(source_of(view.query, None))
    names = []
    is_list = isinstance(module.body, tree.Sequence)
    for part in tree.children(module.body) if module.body and is_list else [module.body]:
        match part:
            case tree.Call(function, (tree.Literal("string", name),)) if function == _VIEW:
                names.append(name)
            case _:
                return []
    return [] if module.prolog else names
