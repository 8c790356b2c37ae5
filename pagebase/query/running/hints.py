"""Says why a result is empty, by finding the first step that matches nothing."""

from collections.abc import Callable
from dataclasses import replace

from pagebase.query.engines.columns.trace import quote
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import PB, Name
from pagebase.query.running.probes import is_abbreviation, probe, stages

_ANY_ROW = tree.Literal("integer", "1")
_TEXT = tree.Step("child", tree.KindTest("text"))
_Clauses = tuple[tree.Clause, ...]


def explain_emptiness(query: Query, count: Callable[[Query], int]) -> str | None:
    assert query.main.body is not None
    return _Search(query, count).within(query.main.body, ())


def _place(node: tree.Syntax) -> str:
    position = node.span.position if node.span else None
    return f" (line {position.line}, column {position.column})" if position else ""


def _items(count: int) -> str:
    return "1 item" if count == 1 else f"{count:,} items"


class _Search:
    """Each method looks into an empty expression, evaluated after some FLWOR clauses."""

    def __init__(self, query: Query, count: Callable[[Query], int]) -> None:
        self._query = query
        self._count_probe = count

    def _count(self, expr: tree.Expr, clauses: _Clauses) -> int:
        return self._count_probe(probe(self._query, tree.Flwor(clauses, expr) if clauses else expr))

    def within(self, expr: tree.Expr, clauses: _Clauses) -> str | None:
        match expr:
            case tree.Flwor():
                return self._in_flwor(expr, clauses)
            case tree.Path() | tree.Filter() | tree.SimpleMap():
                return self._in_path(expr, clauses)
            case tree.Variable(name):
                for index, clause in reversed(list(enumerate(clauses))):
                    if isinstance(clause, tree.Let) and clause.variable == name:
                        return self.within(clause.value, clauses[:index])
                for declared in self._query.main.prolog:
                    if isinstance(declared, tree.VariableDeclaration) and declared.name == name:
                        if declared.value and not declared.external:
                            return self.within(declared.value, ())
            case tree.Call(name) if name.local == "collection":
                return "there are no pages to query: add some, or check --collection and --as-of"
            case tree.Call(name, (words,)) if name == Name(PB, "search"):
                if self._count(words, clauses):
                    return f"no page matches the search{_place(expr)}"
                return self.within(words, clauses)
            case (
                tree.Call(_, (first, *_)) | tree.Sequence((first, *_)) | tree.SetOperation(_, first)
            ):
                if not self._count(first, clauses):
                    return self.within(first, clauses)
        return None

    def _in_flwor(self, flwor: tree.Flwor, clauses: _Clauses) -> str | None:
        for clause in flwor.clauses:
            if isinstance(clause, tree.For) and not self._count(_ANY_ROW, (*clauses, clause)):
                return self.within(clause.source, clauses)
            if isinstance(clause, tree.Where) and not self._count(_ANY_ROW, (*clauses, clause)):
                condition = clause.condition
                text = quote(condition.span) if condition.span else ""
                before = _items(self._count(_ANY_ROW, clauses))
                return f"`where {text}`{_place(condition)} kept none of {before}"
            clauses = (*clauses, clause)
        return self.within(flwor.result, clauses)

    def _in_path(self, path: tree.Expr, clauses: _Clauses) -> str | None:
        before = None
        for stage, added in stages(path):
            if is_abbreviation(added):
                continue
            if count := self._count(stage, clauses):
                before = count
                continue
            if before is None:
                return self.within(stage, clauses)
            text = quote(added.span) if added.span else ""
            if isinstance(stage, tree.Filter) or (
                isinstance(stage, tree.Path) and getattr(stage.right, "predicates", None)
            ):
                return f"the predicate `[{text}]`{_place(added)} kept none of {_items(before)}"
            text = text.partition("[")[0] if isinstance(added, tree.Step) else text
            found = (
                f"the step `{text}`{_place(added)} matched nothing, starting from {_items(before)}"
            )
            return found + self._advice(stage, clauses)
        return None

    def _advice(self, stage: tree.Expr, clauses: _Clauses) -> str:
        """Tries the steps that users most often mean instead."""
        match stage:
            case tree.Path(left, tree.Step(axis, tree.NameTest(_, str(name))) as step):
                if name == "text" and self._count(tree.Path(left, _TEXT), clauses):
                    return "; for text nodes, write `text()`"
                at = "@" * (axis == "attribute")
                tbody = tree.Path(left, tree.Step("child", tree.NameTest("", "tbody")))
                for start, meant, advice in (
                    (left, replace(step, axis="attribute"), f"it is an attribute: write `@{name}`"),
                    (tbody, step, f"as in a browser, rows lie in a tbody: write `tbody/{name}`"),
                    (
                        left,
                        replace(step, test=tree.NameTest("", name.lower())),
                        f"HTML names are in lower case: write `{at}{name.lower()}`",
                    ),
                    (
                        left,
                        replace(step, test=tree.NameTest(None, name)),
                        f"it is in another namespace: write `{at}*:{name}`",
                    ),
                    (
                        tree.Path(left, tree.Step("descendant", tree.NameTest(None, None))),
                        step,
                        f"there is one deeper down: write `//{at}{name}`",
                    ),
                ):
                    fits = name == "tr" if start is tbody else axis in ("child", "attribute")
                    if fits and self._count(tree.Path(start, meant), clauses):
                        return f"; {advice}"
        return ""
