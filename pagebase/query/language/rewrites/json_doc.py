"""Lets json-doc() read stored pages.

json-doc($url)    becomes    if (pb:is-stored($url)) then parse-json(pb:page-json(doc($url)))
                             else json-doc($url)
"""

from dataclasses import replace
from typing import Any

from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.extended import (
    DynamicCall,
    FunctionReference,
    InlineFunction,
    Placeholder,
)
from pagebase.query.language.syntax.names import Name

_JSON_DOC = Name(names.FN, "json-doc")
_PARAMETERS = Name("urn:pagebase:json-doc", "url"), Name("urn:pagebase:json-doc", "options")


def read_stored_json(module: tree.Module) -> tree.Module:
    return tree.transform(module, _rewrite) if module.may_name("json-doc") else module


def _rewrite(node: Any) -> Any:
    match node:
        case FunctionReference(name, 1 | 2 as arity) if name == _JSON_DOC:
            return _function(arity, node)
        case tree.Call(name, (_,) | (_, _) as given) if name == _JSON_DOC:
            if any(isinstance(argument, Placeholder) for argument in given):
                return DynamicCall(_function(len(given), node), given, span=node.span)
            bound = tuple(map(tree.Let, _PARAMETERS, given))
            return tree.Flwor(bound, _body(len(given), node), span=node.span)
    return node


def _function(arity: int, place: tree.Syntax) -> tree.Expr:
    parameters = tuple(map(tree.Parameter, _PARAMETERS[:arity]))
    return InlineFunction(parameters, _body(arity, place), span=place.span)


def _body(arity: int, place: tree.Syntax) -> tree.Expr:
    def call(local: str, *arguments: tree.Expr, uri: str = names.FN) -> tree.Expr:
        return tree.Call(Name(uri, local), arguments, span=place.span)

    url, *options = map(tree.Variable, _PARAMETERS[:arity])
    stored = call("parse-json", call("page-json", call("doc", url), uri=names.PB), *options)
    # With a span of its own, it can be handed to Saxon without what stands around it.
    if span := place.span:
        start = span.start + max(span.text.find(_JSON_DOC.local), 0)
        span = replace(span, start=start, end=start + len(_JSON_DOC.local))
    outside = tree.Call(_JSON_DOC, (url, *options), span=span)
    return tree.If(call("is-stored", url, uri=names.PB), stored, outside, span=place.span)
