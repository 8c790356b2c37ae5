"""The JSON API, as a program uses it."""

import io
import json
import random
import threading
import zipfile

import pytest

from pagebase.rows.formats import FORMATS
from pagebase.store.catalog.users import User
from pagebase.web import results
from pagebase.web.addresses import with_scheme
from pagebase.web.tasks.results import Kept
from tests.sites import links
from tests.web.servers import PRICES, SHOP, add_pages, eventually, finished, version_of


def query(client, text, **more):
    answer = client.post("query", json={"query": text, **more})
    assert answer.is_success, answer.text
    return answer.json()


def cells(rows):
    return [row["cells"] for row in rows]


def test_a_query_gives_columns_rows_and_their_pages(shared, reader):
    result = query(reader, PRICES)
    assert (result["count"], result["columns"]) == (5, ["url", "name", "price"])
    assert result["rows"][1] == {
        "cells": [f"{SHOP}Jar.html", "Jar", "5"],
        "page": version_of(shared, f"{SHOP}Jar.html"),
        "is_cut": False,
    }
    found = query(reader, "//h1[. = $x]", variables={"x": "Pot"}, collection="shop")
    assert cells(found["rows"]) == [["<h1>Pot</h1>"]]
    assert "h7" in query(reader, "//h7")["hint"]
    failure = reader.post("query", json={"query": "1 +\n *]"}).json()
    assert (failure["code"], failure["line"], failure["column"]) == ("XPST0003", 2, 3)


@pytest.mark.parametrize("format", FORMATS)
def test_a_download_is_what_the_library_writes(shared, reader, format):
    result = query(reader, PRICES)
    answer = reader.get(f"results/{result['id']}/download", params={"format": format})
    assert answer.headers["content-disposition"].startswith("attachment")
    shared.query(PRICES).write(expected := io.BytesIO(), format)
    if format == "xlsx":  # It holds the time of writing.
        sheet = "xl/worksheets/sheet1.xml"
        ours, theirs = (zipfile.ZipFile(it) for it in (io.BytesIO(answer.content), expected))
        assert ours.read(sheet) == theirs.read(sheet)
    else:
        assert answer.content == expected.getvalue()


def test_any_slice_comes_from_the_first_run(shared, reader, tmp_path):
    add_pages(shared, tmp_path, "sliced", {"a": "<p>" * 2500}, "https://sliced.example/")
    result = query(reader, "collection('sliced')//p ! map { 'n': position() }")
    shared.remove("https://sliced.example/a")
    chance = random.Random(1)
    for offset in [0, 199, 200, 2499, 2500, 9000, *chance.sample(range(2500), 10)]:
        asked = {"offset": offset, "limit": chance.randint(1, 1000)}
        rows = reader.get(f"results/{result['id']}/rows", params=asked).json()
        assert cells(rows) == [[str(n)] for n in range(1, 2501)][offset:][: asked["limit"]]


def test_a_long_cell_is_cut_until_its_row_is_asked_for(reader):
    result = query(reader, "map { 'a': string-join((1 to 5000) ! 'x'), 'b': () }")
    assert result["rows"] == [{"cells": ["x" * 2000, None], "page": None, "is_cut": True}]
    assert reader.get(f"results/{result['id']}/rows/0").json()["cells"] == ["x" * 5000, None]
    assert reader.get(f"results/{result['id']}/rows/1").status_code == 404


def test_a_row_without_a_url_is_traced_to_its_page(shared, reader):
    def source(text, index):
        result = query(reader, text, collection="shop")
        return reader.get(f"results/{result['id']}/rows/{index}/source").json().get("page")

    pages = [row["version"] for row in shared.list(collection="shop")]
    assert [source("//p[1]", index) for index in range(5)] == pages
    assert source("for $b in //b order by -$b return map { 'price': +$b }", 0) == pages[3]
    assert source("count(//p)", 0) is None and source("1", 0) is None


def test_a_url_in_two_collections_leads_to_the_right_page(shared, editor, tmp_path):
    for name in ("north", "south"):
        add_pages(shared, tmp_path, name, {"a": f"<h2>{name}ern</h2>"}, "https://twin.example/")
    [north] = [row["version"] for row in shared.list(collection="north")]
    found = editor.get("pages", params={"search": "northern"}).json()
    assert [page["version"] for page in found["pages"]] == [north]

    def page_of(result):
        source = editor.get(f"results/{result['id']}/rows/0/source")
        return result["rows"][0]["page"] or source.json()["page"]

    text = "collection('north') ! map { 'url': pb:url(.), 'side': string(.//h2) }"
    shared.view_save("north", text, key="url")
    shared.view_correct("north", "https://twin.example/a", {"side": "up"})
    assert page_of(query(editor, text)) == page_of(editor.post("views/north/run").json()) == north

    add_pages(shared, tmp_path, "north", {"a": "<h2>later</h2>"}, "https://twin.example/")
    assert page_of(editor.get("views/north/runs/1").json()) == north


def test_a_save_does_not_replace_a_revision_that_it_has_not_seen(shared, editor):
    for text in "12":
        shared.view_save("contested", text)
    for based_on, status, text in [(1, 409, "2"), (2, 200, "3")]:
        answer = editor.put("views/contested", json={"query": "3", "based_on": based_on})
        assert (answer.status_code, shared.view_show("contested").query) == (status, text)


def test_a_record_that_needs_a_variable_is_corrected_and_its_list_stays_one(shared, editor):
    text = "declare variable $id external; map { 'id': string($id), 'tags': ['a', 'b'] }"
    shared.view_save("tagged", text, key="id")
    given = {"variables": {"id": "x"}}
    asked = {"key": {"id": "x"}, "values": {"tags": '["a", "c"]'}, **given}
    assert editor.post("views/tagged/corrections", json=asked).status_code == 204
    rows = editor.post("views/tagged/run?format=json", json=given).json()
    assert rows == [{"id": "x", "tags": ["a", "c"]}]


def test_a_body_that_is_not_sent_as_json_is_told_so(reader):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    answer = reader.post("query", content='{"query": "1"}', headers=form)
    assert "application/json" in answer.json()["error"]


def test_old_results_make_room_for_their_owners_new_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(results, "RESULTS_PER_USER", 3)
    monkeypatch.setattr(results, "RESULT_BYTES_PER_USER", 100)
    shelf = results.Results()

    def put(user, name, size):
        (tmp_path / name).touch()
        shelf.put(User(user, "reader", ""), Kept(tmp_path / name, size, [], 0, [], True, None))
        return "".join(sorted(file.name for file in tmp_path.iterdir()))

    assert [put("one", name, 10) for name in "abcd"] == ["a", "ab", "abc", "bcd"]
    assert (put("other", "e", 90), put("one", "f", 85)) == ("bcde", "def")
    monkeypatch.setattr(results, "RESULT_SECONDS", -1)
    shelf.expire()
    assert not list(tmp_path.iterdir())


def test_pages_are_searched_by_url_and_by_text(reader):
    def found(**asked):
        listing = reader.get("pages", params={"collection": "shop", **asked}).json()
        return listing["count"], [page["title"] for page in listing["pages"]]

    assert found(offset=3, limit=1) == (5, ["Pan - Shop"])
    assert found(search="price: 12") == found(search="/pot.h") == (1, ["Pot - Shop"])
    assert found(search=".*") == found(search="nowhere pot") == (0, [])
    assert found(search=" 12  STOCK pot ") == (1, ["Pot - Shop"])
    assert reader.get("pages/99999").status_code == 404


def test_a_search_finds_only_what_a_reader_sees(shared, reader, tmp_path):
    page = "<title>Heading</title><script>hush</script><table><td>le<b>ft</b><td>right</table>"
    add_pages(shared, tmp_path, "seen", {"a": page}, "https://seen.example/")
    counts = [
        reader.get("pages", params={"collection": "seen", "search": words}).json()["count"]
        for words in ("heading left right", "hush", "leftright")
    ]
    assert counts == [1, 0, 0]


def test_a_version_shows_what_changed_in_its_text(shared, reader, tmp_path):
    rows = "".join(f"<tr><td>row {n}<td>{{{n}}}" for n in range(9))
    for values in ("aaaaaaaaa", "baaaaaaab"):
        page = f"<script>{values}</script><table>{rows.format(*values)}"
        add_pages(shared, tmp_path, "changing", {"a": page}, "https://changing.example/")
    version = version_of(shared, "https://changing.example/a")
    assert len(reader.get(f"pages/{version}").json()["versions"]) == 2
    lines = [tuple(it.values()) for it in reader.get(f"pages/{version}/changes").json()]
    assert [line for line in lines if line[0] != "same"] == [
        ("removed", "row 0 a"),
        ("added", "row 0 b"),
        ("gap", ""),
        ("removed", "row 8 a"),
        ("added", "row 8 b"),
    ]


def test_a_change_that_is_only_in_the_markup_is_shown_where_it_is(shared, reader, tmp_path):
    for price in (3, 4):
        page = f"<script>{'x' * 5000} price = {price}</script><p>same"
        add_pages(shared, tmp_path, "scripted", {"a": page}, "https://scripted.example/")
    version = version_of(shared, "https://scripted.example/a")
    heading, *lines = [it["text"] for it in reader.get(f"pages/{version}/changes").json()]
    assert (heading, [(it[0], it[-9:]) for it in lines]) == (
        "Markup",
        [("…", "price = 3"), ("…", "price = 4")],
    )


@pytest.mark.parametrize(
    "typed, url",
    [
        ("example.org", "https://example.org"),
        ("bücher.example/a?b=http://c", "https://bücher.example/a?b=http://c"),
        ("//example.org:443/", "https://example.org:443/"),
        ("localhost/a", "http://localhost/a"),
        ("intranet:8080", "http://intranet:8080"),
        ("[::1]:81/", "http://[::1]:81/"),
        ("192.0.2.1", "http://192.0.2.1"),
        ("1.example.org", "https://1.example.org"),
        ("HTTP://example.org", "HTTP://example.org"),
        ("../a.html", "../a.html"),
    ],
)
def test_an_address_needs_no_scheme(typed, url):
    assert with_scheme(typed) == url


def test_an_older_capture_is_counted_and_a_bad_value_names_its_field(owner, site):
    def upload(day, text):
        response = {
            "status": 200,
            "headers": [],
            "content": {"mimeType": "text/html", "text": text},
        }
        request = {"method": "GET", "url": "https://older.example/"}
        entry = {"startedDateTime": f"{day}T00:00:00Z", "request": request, "response": response}
        files = {"files": ("a.har", json.dumps({"log": {"entries": [entry]}}))}
        return finished(owner, owner.post("loads/upload?collection=older", files=files))["report"]

    assert upload("2024-02-01", "<p>new")["added"] == 1
    assert upload("2024-01-01", "<p>old")["older"] == 1
    for name, value in {"max_pages": 0, "depth": "x", "collection": " ", "urls": []}.items():
        refused = owner.post("loads/crawl", json={"urls": [site.url], name: value}).json()
        assert refused["field"] == name
        assert "--" not in refused["error"] and "body." not in refused["error"]


def test_a_view_from_saving_to_removal(editor):
    text = f"declare variable $most external := 99; ({PRICES})[?price <= $most]"
    view = {"name": "cheap goods", "query": text, "key": ["name"]}
    assert editor.post("views", json=view).json()["parameters"] == ["most"]
    assert editor.post("views", json=view).status_code == 409
    path = "views/cheap goods"
    cheap = editor.post(f"{path}/run?format=json", json={"variables": {"most": "2"}})
    assert cheap.json() == [{"url": f"{SHOP}Tin.html", "name": "Tin", "price": 2}]
    assert editor.post(f"{path}/run").json()["run"]["number"] == 2

    editor.put(path, json={"query": text.replace("99", "2")})
    failed = editor.post(f"{path}/run?format=csv")
    assert failed.status_code == 409 and "from 5 to 1" in failed.json()["error"]
    assert [run["status"] for run in editor.get(f"{path}/runs").json()][1:] == ["good", "failed"]
    assert editor.get(f"{path}/diff").json()["compared"]["removed"] == 4
    assert editor.get(f"{path}/runs/2").json()["count"] == 5
    assert "Pot" in editor.post(f"{path}/run?format=html", json={"accept": True}).text
    assert editor.delete(path).status_code == 204
    assert editor.get(path).status_code == 404


def test_a_stopped_crawl_goes_on_when_it_is_asked_for_again(shared, owner, site):
    release = threading.Event()
    site.routes = {"/": links("slow"), "/slow": lambda _: release.wait(60) and "<p>at last"}
    asked = {"urls": [site.url.replace("//", "//name:secret@")], "collection": "stop", "delay": 0}
    started = owner.post("loads/crawl", json=asked).json()
    eventually(lambda: "/slow" in [request.path for request in site.requests])
    stopped = owner.delete(f"loads/{started['id']}")
    release.set()
    assert stopped.json()["report"]["added"] == 1
    assert stopped.json()["state"] == "stopped" and "secret" not in stopped.text
    assert finished(owner, owner.post("loads/crawl", json=asked))["state"] == "finished"
    assert len(shared.list(collection="stop")) == 2


def test_a_crawl_says_that_most_pages_went_and_can_accept_it(shared, owner, site):
    def report(**options):
        asked = {"urls": [site.url], "collection": "went", "delay": 0} | options
        return finished(owner, owner.post("loads/crawl", json=asked))["report"]

    site.routes = {"/": links("a", "b"), "/a": "<p>a", "/b": "<p>b"}
    report()
    site.routes = {"/": "<p>Log in"}
    refused = report()
    assert "2 of 3 stored pages went at once" in refused["failures"][0]
    assert (refused["removed"], "not removed" in refused["note"]) == (0, True)
    assert report(accept=True)["removed"] == 2


@pytest.mark.parametrize("kind", ["add", "crawl"])
def test_a_load_warns_of_a_page_that_needs_its_scripts(owner, site, kind):
    site.routes = {"/": "<div id=root></div><script src=app.js></script>"}
    asked = {"urls": [site.url], "collection": f"shell-{kind}"}
    [warning] = finished(owner, owner.post(f"loads/{kind}", json=asked))["report"]["warnings"]
    assert site.url in warning and "`pagebase crawl --render`" in warning


def test_an_uploaded_archive_keeps_its_folders(shared, editor):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("a/index.html", "<p>a")
        archive.writestr("b/index.html", "<p>b")
    asked = {"collection": "zipped", "base_url": "https://zipped.example/"}
    files = {"files": ("site.zip", content.getvalue())}
    finished(editor, editor.post("loads/upload", params=asked, files=files))
    assert [row["url"] for row in shared.list(collection="zipped")] == [
        f"https://zipped.example/{folder}/index.html" for folder in "ab"
    ]
    twice = [("files", ("a.html", "<p>"))] * 2
    assert "two files" in editor.post("loads/upload", files=twice).json()["error"]
    assert editor.post("loads/upload").status_code == 400
