import pytest

from pagebase import UsageError
from pagebase.ingest.sources.url_lists import read_urls
from tests.ingest.archives.test_archives import saved
from tests.loading import indexed, run
from tests.sites import serving

A, B = "https://a.test/é?x=1,2", "http://b.test/"


@pytest.mark.parametrize(
    "text",
    [
        f"{A}\n{B}",
        f"# My list\n\n  {A}  # first\n\u00a0{B}\t\n\n",
        f'URL\n"{A}"\n"{B}"\n',
        f"Shop pages\n\npage_url\n{A}\n{B}\n",
        f"Shop pages, March\n{A}\n{B}\n",
        f"{A};;\n{B};;\n;;\n",
        f'name,url\nCup,"{A}"\nJar,{B}\n',
        f"{A}\tCup\n{B}\tJar\n",
        f"- <{A}>\n2. '{B}'\n",
    ],
)
def test_lists_as_people_save_them(text):
    assert list(read_urls(text, "list")) == [A, B]


@pytest.mark.parametrize(
    "line", ["page.html", "www.a.test/x", "file:///a", "-", f"{B} {B}", f"{B},{B}", f"{B}\t{B}"]
)
def test_a_line_without_one_web_address_is_named(line):
    first, failure = read_urls(f"{A}\n\n{line}\n", "list")
    assert (first, failure.source) == (A, "list, line 3")


def test_an_address_is_not_cut_at_its_own_comma():
    failure, address = read_urls(f"name,url\nCup,{A}\nJar,{B}", "list")
    assert ("more cells" in failure.cause, address) == (True, B)


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_is_no_page_and_urls_loads_it(db, tmp_path, codec):
    with serving() as site:
        site.routes |= {"/a": "<p>a</p>", "/b": "<p>b</p>"}
        text = "".join(f"{site.url}/{name}\r\n" for name in "aba")
        file = saved(tmp_path, "urls.txt", text.encode(codec))
        assert "--urls" in db.add(file).failed[0].cause
        report = db.add(urls=file)
    assert (indexed(db), report.skipped, report.failed) == (["a", "b"], {"named twice": 1}, ())


@pytest.mark.parametrize("text", [f"<{B}>\n<{B}>", f"id,url\n1,{B}\n2,{B}", f"Cup\t{B}\nJar\t{B}"])
def test_a_list_with_brackets_or_columns_is_no_page(db, tmp_path, text):
    assert "--urls" in db.add(saved(tmp_path, "urls.txt", text.encode())).failed[0].cause


def test_a_guessed_encoding_is_noted(db, tmp_path, caplog):
    with serving() as site:
        site.routes["/caf%C3%A9"] = "<p>a</p>"
        text = f"# Les pages du café, à vérifier\n{site.url}/café\n"
        assert db.add(urls=saved(tmp_path, "urls.txt", text.encode("cp1252"))).added == 1
    assert "urls.txt as windows-1252, a guess" in caplog.text


def test_the_command_and_wrong_usage(db, tmp_path):
    with serving() as site:
        site.routes["/a"] = "<p>a</p>"
        listed = f"{site.url}/a".encode()
        assert "--urls" in run("add", db.path, "-", input=listed).stderr
        assert run("add", db.path, "--urls", "-", input=listed).stderr == "1 page added\n"
    assert run("add", db.path).returncode == 2
    report = db.add(urls=[tmp_path / "none", saved(tmp_path, "empty", b"\n")])
    assert [it.cause for it in report.failed] == [
        "No such file or directory",
        "it lists no address",
    ]
    for options in ({"urls": B}, {"urls": "list", "split": "r"}):
        with pytest.raises(UsageError):
            db.add(**options)
