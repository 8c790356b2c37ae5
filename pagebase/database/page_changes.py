"""What differs between two versions of a page, line by line."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from difflib import SequenceMatcher

from rapidfuzz.distance import Prefix

from pagebase.learn.page.reading import BLOCKS, Element, fold_spaces, local_name, visible_text

_LINES_OF_CONTEXT = 2
_LINE_END = "\ufdd0"  # Unicode keeps this one out of all texts.
_LONGEST_MARKUP = 400
_CHARACTERS_OF_CONTEXT = 80


@dataclass(frozen=True)
class Change:
    """`change` is added, removed, same, or gap where unchanged lines are left out. A heading names
    what the lines after it compare; before the first, that is the visible text."""

    change: str
    text: str


def changes_between(before: Element | None, after: Element) -> list[Change]:
    """In the text, the title and the links; or, if none of those differs, in the markup."""
    if before is None:
        return _compared([], list(_text(after)))
    changes = _compared(list(_text(before)), list(_text(after)), _LINES_OF_CONTEXT)
    if local_name(after) == "html":
        changes += _headed("Title", _compared(_title(before), _title(after)))
        changes += _headed("Links and pictures", _compared(_addresses(before), _addresses(after)))
    markup = [] if changes else _compared(list(_markup(before)), list(_markup(after)))
    return changes or _headed("Markup", _shortened(markup))


def _headed(heading: str, changes: list[Change]) -> list[Change]:
    return [Change("heading", heading), *changes] if changes else []


def _compared(old: list[str], new: list[str], context: int = 0) -> list[Change]:
    lines: list[Change] = []
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(context):
        if lines:
            lines.append(Change("gap", ""))
        for kind, old_start, old_end, start, end in group:
            if kind != "equal":
                lines += (Change("removed", text) for text in old[old_start:old_end])
            lines += (
                Change("same" if kind == "equal" else "added", text) for text in new[start:end]
            )
    return lines


def _text(root: Element) -> Iterator[str]:
    """A line for each block or table row of HTML, and for each text of XML."""
    if local_name(root) != "html":
        yield from filter(None, map(fold_spaces, root.itertext()))
        return
    root = deepcopy(root)
    for block in root.iter(*BLOCKS - {"td", "th"}):
        block.text = _LINE_END + (block.text or "")
        block.tail = _LINE_END + (block.tail or "")
    yield from filter(None, map(fold_spaces, visible_text(root).split(_LINE_END)))


def _title(root: Element) -> list[str]:
    return [fold_spaces(title.text or "") for title in root.iterfind("head/title")]


def _addresses(root: Element) -> list[str]:
    found: list[str] = root.xpath("//a/@href | //area/@href | //img/@src")
    return [address[:_LONGEST_MARKUP] for address in found]


def _markup(root: Element) -> Iterator[str]:
    """A line for each start tag, with the texts that stand directly in its element."""
    for element in root.iter("*"):
        attributes = "".join(f' {name}="{value}"' for name, value in sorted(element.items()))
        texts = filter(None, [element.text, *(child.tail for child in element)])
        yield f"<{local_name(element)}{attributes}>{fold_spaces(' '.join(texts))}"


def _shortened(changes: list[Change]) -> list[Change]:
    """A script may be one huge line. This keeps the place where it leaves its neighbour."""
    short = []
    for at, line in enumerate(changes):
        near = [it.text for it in changes[max(0, at - 1) : at + 2] if it.change != line.change]
        shared = max((Prefix.similarity(line.text, other) for other in near), default=0)
        is_long = len(line.text) > _LONGEST_MARKUP
        start = max(0, shared - _CHARACTERS_OF_CONTEXT) if is_long else 0
        end = start + _LONGEST_MARKUP
        text = f"{'…' * (start > 0)}{line.text[start:end]}{'…' * (end < len(line.text))}"
        short.append(Change(line.change, text))
    return short
