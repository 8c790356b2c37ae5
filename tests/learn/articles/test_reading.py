"""What one page gives on its own."""

import random

import pytest

from tests.learn.articles.support import MENU, body, json_ld, marked_up, page, paragraphs, read

TEXT = paragraphs(1)
TITLE = "The bridge opens again"
CHINESE = [
    "本市第三座跨江大桥今天上午正式通车，两岸居民的出行时间将由四十分钟缩短到十分钟左右。",
    "大桥全长两千一百米，设双向六条车道，两侧另有人行道和自行车道，工程历时三年完成。",
    "交通部门表示，通车初期将安排专人引导车辆，并根据实际流量调整周边路口的信号灯。",
]


def chinese_page(above="", lines=CHINESE, below=""):
    return (
        f"<title>跨江大桥今日通车_本地新闻_江城网</title><div>今天是2031年1月2日</div><ul>{MENU}</ul>"
        f'<div class="bt">跨江大桥今日通车</div><div>{above}</div>'
        f"<div>{marked_up(lines)}</div>{below}"
    )


TEASERS = "".join(
    f'<div><h3><a href="/{seed}">Another story from the valley, number {seed}</a></h3>'
    f"{marked_up(paragraphs(seed, 1))}</div>"
    for seed in range(20, 30)
)
REMARKS = marked_up(paragraphs(2, 12))


@pytest.mark.parametrize(
    "below",
    [
        "",
        f'<div id="comments">{REMARKS}</div>',
        f'<section class="user-comment-list">{REMARKS}</section>',
        f'<div id="comentarios">{REMARKS}</div>',
        f"<h3>12 comments</h3>{REMARKS}",
        f"<div><h3>网友评论</h3>{REMARKS}</div>",
        f'<div class="cookie-notice">{REMARKS}</div>',
        f"<aside>{REMARKS}</aside>",
        f"<div hidden>{marked_up(paragraphs(3, 1))}</div>",
        TEASERS,
    ],
    ids=range(10),
)
def test_the_body_is_the_article_however_long_the_rest(below):
    assert body(page(TITLE, TEXT, below=below)) == TEXT


def test_the_body_keeps_headings_lists_code_and_rows():
    inner = (
        f"<p>{TEXT[0]}<h2>Comments</h2><ul><li>One<li>Two <b>parts</b></ul><pre>a:\n  b</pre>"
        f"<table><tr><th>Year<th>Cost<tr><td>2020<td>5</table>{marked_up(TEXT[1:])}"
    )
    middle = ["Comments", "One", "Two parts", "a:\n  b", "Year | Cost", "2020 | 5"]
    assert body(f"<h1>{TITLE}</h1><div>{inner}</div>") == [TEXT[0], *middle, *TEXT[1:]]


@pytest.mark.parametrize(
    "wrapper",
    ['form id="all"', 'div class="with sidebar"', 'div style="visibility: hidden"', "noscript"],
)
def test_a_wrapper_is_not_taken_for_furniture(wrapper):
    assert body(f"<body><h1>{TITLE}</h1><{wrapper}>{marked_up(TEXT)}") == TEXT


def test_a_refrain_is_kept():
    lines = [TEXT[0], TEXT[1], TEXT[2], TEXT[1]]
    assert body(page(TITLE, lines)) == lines


def test_the_posts_of_a_thread_are_its_text():
    posts = "".join(
        f'<div class="comment"><div>Posts: 12</div><div class="message">{text}</div></div>'
        for text in TEXT
    )
    assert body(f"<h1>{TITLE}</h1>{posts}", url="https://a.example/forum/12") == TEXT


def test_text_that_only_a_script_would_show_is_read_from_json_ld():
    head = json_ld(articleBody=" ".join(TEXT))
    assert body(f"{head}<div id=app></div>") == [" ".join(TEXT)]


@pytest.mark.parametrize("html", ["", "<img src=a>", f"<ul>{MENU}</ul>", "<frameset></frameset>"])
def test_a_page_without_text_has_no_body(html):
    assert body(f"<!doctype html><title>Home</title>{html}") == []


@pytest.mark.parametrize(
    "html",
    [
        page(TITLE, TEXT),
        f"<title>The Courier - {TITLE}</title><h1>The Courier</h1><h2>{TITLE}</h2><p>{TEXT[0]}",
        f"<title>The Courier: {TITLE}</title><h1>The Courier</h1><h3>{TITLE}</h3><p>{TEXT[0]}",
        f"<title>{TITLE} | The Courier</title><p>{TEXT[0]}",
        f"<h1>The bridge<br>opens again</h1><p>{TEXT[0]}",
    ],
    ids=range(5),
)
def test_the_title_is_the_headline_without_the_site(html):
    assert read(html).title == TITLE


@pytest.mark.parametrize(
    ("parts", "date"),
    [
        ({"head": json_ld(datePublished="2024-03-05T23:30:00-08:00")}, "2024-03-05"),
        ({"head": '<meta property="article:published_time" content="20240305">'}, "2024-03-05"),
        ({"head": json_ld(datePublished="0001-01-01"), "above": "5 March 2024"}, "2024-03-05"),
        ({"above": "<p>Mar. 5, 2024</p>"}, "2024-03-05"),
        ({"above": "<p>5. März 2024</p>"}, "2024-03-05"),
        ({"above": "<p>05.03.2024</p>"}, "2024-03-05"),
        ({"above": "<p>03/25/2024</p>"}, "2024-03-25"),
        ({"above": "<p>March 5, 1987</p>"}, "1987-03-05"),
        ({"above": '<p><time datetime="2024-03-05">yesterday</time></p>'}, "2024-03-05"),
        ({"above": "<p>Updated May 1, 2025</p><p>Published March 5, 2024</p>"}, "2024-03-05"),
        ({"below": "<p>Posted on March 5, 2024</p>"}, "2024-03-05"),
        ({}, None),
        ({"above": "<p>The mayor at the opening on March 5, 2024</p>"}, None),
        ({"above": "<table><tr><th>Date of birth<td>March 5, 1978</table>"}, None),
        ({"above": "<p>03/04/2024</p>"}, None),
        ({"above": "<p>March 2024</p>"}, None),
        ({"above": "<p>2 hours ago</p>"}, None),
        ({"above": "<p>2024-02-30</p>"}, None),
        ({"above": "<p>Deadline: 5 March 2024</p>"}, None),
        ({"above": "<dl><dt>Start<dd>2024-03-05</dl>"}, None),
        ({"above": '<img src="/uploads/2024/03/05/a.jpg">'}, None),
        ({"above": "<p>Work began on 5 March 2024.</p>"}, None),
        ({"below": '<div><a href="/next">Next story</a> 5 March 2024</div>'}, None),
        ({"head": json_ld(datePublished="1970-01-01T00:00:00Z")}, None),
    ],
)
def test_a_date_is_read_and_never_guessed(parts, date):
    assert read(page(TITLE, TEXT, **parts)).date == date


def test_a_url_gives_a_date_only_if_it_has_the_day():
    assert read(page(TITLE, TEXT), "https://a.example/2024/03/05/bridge").date == "2024-03-05"
    assert read(page(TITLE, TEXT), "https://a.example/2024/03/bridge").date is None
    assert read(page(TITLE, TEXT), "file:///saved/2024-03-05/bridge.html").date is None


@pytest.mark.parametrize(
    ("parts", "author"),
    [
        ({"head": json_ld(author=[{"name": "Ann Lee"}, "Bo Chan"])}, "Ann Lee; Bo Chan"),
        ({"head": '<meta name="author" content="Ann Lee">'}, "Ann Lee"),
        ({"above": "<p>By Ann Lee and Bo Chan, Staff Writers | May 3</p>"}, "Ann Lee; Bo Chan"),
        ({"above": "<p>By Ann van Lee on March 5, 2024</p>"}, "Ann van Lee"),
        ({"above": "<p>by Émile Roux</p>", "head": json_ld(author="admin")}, "Émile Roux"),
        ({"above": '<div><a rel="author" href="/x">Ann Lee</a></div>'}, "Ann Lee"),
        ({"above": "<p>Photo by Ann Lee</p>"}, None),
        ({"above": "<p>By March, the work was done.</p>"}, None),
        ({"head": '<meta name="author" content="https://social.example/ann">'}, None),
        ({"below": '<div id="comments"><p>By Ann Lee</p></div>'}, None),
    ],
)
def test_authors(parts, author):
    assert read(page(TITLE, TEXT, **parts)).author == author


def test_credits_are_not_body():
    lines = ["By Ann Lee", "March 5, 2024", *TEXT[:2], "Advertisement", *TEXT[2:]]
    assert body(page(TITLE, lines)) == TEXT


@pytest.mark.parametrize(
    "extra",
    [
        "<figure><img src=a><figcaption>The mayor cuts the ribbon.</figcaption></figure>",
        '<div class="wp-caption"><img src=a><p>The mayor cuts the ribbon on Tuesday.</p></div>',
        "<p>Photo: Ann Lee</p>",
        '<p>Lire aussi : <a href="//b.example/">Le pont</a> et ses deux années de travaux</p>',
        "<p>Follow The Courier on Facebook.</p>",
        "<p>Page 1 of 3</p>",
    ],
    ids=range(6),
)
def test_what_is_set_between_paragraphs_is_not_body(extra):
    inner = marked_up(TEXT[:2]) + extra + marked_up(TEXT[2:])
    assert body(f"{json_ld()}<h1>{TITLE}</h1><div>{inner}</div>") == TEXT


def test_a_story_told_in_captions_keeps_them():
    figures = "".join(f"<figure><img src=a><figcaption>{it}</figcaption></figure>" for it in TEXT)
    assert body(f"{json_ld()}<h1>{TITLE}</h1><div>{figures}</div>") == TEXT


def test_a_template_heading_is_not_the_title():
    head = f'<meta property="og:title" content="{TITLE}">'
    assert read(f"{head}<h1>Our blog</h1><p>{TEXT[0]}").title == TITLE
    assert read(f"<title>Valley News</title><h1>{TITLE}</h1><p>{TEXT[0]}").title == TITLE


def test_microdata_gives_the_author_and_the_date():
    html = (
        f'<div itemscope itemtype="https://schema.org/Article"><h1>{TITLE}</h1>{marked_up(TEXT)}'
        '<meta itemprop="dateCreated" content="2024-03-05"><span itemprop="author" itemscope>'
        '<meta itemprop="name" content="Ann Lee"></span></div>'
    )
    extract = read(html)
    assert (extract.author, extract.date) == ("Ann Lee", "2024-03-05")


def test_a_chinese_article():
    html = chinese_page(
        "2024年3月5日 09:30 来源：江城日报 作者：王小明 浏览：272",
        [*CHINESE, "（责任编辑：李华）"],
        "<div>相关阅读</div><p>免责声明：本文仅代表作者个人观点，与本网无关，请读者仅作参考。</p>",
    )
    extract = read(html)
    assert (extract.title, extract.date) == ("跨江大桥今日通车", "2024-03-05")
    assert (extract.author, body(html)) == ("王小明", CHINESE)


@pytest.mark.parametrize(
    ("above", "opening", "author"),
    [
        ("本报记者 王小明 方 敏", "", "王小明; 方敏"),
        ("文/王小明", "", "王小明"),
        ("作者:王小明 编辑:李华", "", "王小明"),
        ("记者：王小明", "", "王小明"),
        ("記者王小明／台北報導", "", "王小明"),
        ("", "江城3月5日电（记者王小明、方敏）", "王小明; 方敏"),
        ("", "本报讯（记者 王小明 通讯员 李华）", "王小明"),
        ("", "记者从交通部门了解到，", None),
        ("作者： 来源：江城日报", "", None),
        ("责任编辑：李华", "", None),
        ("记者" + "王" * 55 + "!", "", None),
    ],
)
def test_chinese_authors(above, opening, author):
    extract = read(chinese_page(above, [opening + CHINESE[0], *CHINESE[1:]]))
    assert (extract.author, extract.date) == (author, None)


def test_any_soup_gives_an_extract_that_can_be_kept():
    pieces = [
        *(f"<{name}>" for name in ("p", "h1", "pre", "table", "tr", "td", "br", "nav", "svg")),
        *("</p>", "</div>", "</table>", "<div hidden>", "<a href='//[x'>", "<article>", "<!--c-->"),
        *('<div class="comments">', '<div class="post-content">', "<time datetime>", "<o:p>"),
        *("By ", "作者：", "2024-03-05", "3 comments", "Related", TEXT[0], CHINESE[0], " ", "|"),
        json_ld(headline="a\ud800\x00", author={"name": ["x"], "@id": []}, datePublished=5),
        '<script type="application/ld+json">[[{"@graph": 1, "@type": {}}</script>',
    ]
    chance = random.Random(5)
    for _ in range(300):
        extract = read("<!doctype html>" + "".join(chance.choices(pieces, k=chance.randrange(40))))
        assert extract.body == sorted(set(extract.body))
        assert type(extract).unpack(extract.pack()).lines == extract.lines


def test_deep_nesting():
    assert body("<div>" * 3000 + marked_up(TEXT))[0].startswith(TEXT[0])
