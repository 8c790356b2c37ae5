"""The address of the picture that a reader gets, on a wide screen and once scripts have run."""

import re
from collections.abc import Iterator
from itertools import islice
from operator import methodcaller

from pagebase.embedded.addresses import Element, absolute

PICTURES = ("img", "amp-img")

LAZY_SETS = ("data-srcset", "data-lazy-srcset", "data-original-set", "data-src-set")
LAZY_SOURCES = (
    *("data-src", "data-lazy-src", "data-original", "data-lazy", "data-lazyload", "data-lazy-load"),
    *("data-original-src", "data-actualsrc", "data-echo", "data-cfsrc", "data-ezsrc"),
    *("data-flickity-lazyload", "data-splide-lazy", "data-defer-src", "data-delayed-url"),
    *("nitro-lazy-src", "lazy-src", "ng-src"),
)
_CANDIDATE = re.compile(r"[\s,]*+(\S*[^\s,])(?:,+|([^,]*))")
_SIZE = re.compile(r"\s*([0-9]{1,9}(?:\.[0-9]{1,9})?)[wx]")
_UNUSABLE = re.compile(r"\s*(?:\Z|#|data:|about:|javascript:|blob:)|.*(?:\{\w*\}|\{\{|\$\{)", re.I)
_STAND_IN = re.compile(
    r"(?:\A|/)(?:blank|spacer|pixel|transparent|clear|empty|grey|gray|1x1|loading|loader|spinner"
    r"|(?:lazy[-_]?)?placeholder|lazy(?:load)?)\.(?:gif|png|svg|jpe?g|webp)(?:\?|\Z)",
    re.IGNORECASE,
)
_PATH = re.compile(r"[./]")
_PICTURE_FILE = re.compile(r'[^\s"?]+\.(?:avif|gif|jpe?g|png|svg|webp)(?:\?\S*)?', re.IGNORECASE)
_WIDTH = re.compile(
    r"(min|max)-width\s*:\s*([0-9]{1,9}(?:\.[0-9]{1,9})?)(r?em)?|width\s*([<>])=?\s*([0-9]{1,9})(r?em)?"
)
_OTHER_MEDIA = re.compile(r"print|portrait|dark|reduce")
_SCREEN_WIDTH = 1920
_PIXELS_PER_EM = 16


def picture_address(element: Element, base: str) -> str | None:
    """Of an `img`. `base` is the page's, as `base_of` gives it."""
    addresses = (absolute(each, base) for each in references(element) if is_real(each))
    return next(filter(None, addresses), None)


def noscript_twin(element: Element) -> Element | None:
    """The copy beside a lazy picture that a reader without scripts gets."""
    is_lazy = any(element.get(name) for name in (*LAZY_SETS, *LAZY_SOURCES))
    if (is_real(element.get("src", "")) and not is_lazy) or _is_in_noscript(element):
        return None
    outer = element.getparent() if _is_in_picture(element) else element
    twins = []
    for step in methodcaller("getnext"), methodcaller("getprevious"):
        if (sibling := step(outer)) is not None and sibling.tag == "noscript":
            for twin in islice(sibling.iter("img"), 1):
                if any(it and it in element.values() for it in map(twin.get, ("src", "alt"))):
                    return twin
                # Between two pictures, it may be the copy of the other one.
                if (other := step(sibling)) is None or other.tag not in ("img", "picture"):
                    twins.append(twin)
    return twins[0] if len(twins) == 1 else None


def is_real(reference: str) -> bool:
    return not (_UNUSABLE.match(reference) or _STAND_IN.search(reference))


def _is_in_noscript(element: Element) -> bool:
    return next(element.iterancestors("noscript"), None) is not None


def _is_in_picture(element: Element) -> bool:
    return (parent := element.getparent()) is not None and parent.tag == "picture"


def references(element: Element) -> Iterator[str]:
    """The best first."""
    if _is_in_picture(element):
        sources = []
        for sibling in element.itersiblings("source", "img", preceding=True):
            if sibling.tag == "img":
                break
            sources.append(sibling)
        for source in reversed(sources):
            if _suits_screen(source.get("media", "").lower()):
                for name in (*LAZY_SETS, "srcset"):
                    yield from largest_first(source.get(name, ""))
    for name in LAZY_SETS:
        yield from largest_first(element.get(name, ""))
    # Some of these names also serve as switches, as in data-lazy="true".
    yield from filter(_PATH.search, (element.get(name, "") for name in LAZY_SOURCES))
    yield from largest_first(element.get("srcset", ""))
    yield element.get("src", "")
    if (twin := noscript_twin(element)) is not None:
        yield from references(twin)
    own = (value for name, value in element.items() if name.startswith("data-"))
    yield from filter(_PICTURE_FILE.fullmatch, own)


def largest_first(srcset: str) -> list[str]:
    sizes = {address: float(size[:-1] or 1) for address, size in candidates(srcset)}
    return sorted(sizes, key=sizes.__getitem__, reverse=True)


def candidates(srcset: str) -> Iterator[tuple[str, str]]:
    """Each address with its size, such as `2x`, or "". An address may hold commas."""
    at = 0
    while found := _CANDIDATE.match(srcset, at):
        size, at = _SIZE.match(found[2] or ""), found.end()
        yield found[1], size[0].strip() if size else ""


def _suits_screen(media: str) -> bool:
    def holds(limit: re.Match[str]) -> bool:
        width = float(limit[2] or limit[5]) * (_PIXELS_PER_EM if limit[3] or limit[6] else 1)
        is_least = limit[1] == "min" or limit[4] == ">"
        return width <= _SCREEN_WIDTH if is_least else width >= _SCREEN_WIDTH

    return any(
        not _OTHER_MEDIA.search(query) and all(map(holds, _WIDTH.finditer(query)))
        for query in media.split(",")
    )
