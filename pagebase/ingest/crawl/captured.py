"""--capture: which of the answers that a page fetched are stored, and under which URLs."""

import json
import re
from typing import NamedTuple

import xxhash

from pagebase.ingest.archives.captures import posted_url
from pagebase.ingest.crawl.settings import CrawlSettings
from pagebase.ingest.fetching.download import HttpRequest, HttpResponse
from pagebase.ingest.fetching.links import ParameterFilter
from pagebase.urls import with_query

JSON_TYPE = "application/json"
# jQuery adds the time under this name, to get past caches.
_without_cache_buster = ParameterFilter(["_"])


class Captured(NamedTuple):
    request: HttpRequest
    answer: HttpResponse


def is_captured(answer: HttpResponse, settings: CrawlSettings) -> bool:
    """Servers often give JSON another type, which scripts ignore."""
    if not any(re.search(pattern, answer.url) for pattern in settings.capture):
        return False
    if not (200 <= answer.status < 300 and answer.body):
        return False
    try:
        return "json" in (answer.content_type or "") or type(json.loads(answer.body)) in (
            dict,
            list,
        )
    except (ValueError, RecursionError):
        return False


def answers_to_store(captured: list[Captured], settings: CrawlSettings) -> dict[str, HttpResponse]:
    """By URL. Where the same request got another answer, as when the server keeps the place in a
    list, the later ones are numbered."""
    answers: dict[str, HttpResponse] = {}
    bodies: dict[str, set[bytes | None]] = {}
    for request, answer in captured:
        url = _without_cache_buster(settings.identity_of(request.url))
        if request.body is not None:
            url = posted_url(url, xxhash.xxh32_hexdigest(request.body))
        if answer.body not in (known := bodies.setdefault(url, set())):
            known.add(answer.body)
            name = with_query(url, f"pagebase-page={len(known)}") if len(known) > 1 else url
            answers[name] = answer
    return answers
