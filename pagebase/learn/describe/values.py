"""Finds the values that vary from page to page of a kind, on a sample of its pages.

A value is an element that a short path names once on most pages: by its item property, its label,
its id or its class. In JSON and XML, the path is that from the root.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

from pagebase.learn.describe.weights import Study
from pagebase.learn.page.reading import TEXT, looks_stable
from pagebase.learn.page.tree import Node
from pagebase.learn.page.writing import OutputField, literal, name_test
from pagebase.learn.records.words import DATE, PRICE, telling_words

_FRAME = frozenset(("nav", "footer", "aside", "button", "noscript"))
_FRAME_WORDS = re.compile(
    r"(?i)(?<![a-z])(?:nav|navbar|navigation|menu|breadcrumbs?|crumbs?|footer|sidebar|related"
    r"|pager|pagination|comments?|share|cookies?|prev|next)(?![a-z])"
)
_LABELS = {"th": "td", "td": "td", "dt": "dd"}
_LONGEST_LABEL = 40
_DEEPEST = 8
_HEADING, _DECLARED, _LABELLED, _NAMED, _UNNAMED = range(5)


class _Candidate(NamedTuple):
    """`rank` is lower for the better way to name an element. `path` follows the page."""

    rank: int
    name: str
    path: str


_FIRST_HEADING = _Candidate(_HEADING, "heading", "//h1")


class Value(NamedTuple):
    """`expression` reads it from `$page`."""

    name: str
    expression: str
    example: Node
    evidence: float
    """Values whose evidence adds up to 1 show that a page is about one thing, and is no list."""


def varying_values(documents: Sequence[Node]) -> list[Value]:
    """One page alone gives its heading and its labelled values."""
    found = [_named_once(document) for document in documents]
    holders = Counter(candidate for page in found for candidate in page)
    if any(map(_starts_with_another_heading, documents)):
        holders.pop(_FIRST_HEADING, None)
    usable = []
    for candidate, pages in holders.items():
        nodes = [page[candidate] for page in found if candidate in page]
        if pages >= Study.MIN_FILLED * len(documents) and _is_a_value(candidate, nodes):
            usable.append((candidate, nodes))
    usable.sort(key=lambda each: (_priority(*each), each[0].rank, each[1][0].order))
    chosen: list[tuple[_Candidate, list[Node]]] = []
    for candidate, nodes in usable:
        if len(chosen) < Study.MOST_VALUES and not any(_repeats(nodes, it) for _, it in chosen):
            chosen.append((candidate, nodes))
    taken = {"url"}
    return [
        Value(
            _unused(_name(candidate, nodes), taken),
            f"($page{candidate.path})[1]/pb:text(.)",
            nodes[0],
            _evidence(candidate, nodes),
        )
        for candidate, nodes in chosen
    ]


def _starts_with_another_heading(document: Node) -> bool:
    """Whether its first h1 is hidden, or is not the one that its title repeats, as in a dialog."""
    headings, titles = document.tree.named("h1"), document.tree.named("title")
    if len(headings) < 2:
        return False
    is_titled = [bool(titles and it.text and it.text in titles[0].text) for it in headings]
    return headings[0].hider >= 0 or (any(is_titled) and not is_titled[0])


def attribute_columns(documents: Sequence[Node], names: Sequence[str]) -> list[OutputField]:
    """For XML, which often keeps its values there. `names` are taken."""
    texts: dict[tuple[str, str], list[str]] = defaultdict(list)
    for document in documents:
        for candidate, (node, *others) in _by_path(document).items():
            for name, text in () if others else node.source.items():
                texts[candidate.path, name_test(name)].append(text)
    taken = {"url", *names}
    return [
        OutputField(_unused(name.rpartition(":")[2], taken), f"($page{path}/@{name})[1]/string()")
        for (path, name), found in texts.items()
        if len(found) >= Study.MIN_FILLED * len(documents)
        and len(set(found)) >= min(2, len(documents))
    ][: Study.MOST_VALUES - len(names)]


def _is_a_value(candidate: _Candidate, nodes: Sequence[Node]) -> bool:
    if len(nodes) == 1:
        return candidate.rank <= _LABELLED or nodes[0].tree.is_xml
    return len({node.text for node in nodes}) > 1


def _is_like(pattern: re.Pattern[str], nodes: Sequence[Node]) -> bool:
    return all(
        len(node.preview) < _LONGEST_LABEL and pattern.search(node.preview) for node in nodes
    )


def _priority(candidate: _Candidate, nodes: Sequence[Node]) -> int:
    is_typed = _is_like(PRICE, nodes) or _is_like(DATE, nodes)
    return min(candidate.rank, _DECLARED) if is_typed else candidate.rank


def _evidence(candidate: _Candidate, nodes: Sequence[Node]) -> float:
    if nodes[0].tree.is_xml or candidate.name in ("title", "heading") or len(nodes) < 2:
        return 0
    if all(PRICE.fullmatch(node.preview) for node in nodes):
        return 1
    return 0.5 if candidate.rank in (_DECLARED, _LABELLED) else 0


def _repeats(nodes: Sequence[Node], others: Sequence[Node]) -> bool:
    """Whether, in HTML, they have the others' texts, or lie in or around the others."""
    if nodes[0].tree.is_xml:
        return False
    by_page = {other.tree: other for other in others}
    pairs = [(node, by_page[node.tree]) for node in nodes if node.tree in by_page]
    return bool(pairs) and all(a.text == b.text or a.holds(b) or b.holds(a) for a, b in pairs)


def _name(candidate: _Candidate, nodes: Sequence[Node]) -> str:
    if candidate.name:
        return candidate.name
    return "price" if _is_like(PRICE, nodes) else "date" if _is_like(DATE, nodes) else "text"


def _unused(name: str, taken: set[str]) -> str:
    names = (f"{name}_{number}" if number > 1 else name for number in count(1))
    taken.add(name := next(each for each in names if each not in taken))
    return name


def _by_path(document: Node) -> dict[_Candidate, list[Node]]:
    paths_to = _data_paths if document.tree.is_xml else _page_paths
    named: dict[_Candidate, list[Node]] = defaultdict(list)
    for node in document.tree.named("*"):
        for candidate in paths_to(node):
            named[candidate].append(node)
    return named


def _named_once(document: Node) -> dict[_Candidate, Node]:
    """The elements with text for which a path finds no other element."""
    is_xml = document.tree.is_xml
    return {
        candidate: node
        for candidate, (node, *others) in _by_path(document).items()
        if (not others or candidate.rank == _HEADING) and _shows_a_value(node, candidate, is_xml)
    }


def _shows_a_value(node: Node, candidate: _Candidate, is_xml: bool) -> bool:
    if is_xml:
        return bool(node.children) and all(child.name == TEXT for child in node.children)
    if candidate.path == "//head/title":
        return bool(node.text)
    if node.hider >= 0 or not node.pieces:
        return False
    if candidate.rank == _HEADING:
        return True
    is_plain = node.pieces <= 3 or any(child.is_words for child in node.children)
    is_prose = node.chars >= Study.PROSE_CHARS * node.pieces
    is_value = is_plain or is_prose or candidate.rank <= _LABELLED
    return is_value and not any(map(_is_frame, (node, *node.ancestors())))


def _is_frame(node: Node) -> bool:
    """A wrapper of most of the page is none, even if its class is `has-sidebar`."""
    if node.is_opaque:
        return True
    is_named_so = node.name in _FRAME or any(map(_FRAME_WORDS.search, node.marks))
    return is_named_so and 2 * node.chars < node.tree.document.chars


def _data_paths(node: Node) -> Iterator[_Candidate]:
    line = [node, *islice(node.ancestors(), _DEEPEST)]
    if len(line) <= _DEEPEST:
        path = "".join(f"/{each.name}" for each in reversed(line))
        yield _Candidate(_NAMED, node.name.removeprefix("*:"), path)


def _page_paths(node: Node) -> Iterator[_Candidate]:
    if node.name == "h1":
        yield _FIRST_HEADING
        yield from (_Candidate(_DECLARED, "heading", it.path) for it in _own_paths(node))
    elif node.name == "title" and node.parent.name == "head":
        yield _Candidate(_DECLARED, "title", "//head/title")
    if (label := _label_of(node)) and (name := _column_name(label.text)):
        labelled = f"//{label.name}[pb:text(.) = {literal(label.text)}]"
        yield _Candidate(_LABELLED, name, f"{labelled}/following-sibling::{node.name}[1]")
    own = list(_own_paths(node))
    yield from own
    if not own and node.parent.is_element and node.pieces:
        for above in islice(_own_paths(node.parent), 2):
            yield _Candidate(max(above.rank, _NAMED), above.name, f"{above.path}/{node.name}")
        if node.name in ("h2", "time", "address", "article", "main", "p"):
            name = {"h2": "subheading", "p": ""}.get(node.name, node.name)
            yield _Candidate(_UNNAMED, name, f"//{node.name}")


def _label_of(node: Node) -> Node | None:
    """The term before a definition, or the first of a row's two cells."""
    before = node.sibling(-1)
    if not before or _LABELS.get(before.name) != node.name or before.chars > _LONGEST_LABEL:
        return None
    if before.pieces > 1 or node.chars > Study.LONGEST_RECORD or node.below("table"):
        return None
    return before if before.name == "dt" or len(node.parent.children) == 2 else None


def _own_paths(node: Node) -> Iterator[_Candidate]:
    if name := node.get("itemprop"):
        yield _Candidate(
            _DECLARED, _column_name(name), f"//{node.name}[@itemprop = {literal(name)}]"
        )
    tests = [(it, f"contains-token(@class, {literal(it)})") for it in dict.fromkeys(node.classes)]
    if name := node.get("id"):
        tests.insert(0, (name, f"@id = {literal(name)}"))
    for name, test in tests:
        if looks_stable(name) or name in node.template_classes:
            words = "_".join(telling_words(name)[-3:])
            yield _Candidate(_NAMED if words else _UNNAMED, words, f"//{node.name}[{test}]")


def _column_name(label: str) -> str:
    """Empty unless it has a letter."""
    name = "_".join(re.findall(r"[^\W_]+", label.lower()))
    return name if re.search(r"[^\W\d_]", name) else ""
