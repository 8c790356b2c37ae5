"""Reads a search. Any text is one: what cannot be an operator is a word, or is passed over.

tantivy's lenient parser is not used, since it takes `std::map`, `[1]` and URLs for its own syntax.
"""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

from pagebase.store.fulltext.words import analyzer, prepared

_TOKEN = re.compile(
    r"""(?P<minus>(?<![^\s(])-(?=[^\W\d]|["“„«(]))
    | ["“”„«＂](?P<phrase>[^"“”„«»＂]*+)["“”»＂](?P<star>\*)?
    | (?P<bracket>[()])
    | (?P<word>[^\s()"“”„«»＂、。，；：！？（）「」]++)""",
    re.VERBOSE,
)
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")
_OPERATORS = ("AND", "OR", "NOT")
_DEEPEST = 50
_SHORTEST_TO_COMPLETE = 3


@dataclass(frozen=True)
class Term:
    """Folded `words` that must follow each other. If it `is_prefix`, the last may go on."""

    typed: str
    words: tuple[str, ...]
    is_quoted: bool = False
    is_prefix: bool = False

    @property
    def to_stem(self) -> str | None:
        """The prepared word whose other forms match too."""
        if self.is_quoted or self.is_prefix:
            return None
        word = prepared(self.typed).replace("'", "")
        return word if len(analyzer().analyze(word)) == 1 else None


@dataclass(frozen=True)
class Not:
    operand: "Search"


@dataclass(frozen=True)
class Group:
    needs_all: bool
    operands: tuple["Search", ...]


Search: TypeAlias = Term | Not | Group
_Token: TypeAlias = Search | str


def parse(text: str, *, completes: bool = False) -> Search | None:
    """None if it has no word. With `completes`, the last word may be half typed."""
    tokens = list(_tokens(_NOT_TEXT.sub(" ", text)))
    if not any(isinstance(token, Term) for token in tokens):
        tokens = [Term(each, (each.lower(),)) for each in _OPERATORS if each in tokens]
    match tokens[-2:]:
        case ["NOT", _]:
            pass
        case [*_, Term(is_quoted=False, is_prefix=False) as last] if completes:
            if len(last.words[-1]) >= _SHORTEST_TO_COMPLETE:
                tokens[-1] = Group(False, (last, replace(last, is_prefix=True)))
    return _alternatives(deque(tokens))


def wanted_terms(search: Search | None) -> Iterator[Term]:
    """Those that are not under a NOT."""
    if isinstance(search, Term):
        yield search
    elif isinstance(search, Group):
        for operand in search.operands:
            yield from wanted_terms(operand)


def _tokens(text: str) -> Iterator[_Token]:
    """Terms, operators and brackets. Each `)` has its `(`."""
    depth = 0
    for found in _TOKEN.finditer(text):
        if found["minus"]:
            yield "NOT"
        elif found["bracket"] == "(":
            if (depth := depth + 1) <= _DEEPEST:
                yield "("
        elif found["bracket"]:
            if 0 < depth <= _DEEPEST:
                yield ")"
            depth = max(depth - 1, 0)
        elif found["word"] in _OPERATORS:
            yield found["word"]
        else:
            typed = found["word"] or found["phrase"]
            if words := tuple(analyzer().analyze(prepared(typed))):
                is_prefix = bool(found["star"]) or typed.rstrip(" ,.;?!").endswith("*")
                yield Term(typed.strip("*"), words, not found["word"], is_prefix)


def _alternatives(tokens: deque[_Token]) -> Search | None:
    """Reads up to a closing bracket. NOT binds most tightly, then AND, then OR."""
    alternatives: list[list[Search | None]] = [[]]
    is_negated = False
    while tokens and (token := tokens.popleft()) != ")":
        if token == "NOT":
            is_negated = not is_negated
            continue
        if token == "OR":
            alternatives.append([])
        elif token != "AND":
            operand = _alternatives(tokens) if isinstance(token, str) else token
            alternatives[-1].append(Not(operand) if operand and is_negated else operand)
        is_negated = False
    return _group(False, [_group(True, operands) for operands in alternatives])


def _group(needs_all: bool, operands: list[Search | None]) -> Search | None:
    distinct = tuple(dict.fromkeys(filter(None, operands)))
    return Group(needs_all, distinct) if len(distinct) > 1 else next(iter(distinct), None)
