"""The trees behind pb:data, pb:state and pb:image. See query/language/library/derivations.py."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress

from pagebase.embedded.addresses import Element, base_of
from pagebase.embedded.items import declared_in
from pagebase.embedded.pictures import PICTURES, noscript_twin, picture_address
from pagebase.embedded.states import attribute_states, script_states
from pagebase.errors import InputError
from pagebase.json_trees.to_tree import element_xml, text_xml


def data_tree(root: Element, url: str, _: object) -> str:
    things, broken = declared_in(root, url)
    items = "".join(_xml_within_limits("item", thing) for thing in things)
    return _element("data", items, ' broken="true"' if broken else "")


def state_tree(root: Element, url: str, _: object) -> str:
    contents: dict[Element, list[str]] = defaultdict(list)
    for script, name, value in script_states(root):
        contents[script].append(_xml_within_limits("json", value, {"name": name} if name else None))
    for element, name, value in attribute_states(root):
        contents[element].append(_element("attribute", attribute_tree(name, value)))
    return _pointing("state", root, {holder: "".join(own) for holder, own in contents.items()})


def attribute_tree(name: str, value: object) -> str:
    return _xml_within_limits("json", value, {"name": name})


def _xml_within_limits(name: str, value: object, attributes: dict[str, str] | None = None) -> str:
    """Empty for a value that is too deep or too large, so that the others are kept."""
    with suppress(InputError):
        return element_xml(name, value, attributes)
    return ""


def image_tree(root: Element, url: str, _: object) -> str:
    """A `fallback` is what a reader without scripts gets in place of another picture."""
    base, pictures = base_of(root, url), list(root.iter(*PICTURES))
    fallbacks = set(map(noscript_twin, pictures))
    contents = {
        picture: _element("fallback" if picture in fallbacks else "address", text_xml(address))
        for picture in pictures
        if (address := picture_address(picture, base))
    }
    return _pointing("image", root, contents)


def _pointing(name: str, root: Element, contents: Mapping[Element, str]) -> str:
    marks = (
        _element("at", contents[element], f' element="{number}"')
        for number, element in enumerate(root.iter("*") if contents else ())
        if element in contents
    )
    return _element(name, "".join(marks))


def _element(name: str, content: str, attributes: str = "") -> str:
    return f"<{name}{attributes}>{content}</{name}>" if content else f"<{name}{attributes}/>"
