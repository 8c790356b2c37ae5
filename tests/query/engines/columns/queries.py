"""Random queries, as trees that can be shrunk."""

import re
from dataclasses import dataclass, replace

from tests.query.engines.columns import grammar, node_grammar, overlaps
from tests.query.engines.columns.grammar import PLURAL, SINGULAR

_HOLE = re.compile(r"%(\+?)([a-zA-Z]+)(?:@([a-z]+))?")
_STARTS = ("nodes", "nodes", "nodes", "items", "items", "items", "strs", "nums", "atoms")
_LOOPS = ("%flwor", "%flwor", "(%nodes ! %T@node)", "%T", "%T")
_SIMPLEST = {sort: forms[0] for sort, forms in grammar.LEAVES.items()}
_SIMPLEST |= {"clause": "", "condition": "true()", "pages": "collection()", "kind": "*"}
_WORDS_OF = grammar.WORDS_OF | overlaps.WORDS
_ALWAYS_ONE = ("map", "array", "built")


@dataclass(frozen=True)
class Phrase:
    sort: str
    parts: tuple

    def __str__(self):
        return "".join(map(str, self.parts))

    @property
    def query(self):
        body = str(self)
        return " ".join([*(d for name, d in grammar.DECLARATIONS.items() if name in body), body])

    def below(self):
        for part in self.parts:
            if isinstance(part, Phrase):
                yield part
                yield from part.below()

    def simpler(self, *, is_whole=True):
        """Shorter phrases, of which some may not be valid."""
        if len(simplest := _SIMPLEST.get(self.sort, str(self))) < len(str(self)):
            yield Phrase(self.sort, (simplest,))
        yield from (each for each in self.below() if is_whole or each.sort == self.sort)
        for index, part in enumerate(self.parts):
            if isinstance(part, Phrase):
                for other in part.simpler(is_whole=False):
                    parts = (*self.parts[:index], other, *self.parts[index + 1 :])
                    yield replace(self, parts=parts)


@dataclass(frozen=True)
class _Context:
    depth: int
    focus: str | None = None
    variables: tuple[tuple[str, str], ...] = ()

    def binding(self, name, sort):
        others = (each for each in self.variables if each[0] != name)
        return replace(self, variables=(*others, (name, sort)))

    def at_hand(self, sort):
        names = [name for name, own in self.variables if sort in (own, PLURAL.get(own))]
        return names + ["."] * 2 * (self.focus == sort)


class Writer:
    def __init__(self, random):
        self._random = random

    def query(self):
        random = self._random
        context = _Context(random.choice((2, 2, 3, 3, 3, 4)))
        if random.random() < 0.05:
            return self._expand(random.choice(grammar.DECLINED), "items", context)
        if random.random() < 0.1:
            return self._expand(random.choice(node_grammar.QUERIES), "items", _Context(2))
        if random.random() < 0.1:
            return self._expand(random.choice(grammar.IDIOMS), "items", _Context(2))
        return self._expand(random.choice(_LOOPS), random.choice(_STARTS), context)

    def overlapping_query(self):
        return self._expand(self._random.choice(overlaps.FORMS), "items", _Context(2))

    def _phrase(self, sort, context):
        return self._expand(self._form(sort, context), sort, context)

    def _form(self, sort, context):
        random = self._random
        if sort in _WORDS_OF:
            return random.choice(_WORDS_OF[sort])
        if sort in grammar.LEAVES and (context.depth <= 0 or random.random() < 0.15):
            if (names := context.at_hand(sort)) and random.random() < 0.6:
                return random.choice(names)
            nodes = context.at_hand("node")
            if nodes and sort in grammar.FROM_NODE and random.random() < 0.8:
                return random.choice(grammar.FROM_NODE[sort]).replace("§", random.choice(nodes))
            return random.choice(grammar.LEAVES[sort])
        roll = random.random()
        if sort not in _ALWAYS_ONE and (sort in PLURAL or sort in SINGULAR):
            if roll < 0.08:
                return random.choice(grammar.FOR_ANY_SORT)
            if roll < 0.35 and sort in SINGULAR:
                return random.choice(grammar.FOR_PLURALS)
            if roll < (0.6 if sort == "node" else 0.16) and SINGULAR.get(PLURAL.get(sort)) == sort:
                return random.choice(grammar.FOR_SINGULARS)
        return random.choice(grammar.FORMS[sort])

    def _expand(self, form, sort, context):
        return self._in_sequence(form, sort, context)[0]

    def _in_sequence(self, form, sort, context):
        """The phrase, and the context with the variables that it binds."""
        aliases = {"T": sort, "one": SINGULAR.get(sort), "many": PLURAL.get(sort)}
        parts, pending, end = [], [], 0
        for hole in _HOLE.finditer(form):
            binds, wanted, focus = (aliases.get(each, each) for each in hole.groups())
            parts.append(form[end : hole.start()])
            end = hole.end()
            if binds:
                # Few names, so that some hide others.
                pending.append((f"${wanted}{self._random.randint(1, 3)}", wanted))
                parts.append(pending[-1][0])
                continue
            is_free = hole[0] == form or (wanted in ("step", "test") and wanted != sort)
            inner = replace(context, depth=context.depth - (not is_free or context.depth > 2))
            if focus or wanted == "step":
                inner = replace(inner, focus=focus or "node")
            is_flwor = wanted == "flwor"
            parts.append(self._flwor(sort, inner) if is_flwor else self._phrase(wanted, inner))
            while pending:
                context = context.binding(*pending.pop())
        return Phrase(sort, (*parts, form[end:])), context

    def _flwor(self, sort, context):
        random, outer = self._random, context.variables
        clauses, loops = [], 0
        for index in range(random.choice((1, 2, 2, 3, 3, 4, 5))):
            form = random.choice(_LATER_CLAUSES if index else _FIRST_CLAUSES)
            if (loops := loops + form.startswith("for")) > 2 and form.startswith("for"):
                continue
            before = context
            clause, context = self._in_sequence(f"{form} ", "clause", context)
            if form.startswith("group"):
                for name, own in before.variables:
                    if (name, own) in context.variables and _is_own(name, own, outer, clauses):
                        context = context.binding(name, PLURAL.get(own, own))
            clauses.append(clause)
        result = self._expand(random.choice(("%T", "%one", "(%one, %one)")), sort, context)
        return Phrase(sort, ("(", *clauses, "return ", result, ")"))


def _is_own(name, sort, outer, clauses):
    return (name, sort) not in outer or any(name in clause.parts for clause in clauses)


_FIRST_CLAUSES = (
    *["for %+node in %nodes"] * 6,
    *("for %+node in %pages", "for %+node at %+int in %nodes", "for %+str in %strs"),
    *("for %+int in %ints", "for %+num in %nums", "for %+node allowing empty at %+int in %nodes"),
    *("for %+node as node() in %nodes", "let %+nodes := %nodes", "let %+strs := %strs"),
)
_LATER_CLAUSES = (
    *_FIRST_CLAUSES,
    "for tumbling window %+nodes in %nodes start $first when ($first/self::*, %bool)[1]",
    # A random condition is mostly false.
    *("where %condition", "where %bool", "where not(%bool) and %condition", "where not(%bool)"),
    *("where %bool or %condition", "where not(%bool and %bool)", "where %bool or not(%bool)"),
    *("let %+str := %str", "let %+int := %int", "let %+node := %node", "let %+map := %map"),
    *("let %+built := %built", "let %+nodes := %nodes", "count %+int", "count %+int"),
    *["order by %sortkey %direction", "order by %sortkey %direction, %sortkey %direction"] * 2,
    *("group by %+str := %str", "group by %+atom := %atom", "group by %+num := %num"),
    "group by %+str := %str, %+bool := %bool",
)
