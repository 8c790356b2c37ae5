"""A form's controls, and what a browser sends for each if nobody touches it."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal
from math import floor
from typing import Any

Fields = list[tuple[str, str]]

BUTTONS = ("submit", "image")

_NEVER_SENT = ("button", "reset")
_WITH_DIRECTION = ("text", "search", "tel", "url", "email", "password", "hidden", "textarea")
_SPACE = " \t\n\f\r"
_NUMBER = re.compile(r"-?([0-9]+|[0-9]*\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_DAY = r"(?P<year>[0-9]{4})-(?P<month>[0-9]{2})-(?P<day>[0-9]{2})"
_CLOCK = r"([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9](\.[0-9]{1,3})?)?"
_TIMES = {
    "date": _DAY,
    "datetime-local": f"{_DAY}[T ]{_CLOCK}",
    "month": r"(?P<year>[0-9]{4})-(?P<month>[0-9]{2})",
    "time": _CLOCK,
    "week": r"(?P<year>[0-9]{4})-W(?P<week>[0-9]{2})",
}
_IS_DISABLED = """@disabled or ancestor-or-self::*[parent::fieldset/@disabled]
    [not(self::legend) or preceding-sibling::legend]"""


def controls_by_form(root: Any) -> dict[Any, list[Any]]:
    """What a template holds is not on the page, unless that is a shadow root."""
    elements = [
        element
        for element in root.iter("form", "input", "select", "textarea", "button")
        if all("shadowrootmode" in it.attrib for it in element.iterancestors("template"))
    ]
    forms: dict[Any, list[Any]] = {it: [] for it in elements if it.tag == "form"}
    by_id = {form.get("id"): form for form in reversed(forms) if form.get("id")}
    # The parser empties a form that opens between table rows, but it still owns what follows.
    emptied = None
    for element in elements:
        if element.tag == "form":
            is_in_table = element.getparent().tag in ("table", "tbody", "thead", "tfoot", "tr")
            emptied = element if is_in_table else None
            continue
        around = next(element.iterancestors("form", "template"), emptied)
        owner = by_id.get(element.get("form")) if "form" in element.attrib else around
        if owner in forms:
            forms[owner].append(element)
    return forms


def type_of(control: Any) -> str:
    kind = str(control.get("type", "")).lower()
    if control.tag == "button":
        return kind if kind in _NEVER_SENT else "submit"
    return kind or "text" if control.tag == "input" else str(control.tag)


def is_disabled(control: Any) -> bool:
    return bool(control.xpath(_IS_DISABLED))


def option_value(control: Any, wanted: str) -> str:
    """In a list to choose from, the user may name an option by its label."""
    options = list(control.iter("option"))
    if wanted in map(_value_of, options):
        return wanted
    labelled = (it for it in options if wanted in (_text_of(it), it.get("label")))
    return next(map(_value_of, labelled), wanted)


def checked_radios(controls: list[Any]) -> set[Any]:
    """Of those with one name, the last."""
    radios = (it for it in controls if type_of(it) == "radio" and "checked" in it.attrib)
    return set({radio.get("name"): radio for radio in radios}.values())


def default_fields(control: Any, charset: str) -> Fields:
    kind, name = type_of(control), control.get("name", "")
    if kind == "image":
        return [(f"{name}.{axis}" if name else axis, "0") for axis in "xy"]
    if not name or kind in _NEVER_SENT:
        return []
    if kind == "select":
        return [(name, _value_of(option)) for option in _selected(control)]
    if kind in ("checkbox", "radio"):
        return [(name, control.get("value", "on"))] if "checked" in control.attrib else []
    if kind == "hidden" and name.lower() == "_charset_":
        return [(name, charset)]
    return [(name, _value(control, kind)), *direction_fields(control)]


def direction_fields(control: Any) -> Fields:
    if not control.get("dirname") or type_of(control) not in _WITH_DIRECTION:
        return []
    is_rtl = control.xpath("string(ancestor-or-self::*[@dir][1]/@dir)").lower() == "rtl"
    return [(control.get("dirname"), "rtl" if is_rtl else "ltr")]


def _text_of(option: Any) -> str:
    return str(option.xpath("normalize-space()"))


def _value_of(option: Any) -> str:
    return str(option.get("value", _text_of(option)))


def _selected(select: Any) -> list[Any]:
    options = select.xpath(".//option[not(ancestor::template[ancestor::select])]")
    enabled = [it for it in options if not it.xpath("@disabled | ancestor::optgroup/@disabled")]
    selected = [it for it in options if "selected" in it.attrib]
    if "multiple" not in select.attrib:
        is_list_box = re.match(r"\s*\+?0*([2-9]|[1-9][0-9])", select.get("size", ""))
        selected = selected[-1:] or ([] if is_list_box else enabled[:1])
    return list(filter(set(enabled).__contains__, selected))


def _value(control: Any, kind: str) -> str:
    """After what HTML calls value sanitization."""
    value: str = control.get("value", "")
    match kind:
        case "textarea":
            return control.text or ""
        case "hidden":
            return value
        case "submit":
            return str(control.get("value", "Submit" if control.tag == "input" else ""))
        case "file":
            return ""
        case "number":
            return value if _NUMBER.fullmatch(value) else ""
        case "range":
            return _slider_value(control)
        case "color":
            return _colour(value)
        case _ if kind in _TIMES:
            return _time(value, kind)
    line = re.sub("[\r\n]", "", value)
    if kind == "email" and "multiple" in control.attrib:
        return ",".join(address.strip(_SPACE) for address in line.split(","))
    return line.strip(_SPACE) if kind in ("email", "url") else line


def _slider_value(control: Any) -> str:
    def number(name: str, default: Decimal | int) -> Decimal:
        text = control.get(name, "")
        return Decimal(text if _NUMBER.fullmatch(text) else default)

    least = number("min", 0)
    most = max(least, number("max", 100))
    value = min(max(number("value", (least + most) / 2), least), most)
    if control.get("step", "").lower() != "any":
        step = step if (step := number("step", 1)) > 0 else Decimal(1)
        base = number("min", number("value", 0))
        stepped = base + step * floor((value - base) / step + Decimal("0.5"))
        stepped += step * ((stepped < least) - (stepped > most))
        value = stepped if least <= stepped <= most else value
    return f"{value.normalize():f}"


def _colour(value: str) -> str:
    from tinycss2.color4 import Color, parse_color

    colour = parse_color(value)
    if not isinstance(colour, Color) or colour.space not in ("srgb", "hsl", "hwb"):
        return "#000000"
    channels = (min(max(it or 0, 0), 1) for it in colour.to("srgb").coordinates)
    return "#" + bytes(floor(it * 255 + 0.5) for it in channels).hex()


def _time(value: str, kind: str) -> str:
    if found := re.fullmatch(_TIMES[kind], value):
        parts = {name: int(digits) for name, digits in found.groupdict().items()}
        with suppress(ValueError):
            if kind == "week":
                date.fromisocalendar(parts["year"], parts["week"], 1)
            else:
                date(parts.get("year", 1), parts.get("month", 1), parts.get("day", 1))
            if kind == "datetime-local":
                value = value.replace(" ", "T")
                value = value.rstrip("0").rstrip(".") if "." in value else value
                return re.sub(r"(T.{5}):00\Z", r"\1", value)
            return value
    return ""
