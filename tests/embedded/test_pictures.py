import pytest

from pagebase.embedded.pictures import picture_address
from tests.embedded.pages import URL, root_of

EMPTY = "data:image/gif;base64,R0lG"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ('<img src=" a b.jpg ">', "a%20b.jpg"),
        (f'<img src="{EMPTY}" data-src="l.jpg">', "l.jpg"),
        ('<img src="tiny.jpg" srcset="tiny.jpg 20w" data-original="l.jpg">', "l.jpg"),
        ('<img src="s.jpg" srcset="m.jpg 800w,l.jpg 1600w, s.jpg 400w">', "l.jpg"),
        ('<img srcset="s.jpg, w_2,h_2/l.jpg 2x, m.jpg 1.5x">', "w_2,h_2/l.jpg"),
        (f'<img srcset="{EMPTY} 2x" src="l.jpg">', "l.jpg"),
        ('<img data-src="l_{width}x.jpg" src="s.jpg">', "s.jpg"),
        ('<img data-lazy="true" src="l.jpg">', "l.jpg"),
        (
            '<picture><source media="(max-width: 40em)" srcset="s.jpg">'
            '<source media="(min-width: 800px)" data-srcset="l.webp"><img src="m.jpg"></picture>',
            "l.webp",
        ),
        ('<picture><source media="(width < 600px)" srcset="s.jpg"><img src="m.jpg">', "m.jpg"),
        ('<img src="/blank.gif" data-own="l.jpg"><noscript><img src="l.jpg"></noscript>', "l.jpg"),
        (f'<img src="{EMPTY}">', None),
        ('<img src="">', None),
        ('<img data-own-name="l.jpg?v=2" data-title="a b.jpg">', "l.jpg?v=2"),
        ('<img alt="a"><noscript><img src="b.jpg" alt="b"></noscript><img alt="b">', None),
    ],
)
def test_the_address(html, expected):
    found = picture_address(root_of(f"<p>{html}").find(".//img"), URL)
    assert found == (expected and f"https://shop.test/a/{expected}")
