"""Counts names before they are sent: past its limits BaseX mixes them up without a word."""

import json
import re

from pagebase.errors import ServerError

# A few fewer than 2**15 and 2**8, for the mirror's own.
LIMITS = {"element names": 32_760, "attribute names": 32_760, "namespaces": 254}

# The pages are canonical XML, in which only a comment or an instruction can look like a tag.
_START_TAG = re.compile(rb"<(?:!--.*?-->|\?.*?\?>|([^/][^>]*))", re.DOTALL)
_ATTRIBUTE = re.compile(r' ([^ =]+)="([^"]*)"')


class Names:
    """Those that a BaseX database has held. It does not forget them when their pages go."""

    def __init__(self, saved: str = "{}") -> None:
        kinds = json.loads(saved)
        self._names: dict[str, set[str]] = {kind: set(kinds.get(kind, ())) for kind in LIMITS}

    def saved(self) -> str:
        return json.dumps({kind: sorted(names) for kind, names in self._names.items()})

    def add(self, url: str, xml: bytes) -> None:
        elements, attributes, namespaces = self._names.values()
        tags = b"\n".join(set(_START_TAG.findall(xml))).decode()
        elements.update(re.findall(r"^[^ /\n]+", tags, re.MULTILINE))
        for name, value in _ATTRIBUTE.findall(tags):
            if name == "xmlns" or name.startswith("xmlns:"):
                namespaces.add(value)
            else:
                attributes.add(name)
        for kind, names in self._names.items():
            if len(names) > LIMITS[kind]:
                raise TooManyNamesError(
                    f"a BaseX database holds at most {LIMITS[kind]:,} different {kind}, and the "
                    f"pages up to {url} have more: mirror fewer of them, with --collection"
                )


class TooManyNamesError(ServerError):
    pass
