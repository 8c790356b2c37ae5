"""The trees that Python derives from a page, on which some `pb:` functions are built.

Each is computed once for each version, on first use, and kept. XQuery reads it in three ways:

    pb:derived($node, NAME)          the root element of the tree of the node's page
    pb:derived-for($element, NAME)   the root's child `<at element="N">`, if the element is the
                                     N-th of its page, from 0. They ascend, and no N comes twice
    pb:page-element($node, N)        the N-th element of the node's page

A node of such a tree belongs to its page, so pb:url and pb:link work on it.
"""

from functools import partial
from pkgutil import resolve_name

import zstandard

from pagebase.store.catalog import layouts
from pagebase.store.derived import Derivation

_BYTES_WORTH_WORKERS = 160 << 20


def _packed_tree(
    function: str, part: str | None, url: str, xml: bytes, beside: bytes | None
) -> bytes:
    from pagebase.xml_trees import parsed

    xml = resolve_name(part)(xml) if part else xml
    root = parsed(xml)
    tree: str = resolve_name(function)(root, url, beside)
    return zstandard.ZstdCompressor(write_checksum=True).compress(tree.encode())


def _tree(
    name: str, revision: int, function: str, beside: str = "NULL", part: str | None = None
) -> Derivation:
    """The function takes a page's root, its URL and its value of `beside`, and gives canonical XML.

    `part` cuts a page's XML down to what the function reads.

    Raise the revision whenever a page would give another tree, so that kept ones are made again.
    """
    compute = partial(_packed_tree, function, part)
    return Derivation(name, str(revision), compute, _BYTES_WORTH_WORKERS, beside)


_TABLE = (
    _tree("blocks", 1, "pagebase.visual.trees:block_tree", layouts.FRAME),
    _tree("boxes", 1, "pagebase.visual.trees:box_tree", layouts.FRAME),
    _tree(
        "data",
        4,
        "pagebase.embedded.trees:data_tree",
        part="pagebase.embedded.items:declaring_part",
    ),
    _tree("image", 2, "pagebase.embedded.trees:image_tree"),
    _tree("state", 3, "pagebase.embedded.trees:state_tree"),
)
DERIVATIONS = {each.name: each for each in _TABLE}
