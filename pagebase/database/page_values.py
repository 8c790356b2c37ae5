"""What a mark may read at an element of a page."""

import re

from pagebase.embedded.addresses import Element, absolute, base_of
from pagebase.embedded.pictures import PICTURES, picture_address
from pagebase.learn.page.reading import visible_text

_LIKELY_ATTRIBUTES = ("@src", "@content", "@value", "@datetime", "@alt", "@title", "@aria-label")
_MACHINERY = re.compile(r"on[a-z]+|style|href|{.*")


def values_of(element: Element, url: str) -> dict[str, str]:
    root = element.getroottree().getroot()
    base = base_of(root, url)
    picture, link = next(element.iter(*PICTURES), None), _link_at(element)
    attributes = {
        f"@{name}": absolute(value, base) if name == "src" else value
        for name, value in element.items()
        if not (root.tag == "html" and _MACHINERY.fullmatch(name))
        and not (name[0] == "{" or name == "href" or (element is picture and "src" in name))
    }
    found = {
        "text": visible_text(element),
        "image": None if picture is None else picture_address(picture, base),
        "link": None if link is None else absolute(link.get("href"), base),
        **{name: attributes.get(name) for name in _LIKELY_ATTRIBUTES},
    }
    likely = {name: value for name, value in found.items() if value and value.strip()}
    # A class or an id is offered, but is never the first choice.
    return (likely or {"text": ""}) | {name: it for name, it in attributes.items() if it}


def _link_at(element: Element) -> Element | None:
    if element.get("href") is not None:
        return element
    links = (*element.iter("a", "area"), *element.iterancestors("a"))
    return next((it for it in links if it.get("href") is not None), None)
