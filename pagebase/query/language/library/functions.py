"""What is known of each `pb:` function, and of the standard ones that read the database.

Every list of such functions is derived from this table. A private function of a module stands
here only if Python code must know it.
"""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from pagebase.query.language.library.signature import Signature, parse_signature
from pagebase.store.catalog.layouts import HIDDEN

HOST = "the host"
"""Each engine provides it, from the database."""
REWRITE = "a rewrite"
"""Its calls are replaced before an engine sees the query."""


class Visibility(Enum):
    PUBLIC = auto()
    """It is in the manual."""
    INTERNAL = auto()
    """Rewrites, kernels and other modules of the library call it."""
    PRIVATE = auto()
    """Only its own module may call it."""


@dataclass(frozen=True)
class Function:
    declaration: str
    defined_in: str
    """HOST, REWRITE, or a file of the folder `xquery`."""
    visibility: Visibility = Visibility.PUBLIC
    reads: str | None = None
    """The catalog's column that it reads for the page of its argument."""
    finds: str | None = None
    """What it asks the catalog for: a `collection`, its `history`, a `search`, a `doc`, `rows`."""
    makes_nodes: bool = False
    """Then two calls with the same arguments differ."""
    derives: str | None = None
    """The entry of derivations.py whose tree it reads."""

    @cached_property
    def signature(self) -> Signature:
        return parse_signature(self.declaration)

    @property
    def is_page_local(self) -> bool:
        """Whether it sees no page but those of its arguments."""
        return self.finds is None

    @property
    def lists_pages(self) -> bool:
        """Whether it gives an item for each page of a collection, or for each that matches."""
        return self.finds in ("collection", "history", "search")

    @property
    def is_page_source(self) -> bool:
        """Whether those items are the pages themselves, in document order."""
        is_in_order = self.lists_pages and self.finds != "search"
        return is_in_order and self.signature.result == "document-node()*"


_INTERNAL, _PRIVATE = Visibility.INTERNAL, Visibility.PRIVATE
_TABLE = (
    Function("collection($name as xs:string? := ()) as document-node()*", HOST, finds="collection"),
    Function("uri-collection($name as xs:string? := ()) as xs:anyURI*", HOST, finds="collection"),
    Function("pb:history($name as xs:string? := ()) as document-node()*", HOST, finds="history"),
    Function("pb:search($words as xs:string?) as document-node()*", HOST, finds="search"),
    Function("doc($url as xs:string?) as document-node()?", HOST, finds="doc"),
    Function("doc-available($url as xs:string?) as xs:boolean", HOST, finds="doc"),
    Function("pb:is-stored($url as xs:string?) as xs:boolean", HOST, _INTERNAL, finds="doc"),
    Function("document-uri($node as node()? := .) as xs:anyURI?", HOST, reads="url"),
    Function("base-uri($node as node()? := .) as xs:anyURI?", HOST, reads="url"),
    Function("pb:url($node as node()? := .) as xs:string?", HOST, reads="url"),
    Function("pb:fetched($node as node()? := .) as xs:dateTime?", HOST, reads="fetched"),
    Function("pb:checked($node as node()? := .) as xs:dateTime?", HOST, reads="checked"),
    *(
        Function(signature, HOST, _INTERNAL)
        for signature in (
            "pb:derived($node as node(), $name as xs:string) as element()",
            "pb:derived-for($element as node(), $name as xs:string) as element()?",
            "pb:page-element($node as node(), $number as xs:integer) as element()?",
        )
    ),
    Function("pb:data($nodes as node()*) as element(item)*", "embedded/data.xqm", derives="data"),
    Function(
        "pb:state($nodes as node()*) as element(json)*", "embedded/state.xqm", derives="state"
    ),
    Function("pb:image($nodes as node()*) as xs:string*", "embedded/image.xqm", derives="image"),
    Function("pb:box($elements as element()*) as element(box)*", "visual/box.xqm", derives="boxes"),
    Function(
        "pb:blocks($nodes as node()*) as element(block)*", "visual/blocks.xqm", derives="blocks"
    ),
    Function("pb:styled-away($element as element()) as xs:string?", HOST, _INTERNAL, reads=HIDDEN),
    Function("pb:css($nodes as node()*, $selector as xs:string) as element()*", REWRITE),
    Function("pb:view($name as xs:string)", REWRITE, finds="rows"),
    Function(
        "pb:articles($collection as xs:string? := (), $markdown as xs:boolean := false())"
        " as map(*)*",
        REWRITE,
        finds="rows",
    ),
    Function(
        "pb:extract($vocabulary as xs:string, $collection as xs:string? := ()) as map(*)*",
        REWRITE,
        finds="rows",
    ),
    Function("pb:files($collection as xs:string? := ()) as map(*)*", REWRITE, finds="rows"),
    Function("pb:text($items as item()*) as xs:string", "text.xqm"),
    Function("pb:table($tables as node()*) as element(row)*", "table.xqm", makes_nodes=True),
    Function("pb:json-ld($nodes as node()*) as map(*)*", "json-ld.xqm"),
    Function("pb:json-ld-things($json as item()*) as map(*)*", "json-ld.xqm", _PRIVATE),
    Function("pb:exact-json($text as xs:string?) as item()?", "json-ld.xqm", _INTERNAL),
    Function("pb:decode-references($text as xs:string?) as xs:string?", "json-ld.xqm", _PRIVATE),
    Function(
        "pb:note($node as node(), $message as xs:string?) as xs:string?",
        "note.xqm",
        _INTERNAL,
        reads="url",
    ),
    Function(
        "pb:element-with-id($ids as xs:string*, $node as node()) as element()*", "id.xqm", _INTERNAL
    ),
    Function("pb:json($node as node()?) as xs:string?", "json.xqm"),
    Function("pb:json-value($element as element()) as xs:string", "json.xqm", _PRIVATE),
    Function("pb:page-json($page as node()?) as xs:string", "json.xqm", _INTERNAL, reads="url"),
    Function("pb:distance($a as xs:string?, $b as xs:string?) as xs:integer?", "distance.xqm"),
    Function("pb:link($nodes as node()*) as xs:string*", "links/link.xqm"),
    Function("pb:base-uri($node as node()?) as xs:string?", "links/link.xqm", _INTERNAL),
    Function(
        "pb:link-base($node as node()) as xs:string?", "links/link.xqm", _PRIVATE, reads="url"
    ),
    Function(
        "pb:resolve-url($reference as xs:string?, $base as xs:string?) as xs:string?",
        "links/url.xqm",
    ),
    Function("pb:url-host($text as xs:string) as xs:string?", "links/host.xqm", _INTERNAL),
    Function(
        "pb:number($value as item()?, $locale as xs:string? := ()) as xs:numeric?",
        "numbers/number.xqm",
    ),
    Function(
        "pb:number-in($text as xs:string, $locale as xs:string?, $language as xs:string?)"
        " as xs:decimal?",
        "numbers/number.xqm",
        _INTERNAL,
    ),
    Function(
        "pb:date($value as item()?, $format as xs:string? := ()) as xs:date?", "dates/date.xqm"
    ),
    Function(
        "pb:date-in($text as xs:string, $format as xs:string?, $language as xs:string?,"
        " $fetched as xs:dateTime?) as xs:date?",
        "dates/date.xqm",
        _INTERNAL,
    ),
    *(
        Function(signature, "locale.xqm", _INTERNAL)
        for signature in (
            "pb:locale($tag as xs:string?, $default as map(*)? := ()) as map(*)?",
            "pb:language($node as node()) as xs:string?",
            "pb:word-table($table as xs:string) as map(*)",
            "pb:meanings($entry as map(*)*, $language as xs:string?) as xs:string*",
            "pb:ascii-digits($text as xs:string?) as xs:string",
            "pb:refuse-text($code as xs:string, $text as xs:string, $reason as xs:string)",
        )
    ),
)

FUNCTIONS = {function.signature.name: function for function in _TABLE}
HOST_FUNCTIONS = {name: each for name, each in FUNCTIONS.items() if each.defined_in == HOST}
FILE_OF = {
    name: each.defined_in
    for name, each in FUNCTIONS.items()
    if each.defined_in not in (HOST, REWRITE) and each.visibility is not Visibility.PRIVATE
}
"""For each function that a query can call in a module of the library."""
PAGE_SOURCES = frozenset(name for name, each in FUNCTIONS.items() if each.is_page_source)
DERIVATION_OF = {name: each.derives for name, each in FUNCTIONS.items() if each.derives}
