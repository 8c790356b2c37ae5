"""Filling in a page's form as a browser does, and naming the pages that come back."""

import re
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple
from urllib.parse import quote, quote_plus, unquote_plus, urlsplit

import xxhash

from pagebase.errors import InputError
from pagebase.ingest.cleaning import clean
from pagebase.ingest.cleaning.decoding import form_encoding
from pagebase.ingest.download import Answer, Request
from pagebase.ingest.links import ParameterFilter, resolve
from pagebase.store.urls import normalise, with_query

_Fields = list[tuple[str, str]]

_BUTTONS = ("submit", "image")
_NEVER_SENT = ("button", "reset", "file")
_TOKEN_NAME = re.compile(r"^_|csrf|xsrf|token|nonce|sess|^sid$|stamp|build_id", re.IGNORECASE)
# Narrower, since in a link a name such as `pageToken` says which page is meant.
_without_tokens = ParameterFilter(
    ["*csrf*", "*xsrf*", "*nonce*", "_token", "authenticity_token", "sid", "*sess*id"]
)


class Submission(NamedTuple):
    """`identity` is the URL under which the first page of results is stored."""

    request: Request
    identity: str
    chosen: frozenset[str]

    def identity_of_next(self, link: str) -> str:
        """The link, if it says itself what was searched for. Else only the session knows that."""
        link = _without_tokens(link)
        parts = urlsplit(link)
        words = re.split("[/&=]", f"{parts.path}/{parts.query}")
        if self.chosen and self.chosen <= set(map(unquote_plus, words)):
            return link
        is_same_path = parts.path == urlsplit(self.identity).path
        place = parts.query if is_same_path else f"{parts.path}?{parts.query}".removesuffix("?")
        return self.identity_of_page(place)

    def identity_of_page(self, place: str) -> str:
        return with_query(self.identity, f"pagebase-page={quote(place, '/=')}")


def combinations(values: Mapping[str, tuple[str, ...]]) -> Iterator[dict[str, str]]:
    return (dict(zip(values, chosen, strict=True)) for chosen in product(*values.values()))


class FormPage:
    """A page's forms, each with its controls. `identity` is the page's URL as it is stored."""

    def __init__(self, page: Answer, identity: str, encoding: str | None) -> None:
        from lxml import etree

        assert page.body is not None
        xml = clean(page.body, content_type=page.content_type, encoding=encoding).xml
        self._page, self._encoding = page, encoding
        self.url, self.identity = page.url, identity
        self.root: Any = etree.fromstring(xml, etree.XMLParser(huge_tree=True, collect_ids=False))
        self.base = resolve(self.root.xpath("string((//base/@href)[1])"), page.url) or page.url
        self.controls = _controls_by_form(self.root)

    def form_with(self, names: list[str]) -> "Form":
        """The first form that has all the named fields."""
        forms = self.controls
        form = next((it for it in forms if set(names) <= set(_names(forms[it]))), None)
        if form is None:
            known = "; ".join(filter(None, (", ".join(_names(it)) for it in forms.values())))
            hint = f"its forms have: {known}" if known else "it has no form with named fields"
            raise InputError(f"no form on it has {' and '.join(names)}; {hint}")
        if any(_type(it) == "password" and it.get("name") in names for it in forms[form]):
            raise InputError("--form would store the password: log in with --cookies or --header")
        buttons = self.buttons(form)
        named = (it for it in buttons if it.get("name") in names)
        return Form(self, form, next(named, (*buttons, None)[0]))

    def buttons(self, form: Any) -> list[Any]:
        return [it for it in self.controls[form] if _type(it) in _BUTTONS]

    def codec(self, form: Any) -> str:
        label = (form.get("accept-charset", "").replace(",", " ").split() or [self._encoding])[0]
        return form_encoding(self._page.body or b"", label, self._page.content_type)


class Form:
    """A form, and the button that is pressed. `action` is None if only a script can submit it."""

    def __init__(self, page: FormPage, form: Any, button: Any) -> None:
        self._form, self._button, self._controls = form, button, page.controls[form]
        self._source = page.identity
        self._codec = page.codec(form)
        action = self._setting("action")
        self.action = resolve(action, page.base) if action else page.url

    def submit(self, chosen: Mapping[str, str]) -> Submission:
        request, fields = self.request(chosen), self._fields(chosen)
        words = frozenset(value for name, value in fields if name in chosen and value)
        if request.body is None:
            hidden = {it.get("name") for it in self._controls if _type(it) == "hidden"}
            tokens = {name for name in hidden - set(chosen) if _TOKEN_NAME.search(name or "")}
            stable = [field for field in fields if field[0] not in tokens]
            return Submission(request, self._url_with(request.url, stable), words)
        # Two pages may post the same values to one action, and differ in their hidden fields.
        source = xxhash.xxh32_hexdigest(self._source.encode())
        named = self._encode([field for field in fields if field[0] in chosen])
        identity = with_query(_without_tokens(request.url), f"{named}&pagebase-post={source}")
        return Submission(request, normalise(identity), words)

    def request(self, chosen: Mapping[str, str]) -> Request:
        if self.action is None:
            raise InputError("a script submits its form: crawl the URL of the results instead")
        fields = self._fields(chosen)
        if self._setting("method").lower() != "post":
            return Request(self._url_with(self.action, fields))
        if self._setting("enctype").lower() == "multipart/form-data":
            from urllib3 import encode_multipart_formdata

            body, kind = encode_multipart_formdata([(n, self._bytes(v)) for n, v in fields])
        else:
            body, kind = self._encode(fields).encode(), "application/x-www-form-urlencoded"
        return Request(self.action, body, {"Content-Type": kind, "Referer": self._source})

    def _url_with(self, url: str, fields: _Fields) -> str:
        return normalise(f"{url.partition('?')[0]}?{self._encode(fields)}")

    def _setting(self, name: str) -> str:
        by_button = None if self._button is None else self._button.get(f"form{name}")
        return str(by_button or self._form.get(name, "")).strip()

    def _fields(self, chosen: Mapping[str, str]) -> _Fields:
        """In the form's order. A chosen value takes the place of all controls of its name."""
        fields: _Fields = []
        unplaced = dict(chosen)
        for control in self._controls:
            name = control.get("name", "")
            if name in unplaced:
                fields.append((name, _option_value(control, unplaced.pop(name))))
            elif name not in chosen and not control.xpath(
                "@disabled | ancestor::fieldset/@disabled"
            ):
                if _type(control) not in _BUTTONS or control is self._button:
                    fields += _default_fields(control, name)
        return [*fields, *unplaced.items()]

    def _bytes(self, text: str) -> bytes:
        return re.sub(r"\r?\n", "\r\n", text).encode(self._codec, "xmlcharrefreplace")

    def _encode(self, fields: _Fields) -> str:
        return "&".join(
            "=".join(quote_plus(self._bytes(it), "*") for it in pair) for pair in fields
        )


def _controls_by_form(root: Any) -> dict[Any, list[Any]]:
    forms: dict[Any, list[Any]] = {form: [] for form in root.iter("form")}
    by_id = {form.get("id"): form for form in reversed(forms)}
    # The parser empties a form that opens between table rows, but it still owns what follows.
    emptied = None
    for element in root.iter("form", "input", "select", "textarea", "button"):
        if element.tag == "form":
            is_in_table = element.getparent().tag in ("table", "tbody", "thead", "tfoot", "tr")
            emptied = element if is_in_table else None
            continue
        around = next(element.iterancestors("form"), emptied)
        owner = by_id.get(element.get("form")) if element.get("form") else around
        if owner is not None:
            forms[owner].append(element)
    return forms


def _names(controls: list[Any]) -> list[str]:
    return list(dict.fromkeys(filter(None, (control.get("name") for control in controls))))


def _type(control: Any) -> str:
    default = {"input": "text", "button": "submit"}.get(control.tag)
    return str(control.get("type", default) if default else control.tag).lower()


def _options(select: Any) -> list[tuple[Any, str, str]]:
    """Each with its value and its label."""
    labelled = ((it, it.xpath("normalize-space()")) for it in select.iter("option"))
    return [(option, option.get("value", label), label) for option, label in labelled]


def _option_value(control: Any, wanted: str) -> str:
    """In a list to choose from, the user may name an option by its label."""
    options = _options(control)
    if any(value == wanted for _, value, _ in options):
        return wanted
    return next((value for _, value, label in options if label == wanted), wanted)


def _default_fields(control: Any, name: str) -> _Fields:
    kind = _type(control)
    if kind == "image":
        return [(f"{name}.{axis}" if name else axis, "0") for axis in "xy"]
    if not name or kind in _NEVER_SENT:
        return []
    if kind == "select":
        options = _options(control)
        selected = [each for each in options if "selected" in each[0].attrib]
        if "multiple" not in control.attrib:
            selected = selected[-1:] or [it for it in options if "disabled" not in it[0].attrib][:1]
        return [(name, value) for option, value, _ in selected if "disabled" not in option.attrib]
    if kind in ("checkbox", "radio"):
        return [(name, control.get("value", "on"))] if "checked" in control.attrib else []
    return [(name, control.text or "" if kind == "textarea" else control.get("value", ""))]
