"""Which files of a folder or an archive hold pages, and what their URLs are."""

import re
from collections.abc import Callable

from pagebase.errors import UsageError
from pagebase.ingest.inputs import Skipped, is_named_as_data, starts_like_page
from pagebase.ingest.keeping import is_script
from pagebase.urls import normalise, path_to_url

SCHEMES = ("http://", "https://")
"""As a base URL, one of these says that each folder at the top is named after a host."""
NO_HOST = Skipped("not in a host's folder")

# On Windows, wget writes + before a port.
_HOST = re.compile(r"(localhost|[\w-]+(?:\.[\w-]+)+|\[[\da-f:.]+\]|[\w-]+(?=[:+]))(?:[:+](\d+))?")
# What wget calls a URL that ends in a slash, and what --adjust-extension has plainly added.
_ADDED_INDEX = re.compile(r"(?<![^/])index\.html\Z")
_ADDED_EXTENSION = re.compile(
    r"(\A[^?]*\.(?:php|aspx?|jsp|cgi|cfm)|[?&][^?&=]*=[\d.]+)\.(?:html|css)\Z"
)
_PAGE_EXTENSION = r"\.(html?|xht(ml)?|shtml?|xml|rss|atom|rdf|xbrl)"
_PAGE_NAME = re.compile(rf"{_PAGE_EXTENSION}\Z", re.IGNORECASE)
_COMPRESSED = r"\.(gz|zst)"
_CAPTURES_NAME = re.compile(rf"\.(warc|har|mht(ml)?)({_COMPRESSED})?\Z", re.IGNORECASE)
_PACKED_NAME = re.compile(
    rf"{_PAGE_EXTENSION}{_COMPRESSED}\Z|{_CAPTURES_NAME.pattern}", re.IGNORECASE
)
_LONGEST_ENDING = len(".xhtml.zst")
# Mirrors name pages after their URLs: `about`, `list.php`, `index.html?page=2`, `index.html.1`.
_MIRRORED_NAME = re.compile(r"^[^.]*\Z|\?|\.(php|aspx?|jsp|cgi|cfm|do|\d+)\Z", re.IGNORECASE)
# macOS writes `._page.html` beside `page.html` on foreign disks.
_RESOURCE_FORK = "._"


def is_named_as_packed(name: str) -> bool:
    """Whether a member is named as a compressed page or as an archive of captures."""
    if name[-4:].lower().endswith((".gz", ".zst", ".bz2", ".xz")) and is_named_as_data(name):
        return True
    return bool(_PACKED_NAME.search(name[-_LONGEST_ENDING:]))


def holds_captures(name: str) -> bool:
    return bool(_CAPTURES_NAME.search(name))


def is_wanted(name: str, read_start: Callable[[], bytes]) -> bool:
    """Whether a member of a folder or an archive holds pages. Most names decide it."""
    if name.startswith(_RESOURCE_FORK):
        return False
    return is_named_as_page(name) or bool(
        _MIRRORED_NAME.search(name) and starts_like_page(read_start())
    )


def is_worth_keeping(path: str) -> bool:
    """For a member that is no page. Hidden ones, such as `.git` and `.env`, were never served."""
    return "/." not in f"/{path}" and not is_script(None, path)


def url_below(base: str, path: str) -> str | None:
    """The URL of a member. None if it should lie in a host's folder, and does not."""
    if base not in SCHEMES:
        return base + path_to_url(path)
    folder, slash, rest = path.partition("/")
    if not (slash and (host := _HOST.fullmatch(folder))):
        return None
    name, mark, query = _ADDED_EXTENSION.sub(r"\1", rest).partition("?")
    name = _ADDED_INDEX.sub("", name)
    try:
        query = query.replace("#", "%23")
        return normalise(f"{base}{host[1]}:{host[2] or ''}/{path_to_url(name)}{mark}{query}")
    except UsageError:
        return None


def is_named_as_page(name: str) -> bool:
    return bool(_PAGE_NAME.search(name)) or is_named_as_packed(name) or is_named_as_data(name)
