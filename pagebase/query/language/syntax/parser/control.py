"""The expressions that begin with a keyword: FLWOR, quantifiers, branches and try."""

from abc import abstractmethod

from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.extended import (
    Case,
    Switch,
    Try,
    Window,
    WindowCondition,
    bound_variables,
)
from pagebase.query.language.syntax.names import Name
from pagebase.query.language.syntax.parser.constructors import ConstructorParser

# Each keyword is an ordinary element name unless one of these tokens follows.
_OPENINGS = {
    "for": ("$", "tumbling", "sliding"),
    "let": ("$",),
    "some": ("$",),
    "every": ("$",),
    "if": ("(",),
    "switch": ("(",),
    "typeswitch": ("(",),
    "try": ("{",),
}


class ControlParser(ConstructorParser):
    empty_greatest = False

    @abstractmethod
    def operation(self, lowest: int = 0) -> tree.Expr: ...

    def expression(self) -> tree.Expr:
        start = self.start
        items = [self.single()]
        while self.accept(","):
            items.append(self.single())
        return items[0] if len(items) == 1 else tree.Sequence(tuple(items), span=self.span(start))

    def single(self) -> tree.Expr:
        """An expression with no comma at its top."""
        self.descend()
        keyword = self.token
        if keyword not in _OPENINGS or self.peek() not in _OPENINGS[keyword]:
            result = self.operation()
        elif keyword in ("for", "let"):
            result = self._flwor()
        elif keyword == "if":
            result = self._if()
        elif keyword in ("some", "every"):
            result = self._quantified()
        elif keyword == "try":
            result = self._try()
        else:
            result = self._switch()
        self.depth -= 1
        return result

    def _after(self, keyword: str) -> tree.Expr:
        self.expect(keyword)
        return self.single()

    def _operand(self) -> tree.Expr:
        self.expect("(")
        operand = self.expression()
        self.expect(")")
        return operand

    def _if(self) -> tree.If:
        start = self.start
        self.advance()
        return tree.If(
            self._operand(), self._after("then"), self._after("else"), span=self.span(start)
        )

    def _quantified(self) -> tree.Quantified:
        start, quantifier = self.start, self.advance()
        bindings = self.separated(self._quantifier_binding)
        return tree.Quantified(
            quantifier, bindings, self._after("satisfies"), span=self.span(start)
        )

    def _quantifier_binding(self) -> tree.For:
        start, variable, declared = self.start, self.variable_name(), self.declared_type()
        return tree.For(variable, self._after("in"), type=declared, span=self.span(start))

    def _switch(self) -> Switch:
        start, keyword = self.start, self.advance()
        operand = self._operand()
        cases = [self._case(keyword, "case")]
        while self.token == "case":
            cases.append(self._case(keyword, "case"))
        cases.append(self._case(keyword, "default"))
        return Switch(keyword, operand, tuple(cases), span=self.span(start))

    def _case(self, switch: str, keyword: str) -> Case:
        start = self.start
        self.expect(keyword)
        variable = self.variable_name() if switch == "typeswitch" and self.token == "$" else None
        tests: tuple[tree.Expr | tree.SequenceType, ...]
        if keyword == "default":
            tests = ()
        elif switch == "switch":
            tests = self.separated(self.single, "case")
        else:
            if variable:
                self.expect("as")
            tests = self.separated(self.sequence_type, "|")
        return Case(tests, self._after("return"), variable, span=self.span(start))

    def _try(self) -> Try:
        start = self.start
        self.advance()
        body = self.enclosed()
        catches = [self._catch()]
        while self.token == "catch":
            catches.append(self._catch())
        return Try(body, tuple(catches), span=self.span(start))

    def _catch(self) -> Case:
        start = self.start
        self.expect("catch")
        tests = self.separated(lambda: self.name_test(self.namespaces[""]), "|")
        return Case(tests, self.enclosed(), span=self.span(start))

    def _flwor(self) -> tree.Flwor:
        flwor_start = self.start
        clauses: list[tree.Clause] = []
        while True:
            start, keyword = self.start, self.token
            if self.accept("for"):
                windowed = self.token in ("tumbling", "sliding")
                clauses += [self._window(start)] if windowed else self.separated(self._for)
            elif self.accept("let"):
                clauses += self.separated(self._let)
            elif self.accept("where"):
                clauses.append(tree.Where(self.single(), span=self.span(start)))
            elif keyword == "count" and self.peek() == "$":
                self.advance()
                clauses.append(tree.Count(self.variable_name(), span=self.span(start)))
            elif keyword == "group":
                self._group_by(clauses)
            elif keyword in ("order", "stable"):
                stable = self.accept("stable")
                self.expect("order", "by")
                keys = self.separated(self._order_key)
                clauses.append(tree.OrderBy(keys, stable, span=self.span(start)))
            else:
                result = self._after("return")
                return tree.Flwor(tuple(clauses), result, span=self.span(flwor_start))

    def _for(self) -> tree.For:
        start, variable, declared = self.start, self.variable_name(), self.declared_type()
        allowing_empty = self.accept("allowing")
        if allowing_empty:
            self.expect("empty")
        position = self.variable_name() if self.accept("at") else None
        if position == variable:
            self.report(f"${variable} cannot be both an item and its position", "XQST0089", start)
        source = self._after("in")
        return tree.For(variable, source, position, declared, allowing_empty, span=self.span(start))

    def _let(self) -> tree.Let:
        start, variable, declared = self.start, self.variable_name(), self.declared_type()
        return tree.Let(variable, self._after(":="), declared, span=self.span(start))

    def _window(self, start: int) -> Window:
        kind = self.advance()
        self.expect("window")
        variable, declared = self.variable_name(), self.declared_type()
        source = self._after("in")
        first = self._window_condition("start")
        only_end = self.accept("only")
        has_end = only_end or kind == "sliding" or self.token == "end"
        last = self._window_condition("end") if has_end else None
        window = Window(
            kind, variable, source, first, last, only_end, declared, span=self.span(start)
        )
        self.report_repeats(
            ((name, start) for name in bound_variables([window])),
            "this window binds ${} twice",
            "XQST0103",
        )
        return window

    def _window_condition(self, keyword: str) -> WindowCondition:
        start = self.start
        self.expect(keyword)
        variables = [("", self.variable_name())] if self.token == "$" else []
        for role in ("at", "previous", "next"):
            if self.accept(role):
                variables.append((role, self.variable_name()))
        return WindowCondition(tuple(variables), self._after("when"), span=self.span(start))

    def _group_by(self, clauses: list[tree.Clause]) -> None:
        """Appends the clause, after a `let` for each key that has its own expression."""
        start = self.start
        self.expect("group", "by")
        keys = self.separated(lambda: self._group_key(clauses))
        bound = set(bound_variables(clauses))
        for key in keys:
            if key.variable not in bound:
                message = f"cannot group by ${key.variable}: no clause of this loop binds it"
                self.report(message, "XQST0094", start)
        clauses.append(tree.GroupBy(keys, span=self.span(start)))

    def _group_key(self, clauses: list[tree.Clause]) -> tree.GroupKey:
        start = self.start
        if self.token != "$":
            raise self.expected("a variable, as in 'group by $key := @class'")
        variable, declared = self.variable_name(), self.declared_type()
        if declared or self.token == ":=":
            value = self._after(":=")
            atomized = tree.Call(Name(names.FN, "data"), (value,), span=value.span)
            clauses.append(tree.Let(variable, atomized, declared, span=self.span(start)))
        return tree.GroupKey(variable, self._collation(), span=self.span(start))

    def _order_key(self) -> tree.OrderKey:
        start, value = self.start, self.single()
        descending = not self.accept("ascending") and self.accept("descending")
        greatest = self.empty_greatest
        if self.accept("empty"):
            greatest = self.one_of("greatest", "least") == "greatest"
        return tree.OrderKey(value, descending, greatest, self._collation(), span=self.span(start))

    def _collation(self) -> str | None:
        return self.uri() if self.accept("collation") else None
