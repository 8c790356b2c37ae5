"""python -m benchmarks.declared [--python PYTHON_WITH_EXTRUCT] [--every N] [FOLDER...]"""

import argparse
import html
import json
import os
import re
import subprocess
import sys
import tarfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote

from benchmarks.data_sets import ARCHIVES
from benchmarks.tables import table
from pagebase import Database
from pagebase.embedded.things import short_name

SYNTAXES = ("json-ld", "microdata", "rdfa", "opengraph")
_ITEMS = """
    pb:data(collection()) ! map {
      'url': pb:url(.), 'syntax': string(@syntax),
      'types': string-join(descendant-or-self::*/(@types, @type), ' '),
      'values': string-join(.//(text() | @id), ' ')
    }
"""
_PATH = "count(pb:data(collection())[@type = 'Product']/offers/price)"
# A script that is JSON by its type, or that assigns a literal to a name that tells of state.
_WITH_STATE = r"""
    for $script in //script[string-length() > 20]
    let $name := (
      analyze-string($script,
        "(__[A-Z][A-Z0-9_]+__|\w+(State|STATE))[\]""']*\s*=\s*(\{\s*[^\s}]|JSON\.parse|\(function)"
      )//*:match/*:group[@nr = 1]
    )[1]
    where $name or $script/@type = "application/json"
    return map {
      'url': pb:url($script), 'name': string(($name, $script/@id)[1]),
      'is_read': exists(pb:state($script)[not($name) or ends-with(@name, $name)])
    }
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, help="default: products and recipes")
    parser.add_argument("--python", default=sys.executable, help="one that has extruct")
    parser.add_argument("--every", type=int, default=1, help="take every Nth page")
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        work = Path(name)
        folders = options.folders or [work / "sets"]
        for archive in () if options.folders else ARCHIVES:
            with tarfile.open(archive) as tar:
                tar.extractall(folders[0], filter="data")
        files = sorted(file.resolve() for each in folders for file in each.rglob("*.html"))
        _compare(files[:: options.every], work / "site.pb", options.python)


def _compare(files: list[Path], path: Path, python: str) -> None:
    with Database(path) as db:
        db.add(files)
        db.query("count(//title)")
    first, again = (_seconds(path, _PATH) for _ in range(2))
    command = [python, "-P", Path(__file__).with_name("peer.py"), *files]
    peer = json.loads(
        subprocess.run(list(map(str, command)), capture_output=True, check=True).stdout
    )
    with Database(path) as db:
        items, states = list(db.query(_ITEMS)), list(db.query(_WITH_STATE))
    print(f"{len(files)} pages\n\n{_findings(items, peer['pages'])}\n")
    times = {"extruct": peer["seconds"], "pb:data, first": first, "pb:data, again": again}
    rows = [[name, f"{own:.3f} s", f"{peer['seconds'] / own:.0f}"] for name, own in times.items()]
    print(table(["", "Processor time", "Ratio"], rows))
    unread = [each for each in states if not each["is_read"]]
    pages, failed = ({each["url"] for each in some} for some in (states, unread))
    print(f"\npb:state reads {len(states) - len(unread)} of {len(states)} scripts with state,")
    print(f"and all of them on {len(pages - failed)} of {len(pages)} pages")
    for each in unread:
        print(f"not read: {each['name']} of {each['url']}", file=sys.stderr)


def _seconds(path: Path, query: str) -> float:
    """In a database that is opened afresh, with the time of its workers."""
    started = time.process_time() + sum(os.times()[2:4])
    with Database(path) as db:
        db.query(query)
    return time.process_time() + sum(os.times()[2:4]) - started


def _findings(items: list[Any], peer: dict[str, Any]) -> str:
    ours: dict[tuple[str, str], list[Any]] = defaultdict(list)
    for item in items:
        ours[item["url"], item["syntax"]].append(item)
    counts: dict[str, Counter[str]] = {name: Counter() for name in (*SYNTAXES, "any")}
    for url, found in peer.items():
        theirs = {syntax: list(_facts(syntax, found.get(syntax, []))) for syntax in SYNTAXES}
        counts["any"].update(
            ours=any(ours[url, syntax] for syntax in SYNTAXES), theirs=any(theirs.values())
        )
        for syntax, facts in theirs.items():
            # extruct reads OpenGraph as RDFa too.
            own = ours[url, syntax] + (ours[url, "opengraph"] if syntax == "rdfa" else [])
            types = {type for item in own for type in item["types"].split()}
            values = _letters(" ".join(item["values"] for item in own))
            counts[syntax].update(ours=bool(own), theirs=bool(facts))
            for kind, text in facts:
                is_found = text in types if kind == "types" else _letters(text) in values
                for name in syntax, "any":
                    counts[name].update({kind: 1, f"found {kind}": is_found})
                if not is_found:
                    print(f"not found: {syntax} {text[:70]!r} of {url}", file=sys.stderr)
    header = ["Syntax", "Pages, pb:data", "Pages, extruct", "Its types found", "Its values found"]
    rows = [
        [name, str(own["ours"]), str(own["theirs"])]
        + [f"{own[f'found {kind}']:,} of {own[kind]:,}" for kind in ("types", "values")]
        for name, own in counts.items()
    ]
    return table(header, rows)


def _facts(syntax: str, value: Any, key: str = "") -> Iterator[tuple[str, str]]:
    """The types and texts in extruct's answer, without what is about HTML and not about things."""
    if isinstance(value, list):
        for each in value[1:] if key == "pair" else value:
            yield from _facts(
                syntax, each, "pair" if key == "properties" and syntax == "opengraph" else key
            )
    elif isinstance(value, dict):
        for name, each in value.items():
            is_of_html = "w3.org/1999/xhtml" in name or "w3.org/ns/rdfa" in name
            # For a top-level scope with no properties, it gives all the text within.
            is_of_html |= syntax == "microdata" and not key and name == "value"
            if name not in ("@context", "namespace", "@language", "@id") and not is_of_html:
                if "@value" not in value or name == "@value":
                    yield from _facts(syntax, each, name)
    elif isinstance(value, str) and value.strip():
        is_type = key == "@type" or (key == "type" and syntax == "microdata" and "//" in value)
        yield ("types", short_name(value)) if is_type else ("values", value)


def _letters(text: str) -> str:
    """The two differ in white space, in character references and in how addresses are escaped."""
    return re.sub(r"[\W_]+", "", unquote(html.unescape(html.unescape(text)))).lower()


main()
