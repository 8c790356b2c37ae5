import codecs
import dataclasses
import json
import re

import pytest

from pagebase.errors import InputError
from pagebase.ingest.cleaning import clean
from pagebase.ingest.cleaning.decoding import form_encoding
from tests.ingest.cleaning.support import read_canonical, sections, whole_feeds


def text_of(content, **options):
    return read_canonical(clean(content, **options).xml).xpath("string()")


def declared(label):
    return f'<?xml version="1.0" encoding="{label}"?>'.encode()


@pytest.mark.parametrize(
    "page", ["<p>café 镕", '<?xml version="1.0" encoding="UTF-16"?><r>café 镕</r>']
)
@pytest.mark.parametrize(
    "codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_every_unicode_encoding_is_recognised(page, codec):
    assert text_of(page.encode(codec)) == "café 镕"


@pytest.mark.parametrize(
    ("content", "options", "text"),
    [
        (b"<meta charset=utf-8>\xc1", {"content_type": 'text/html; Charset="KOI8-R"'}, "а"),
        (b"<meta charset=koi8-r>\xc1", {"content_type": "text/html; charset=nonsense"}, "а"),
        (b"<p>\xc1", {"content_type": "text/html; charset=utf-8", "encoding": "koi8-r"}, "а"),
        (b"<p>\xa0", {"encoding": "IBM855"}, "а"),
        (codecs.BOM_UTF8 + "<p>é".encode(), {"encoding": "koi8-r"}, "é"),
        (b"<meta charset=iso-8859-1>\x80", {}, "€"),
        (b"<meta charset=shift_jis><p \x83\x40=1>\x83\x40", {}, "ァ"),
        (declared("koi8-r") + b"<html>\xc1", {}, "а"),
        (declared("utf-8") + b"<html><meta charset=koi8-r>\xc1", {}, "а"),
        (declared("gb2312") + b"<r>\xe9\x46\x95\x32\x82\x36</r>", {}, "镕𠀀"),
        (declared("iso-8859-1") + b"<r>\x93</r>", {}, "“"),
        (declared("nonsense") + "<r>é</r>".encode(), {}, "é"),
        (declared("utf-8") + b"<r>a\xffb</r>", {}, "a\ufffdb"),
        (declared("utf-8") + b"<r>\xc1</r>", {"content_type": "text/xml;charset=koi8-r"}, "а"),
        ("<r>Привет, как у вас дела</r>".encode("cp1251"), {}, "Привет, как у вас дела"),
    ],
)
def test_labels_rank_as_in_a_browser(content, options, text):
    assert text_of(content, **options) == text


@pytest.mark.parametrize("label", ["nonsense", "", "zlib", "unicode_escape", "a\0b"])
def test_an_unknown_encoding_from_the_user_is_refused(label):
    with pytest.raises(InputError, match="unknown encoding"):
        clean(b"<p>a", encoding=label)


def test_html5lib_encoding_cases(data_set):
    files = sorted((data_set("html5lib") / "encoding").glob("*.dat"))
    cases = [case for file in files for case in sections(file)]
    assert len(cases) == 82
    for case in cases:
        label = case["encoding"].decode().strip()
        # Most cases are ASCII, so each gets a word that shows which decoder was used.
        page = case["data"] + "\n déjà vu".encode(label, "replace")
        cleaned = clean(page, name="a.html")
        if cleaned.guessed_encoding:
            assert label.lower() == "windows-1252", "the set's answer where nothing is declared"
        else:
            assert cleaned == clean(page, name="a.html", encoding=label), page


def test_feeds_load_with_the_right_characters(data_set):
    folder = data_set("feeds")
    gold = json.loads((folder / "gold.json").read_text())
    feeds = whole_feeds(folder)
    assert len(feeds) == 90
    for name, content in feeds.items():
        xml = clean(content, name=name).xml
        read_canonical(xml)
        codec = re.sub(r"-[a-z]{4,}$", "", gold[name]["encoding"])
        words = set(re.findall(r"[^\W\d\x00-\x7f]+", content.decode(codec, "ignore")))
        stored = xml.decode()
        assert [word for word in words if word not in stored] == [], name


@pytest.mark.parametrize("label", ["gb2312", "big5", "iso-8859-1"])
def test_a_page_saved_again_in_utf8_is_read_so_despite_its_old_label(label):
    text = "今年三月，记者从河南省了解到"
    assert text_of(f'<meta charset="{label}"><p>{text}'.encode()) == text
    assert text_of(f'<meta charset="gb2312"><p>{text}'.encode("gbk")) == text


def test_a_label_holds_against_a_word_that_is_utf8_by_chance():
    assert text_of('<meta charset="gbk"><p>平'.encode("gbk")) == "平"


def test_a_label_counts_far_into_the_page():
    cleaned = clean(b"<!--%s--><meta charset=koi8-r>\xc1" % (b" " * 9000))
    assert (read_canonical(cleaned.xml).xpath("string()"), cleaned.guessed_encoding) == ("а", None)


@pytest.mark.parametrize("template", ["<p>{}", "<r>{}</r>"])
@pytest.mark.parametrize(
    ("text", "codec", "guess"),
    [
        ("Only £5", "cp1252", "windows-1252"),
        ("Only £5 today for this tea", "cp1252", "windows-1252"),
        ("Зелёный чай из Японии", "cp1251", "windows-1251"),
        ("日本の緑茶はおいしいです", "cp932", "cp932"),
        ("日本の緑茶はおいしいです", "iso2022_jp", "iso2022_jp_2"),
        ("Le café est très bon", "utf-16-be", "utf-16-be"),
        ("Le café est très bon", "utf-16", None),
        ("Le café est très bon", "utf-8", None),
    ],
)
def test_a_guess_is_named_unless_it_is_utf8(template, text, codec, guess):
    page = template.format(text).encode(codec)
    assert text_of(page) == text
    assert clean(page).guessed_encoding == guess
    assert clean(page, encoding=guess) == dataclasses.replace(clean(page), guessed_encoding=None)


def test_utf8_that_ends_inside_a_character_stays_utf8():
    assert text_of("<p>café thé".encode()[:-1]) == "café th\ufffd"


def test_the_whole_page_counts_for_a_guess():
    text = "a " * 200_000 + "café"
    assert text_of(f"<p>{text}\x1b".encode()) == text + "\ufffd"


@pytest.mark.parametrize(
    ("page", "content_type", "encoder"),
    [
        (b"<meta charset=sjis>", None, "cp932"),
        (b"<meta charset=sjis>", "text/html; charset=latin1", "cp1252"),
        (codecs.BOM_UTF8 + b"<meta charset=sjis>", None, "utf-8"),
        ("<p>é".encode("utf-16"), None, "utf-8"),
        ("<p>é".encode(), None, "utf-8"),
        ("<p>Зелёный чай из Японии".encode("cp1251"), None, "cp1251"),
        (b"<p>plain", None, "cp1252"),
    ],
)
def test_forms_are_sent_in_the_encoding_that_the_page_was_read_in(page, content_type, encoder):
    assert form_encoding(page, None, content_type) == encoder
