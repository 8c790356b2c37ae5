"""Follows the references in a normalized cache, such as Apollo's or Relay's. It keeps each object
under a key such as `Product:700`, in no order, and its root says which one the page asked for."""

from collections.abc import Iterator

from pagebase.learn.page import paths
from pagebase.learn.page.paths import Step, Test
from pagebase.learn.page.tree import Node
from pagebase.learn.page.writing import literal
from pagebase.xml_names import key_name, key_of

_ROOTS = ("ROOT_QUERY", "client:root")
_MOST_HOPS = 3


def name_starts(prefix: str) -> Test:
    written = f"[starts-with(local-name(), {literal(prefix)})]"
    return Test(written, lambda node: node.name.startswith(prefix))


def kind_of(entry: Node) -> str:
    """The start of its name, if that is a type and an id."""
    kind, colon, _ = key_of(entry.name).partition(":")
    return key_name(kind + colon) if colon and _id_of(entry) else ""


def is_alone(kind: str) -> Test:
    """Where nothing says which entry of a type is the page's own, there must be no other."""
    step = Step("child", "*", name_starts(kind))
    return Test(f"[count(..{step.text}) = 1]", lambda node: len(step.select(node.parent)) == 1)


def reference_tests(entry: Node, hops: int = _MOST_HOPS) -> Iterator[tuple[Test, str]]:
    """Tests that the root leads to this entry alone, each with the member that it reads."""
    if not (hops and (member := _id_of(entry))):
        return
    key = key_of(entry.name)
    # Apollo 2 writes a reference as an `id` beside `"type": "id"`.
    references = (it for name in ("__ref", "id") for it in entry.parent.below(name))
    for reference in (it for it in references if it.text == key and not entry.holds(it)):
        line = [reference, *reference.ancestors()]
        holder, *members = line[: line.index(entry.parent)][::-1]
        for first in _steps_to_holder(holder, hops):
            test = _is_referred_to((first, *map(_step_to_field, members)), member, key)
            if test.holds(entry):
                yield test, member.name
                return


def _id_of(entry: Node) -> Node | None:
    """The member whose text is in the entry's key."""
    key = key_of(entry.name)
    kind, colon, rest = key.partition(":")
    members = (it for it in entry.children[:60] if it.is_element and len(it.children) == 1)
    ids = [
        it for it in members if it.text == key or (colon and it.text != kind and it.text in rest)
    ]
    ids = [it for it in ids if it.text]
    return max(ids, key=lambda it: (len(it.text), it.name.lower().endswith("id")), default=None)


def _steps_to_holder(holder: Node, hops: int) -> Iterator[Step]:
    if key_of(holder.name) in _ROOTS:
        yield Step("child", holder.name)
    else:
        yield from (Step("child", "*", test) for test, _ in reference_tests(holder, hops - 1))


def _step_to_field(member: Node) -> Step:
    """A field's key has its arguments, as in `product({"id": 700})`."""
    field, bracket, _ = key_of(member.name).partition("(")
    if bracket:
        return Step("child", "*", name_starts(key_name(field + bracket)))
    return Step("child", member.name)


def _is_referred_to(steps: tuple[Step, ...], member: Node, key: str) -> Test:
    before, _, after = key.rpartition(member.text)

    def holds(entry: Node) -> bool:
        found = [each.text for each in paths.select(steps, entry.parent)]
        ids = (each.text for each in entry.children if each.name == member.name)
        return any([before + each + after] == found for each in ids)

    parts = [literal(before)] * bool(before) + ["pb:text(.)"] + [literal(after)] * bool(after)
    only = f"(..{paths.written(steps)})[last() = 1]/pb:text(.)"
    return Test(f"[{member.name}/({' || '.join(parts)}) = {only}]", holds)
