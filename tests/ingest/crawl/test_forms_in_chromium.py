"""Each form is submitted by a crawl and by Chromium, and the server compares the requests."""

import random
import re
import shutil

import pytest

from tests.sites import crawl, require_program

CONTROLS = """
<select name=a size=5><option>x<option>y</select>
<select name=b size=1><optgroup disabled><option>x</optgroup><option> y  z </select>
<select name=c multiple><optgroup disabled><option selected>x</optgroup><option selected>y</select>
<select name=d><option selected disabled>x<option>y</select><select name=e></select>
<select name=f size=3><option selected>x<option selected value="">y</select>
<select name=f0 size=0><option>x</select><select name=f1><option hidden>x<option>y</select>
<template><input name=g value=1></template>
<div><template shadowrootmode=open><input name=g2 value=1></template></div>
<datalist><input name=g3 value=1></datalist>
<input type=radio name=h value=1 checked><input type=radio name=h value=2 checked>
<input type=radio name=i checked><input type=radio name=i value=2 checked disabled>
<input type=checkbox name=j checked><input type=checkbox name=j value=2 checked>
<input type=range name=k><input type=range name=k min=1 max=4><input type=range name=k value=200>
<input type=color name=l><input type=color name=l value=#AABBCC><input type=color name=l value=x>
<input type=color name=l value=#F0a><input type=color name=l value=#11223344>
<input type=color name=l value=Red><input type=color name=l value="rgb(1, 2, 3)">
<input type=color name=l value="hsl(200 50% 40%)"><input type=color name=l value=" #123456 ">
<input type=hidden name=_charset_><input type=hidden name=_CHARSET_ value=x><input name=_charset_>
<fieldset disabled><legend><input name=m value=1></legend><legend><input name=n></legend>
<input name=o></fieldset>
<input name=p value="a&#10;b ~*'é&#x99c5;"><input type=hidden name=p value="a&#10;b&#13;c">
<input type=email name=r value=" a@b.test "><input type=url name=r value=" http://a.test/ ">
<input type=email multiple name=r value="a@b.test , c@d.test">
<input type=number name=s value=1,5><input type=number name=s value=1.50>
<input type=date name=t value=2024-02-30><input type=date name=t value=2024-02-29>
<input type=time name=t value=9:30><input type=time name=t value=09:30:00>
<input type=month name=t value=2024-13><input type=week name=t value=2020-W53>
<input type=datetime-local name=t value="2024-01-02 03:04:00">
<input type=datetime-local name=t value="2024-01-02T03:04:50.100">
<input name=u dirname=u.dir><p dir=rtl><textarea name=v dirname=v.dir>\n\na\nb</textarea></p>
<input type=file name=w value=x><input type=odd name='x"é' value=1><input name=y form="">
<input name=z form=other><output name=z>1</output><button type=button name=z></button>
"""


def sliders(count):
    chance = random.Random(3)
    numbers = ["", "x", "0", "1", "-3", "0.1", "2.5", "7", "10", "33", "100", "any"]
    for _ in range(count):
        names = chance.sample(["min", "max", "step", "value"], chance.randint(1, 4))
        settings = " ".join(f'{name}="{chance.choice(numbers)}"' for name in names)
        yield f"<input type=range name=slider {settings}>"


@pytest.fixture(scope="module")
def browser():
    require_program("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*"],
        )


def described(server):
    """The last submission, in pieces that make a difference easy to see."""
    *_, sent = (it for it in server.requests if it.path.startswith("/go"))
    kind, _, boundary = sent.headers.get("Content-Type", "").partition("; boundary=")
    body = sent.body.replace(boundary.encode(), b"") if boundary else sent.body
    named = (sent.method, kind, sent.headers["Origin"], sent.headers["Referer"])
    server.requests.clear()
    return [*named, *re.split(b"[&\n]", sent.path.encode() + b"&" + body)]


@pytest.mark.parametrize(
    ("charset", "settings", "button"),
    [
        ("utf-8", "method=post", "<input type=submit name=go id=go>"),
        ("shift_jis", "", "<button type=odd name=go id=go>Go</button>"),
        ("iso-8859-1", "method=POST enctype=multipart/form-data", "<button id=go></button>"),
        ("gb2312", "method=post enctype=text/plain", "<button id=go name=go value=1></button>"),
        ("utf-8", "accept-charset='odd euc-kr'", "<button id=go formmethod=post></button>"),
        ("euc-jp", "method=post", "<button id=go formaction='OTHER/go?&#x44f;'></button>"),
        ("big5", "method=post", "<button id=go formaction=away></button>"),
    ],
)
def test_a_crawl_sends_what_chromium_sends(db, site, other, browser, charset, settings, button):
    html = f"""<meta charset={charset}><template><form><input name=q></form></template>
        <form action=go novalidate {settings}><input name=q value=cups dirname=q.dir>
        {CONTROLS}{"".join(sliders(150))}{button.replace("OTHER", other.url)}</form>"""
    site.routes["/form?a=1"] = html.encode("ascii", "xmlcharrefreplace")
    site.routes["/away"] = (307, {"Location": f"{other.url}/go"}, "")
    site.routes["/go?*"] = other.routes["/go?*"] = "<p>found"
    target = other if "formaction" in button else site
    with browser.new_page() as page:
        page.goto(f"{site.url}/form?a=1")
        page.evaluate("document.getElementById('go').click()")
        page.wait_for_url(re.compile("/go"))
    expected = described(target)
    report = crawl(db, f"{site.url}/form?a=1", form={"q": "cups"}, allow_host="127.0.0.2")
    assert report.failed == ()
    assert described(target) == expected
