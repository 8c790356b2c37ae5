"""Filling in a page's form as a browser does, and naming the pages that come back."""

import re
import secrets
from collections.abc import Iterator, Mapping
from functools import cache, partial
from itertools import product
from typing import Any, NamedTuple
from urllib.parse import quote, quote_plus, unquote_plus, urlsplit

import xxhash

from pagebase.errors import InputError
from pagebase.ingest.cleaning import clean
from pagebase.ingest.cleaning.decoding import form_encoding, web_codec
from pagebase.ingest.crawl.controls import (
    BUTTONS,
    Fields,
    checked_radios,
    controls_by_form,
    default_fields,
    direction_fields,
    is_disabled,
    option_value,
    type_of,
)
from pagebase.ingest.fetching.download import HttpRequest, HttpResponse, referrer
from pagebase.ingest.fetching.links import ParameterFilter, encode_text, resolve, with_encoded_query
from pagebase.urls import normalise, origin_of, with_query

# Where a browser knows no label like the name of Python's encoder.
_LABELS = {
    "big5hkscs": "big5",
    "cp874": "windows-874",
    "cp932": "shift_jis",
    "cp949": "euc-kr",
    "iso2022_jp": "iso-2022-jp",
    "iso8859-16": "iso-8859-16",
    "mac-cyrillic": "x-mac-cyrillic",
    "mac-roman": "macintosh",
}
_TOKEN_NAME = re.compile(r"^_|csrf|xsrf|token|nonce|sess|^sid$|stamp|build_id", re.IGNORECASE)
# Narrower, since in a link a name such as `pageToken` says which page is meant.
_without_tokens = ParameterFilter(
    ["*csrf*", "*xsrf*", "*nonce*", "_token", "authenticity_token", "sid", "*sess*id"]
)


class Submission(NamedTuple):
    """`identity` is the URL under which the first page of results is stored."""

    request: HttpRequest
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
    """A page's forms, each with its controls. `identity` is the page's URL as it is stored.

    `rendered` is the page after its scripts ran, if they did.
    """

    def __init__(
        self, page: HttpResponse, identity: str, encoding: str | None, rendered: bytes | None = None
    ) -> None:
        from pagebase.xml_trees import parsed

        assert page.body is not None
        xml = clean(rendered or page.body, content_type=page.content_type, encoding=encoding).xml
        self.codec = cache(partial(form_encoding, page.body, encoding, page.content_type))
        self.url, self.identity = page.url, identity
        self.root: Any = parsed(xml)
        base = with_encoded_query(self.root.xpath("string((//base/@href)[1])"), self.codec)
        self.base = resolve(base, page.url) or page.url
        self.controls = controls_by_form(self.root)

    def form_with(self, names: list[str]) -> "Form":
        """The first form that has all the named fields."""
        forms = self.controls
        form = next((it for it in forms if set(names) <= set(_names(forms[it]))), None)
        if form is None:
            known = "; ".join(filter(None, (", ".join(_names(it)) for it in forms.values())))
            hint = f"its forms have: {known}" if known else "it has no form with named fields"
            raise InputError(f"no form on it has {' and '.join(names)}; {hint}")
        if any(type_of(it) == "password" and it.get("name") in names for it in forms[form]):
            raise InputError("--form would store the password: log in with --cookies or --header")
        buttons = self.buttons(form)
        named = (it for it in buttons if it.get("name") in names)
        return Form(self, form, next(named, (*buttons, None)[0]))

    def buttons(self, form: Any) -> list[Any]:
        return [it for it in self.controls[form] if type_of(it) in BUTTONS]


class Form:
    """A form, and the button that is pressed. `action` is None if only a script can submit it."""

    def __init__(self, page: FormPage, form: Any, button: Any) -> None:
        self._form, self._button, self._controls = form, button, page.controls[form]
        self._source, self._page_url = page.identity, page.url
        labels = filter(web_codec, form.get("accept-charset", "").replace(",", " ").split())
        label = next(labels, None)
        self._codec = form_encoding(b"", label, None) if label else page.codec()
        action = with_encoded_query(self._setting("action"), page.codec)
        self.action = resolve(action, page.base) if action else page.url

    def submit(self, chosen: Mapping[str, str]) -> Submission:
        request, fields = self.request(chosen), self._fields(chosen)
        words = frozenset(value for name, value in fields if name in chosen and value)
        if request.body is None:
            hidden = {it.get("name") for it in self._controls if type_of(it) == "hidden"}
            tokens = {name for name in hidden - set(chosen) if _TOKEN_NAME.search(name or "")}
            stable = [field for field in fields if field[0] not in tokens]
            return Submission(request, self._url_with(request.url, stable), words)
        # Two pages may post the same values to one action, and differ in their hidden fields.
        source = xxhash.xxh32_hexdigest(self._source.encode())
        named = self._encode([field for field in fields if field[0] in chosen])
        identity = with_query(_without_tokens(request.url), f"{named}&pagebase-post={source}")
        return Submission(request, normalise(identity), words)

    def request(self, chosen: Mapping[str, str]) -> HttpRequest:
        if self.action is None:
            raise InputError("a script submits its form: crawl the URL of the results instead")
        fields = self._fields(chosen)
        headers = referrer(self._page_url, self.action)
        if self._setting("method").lower() != "post":
            return HttpRequest(self._url_with(self.action, fields), None, headers)
        # A secure page is not named to an insecure one.
        origin = origin_of(self._page_url) if headers else "null"
        body, kind = self._body(fields)
        return HttpRequest(self.action, body, headers | {"Content-Type": kind, "Origin": origin})

    def _body(self, fields: Fields) -> tuple[bytes, str]:
        """With its content type."""
        match self._setting("enctype").lower():
            case "multipart/form-data":
                boundary = secrets.token_hex(16)
                kind = f"multipart/form-data; boundary={boundary}"
                return self._multipart(fields, boundary), kind
            case "text/plain":
                return self._bytes("".join(f"{n}={v}\n" for n, v in fields)), "text/plain"
        return self._encode(fields).encode(), "application/x-www-form-urlencoded"

    def _multipart(self, fields: Fields, boundary: str) -> bytes:
        files = {it.get("name") for it in self._controls if type_of(it) == "file"}
        parts = []
        for name, value in fields:
            quoted = re.sub('["\r\n]', lambda mark: quote(mark[0]), name)
            head = f'--{boundary}\nContent-Disposition: form-data; name="{quoted}"'
            if name in files:
                head += '; filename=""\nContent-Type: application/octet-stream'
            parts += [f"{head}\n\n{value}", "\n"]
        return b"".join(map(self._bytes, [*parts, f"--{boundary}--\n"]))

    def _url_with(self, url: str, fields: Fields) -> str:
        return normalise(f"{url.partition('?')[0]}?{self._encode(fields)}")

    def _setting(self, name: str) -> str:
        by_button = None if self._button is None else self._button.get(f"form{name}")
        return str(by_button or self._form.get(name, "")).strip()

    def _fields(self, chosen: Mapping[str, str]) -> Fields:
        """In the form's order. A chosen value takes the place of all controls of its name."""
        fields: Fields = []
        unplaced = dict(chosen)
        radios, charset = checked_radios(self._controls), _charset_name(self._codec)
        for control in self._controls:
            name, kind = control.get("name", ""), type_of(control)
            is_passed_over = (kind in BUTTONS and control is not self._button) or (
                kind == "radio" and control not in radios
            )
            if name in unplaced:
                fields.append((name, option_value(control, unplaced.pop(name))))
                fields += direction_fields(control)
            elif not (name in chosen or is_passed_over or is_disabled(control)):
                fields += default_fields(control, charset)
        return [*fields, *unplaced.items()]

    def _bytes(self, text: str) -> bytes:
        return encode_text(re.sub(r"\r\n?|\n", "\r\n", text), self._codec, "&#{};")

    def _encode(self, fields: Fields) -> str:
        pairs = ("=".join(quote_plus(self._bytes(it), "*") for it in pair) for pair in fields)
        return "&".join(pairs).replace("~", "%7E")


def _names(controls: list[Any]) -> list[str]:
    return list(dict.fromkeys(filter(None, (control.get("name") for control in controls))))


@cache
def _charset_name(codec: str) -> str:
    """As browsers spell it."""
    import turbohtml

    label = _LABELS.get(codec, codec.replace("_", "-"))
    return str(turbohtml.parse(b"", encoding=label).encoding)
