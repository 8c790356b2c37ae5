"""Suggests the `--follow` rule for a list's next page."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from pagebase.ingest.crawl.pagination import NEXT_MARK, NEXT_WORDS
from pagebase.learn.page.writing import literal, regex_for
from pagebase.learn.records import steps
from pagebase.learn.records.alignment import is_address
from pagebase.learn.records.outline import Node
from pagebase.learn.records.steps import Step, Test, written
from pagebase.learn.records.words import words_of

_MORE_WORDS = (
    r"^\W*(older( \w+)?|(load|show) more( \w+)?|next (posts|entries|items|\d+ \w+)"
    r"|volgende|próxim[ao]|successiv[ao]"
    r"|avanti|nästa|następna|далее|следующая|다음|次のページ)\W*$"
)
_LAST_PAGE = re.compile("^(»|>>)$")


def next_page_rule(document: Node, records: Sequence[Node]) -> str | None:
    """It names the link by what stays the same from page to page, never by its place."""
    inside = {node for record in records[:-1] for node in record.walk() if node.tag == "a"}
    links = [
        node
        for node in document.walk()
        if node.tag in ("a", "link") and node not in inside and _leads_away(node)
    ]
    # The pager is likelier just after the list than anywhere before it.
    links.sort(key=lambda node: (node.order < records[-1].order, abs(node.order - records[-1].end)))
    rules = [rule for link in links for rule in _ways_to_name(link)]
    if rules:
        return min(rules, key=lambda rule: rule[0])[1]
    return next(filter(None, (_numbered(link) for link in links)), None)


def _leads_away(link: Node) -> bool:
    reference = link.get("href") or ""
    return is_address(reference) and not reference.startswith("#")


def _ways_to_name(link: Node) -> Iterator[tuple[int, str]]:
    """Rules for a link that says "next", each with its rank."""
    if "next" in (link.get("rel") or "").split():
        yield int(link.tag == "link"), f'//{link.tag}[contains-token(@rel, "next")]'
    if link.tag != "a" or not link.parent:
        return
    if _says_next(link.text):
        rank = 2 if re.search(r"\w", link.text) else 5 + bool(_LAST_PAGE.match(link.text))
        # In "Next 20" the number falls towards the end.
        words = re.split(r" ?\d", link.text)[0]
        counted = f"matches(pb:text(.), {literal(f'^{regex_for(words)} ?[0-9]')})"
        yield rank, f"//a[{steps.has_text(words).xpath if words == link.text else counted}]"
    for node, place in ((link, ""), *((child, f"{child.tag}/") for child in link.children[:2])):
        for attribute in ("aria-label", "title", "alt"):
            if (value := node.get(attribute)) and (_says_next(value) or _ends_in_next_page(value)):
                yield 3, f"//a[{place}@{attribute} = {literal(value)}]"
    for node, below in ((link, ""), (link.parent, "/a")):
        for name in node.classes:
            if re.search(NEXT_MARK, " ".join(words_of(name))) or words_of(name)[:1] == ["next"]:
                yield 4, written([Step(node.tag, (steps.has_class(name),), is_deep=True)]) + below


def _says_next(text: str) -> bool:
    return bool(re.search(f"{NEXT_WORDS}|{_MORE_WORDS}", text, re.IGNORECASE))


def _ends_in_next_page(text: str) -> bool:
    return text.lower().endswith("next page")


def _numbered(link: Node) -> str | None:
    """A rule for all the numbers of the pager that this link is in."""
    if not (link.text.isdecimal() and len(link.text) < 6):
        return None
    wanted = {str(int(link.text) + offset) for offset in (-1, 1)}
    is_number = Test('matches(pb:text(.), "^[0-9]+$")', 1, lambda node: node.text.isdecimal())
    for pager in islice(link.ancestors(), 3):
        shown = (
            re.findall(r"\d+", node.text) for node in islice(pager.walk(), 200) if node.is_words
        )
        if pager.chars < 200 and any(wanted.intersection(numbers) for numbers in shown):
            line = (pager, *islice(pager.ancestors(), 2))
            named = [
                Step(it.tag, name, is_deep=True) for it in line if (name := steps.identity([it]))
            ]
            if named:
                return written([named[0], Step("a", (is_number,), is_deep=True)])
            # Without a name, the pager is known by the form of its links.
            stem = re.match(r".*\D(?=\d)", link.get("href") or "")
            like = f"[starts-with(@href, {literal(stem[0])})]" if stem else ""
            return written([Step("a", (is_number,), is_deep=True)]) + like
    return None
