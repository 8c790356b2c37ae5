"""What a peer needs added to a query: declarations, and the `pb:` functions in XQuery."""

import re
from pathlib import Path

from pagebase.query.language import library
from pagebase.query.language.syntax.names import PB, Name

_PB_CALL = re.compile(r"\bpb:([\w-]+)\(")
_MODULE_LINE = f'module namespace pb = "{PB}";'
# What must come before a variable declaration, and may come before an import.
_HEADER = re.compile(
    r"(?:\s+|\(:.*?:\)|(?:xquery|import|declare\s+(?:namespace|default|boundary-space))\s[^;]*;)*",
    re.DOTALL,
)


def uses_library(query: str) -> bool:
    return bool(_PB_CALL.search(query))


def with_declaration(query: str, declaration: str) -> str:
    header = _HEADER.match(query)
    split = header.end() if header else 0
    return f"{query[:split]} {declaration}; {query[split:]}"


def with_library(query: Path, folder: Path, url_of_node: str) -> str:
    """The query's text, with an import of just the definitions that it calls.

    They are written to `folder`. `url_of_node` is the peer's expression for the URL of `$node`.
    """
    text = query.read_text(encoding="utf-8")
    if not uses_library(text):
        return text
    files = library.files_for(Name(PB, local) for local in _PB_CALL.findall(text))
    definitions = [file.read_text(encoding="utf-8").removeprefix(_MODULE_LINE) for file in files]
    url = f"declare function pb:url($node as node()) as xs:string {{ {url_of_node} }};"
    unstyled = "declare function pb:styled-away($element as element()) as xs:string? { () };"
    module = folder / f"{query.stem}.xqm"
    module.write_text("\n".join([_MODULE_LINE, url, unstyled, *definitions]), encoding="utf-8")
    return with_declaration(text, f'import module namespace pb = "{PB}" at "{module.as_uri()}"')
