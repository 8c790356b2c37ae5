"""Suggests the `--follow` rule for a list's next page."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from pagebase.ingest.crawl.pagination import NEXT_MARK, NEXT_WORDS
from pagebase.learn.page import paths
from pagebase.learn.page.paths import Step, written
from pagebase.learn.page.tree import Node
from pagebase.learn.page.writing import literal, regex_for
from pagebase.learn.records import predicates
from pagebase.learn.records.alignment import is_address
from pagebase.learn.records.weights import NextPage, TestCost
from pagebase.learn.records.words import words_of

_MORE_WORDS = (
    r"^\W*(older( \w+)?|(load|show) more( \w+)?|next (posts|entries|items|\d+ \w+)"
    r"|volgende|próxim[ao]|successiv[ao]"
    r"|avanti|nästa|następna|далее|следующая|다음|次のページ)\W*$"
)


def next_page_rule(document: Node, records: Sequence[Node]) -> str | None:
    """It names the link by what stays the same from page to page, never by its place."""
    inside = {node for record in records[:-1] for node in record.walk() if node.name == "a"}
    links = [
        node
        for node in document.tree.nodes
        if node.name in ("a", "link") and node not in inside and _leads_away(node)
    ]
    # The pager is likelier just after the list than anywhere before it.
    links.sort(
        key=lambda node: (node.order < records[-1].order, abs(node.order + 1 - records[-1].end))
    )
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
        rank = NextPage.LINK_REL if link.name == "link" else NextPage.ANCHOR_REL
        yield rank, f'//{link.name}[contains-token(@rel, "next")]'
    if link.name != "a":
        return
    if says_next(link.preview):
        arrow = NextPage.DOUBLE_ARROW if link.preview in ("»", ">>") else NextPage.ARROW
        rank = NextPage.WORDS if re.search(r"\w", link.preview) else arrow
        # In "Next 20" the number falls towards the end.
        words = re.split(r" ?\d", link.preview)[0]
        counted = f"[matches(pb:text(.), {literal(f'^{regex_for(words)} ?[0-9]')})]"
        yield rank, f"//a{predicates.has_text(words).written if words == link.preview else counted}"
    for node, place in ((link, ""), *((child, f"{child.name}/") for child in link.children[:2])):
        for attribute in ("aria-label", "title", "alt"):
            if (value := node.get(attribute)) and (says_next(value) or _ends_in_next_page(value)):
                yield NextPage.DESCRIPTION, f"//a[{place}@{attribute} = {literal(value)}]"
    for node, below in ((link, ""), (link.parent, "/a")):
        for name in node.template_classes:
            if re.search(NEXT_MARK, " ".join(words_of(name))) or words_of(name)[:1] == ["next"]:
                step = Step("descendant", node.name, predicates.has_class(name))
                yield NextPage.CLASS, step.text + below


def says_next(text: str) -> bool:
    return bool(re.search(f"{NEXT_WORDS}|{_MORE_WORDS}", text, re.IGNORECASE))


def _ends_in_next_page(text: str) -> bool:
    return text.lower().endswith("next page")


def _numbered(link: Node) -> str | None:
    """A rule for all the numbers of the pager that this link is in."""
    if not (link.preview.isdecimal() and len(link.preview) < 6):
        return None
    wanted = {str(int(link.preview) + offset) for offset in (-1, 1)}
    numbers = Step("descendant", "a", paths.text_matches("[0-9]+", TestCost.STRUCTURE))
    for pager in islice(link.ancestors(), 3):
        shown = (
            re.findall(r"\d+", node.preview) for node in islice(pager.walk(), 200) if node.is_words
        )
        if pager.chars < NextPage.MAX_PAGER_CHARS and any(map(wanted.intersection, shown)):
            line = (pager, *islice(pager.ancestors(), 2))
            named = [
                Step("descendant", it.name, *name)
                for it in line
                if (name := predicates.identity([it]))
            ]
            if named:
                return written([named[0], numbers])
            # Without a name, the pager is known by the form of its links.
            stem = re.match(r".*\D(?=\d)", link.get("href") or "")
            like = f"[starts-with(@href, {literal(stem[0])})]" if stem else ""
            return numbers.text + like
    return None
