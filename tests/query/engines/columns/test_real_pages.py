"""Text kernels read the index's own buffers, from any offset. Real pages have many of those."""

import pytest

from pagebase import Database
from tests.query.engines.columns.compare import exact

SOURCES = ["//a/@href", "//@class", "//html/@lang", "//meta/@content", "//h1", "//comment()"]
CALLS = [
    "lower-case(.)",
    "upper-case(.)",
    "normalize-space(.)",
    "translate(., 'abc/', 'XY')",
    "substring(., 3, 9)",
    "substring-after(., 'e')",
    "string-length(.)",
    "replace(., '[aeiou]+', '-')",
    "tokenize(., '[ /]')",
    "encode-for-uri(.)",
    "concat(., '|', .)",
    "matches(., 'E', 'i')",
    "string(<a b='{.}'/>/@b)",
    "try { xs:int(.) } catch * { -1 }",
]


@pytest.fixture(scope="module")
def shops(data_set, tmp_path_factory):
    with Database(tmp_path_factory.mktemp("shops") / "db") as db:
        for page in sorted((data_set("products") / "pages").iterdir())[::20]:
            db.add(page)
        yield db


@pytest.mark.parametrize("source", SOURCES)
def test_functions_on_text_give_what_saxon_gives(shops, source):
    # Without the texts beyond ASCII, the kernels take another way.
    only_ascii = "[not(matches(., '[^ -~]'))]"
    query = ", ".join(
        f"array {{ {source}{test} ! ({call}) }}" for call in CALLS for test in ("", only_ascii)
    )
    ours, saxons = (shops.query(query, engine=engine).items for engine in ("columns", "saxon"))
    assert any(ours)
    assert exact(ours) == exact(saxons)
