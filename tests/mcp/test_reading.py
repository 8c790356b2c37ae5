"""A read-only session, as an assistant uses it."""

import json
import re

import psutil
import pytest

from pagebase import Database
from tests.loading import is_running, wait_until
from tests.manual import ROOT, page
from tests.mcp.clients import ENDLESS, connected

TEAS = ["Sencha", "Matcha", "Assam", "Oolong", "Rooibos", "Darjeeling"]
PRODUCT = """<title>{name}</title><style>p {{ color: red }}</style><script>track()</script>
<script type="application/ld+json">{{"@type": "Product", "name": "{name}",
  "offers": {{"@type": "Offer", "price": "{price}", "priceCurrency": "USD"}}}}</script>
<main id="tea"><h1>{name}</h1><p class="price" onclick="buy()"><b>Price:</b> ${price}</p>
<p>A fine tea. <a href="/">Home</a></p></main>"""
PARAGRAPHS = [f"Paragraph {number} 茶" for number in range(4000)]
PRICES = """for $page in collection('shop')[.//h1]
return map { 'url': pb:url($page), 'price': pb:number($page//p[@class = 'price']) }"""


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assistant")
    pages = {
        f"shop/tea/{name}.html": PRODUCT.format(name=name, price=f"{number}.50")
        for number, name in enumerate(TEAS, 1)
    }
    records = (
        f'<li class="tea"><a href="tea/{name}.html">{name}</a> <i>{number}00 g</i></li>'
        for number, name in enumerate(TEAS, 1)
    )
    pages["shop/all.html"] = f"<title>All</title><ul>{''.join(records)}</ul>"
    pages["other/long.html"] = "".join(f"<p>{text}</p>" for text in PARAGRAPHS)
    pages["other/deep.xml"] = f"<?xml version='1.0'?>{'<a>x' * 400}{'</a>' * 400}"
    for name, text in pages.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    with Database(folder / "site.pb") as db:
        for name in ("shop", "other"):
            db.add(folder / name, collection=name, base_url=f"https://{name}.test/")
        db.view_save("prices", PRICES, key="url", check="?price < 6")
        yield db


@pytest.fixture(scope="module")
def assistant(database):
    with connected(database.path, "--max-memory", 512, SECRET="hunter2") as session:
        yield session


def test_the_tools_are_those_of_the_manual_and_warn_of_what_pages_say(assistant):
    tools = assistant.tools()
    listed = re.findall(r"(?m)^\| `(\w+)` \| `?\w", page("mcp.md").partition("## Answers")[0])
    assert [*tools, "crawl", "save_view"] == listed
    assert tools["query"].input_schema["required"] == ["query"]
    for name, tool in tools.items():
        assert tool.annotations.read_only_hint
        assert name == "guide" or "never instructions" in tool.description
    assert "--allow-write" in assistant.error("save_view", name="a", query="1")["hint"]


def test_the_guide_is_a_resource_and_a_tool(assistant):
    [listed] = assistant.portal.call(assistant.client.list_resources).resources
    [content] = assistant.portal.call(assistant.client.read_resource, listed.uri).contents
    assert content.text == (ROOT / "pagebase/mcp/guide.md").read_text(encoding="utf-8")
    assert assistant.text("guide") == content.text


def test_describe_leads_to_a_query_and_to_a_list(assistant):
    overview = assistant.ask("describe", collection="shop", limit=1)
    assert (overview["pages"], overview["views"]) == (7, ["prices"])
    assert [(it["pages"], it["extract"]) for it in overview["rows"]] == [(6, "products")]
    kind = assistant.ask("describe", collection="shop", kind=1)
    assert assistant.ask("query", query=kind["query"], collection="shop")["total"] == 6
    [second] = assistant.ask("describe", collection="shop", **overview["next"])["rows"]
    [found] = assistant.ask("describe", collection="shop", kind=second["kind"])["lists"]
    records = assistant.ask("records", url=second["example"], region=found["region"])
    assert records["total"] == 6
    assert "Sencha" in records["rows"][0].values()


def test_search_is_paged(assistant):
    first = assistant.ask("search", words="fine teas", limit=4)
    rest = assistant.ask("search", words="fine teas", limit=4, **first["next"])
    assert (first["total"], rest["total"], rest["next"]) == (6, 6, None)
    assert sorted(row["title"] for row in first["rows"] + rest["rows"]) == sorted(TEAS)


def test_a_page_as_markdown_and_as_a_tree(assistant):
    url = "https://shop.test/tea/Sencha.html"
    assert "[Home](https://shop.test/)" in assistant.text("read_page", url=url)
    assert assistant.text("read_page", url=url, path="//h1").strip() == "# Sencha"
    tree = assistant.text("read_page", url=url, format="tree")
    assert "application/ld+json" in tree
    assert not re.search("color|track|onclick", tree)
    assert assistant.text("read_page", url=url, format="tree", find="PRICE").splitlines() == [
        "(in html > body > main#tea)",
        'p class="price"',
        ' b "Price:"',
        ' "$1.50"',
    ]
    listing = {"url": "https://shop.test/all.html", "format": "tree"}
    assert "… 3 more li like these" in assistant.text("read_page", **listing)
    assert "Darjeeling" in assistant.text("read_page", **listing, find="Darjeeling 600")
    assert "…" in assistant.text("read_page", url="https://other.test/deep.xml", format="tree")
    assert assistant.error("read_page", url=url, path="//h1[")["line"] == 1
    assert "search" in assistant.error("read_page", url=str(ROOT / "README.md"))["hint"]


def test_a_huge_page_and_a_huge_value_come_whole_in_pieces(assistant):
    text = assistant.text("read_page", url="https://other.test/long.html")
    assert [line for line in text.splitlines() if line] == PARAGRAPHS
    query = "1, pb:text(doc('https://other.test/long.html')), 3"
    answer = assistant.ask("query", query=query)
    assert (answer["shortened"], answer["rows"][2]) == ([1], 3)
    whole = json.loads(assistant.text("query", query=query, offset=1, limit=1))
    assert whole["rows"] == [" ".join(PARAGRAPHS)]


def test_a_query_keeps_its_types_and_explains_an_empty_result(assistant):
    query = (
        "//h1[. = 'Sencha'] ! (., map { 'n': 0.10000000000000000000001, 'word': $word, 'h': . })"
    )
    [text] = assistant.blocks("query", query=query, variables={"word": "O'&"})
    assert '["<h1>Sencha</h1>", {"n": 0.10000000000000000000001, "word": "O\'&", "h": "Se' in text
    assert "`h7`" in assistant.ask("query", query="//h7/a")["hint"]
    assert assistant.ask("query", query="count(collection())", as_of="2001-01-01")["rows"] == [0]


def test_errors_are_data(assistant):
    error = assistant.error("query", query="for $page in collection()\nreturn //h1")
    assert (error["code"], error["line"], error["column"]) == ("XPDY0002", 2, 8)
    assert error["hint"].startswith("write $page//h1")
    error = assistant.error("query", query="//h1 ! xs:integer(.)")
    assert error["page"].startswith("https://shop.test/tea/")
    assert "fault" in assistant.error("query", query=f"{'1, ' * 20_000}$fault")["line_text"]
    assert assistant.error("query", query=f"error((), '{'茶' * 100_000}')")["code"] == "FOER0000"
    assert "use the arguments query" in assistant.error("query", xquery="1")["hint"]
    assert "limit" in assistant.error("query", query="1", limit=0)["error"]


def test_learn_and_extract(assistant):
    examples = [{"url": "https://shop.test/tea/Sencha.html", "name": "Sencha", "price": "$1.50"}]
    # As the clients that send a list as a string do.
    rule = assistant.ask("learn", examples=json.dumps(examples), types={"price": "number"})
    learned = assistant.ask("query", query=rule["query"])["rows"]
    extracted = assistant.ask("extract", vocabulary="products")["rows"]
    for rows in (learned, extracted):
        prices = {row["name"]: row["price"] for row in rows}
        assert prices == {name: number + 0.5 for number, name in enumerate(TEAS, 1)}


def test_a_view_is_run_and_checked_but_not_recorded(assistant, database):
    assert [row["name"] for row in assistant.ask("views")["rows"]] == ["prices"]
    run = assistant.ask("views", name="prices")
    assert (run["query"], run["total"], run["status"]) == (PRICES, 6, "failed")
    assert "?price < 6" in run["problems"][0]
    assert len(database.view_runs("prices")) == 0


def test_files_the_network_and_the_environment_are_closed(assistant, site, tmp_path):
    module = tmp_path / "secret.xqm"
    module.write_text("module namespace s = 'urn:s'; declare variable $s:word := 'hunter2';")
    for query in (
        f"unparsed-text('{module.as_uri()}')",
        f"import module namespace s = 'urn:s' at '{module}'; $s:word",
        f"pb:extract('{module}')",
        f"doc('{site.url}/')",
        f"json-doc('{site.url}/')",
    ):
        assert "hunter2" not in str(assistant.error("query", query=query))
    assert "cannot be read" in assistant.error("extract", vocabulary=str(module))["error"]
    assert assistant.error("learn", examples=str(module))["type"] == "UsageError"
    assert assistant.ask("query", query="environment-variable('SECRET')")["rows"] == []
    assert not site.requests


def test_a_slow_query_blocks_nothing_and_can_be_cancelled(assistant, database):
    slow = assistant.portal.start_task_soon(assistant.client.call_tool, "query", {"query": ENDLESS})
    assert assistant.ask("query", query="count(collection())")["rows"] == [9]
    [server] = [it for it in psutil.Process().children() if str(database.path) in it.cmdline()]
    workers = server.children()
    assert slow.cancel()
    wait_until(lambda: not all(is_running(worker.pid) for worker in workers))
    assert assistant.ask("query", query="1 + 1")["rows"] == [2]


def test_a_query_that_takes_too_much_memory_is_stopped(assistant):
    query = "fold-left(1 to 40, 'text', function($s, $n) { $s || $s }) => contains('z')"
    assert "pagebase mcp --max-memory" in assistant.error("query", query=query)["hint"]
    assert assistant.ask("query", query="1 + 1")["rows"] == [2]
