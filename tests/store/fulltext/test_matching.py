"""What a search finds, and in which order."""

import math
import random

import pytest

from pagebase import Database

PAGES = {
    "wal.html": "<title>WAL</title><h1>The log</h1><p>A checkpoint copies the write-ahead log.",
    "run.html": "<p>Running checkpoints: don’t call wal_checkpoint() on O'Brien's Java™ log",
    "seen.html": "<script>hush</script><p hidden>shy</p><table><td>le<b>ft</b><td>right</table>",
    "fr.html": "<html lang=fr-CA><p>L’été, les élèves mangeaient des informations. Œuvre",
    "nfd.html": "<p>cafe\u0301 ｆｕｌｌ ﬁle co\xadoperate",
    "de.html": "<html lang=DE><p>Die Häuser der Straße",
    "es.html": "<meta http-equiv=Content-Language content=es><p>Una información",
    "ru.html": "<html lang=ru><p>Ёлка и книги",
    "el.html": "<html lang=el><p>Η οδός",
    "tr.html": "<html lang=tr><p>İstanbul ırmak",
    "zh.html": "<html lang=zh><p>我们使用PostgreSQL数据库。备份很重要",
    "ja.html": "<html lang=ja><p>東京都のﾃﾞｰﾀベースを検索する",
    "feed.xml": "<rss><channel><title>News</title><item><link>alpha</link><guid>beta</guid>"
    "<description>&lt;p&gt;Harbour &lt;em&gt;ferry&lt;/em&gt;&lt;/p&gt;</description>"
    "</item></channel></rss>",
    "cpp.html": "<p>A C++17 compiler, like g++.",
    "sharp.html": "<p>In Ｃ＃ and F#, see page#top",
    "plain.html": "<p>A C compiler for a+b",
    "data.json": '{"name": "teapot", "tags": ["copper", "kettle"]}',
    "rows.csv": "city,river\nBremen,Weser\n",
    "Résumé 履歴.html": "<p>nothing or less",
}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for name, content in PAGES.items():
        (folder / name).write_text(content, "utf-8")
    with Database(tmp_path_factory.mktemp("search") / "site.pb") as database:
        database.add([folder / name for name in PAGES])
        yield database


def names(rows):
    return [row["url"].rpartition("/")[2].partition(".")[0] for row in rows]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("WAL checkpoint", "run wal"),
        ("runs", "run"),
        ('"runs"', ""),
        ('"ahead log"', "wal"),
        ("“ahead log”", "wal"),
        ('"log ahead"', ""),
        ('"wal the"', ""),
        ("write-ahead", "wal"),
        ("wal_checkpoint()", "run"),
        ("runni*", "run"),
        ("ru*", "run"),
        ('"write ah*"', "wal"),
        ("log AND copies", "wal"),
        ("log NOT copies", "run"),
        ("log -copies", "run"),
        ("log --copies", "wal"),
        ('log -"ahead log"', "run"),
        ("left OR log copies", "seen wal"),
        ("(left OR log) copies", "wal"),
        ("log NOT (copies OR java)", ""),
        ('((log "copies OR', "wal"),
        ("OR", "R%C3%A9sum%C3%A9%20%E5%B1%A5%E6%AD%B4"),
        ("don't", "run"),
        ("dont OBriens o’brien java", "run"),
        ("hush OR shy OR leftright", ""),
        ("left right", "seen"),
        ("ETE eleve manger oeuvre l'été", "fr"),
        ("café full file cooperate", "nfd"),
        ("haus STRASSE", "de"),
        ("informaciones", "es"),
        ("informacion", "es"),
        ("елка книга", "ru"),
        ("ΟΔΟΣ", "el"),
        ("istanbul IRMAK", "tr"),
        ("数据库 postgresql 备", "zh"),
        ("备份，数据库", "zh"),
        ('"数据库。备份"', "zh"),
        ("库备", ""),
        ("库数", ""),
        ("データベース 東京", "ja"),
        ("alpha beta ferries", "feed"),
        ("alphabeta OR em", ""),
        ("teapot kettle", "data"),
        ("weser", "rows"),
        ("C++", "cpp"),
        ("(c# OR G++) NOT zebra", "cpp sharp"),
        ('"c++17 compiler"', "cpp"),
        ('"c compiler"', "plain"),
        ("C NOT C++ NOT C#", "plain"),
        ('"page top"', "sharp"),
        ("elev* cafe* hause*", ""),
        ("elev* OR cafe* OR häuse*", "de fr nfd"),
        ("", ""),
        ("* ?", ""),
    ],
)
def test_a_search_finds(pages, words, expected):
    assert sorted(names(pages.search(words))) == expected.split()


def test_a_search_may_only_exclude(pages):
    assert len(pages.search("NOT log", limit=None)) == len(PAGES) - 2


def test_an_empty_result_names_the_search(pages):
    assert "no page matches the search" in pages.query("pb:search('nowhere')//h1").hint()


def test_any_text_is_a_search(pages):
    pieces = [
        *"\"'()*-+:^~[]{}\\/ \0\ud800é数ǂ",
        " AND ",
        " OR ",
        " NOT ",
        "log",
        "a",
        "x" * 70_000,
    ]
    chance = random.Random(1)
    texts = ["".join(chance.choices(pieces, k=chance.randrange(12))) for _ in range(150)]
    for text in [*texts, "(NOT " * 2000 + "log"]:
        scores = [row["score"] for row in pages.search(text)]
        assert scores == sorted(scores, reverse=True)
    assert not pages.search("\uf900 OR \uf900*")


@pytest.mark.parametrize("words", ["résumé", "RESUME", "履歴", "R%C3%A9sum%C3%A9%20", "nothi"])
def test_the_workbench_finds_urls_as_they_are_typed(pages, words):
    [page] = pages.browse().search(words, None, 0, 10).pages
    assert page.snippet == "nothing or less"


@pytest.mark.parametrize(
    "words", ["harbours ferry", "STRASSE", "café", "c++", "数据库", '"库是，好"', '"old ferr"*']
)
def test_a_snippet_shows_the_words(db, tmp_path, words):
    passage = "the Harbour’s old ferry, Straße Café C++ 的数据库是，好"
    text = f"harbour c {'filler é ' * 900}{passage}{' padding' * 90}"
    (tmp_path / "a.html").write_text(f"<p>{text}", "utf-8")
    db.add(tmp_path / "a.html")
    [row] = db.search(words)
    assert passage in row["snippet"]
    assert row["snippet"][0] == row["snippet"][-1] == "…"
    assert f" {row['snippet'][1:-1]} " in text


def test_scores_are_those_of_bm25(db, tmp_path):
    chance = random.Random(2)
    texts = [chance.choices(["ant", "bee", "cat"], k=chance.randrange(1, 30)) for _ in range(40)]
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.html").write_text(f"<p>{' '.join(text)}")
    db.add(sorted(tmp_path.glob("*.html")))
    holders = {str(number): text for number, text in enumerate(texts) if "ant" in text}
    idf = math.log(1 + (len(texts) - len(holders) + 0.5) / (len(holders) + 0.5))
    average = sum(len(text) + 1 for text in texts) / len(texts)
    expected = {
        name: idf * 2.2 * count / (count + 1.2 * (0.25 + 0.75 * (len(text) + 1) / average))
        for name, text in holders.items()
        for count in [text.count("ant")]
    }
    for words in ("ants", '"ant"', "ant*"):
        rows = db.search(words, limit=None)
        scores = dict(zip(names(rows), (row["score"] for row in rows), strict=True))
        assert scores == pytest.approx(expected, abs=1e-4)


def test_a_long_phrase_is_found_however_its_words_are_accented(db, tmp_path):
    chance = random.Random(4)
    texts = [chance.choices(["a", "à", "ou", "où"], k=60) for _ in range(6)]
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.html").write_text(f"<meta charset=utf-8>{' '.join(text)}", "utf-8")
    db.add(sorted(tmp_path.glob("*.html")))
    for number, text in enumerate(texts):
        phrase = " ".join(text[5:]).translate(str.maketrans("àù", "au"))
        assert names(db.search(f'"{phrase}"')) == [str(number)]
