"""The trees behind pb:box and pb:blocks, as canonical XML."""

from copy import deepcopy

from lxml import etree

from pagebase.json_trees.to_tree import attribute_xml, text_xml
from pagebase.store.catalog.layouts import Box, unpack_layout
from pagebase.visual.blocks import Block
from pagebase.visual.elements import Element, parse_rendered
from pagebase.visual.pieces import Piece, is_left_out
from pagebase.visual.roles import page_blocks

# The HTML parser gives no name in upper case.
_LEFT_OUT = "LEFT-OUT"
# Outside an `html` element, pb:text would read what these hold.
_FALLBACK_HOLDERS = ("audio", "canvas", "meter", "progress", "video")


def box_tree(_: Element, __: str, frame: bytes | None) -> str:
    boxes = unpack_layout(frame).boxes if frame else []
    marks = (f'<at element="{place}">{_box(box)}</at>' for place, box in enumerate(boxes) if box)
    return _element("boxes", {}, "".join(marks))


def _box(box: Box) -> str:
    style = box.style
    attributes = {
        **{"x": box.x, "y": box.y, "width": box.width, "height": box.height},
        **{"visible": box.is_visible, "clipped": box.is_clipped, "fixed": box.is_fixed},
        "font-family": style.font_family,
        "font-size": f"{style.font_size:g}",
        "font-weight": style.font_weight,
        **{"italic": style.is_italic, "struck": style.is_struck, "color": style.color},
        **({"background": style.background} if style.background else {}),
    }
    return _element("box", attributes, "")


def block_tree(root: Element, _: str, frame: bytes | None) -> str:
    if frame is None:
        return "<blocks/>"
    rendered = parse_rendered(etree.tostring(root), unpack_layout(frame))
    return _element("blocks", {}, "".join(map(_block, page_blocks(rendered))))


def _block(block: Block) -> str:
    """Line breaks keep the texts of neighbouring blocks apart."""
    edges = block.edges
    attributes = {
        "role": block.role,
        **{"x": edges.left, "y": edges.top, "width": edges.width, "height": edges.height},
        "coherence": block.coherence,
    }
    parts = [*map(_block, block.children)] or [*map(_copy, block.pieces)]
    return _element("block", attributes, "\n".join(parts) + "\n")


def _copy(piece: Piece) -> str:
    content = (*piece.before, *piece.content, *piece.after)
    return "".join(text_xml(it) if isinstance(it, str) else _shown(it) for it in content)


def _shown(element: Element) -> str:
    """A copy without what is hidden in it. For a cleaned page, lxml writes canonical XML."""
    copy = deepcopy(element)
    for own, copied in list(zip(element.iter(), copy.iter(), strict=True)):
        if isinstance(own.tag, str) and is_left_out(own):
            copied.tag = _LEFT_OUT
        elif own.tag in _FALLBACK_HOLDERS:
            copied.text, copied[:] = None, []
    etree.strip_elements(copy, _LEFT_OUT, etree.Comment, etree.PI, with_tail=False)
    return str(etree.tostring(copy, encoding="unicode", with_tail=False))


def _attributes(attributes: dict[str, object]) -> str:
    texts = (str(it).lower() if isinstance(it, bool) else str(it) for it in attributes.values())
    return "".join(map(' {}="{}"'.format, attributes, map(attribute_xml, texts)))


def _element(name: str, attributes: dict[str, object], content: str) -> str:
    start = f"<{name}{_attributes(attributes)}"
    return f"{start}>{content}</{name}>" if content else f"{start}/>"
