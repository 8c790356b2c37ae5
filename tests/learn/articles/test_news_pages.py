"""How publishers build their pages: paywalls, insets, scripts, live blogs and stale data."""

import json

import pytest

from tests.learn.articles.support import MENU, add, body, json_ld, marked_up, page, paragraphs, read

TITLE = "The bridge opens again"
TEXT, OTHER = paragraphs(1, 10), paragraphs(8, 6)
STANDFIRST = " ".join(paragraphs(7, 2))
LINKS = "".join(
    f'<li><a href="/{it}">Another story from the valley, number {it}</a>' for it in range(3)
)


def news(inner, **declared):
    head = f"<title>{TITLE} | The Courier</title>{json_ld(**{'headline': TITLE, **declared})}"
    return f"{head}<ul>{MENU}</ul><main><h1>{TITLE}</h1>{inner}</main>"


def each(template, lines):
    return "".join(map(template.format, lines))


def around(inset, at=5):
    return news(f"<div>{marked_up(TEXT[:at])}{inset}{marked_up(TEXT[at:])}</div>")


@pytest.mark.parametrize(
    "rest",
    [
        each('<p class="paywall">{}</p>', TEXT[3:]),
        each('<div class="members" style="display: none"><p>{}</p></div>', TEXT[3:]),
        f"<button>Read more</button><div hidden>{marked_up(TEXT[3:])}</div>",
        f'<div class="subscription-content">{marked_up(TEXT[3:])}</div>',
        f"{marked_up(TEXT[3:])}<div hidden>{marked_up(TEXT)}</div>",
    ],
    ids=range(5),
)
def test_the_folded_rest_of_an_article_is_read_once(rest):
    assert body(news(f"<div>{marked_up(TEXT[:3])}{rest}</div>")) == TEXT


@pytest.mark.parametrize(
    "names",
    [
        'class="entry-content comments-enabled"',
        'class="article-body js-share-selection"',
        'class="content modal-images"',
        'class="comment" itemprop="articleBody"',
    ],
)
def test_a_misleading_class_does_not_lose_the_text(names):
    assert body(news(f"<p>{STANDFIRST}</p><div {names}>{marked_up(TEXT)}</div>"))[-10:] == TEXT


def test_the_declared_text_is_body_whatever_its_class():
    inner = f'<p>{STANDFIRST}</p><div class="comment-piece">{marked_up(TEXT)}</div>'
    assert body(news(inner, articleBody=" ".join(TEXT)))[-10:] == TEXT


@pytest.mark.parametrize("at", [5, 9])
@pytest.mark.parametrize(
    "inset",
    [
        f"<h3>Related stories</h3><ul>{LINKS}</ul>",
        f"<p><b>Read more:</b></p><ul>{LINKS}</ul>",
        '<div class="image"><img src=a><p>The mayor cuts the ribbon on Tuesday.</p></div>',
        '<p><img src=a><span class="caption">The mayor cuts the ribbon.</span></p>',
        "<p>The mayor cuts the ribbon on Tuesday. (Photo: Ann Lee/Reuters)</p>",
        f'<blockquote class="pull-quote">{TEXT[7][:90]}</blockquote>',
        "<p>Story continues after advertisement</p>",
    ],
    ids=range(7),
)
def test_an_inset_neither_joins_nor_ends_the_text(inset, at):
    assert body(around(inset, at)) == TEXT


def test_a_quoted_post_is_body():
    post = "We are open again, come and walk across with us today."
    inset = f'<div class="social"><blockquote class="twitter-tweet"><p>{post}</blockquote></div>'
    assert body(around(inset)) == [*TEXT[:5], post, *TEXT[5:]]


@pytest.mark.parametrize(
    ("last", "is_body"),
    [
        ("Ann Lee is a staff writer for The Courier.", False),
        ("Contact the reporter at ann@courier.example.", False),
        ("Copyright 2019 The Courier. This material may not be copied.", False),
        ("Subscribe now to continue reading this story.", False),
        ("Already a subscriber? Log in here.", False),
        ("The island can be reached by ferry until then.", True),
        ("She said on Twitter that she would follow the matter.", True),
    ],
)
def test_a_sign_off_is_not_body(last, is_body):
    assert body(around(f"<p>{last}</p>", 10)) == TEXT + [last] * is_body


def test_an_endless_page_gives_its_first_article():
    story = '<article><h1>{}</h1><div class="article-body">{}</div></article>'.format
    stories = story(TITLE, marked_up(TEXT[:4])) + story("Ferry sold", marked_up(OTHER))
    assert body(f"<title>{TITLE}</title>{json_ld()}{stories}") == TEXT[:4]


def state(**own):
    data = {"related": [{"title": "Ferry sold", "content": marked_up(OTHER * 3)}], "post": own}
    return f'<script id="__NEXT_DATA__" type="application/json">{json.dumps(data)}</script>'


def runs(text):
    return {"type": "paragraph", "children": [{"text": text[:8]}, {"text": text[8:]}]}


OPENING = f"<div>{marked_up(TEXT[:2])}</div>"
POSTS = [{"@type": "BlogPosting", "articleBody": it} for it in TEXT]


@pytest.mark.parametrize(
    "html",
    [
        news(OPENING, articleBody="\n".join(TEXT)),
        news("", articleBody=marked_up(TEXT)),
        news("", liveBlogUpdate=POSTS),
        news(state(title=TITLE, content=marked_up(TEXT) + "<figure>The mayor</figure>")),
        news(OPENING + state(title={"rendered": TITLE}, content={"rendered": marked_up(TEXT)})),
        news(state(headline=TITLE, body=[{"type": "image", "text": "Mayor"}, *map(runs, TEXT)])),
    ],
    ids=range(6),
)
def test_text_that_is_held_as_data_keeps_its_paragraphs(html):
    assert body(html) == TEXT


def test_data_about_another_article_is_ignored():
    stale = json_ld(
        headline="Ferry sold to new owner",
        datePublished="2020-01-01",
        author="Bo Chan",
        articleBody=" ".join(OTHER),
    )
    html = page(TITLE, [TEXT[0][:150]], head=stale + state(), above="<p>March 5, 2024</p>")
    extract = read(html)
    assert (extract.title, extract.date, extract.author) == (TITLE, "2024-03-05", None)
    assert body(html) == [TEXT[0][:150]]


@pytest.mark.parametrize("title", ["Page not found", "404 Not Found", "Just a moment..."])
def test_an_error_page_has_no_body(title):
    assert body(page(title, TEXT[:1])) == []
    assert body(page(title, TEXT)) == TEXT


@pytest.mark.parametrize(
    "html",
    [
        f"<title>The Courier: {TITLE}</title>",
        f"<title>{TITLE} - courier.example</title><h1>{TITLE} - courier.example</h1>",
        f"<title>{TITLE}</title><h1><span>Transport</span> <span>{TITLE}</span></h1>",
        f'<meta property="og:title" content="The Courier"><h1>{TITLE}</h1>',
        f"<title>Old bridge opens at last</title><li>Old bridge opens at last</li><h1>{TITLE}</h1>",
    ],
    ids=range(5),
)
def test_the_title_has_no_site_name_or_kicker(html):
    assert read(json_ld() + html + marked_up(TEXT)).title == TITLE


@pytest.mark.parametrize(
    ("declared", "shown", "date"),
    [
        ("2024-03-06T02:19:00Z", "March 5, 2024 9:19 PM ET", "2024-03-05"),
        ("2024-03-06T02:19:00+01:00", "March 5, 2024", "2024-03-06"),
        ("2024-03-06T02:19:00", "March 5, 2024", "2024-03-05"),
        ("2025-01-01", "Published March 5, 2024", "2024-03-05"),
        ("2024-03-05", "Updated May 1, 2025", "2024-03-05"),
        ("Tue Mar 05 10:00:00 EST 2024", "", "2024-03-05"),
    ],
)
def test_a_declared_date_is_checked_against_the_page(declared, shown, date):
    assert read(page(TITLE, TEXT, head=json_ld(datePublished=declared), above=shown)).date == date


@pytest.mark.parametrize(
    "byline",
    [
        "Posted by<a href=/a>Ann Lee</a><time>March 5, 2024</time>",
        "By Ann Lee Tuesday, March 5, 2024",
        "By Ann Lee, The Courier | March 5, 2024",
    ],
)
def test_a_name_ends_where_the_date_or_the_publisher_begins(byline):
    extract = read(page(TITLE, TEXT, above=f"<p>{byline}</p>"))
    assert (extract.author, extract.date) == ("Ann Lee", "2024-03-05")


def test_text_held_as_data_reaches_rows_and_markdown(db):
    for number, title in enumerate((TITLE, "Ferry sold to new owner")):
        lines = [*paragraphs(number), TEXT[9]]
        head = json_ld(headline=title, articleBody=marked_up(lines))
        add(db, f"courier.example/{number}", page(title, [], head=head))
    add(db, "courier.example/gone", page("Page not found", TEXT[:1]))
    rows = db.articles(markdown=True).rows()
    assert [row["body"].split("\n\n")[:4] for row in rows] == [paragraphs(0), paragraphs(1)]


@pytest.mark.parametrize("title", ["Forbidden", "Error", "500"])
def test_a_short_text_may_be_headed_like_an_error(title):
    assert body(page(title, TEXT[:2])) == TEXT[:2]
    assert body(page(title, [*TEXT[:2], "Sorry, please try again later."])) == []


def in_state(blocks, shown=""):
    state = json.dumps({"page": {"title": TITLE, "body": blocks}})
    return news(shown) + f'<script type="application/json">{state}</script>'


@pytest.mark.parametrize("marks", [{"type": "teaser"}, {"title": "A cat", "url": "/cat"}])
def test_teasers_in_a_script_are_not_the_body(marks):
    blocks = [{"text": it, **marks} for it in OTHER]
    assert body(in_state(blocks, "<p>Watch the video.</p>")) == ["Watch the video."]


def test_blocks_in_a_script_keep_their_paragraphs():
    blocks = [{"type": "paragraph", "children": [{"text": it}]} for it in TEXT]
    assert body(in_state([{"type": "blockquote", "children": blocks}])) == TEXT
    assert body(in_state(json.dumps({"blocks": blocks}))) == TEXT


@pytest.mark.parametrize(
    "posts",
    [
        each('<div class="live-comment"><p>{}</p></div>', TEXT),
        '<div class="live-blog">' + each('<div class="comment"><p>{}</p></div>', TEXT) + "</div>",
        f'<div class="article--comment">{marked_up(TEXT)}</div>',
    ],
    ids=range(3),
)
def test_a_writer_s_comments_are_the_text(posts):
    readers = f'<div id="comments">{marked_up(OTHER)}</div>'
    assert body(news(f"<p>{STANDFIRST}</p>{posts}{readers}"))[-10:] == TEXT


@pytest.mark.parametrize(
    "line",
    [
        "The scam arrives in your inbox as a note from the bank, police said on Tuesday.",
        "Sign up rates for the town newsletter have doubled since the bridge closed.",
        "To keep reading fun, teachers let the children choose their own books.",
        "Like many people on Facebook, she first heard of the closure from a neighbour.",
    ],
    ids=range(4),
)
def test_a_sentence_may_have_the_words_of_a_notice(line):
    assert line in body(around(f"<p>{line}</p>"))


def test_the_heading_of_one_related_link_is_dropped():
    link = '<p><a href="/other">Another story from the valley</a></p>'
    assert body(around(f"<h3>Related stories</h3>{link}")) == TEXT


@pytest.mark.parametrize(
    ("declared", "byline", "url"),
    [
        ("2024-03-15", "Posted by Ann Lee, last change March 19, 2024", ""),
        ("2024-03-16", "By Ann Lee on March 15, 2024", ""),
        ("", "Published on 03/15/24", ""),
        ("", "By Ann Lee", "2024/mar/15/bridge"),
    ],
)
def test_further_ways_to_give_the_date(declared, byline, url):
    html = news(f"<p>{byline}</p>{marked_up(TEXT)}", datePublished=declared)
    assert read(html, url=f"https://courier.example/{url}").date == "2024-03-15"


def test_a_declared_date_settles_the_order_of_day_and_month():
    html = news(f"<p>Published 03.05.2024</p>{marked_up(TEXT)}", datePublished="2024-03-05")
    assert read(html).date == "2024-03-05"
