"""What archives of captures have in common, and the two that browsers save: HAR and MHTML."""

import base64
import codecs
import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

import xxhash

from pagebase import times
from pagebase.errors import InputError, UsageError
from pagebase.ingest.archives.http_messages import require_length
from pagebase.ingest.archives.redirects import Redirects
from pagebase.ingest.cleaning.sniffing import media_type
from pagebase.ingest.inputs import (
    NOT_A_PAGE,
    Capture,
    Failure,
    Input,
    Skipped,
    is_blank,
    is_page_type,
    is_vague_type,
    unzipped_page,
)
from pagebase.ingest.keeping import SCRIPT, Keeper, is_script
from pagebase.store.catalog.file_history import Labels
from pagebase.urls import absolute_url, is_web_url, normalise, with_query

NO_BODY = Skipped("saved without a body")

_TEXT_TYPE = re.compile(r"text/.*|.*(json|xml)")
_MAX_HAR_BYTES = 1 << 30
# In any other encoding, a text is no longer than it is in UTF-8.
_LONGER_THAN_UTF8 = re.compile(r"utf-?(16|32)|2022|18030", re.IGNORECASE)


class Timeline:
    """Gives captures their times. Those of one URL and one time are set a microsecond apart.

    Otherwise only their order would tell them apart, and a second load would add them again.
    """

    def __init__(self, at: int | None) -> None:
        self._at = at
        self._counts: Counter[tuple[str, int, str]] = Counter()
        self.redirects = Redirects()

    def place(self, url: str, captured: int, kind: str = "page") -> int:
        moment = captured if self._at is None else self._at
        self._counts[url, moment, kind] += 1
        fetched = moment + self._counts[url, moment, kind] - 1
        if kind == "file":
            self.redirects.note_file(url, fetched)
        return fetched

    def note_redirect(self, url: str, status: int, location: str, captured: str) -> None:
        with suppress(UsageError):  # It is skipped as a page, so it must not fail a load.
            url = normalise(url)
            fetched = self.place(url, parse_time(captured), "redirect")
            self.redirects.note_answer(url, status, location, fetched)


def parse_time(text: str) -> int:
    moment = times.earliest(text)
    assert moment
    return times.to_microseconds(moment)


def posted_url(url: str, request_hash: str) -> str:
    """The answer to a POST is another page than the one at its address."""
    return with_query(url, f"pagebase-post={request_hash}")


def reason_to_skip(method: str, status: int, content_type: str | None) -> Skipped | None:
    from pagebase.ingest.fetching.http_bodies import PAGE_STATUSES

    if method not in ("GET", "POST"):
        return Skipped(f"answering {method}")
    if status not in PAGE_STATUSES:
        return Skipped(f"status {status}")
    return None if is_page_type(content_type) or is_vague_type(content_type) else NOT_A_PAGE


def read_har(
    stream: IO[bytes], label: str, timeline: Timeline, keeper: Keeper | None
) -> Iterator[Input]:
    text = stream.read(_MAX_HAR_BYTES + 1)
    if len(text) > _MAX_HAR_BYTES:
        raise InputError(f"it is larger than the limit of {_MAX_HAR_BYTES >> 30} GiB for a HAR")
    try:
        entries = list(json.loads(text)["log"]["entries"])
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"it is not a whole HAR file ({error})") from None
    for number, entry in enumerate(entries, start=1):
        entry_label = f"{label}, entry {number}"
        try:
            yield _har_entry(entry, entry_label, timeline, keeper)
        except (ValueError, LookupError, TypeError, AttributeError, UsageError) as error:
            yield Failure(entry_label, f"it is not a valid HAR entry ({error})")
        except InputError as error:
            yield Failure(entry_label, str(error))


def _har_entry(entry: Any, label: str, timeline: Timeline, keeper: Keeper | None) -> Input:
    request, response = entry["request"], entry["response"]
    content, status = response.get("content", {}), int(response["status"])
    content_type = content.get("mimeType")
    method = request.get("method", "GET").upper()
    if keeper and method == "GET" and (location := response.get("redirectURL")):
        timeline.note_redirect(request["url"], status, location, entry["startedDateTime"])
    # Browsers record a page from their cache as 304, with its body.
    skipped = reason_to_skip(method, 200 if status == 304 else status, content_type)
    if skipped and not (keeper and skipped == NOT_A_PAGE):
        return skipped
    saved, size = _har_body(content)
    body = None if skipped else unzipped_page(saved, content_type, request["url"])
    if is_blank(saved):
        return NO_BODY
    if body is None and not (keeper and is_web_url(request["url"])):
        return NOT_A_PAGE
    if body is None and is_script(content_type, request["url"]):
        return SCRIPT
    if error := response.get("_error") or response.get("_failureText"):
        raise InputError(f"the browser did not get all of it ({error})")
    if size is not None:
        require_length(size, str(content.get("size")))
        headers = {it["name"].lower(): it["value"] for it in response.get("headers") or ()}
        if status != 304 and not headers.keys() & {"content-encoding", "transfer-encoding"}:
            require_length(size, str(headers.get("content-length")))
    url = normalise(request["url"])
    if method == "POST":
        posted = json.dumps(request.get("postData"), sort_keys=True)
        url = posted_url(url, xxhash.xxh32_hexdigest(posted.encode()))
    fetched = timeline.place(
        url, parse_time(entry["startedDateTime"]), "file" if body is None else "page"
    )
    if body is not None:
        return Capture(url, label, body, len(body), fetched, status, content_type)
    assert keeper
    if content.get("encoding") != "base64":
        if not _TEXT_TYPE.fullmatch(media_type(content_type)):
            return NO_BODY  # The browser wrote it as text, which has spoilt it.
        saved = saved.removeprefix(codecs.BOM_UTF8)
        content_type = f"{media_type(content_type)}; charset=utf-8"
    return keeper.capture(url, label, [saved], Labels(content_type=content_type), fetched)


def _har_body(content: Any) -> tuple[bytes, int | None]:
    """The body, and the most bytes that it can have had when it was sent, if that is known."""
    text = content.get("text") or ""
    if content.get("encoding") == "base64":
        body = base64.b64decode("".join(text.split()), validate=True)
        return body, len(body)
    # The browser has decoded it. The mark outranks whatever the page says of itself.
    body = codecs.BOM_UTF8 + text.removeprefix("\ufeff").encode(errors="replace")
    return body, None if _LONGER_THAN_UTF8.search(content.get("mimeType") or "") else len(body)


def read_mhtml(
    content: bytes,
    label: str,
    timeline: Timeline,
    chosen_url: str | None,
    file_url: str | None,
    keeper: Keeper | None,
) -> Iterator[Input]:
    """The page, its frames and its assets. A page with no web address is named after the file."""
    import email
    from email.utils import mktime_tz, parsedate_tz

    message = email.message_from_bytes(content.removeprefix(codecs.BOM_UTF8))
    if any(part.defects for part in message.walk()):
        raise InputError("it is not a whole MHTML file: save the page again")
    date = parsedate_tz(str(message.get("Date", "")))
    fallback = chosen_url or file_url or f"stdin:{xxhash.xxh3_64_hexdigest(content)}"
    parts = (part for part in message.walk() if not part.is_multipart())
    urls: set[str] = set()
    base = fallback
    for number, part in enumerate(parts):
        body = part.get_payload(decode=True)
        content_type = " ".join(str(part.get("Content-Type", "")).split())
        is_page = media_type(content_type).endswith("html")
        if not (is_page or keeper) or not isinstance(body, bytes):
            yield NOT_A_PAGE
            continue
        if part.defects:
            yield Failure(label, f"its part {number + 1} is damaged: save the page again")
            continue
        if number and is_blank(body):
            yield NO_BODY
            continue
        location = "".join(str(part.get("Content-Location", "")).split())
        if keeper and not is_page:
            own = absolute_url(
                location or f"cid:{str(part.get('Content-ID', '')).strip('<> ')}", base
            )
            if own is None or own == "cid:" or is_script(content_type, own):
                yield NOT_A_PAGE
            else:
                saved = timeline.place(own, mktime_tz(date) * 10**6, "file") if date else None
                yield keeper.capture(own, label, [body], Labels(content_type=content_type), saved)
            continue
        is_named = is_web_url(location)
        url = normalise(location) if is_named and (number or not chosen_url) else None
        # A frame that a script wrote has the address of its page.
        if url is None or url in urls:
            url = with_query(url or fallback, f"part={number + 1}") if number else fallback
        base = base if urls else url
        urls.add(url)
        fetched = timeline.place(url, mktime_tz(date) * 10**6) if date else None
        yield Capture(url, label, body, len(body), fetched, None, content_type)
