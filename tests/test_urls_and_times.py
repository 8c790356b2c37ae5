import random
from datetime import UTC, date, datetime
from html import escape

import pytest

from pagebase import UsageError, times
from pagebase.urls import normalise, path_to_url


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("HTTP://Site.TEST", "http://site.test/"),
        ("https://site.test:443/a#top", "https://site.test/a"),
        ("http://site.test:8080/A?Q=1", "http://site.test:8080/A?Q=1"),
        ("http://me:secret@site.test/", "http://site.test/"),
        ("http://site.test/a/./b/../c/..", "http://site.test/a/"),
        ("http://site.test/../a//b", "http://site.test/a//b"),
        ("http://site.test/%7eme/a%2fb/%c3%a9", "http://site.test/%7eme/a%2fb/%c3%a9"),
        ("http://site.test/a|b?c='d'", "http://site.test/a|b?c=%27d%27"),
        (" http://site.test/a b/é?q=x y&r=%26 ", "http://site.test/a%20b/%C3%A9?q=x%20y&r=%26"),
        ("http://Faß.test/", "http://xn--fa-hia.test/"),
        ("http://[::1]:80/", "http://[::1]/"),
        ("http://site.test/100%", "http://site.test/100%"),
        ("file://localhost/a/b%281%29.html", "file:///a/b(1).html"),
        ("urn:isbn:123", "urn:isbn:123"),
    ],
)
def test_one_spelling(given, expected):
    assert normalise(given) == expected


def test_normalising_twice_changes_nothing():
    rng = random.Random(1)
    pieces = ["/", ".", "..", "%", "%2e", "%2F", "%41", "%34", "4", "a", "é", " ", "?", "#", "|"]
    for _ in range(3000):
        start = rng.choice(["http://h/", "file:///", "urn:x"])
        once = normalise(start + "".join(rng.choices(pieces, k=6)))
        assert normalise(once) == once


@pytest.mark.parametrize("engine", ["auto", "saxon"])
def test_a_link_written_as_the_page_was_named_equals_its_url(db, tmp_path, engine):
    rng = random.Random(2)
    pieces = [*"/.%|^`{}[]'\"<>\\~*+;=&@:? aé", "..", "%2e", "%2F", "%41", "%7e", "%c3%a9"]
    names = ["".join(rng.choices(pieces, k=5)) for _ in range(400)]
    written = [rng.choice(["http://H.test/", "https://h.test:443/a/"]) + name for name in names]
    files = ["file:///site/x" + path_to_url(name.replace("/", "")) for name in names]
    stored = [*map(normalise, written), *files]
    assert list(map(normalise, files)) == files
    page = tmp_path / "links.html"
    page.write_text("".join(f'<a href="{escape(url)}"></a>' for url in written + files + stored))
    db.add(page)
    assert list(db.query("//a/pb:link(@href)", engine=engine)) == stored + stored


@pytest.mark.parametrize("url", ["site.test/a", "http://", "http://me:secret@h:port/", "http://["])
def test_a_bad_url_is_refused_without_showing_its_password(url):
    with pytest.raises(UsageError, match="URL") as raised:
        normalise(url)
    assert "secret" not in str(raised.value)


def test_a_bare_date_is_a_whole_day():
    for day in ("2024-03-05", date(2024, 3, 5)):
        assert times.earliest(day) == datetime(2024, 3, 5, tzinfo=UTC)
        assert times.latest(day) == datetime(2024, 3, 5, 23, 59, 59, 999999, tzinfo=UTC)


@pytest.mark.parametrize(
    "time",
    [
        "2024-03-05 14:30",
        "2024-03-05t14:30:00z",
        "2024-03-05T15:30+01:00",
        datetime(2024, 3, 5, 14, 30),
    ],
)
def test_times_are_utc_unless_they_say_otherwise(time):
    assert times.latest(time) == datetime(2024, 3, 5, 14, 30, tzinfo=UTC)


@pytest.mark.parametrize("time", ["03/04/25", "", "2024-02-30", "0001-01-01T00:00+05:00"])
def test_a_bad_time_shows_the_form_wanted(time):
    with pytest.raises(UsageError, match="write it as 2024-03-05"):
        times.latest(time)
