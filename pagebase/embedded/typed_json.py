"""JSON in which a framework has spelled out types and references, as the plain data that it is."""

from typing import Any

from pagebase.embedded.references import Limits, deepest_copy
from pagebase.embedded.things import DEEPEST
from pagebase.json_trees.values import Number

_WRITTEN_OUT = ("Date", "RegExp", "Object", "BigInt", "URL", "URLSearchParams")
_EMPTY_REFS = {"false": False, "0": Number("0"), '""': ""}
_ASTRO_OBJECT, _ASTRO_ARRAY, _ASTRO_MAP, _ASTRO_SET = "0", "1", "4", "5"


def from_devalue(table: list[Any], source_size: int) -> Any:
    """Nuxt's payload lists each value once, the root first. An object or an array holds places in
    that list, and an array that starts with a string is a value of that type."""
    places = {str(place): value for place, value in enumerate(table)}

    def copy(place: Any, limits: Limits) -> Any:
        # Negative places stand for `undefined`, `NaN` and the like.
        value = places.get(place) if isinstance(place, Number) else None
        limits.count(value)
        if not isinstance(value, dict | list):
            return value
        if not limits.admits(value):
            return None
        with limits.within(value):
            if isinstance(value, dict):
                return {key: copy(it, limits) for key, it in value.items()}
            if value and type(value[0]) is str:
                return typed(value[0], value[1:], limits)
            return [copy(it, limits) for it in value]

    def typed(kind: str, parts: list[Any], limits: Limits) -> Any:
        if kind == "null":
            keys = [str(it) for it in parts[::2]]
            limits.count("".join(keys))
            return dict(zip(keys, (copy(it, limits) for it in parts[1::2]), strict=False))
        if kind in _WRITTEN_OUT and parts and not isinstance(parts[0], dict | list):
            limits.count(parts[0])
            return parts[0]
        values = [copy(it, limits) for it in parts]
        if kind == "Map":
            return _as_object(zip(values[::2], values[1::2], strict=False))
        if kind in ("EmptyRef", "EmptyShallowRef"):
            return _EMPTY_REFS.get(str(values[0])) if values else None
        # The others, such as Vue's `Reactive` and `Ref`, wrap one value.
        return values if kind == "Set" else next(iter(values), None)

    return deepest_copy(lambda limits: copy(Number("0"), limits), source_size)


def from_astro(props: Any, depth: int = 0) -> Any:
    """Each of an island's props is `[type, value]`, and so is each member and item within."""
    if not isinstance(props, dict):
        return props
    return {key: _astro_value(it, depth) for key, it in props.items()}


def _astro_value(pair: Any, depth: int) -> Any:
    if not (isinstance(pair, list) and len(pair) == 2) or depth > DEEPEST:
        return None
    kind, value = pair
    if kind in (_ASTRO_ARRAY, _ASTRO_MAP, _ASTRO_SET) and isinstance(value, list):
        items = [_astro_value(it, depth + 1) for it in value]
        pairs = (it for it in items if isinstance(it, list) and len(it) == 2)
        return _as_object(pairs) if kind == _ASTRO_MAP else items
    return from_astro(value, depth + 1) if kind == _ASTRO_OBJECT else value


def _as_object(pairs: Any) -> dict[str, Any]:
    return {key: value for key, value in pairs if isinstance(key, str)}
