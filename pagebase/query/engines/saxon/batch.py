"""An expression that Saxon evaluates many times in one run, each with an outcome of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

from pagebase.query.engines.saxon.program import STYLED_AWAY, WITHOUT_REPEATS
from pagebase.query.engines.shared.building import temporary
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.extended import Case, DynamicCall, Try
from pagebase.query.language.syntax.names import ERR, FN, Name
from pagebase.rows.items import Atomic, Item, Value, members, sequence_of

Table: TypeAlias = Sequence[Sequence[Item]]
"""The values that one parameter takes."""


class RowError(NamedTuple):
    code: str
    """As `{uri}prefix:local`."""
    description: str


Outcome: TypeAlias = list[Item] | RowError


@dataclass(frozen=True, eq=False)
class Batch:
    """The query's body reads the `parameters`. `trees` hold the nodes that their values name."""

    query: Query
    parameters: tuple[Name, ...]
    variables: Mapping[str, Value] = field(default_factory=dict)
    allow_external: bool = False
    makes_nodes: bool = False
    trees: Sequence[Item] = ()
    styled_away: Value = ()
    """The numbers of the nodes that style sheets remove, and of those that they leave unseen."""


def as_one_query(
    batch: Batch, tables: Sequence[Table], choices: Sequence[Sequence[int]] | None
) -> tuple[Query, dict[str, Value]]:
    """Row i has `tables[p][choices[p][i]]` for parameter p; with no choices, `tables[p][i]`."""
    main, row = batch.query.main, tree.Variable(temporary("row"))
    assert main.body is not None
    given: dict[Name, Value] = {}
    lets = []
    for index, (name, table) in enumerate(zip(batch.parameters, tables, strict=True)):
        given[values := temporary(f"pagebase.values{index}")] = list(map(sequence_of, table))
        position: tree.Expr = row
        if choices is not None and len(table) == 1:
            position = tree.Literal("integer", "1")
        elif choices is not None and choices[index] != list(range(len(choices[index]))):
            chosen = temporary(f"pagebase.choices{index}")
            given[chosen] = Atomic("integers", " ".join(str(n + 1) for n in choices[index]))
            position = DynamicCall(tree.Variable(chosen), (row,))
        lets.append(tree.Let(name, DynamicCall(tree.Variable(values), (position,))))
    count = len((tables if choices is None else choices)[0]) if tables else 1
    given[last := temporary("pagebase.count")] = count
    rows = tree.Range(tree.Literal("integer", "1"), tree.Variable(last))

    facts = (
        tree.Variable(Name(ERR, "code")),
        tree.Call(Name(FN, "string"), (tree.Variable(Name(ERR, "description")),)),
    )
    failure = Case((tree.NameTest(None, None),), tree.ArrayConstructor(facts))
    outcome: tree.Expr = Try(tree.ArrayConstructor((main.body,)), (failure,))
    if batch.makes_nodes:
        outcome = tree.Call(WITHOUT_REPEATS, (outcome,))
    body = tree.Flwor((tree.For(row.name, rows), *lets), outcome)
    declarations = (tree.VariableDeclaration(name, None, external=True) for name in given)
    query = replace(
        batch.query, main=replace(main, prolog=(*main.prolog, *declarations), body=body)
    )
    variables = {str(name): value for name, value in given.items()}
    if batch.styled_away:
        variables[STYLED_AWAY] = batch.styled_away
    return query, {**batch.variables, **variables, "#trees": tuple(batch.trees)}


def outcomes_of(arrays: Sequence[Any]) -> list[Outcome]:
    return [
        list(members(each[0])) if len(each) == 1 else RowError(each[0].text, each[1])
        for each in arrays
    ]
