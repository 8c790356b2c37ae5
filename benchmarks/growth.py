"""How time and memory grow with the length of a table, for queries that invite work on every pair.

python -m benchmarks.growth --rows 4000
"""

import argparse
import tempfile
import time
import tracemalloc
from pathlib import Path

from pagebase import Database

_LOOP = "let $all := //tr/td[3]/string() for $x at $i in $all return"
QUERIES = (
    "for $r in //tr[td] return $r/../tr[1]/th[2]",
    "//tr[not(td[3] = preceding-sibling::tr/td[3])]/td[1]",
    "count(pb:css(collection(), 'tr:nth-child(2n)'))",
    "count(pb:css(collection(), 'tr:nth-last-of-type(3n+1), tr:first-child ~ tr'))",
    "//* ! count(ancestor::*)",
    "//b ! (ancestor::div[2], ancestor-or-self::*[last() - 1])/name()",
    "//b[ancestor::div/@id = 'top']/name()",
    "for $page in collection() return count($page//b/ancestor::*)",
    "//div ! count(.//b)",
    "//div[.//p/b] ! (.//b)[1]/name()",
    "//tr ! reverse(preceding-sibling::tr)[1]/name()",
    "//td ! count(preceding::*)",
    "//td ! preceding::*[3]/name()",
    "count(//tr/preceding::td)",
    "//td[. = following::td]/name()",
    "//tr[following-sibling::tr/td]/name()",
    "//tr[td[2] > following-sibling::tr/td[2]/number()]/td[1]",
    "//tr ! count(following-sibling::tr[position() < 4])",
    "for $r in //tr return count($r/preceding-sibling::tr[td[4] = $r/td[4]])",
    "for $r in //tr return $r/following-sibling::tr[td[4] = $r/td[4]][1]/td[1]",
    "for $r in //tr return count($r/../tr[. << $r])",
    "for $r at $i in //tr return $r/../tr[$i - 1]/td[1]",
    "for $r in //tr let $before := $r/preceding-sibling::tr return count($before/td)",
    "for $r in //tr let $table := $r/ancestor::table[1] return avg($table/tr/td[2])",
    "for $h in //tr[td[4] = 'a'] return count($h/following-sibling::tr"
    "[preceding-sibling::tr[td[4] = 'a'][1] is $h])",
    "//tr ! (sum(preceding-sibling::tr/td[2]), max(following-sibling::tr/td[2]))",
    "//tr ! string-length(string-join(../tr/td[4]))",
    f"{_LOOP} $all[$i - 1]",
    f"{_LOOP} $x[not(. = $all[position() lt $i])]",
    f"{_LOOP} $x[not(. = subsequence($all, 1, $i - 1))]",
    f"{_LOOP} subsequence($all, $i, 2)",
    f"{_LOOP} index-of($all, $x)[1]",
    f"{_LOOP} count($all[. = $x])",
    "let $all := //tr/td[3]/string() return $all[index-of($all, .)[2]]",
    "let $all := //tr/td[2]/number() return count($all[not(. < $all)])",
)


def fill(db: Database, rows: int) -> None:
    """A table with that many rows, and as many leaves in elements that nest an eighth as deep."""
    cells = "".join(
        f"<tr><td>row {n}</td><td>{n * 37 % 101}</td><td>{n % (rows // 3)}</td>"
        f"<td>{'abc'[n % 3]}</td></tr>"
        for n in range(rows)
    )
    nest = "<div id='top'>" + "<div>" * (rows // 8) + "<p><b/></p>" * rows
    page = db.path.with_name(f"{db.path.name}.xml")
    page.write_text(
        f"<page><table><tr><th>a</th><th>b</th></tr>{cells}</table>"
        f"{nest}{'</div>' * (rows // 8 + 1)}</page>"
    )
    db.add(page)


def peak_bytes(db: Database, query: str) -> int:
    """Of Python's objects and NumPy's arrays, once the code is loaded."""
    db.query(query, engine="columns")
    tracemalloc.start()
    try:
        db.query(query, engine="columns")
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _measured(db: Database, query: str) -> str:
    megabytes, started = peak_bytes(db, query) / 1e6, time.process_time()
    db.query(query, engine="columns")
    return f"{(time.process_time() - started) * 1000:6.0f} ms {megabytes:6.1f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=4000)
    rows = parser.parse_args().rows
    with (
        tempfile.TemporaryDirectory() as folder,
        Database(Path(folder, "short")) as short,
        Database(Path(folder, "long")) as long,
    ):
        fill(short, rows)
        fill(long, rows * 4)
        print(f"{rows:>14,} rows {rows * 4:>14,} rows")
        for query in QUERIES:
            print(_measured(short, query), _measured(long, query), query)


if __name__ == "__main__":
    main()
